"""Reduce over the rows of a cloud, or over pairs of them."""

from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.ops.checks import check_offsets, check_same_clouds
from pcseg.ops.dispatch import kernel


def segment_pool(feat: Tensor, offsets: Tensor, reduce: str = "max") -> Tensor:
    """The 'max', 'mean' or 'sum' of each segment of `feat` (N, C), as (B, C).

    The gradient of a maximum goes to the lowest row that reaches it. NaN is kept.
    """
    check_choice("reduction", reduce, ["max", "mean", "sum"])
    check_offsets(feat, offsets)
    return kernel("segment_pool", feat)(feat, offsets, reduce)


def pair_pool(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
    """For each row i, the mean of relu(p[i] + q[j]) over the partners j in its cloud.

    Args:
        p: (N, C), packed by `offsets` (B + 1,).
        q: (P, C), packed by `partner_offsets` (B + 1,).

    Returns:
        (N, C), in the type of `p`.
    """
    _check_pairs(p, offsets, q, partner_offsets)
    return kernel("pair_pool", p, q)(p, offsets, q, partner_offsets)


def pair_layer_pool(
    p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor, weight: Tensor, bias: Tensor
) -> Tensor:
    """`pair_pool` with a further layer on each pair: weight (D, C), bias (D,), ReLU. (N, D)."""
    _check_pairs(p, offsets, q, partner_offsets)
    return kernel("pair_layer_pool", p, q)(p, offsets, q, partner_offsets, weight, bias)


def _check_pairs(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> None:
    check_offsets(p, offsets)
    check_offsets(q, partner_offsets)
    check_same_clouds(offsets, partner_offsets)
    if p.shape[1] != q.shape[1]:
        raise PcsegError(f"p has {p.shape[1]} channels and q has {q.shape[1]}.")
