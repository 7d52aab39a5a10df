"""Run an MLP over every member of every group, without storing a row.

BatchNorm stays outside. The statistics of a layer follow from the first two moments of its
input, so a caller gets those, folds them into the layer, and asks again with one layer more.
Autograd then carries the gradient through the statistics.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.ops.checks import check_index, check_offsets, wide_type
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import Pairs, custom_op

ACTIVATIONS = ("relu", "leaky_relu", "gelu")
LEAK = 0.2  # the slope of 'leaky_relu' below zero


class Groups(NamedTuple):
    """M groups of k slots among N points. Positions get no gradient.

    Attributes:
        pos: (N, 3).
        centres: (M, 3), packed by `offsets` (B + 1,). Clouds share no points.
        rows, found: (M, k) and (M,), as in `Neighbours`. A spare slot counts in every sum.
    """

    pos: Tensor
    centres: Tensor
    offsets: Tensor
    rows: Tensor
    found: Tensor


class GroupOutput(NamedTuple):
    """What `group_mlp` returns, with no channels in what was not asked for.

    Attributes:
        total: (C,) the sum of the last hidden activations a, over all M k slots.
        gram: (C, C) the sum of their outer products.
        maximum: (M, D) the maximum of a @ last.T in each group.
    """

    total: Tensor
    gram: Tensor
    maximum: Tensor


def _fake_moments(groups: Groups) -> tuple[Tensor, ...]:
    pos, count = groups.pos, groups.pos.shape[0]
    return tuple(pos.new_empty(s, dtype=wide_type(pos)) for s in [(count,), (count, 3), (3, 3)])


@custom_op(_fake_moments)
def group_moments(groups: Groups) -> tuple[Tensor, Tensor, Tensor]:
    """Sums of d, a slot's position minus its centre, which give the first layer's statistics.

    Args:
        groups: M groups of k slots among N points.

    Returns:
        How many slots hold each point (N,), the sum of d over those slots (N, 3), and the sum
        of the outer products of d over all slots (3, 3).
    """
    check_groups(groups)
    return kernel("group_moments", groups.pos)(groups)


def _fake_output(
    groups: Groups, layers: Pairs, last: Tensor | None, moments: bool, **_: Any
) -> tuple[Tensor, ...]:
    weight, _bias = layers[-1]
    hidden, width = weight.shape[0] if moments else 0, 0 if last is None else last.shape[0]
    shapes = (hidden,), (hidden, hidden), (groups.rows.shape[0], width)
    return tuple(weight.new_empty(shape, dtype=wide_type(weight)) for shape in shapes)


@custom_op(_fake_output, differentiable=True)
def group_mlp(
    groups: Groups,
    per_point: Tensor | None,
    layers: Pairs,
    last: Tensor | None,
    moments: bool,
    per_centre: Tensor | None = None,
    activation: str = "relu",
    dtype: torch.dtype | None = None,
) -> GroupOutput:
    """Apply linear layers, each with an activation, to the slots' offsets from their centres.

    Args:
        groups: M groups of k slots among N points.
        per_point: (N, C) added to the first layer: its share from each point's features.
        layers: Each layer's weight (out, in) and bias (out,). The first has 3 inputs.
        last: (D, C) a final weight with no bias or activation, whose maximum is wanted.
        moments: Whether `total` and `gram` are wanted.
        per_centre: (M, C) added to the first layer in all slots of a group.
        activation: 'relu', 'gelu', or 'leaky_relu' with a slope of 0.2.
        dtype: With float16 or bfloat16, a GPU rounds activations and the later layers' weights to
            it, for its tensor cores. Offsets, sums and results stay in float32.

    Returns:
        `total` (C,) and `gram` (C, C) of the last layer's activations, and `maximum` (M, D).
    """
    check_groups(groups)
    weights = [weight for weight, _ in layers]
    weights.append(weights[-1].new_empty(0, len(weights[-1])) if last is None else last)
    if [weight.shape[1] for weight in weights] != [3, *(len(weight) for weight in weights[:-1])]:
        raise PcsegError(f"Weights {[tuple(w.shape) for w in weights]} do not chain from 3 inputs.")
    if any(bias.shape != weight.shape[:1] for weight, bias in layers):
        raise PcsegError("Each layer needs a bias with one entry per output.")
    if per_point is not None and per_point.shape != (len(groups.pos), len(weights[0])):
        raise PcsegError(f"per_point {tuple(per_point.shape)} does not fit the first layer.")
    if per_centre is not None and per_centre.shape != (len(groups.rows), len(weights[0])):
        raise PcsegError(f"per_centre {tuple(per_centre.shape)} does not fit the first layer.")
    check_choice("activation", activation, ACTIVATIONS)
    run = kernel("group_mlp", groups.pos, weights[0])
    return GroupOutput(
        *run(groups, per_point, layers, weights[-1], moments, per_centre, activation, dtype)
    )


def check_groups(groups: Groups) -> None:
    """The tensors of `groups` must fit each other."""
    check_offsets(groups.centres, groups.offsets)
    check_index(groups.rows, len(groups.pos))
    pos, centres, _, rows, found = (tuple(tensor.shape) for tensor in groups)
    if not (pos[1:] == centres[1:] == (3,) and centres[:1] == rows[:-1] == found and rows[-1]):
        raise PcsegError(
            "Groups need pos (N, 3), centres (M, 3), rows (M, k) and found (M,), "
            f"not {pos}, {centres}, {rows} and {found}."
        )
