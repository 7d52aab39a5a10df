"""Reduce over the rows of a cloud, or over pairs of them."""

from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.ops.checks import check_offsets, check_same_clouds
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op


@custom_op(
    lambda feat, offsets, **_: feat.new_empty(offsets.shape[0] - 1, feat.shape[-1]),
    differentiable=True,
)
def segment_pool(feat: Tensor, offsets: Tensor, reduce: str = "max") -> Tensor:
    """Reduce the rows of each cloud. NaN is kept.

    Args:
        feat: (N, C).
        offsets: (B + 1,) the packing of `feat`.
        reduce: 'max', 'mean' or 'sum'. A maximum's gradient goes to the lowest row that has it.

    Returns:
        (B, C).

    Example:
        >>> feat = torch.tensor([[1.0], [3.0], [5.0]])
        >>> segment_pool(feat, torch.tensor([0, 2, 3]), "mean").tolist()
        [[2.0], [5.0]]
    """
    check_choice("reduction", reduce, ["max", "mean", "sum"])
    check_offsets(feat, offsets)
    return kernel("segment_pool", feat)(feat, offsets, reduce)


@custom_op(lambda p, **_: p.new_empty(p.shape), differentiable=True)
def pair_pool(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
    """Pool over all pairs of a row and a partner in its cloud, without storing a pair.

        out[i] = mean over j of  relu(p[i] + q[j])

    Args:
        p: (N, C).
        offsets: (B + 1,) the packing of `p`.
        q: (P, C) the partners.
        partner_offsets: (B + 1,) the packing of `q`.

    Returns:
        (N, C), in the type of `p`.
    """
    _check_pairs(p, offsets, q, partner_offsets)
    return kernel("pair_pool", p, q)(p, offsets, q, partner_offsets)


@custom_op(lambda p, weight, **_: p.new_empty(p.shape[0], weight.shape[0]), differentiable=True)
def pair_layer_pool(
    p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor, weight: Tensor, bias: Tensor
) -> Tensor:
    """`pair_pool` with a further layer on each pair.

        out[i] = mean over j of  relu(weight @ relu(p[i] + q[j]) + bias)

    Args:
        p: (N, C).
        offsets: (B + 1,) the packing of `p`.
        q: (P, C) the partners.
        partner_offsets: (B + 1,) the packing of `q`.
        weight: (D, C).
        bias: (D,).

    Returns:
        (N, D).
    """
    _check_pairs(p, offsets, q, partner_offsets)
    return kernel("pair_layer_pool", p, q)(p, offsets, q, partner_offsets, weight, bias)


def _check_pairs(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> None:
    check_offsets(p, offsets)
    check_offsets(q, partner_offsets)
    check_same_clouds(offsets, partner_offsets)
    if p.shape[1] != q.shape[1]:
        raise PcsegError(f"p has {p.shape[1]} channels and q has {q.shape[1]}.")
