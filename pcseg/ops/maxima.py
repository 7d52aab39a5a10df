"""The maximum of a linear layer over edges or over clouds, without storing what it is taken of."""

from typing import Any, NamedTuple

from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.ops.checks import check_offsets, wide_type
from pcseg.ops.dispatch import kernel
from pcseg.ops.group_layers import Groups, check_groups
from pcseg.ops.library import custom_op


class GroupMaximum(NamedTuple):
    """What `group_max` returns. The statistics have no channels unless they were asked for.

    Attributes:
        maximum: (M, C) over each group's slots.
        mean: (C,) over all M k slots.
        variance: (C,) likewise, biased.
    """

    maximum: Tensor
    mean: Tensor
    variance: Tensor


def _fake_maximum(
    per_point: Tensor, per_centre: Tensor, statistics: bool, **_: Any
) -> GroupMaximum:
    mean = per_point.new_empty(per_point.shape[-1] if statistics else 0, dtype=wide_type(per_point))
    return GroupMaximum(per_point.new_empty(per_centre.shape), mean, mean.clone())


@custom_op(_fake_maximum, differentiable=True)
def group_max(
    groups: Groups, per_point: Tensor, per_centre: Tensor, statistics: bool = False
) -> GroupMaximum:
    """Pool edges that are a sum of two rows, as a linear layer on [x_j - x_i, x_i] is.

        e_is = per_point[rows[i, s]] + per_centre[i]

    Args:
        groups: M groups of k slots among N points. Their positions are not used.
        per_point: (N, C).
        per_centre: (M, C).
        statistics: Whether the mean and the variance of e are wanted.

    Returns:
        The `maximum` (M, C) of each group, and the `mean` (C,) and `variance` (C,) of all edges.
        All have gradients. Of equal edges, the first gets that of the maximum.
    """
    check_groups(groups)
    width = per_point.shape[-1]
    expected = (len(groups.pos), width), (len(groups.rows), width)
    if (shapes := (tuple(per_point.shape), tuple(per_centre.shape))) != expected:
        raise PcsegError(f"Expected per_point and per_centre of shapes {expected}, not {shapes}.")
    run = kernel("group_max", per_point, per_centre)
    return GroupMaximum(*run(groups, per_point, per_centre, statistics))


@custom_op(
    lambda feat, weight, offsets: feat.new_empty(offsets.shape[0] - 1, weight.shape[0]),
    differentiable=True,
)
def linear_max(feat: Tensor, weight: Tensor, offsets: Tensor) -> Tensor:
    """The maximum of a linear layer over each cloud. Only the winning rows cost a gradient.

    Args:
        feat: (N, C).
        weight: (D, C).
        offsets: (B + 1,) the packing of `feat`.

    Returns:
        (B, D).
    """
    check_offsets(feat, offsets)
    if weight.shape[1:] != feat.shape[1:]:
        raise PcsegError(f"weight {tuple(weight.shape)} does not fit feat {tuple(feat.shape)}.")
    return kernel("linear_max", feat, weight)(feat, weight, offsets)
