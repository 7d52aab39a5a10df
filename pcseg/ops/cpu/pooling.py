"""Pooling over segments and over pairs."""

from typing import Any

import numpy as np
import torch
from numba import prange
from torch import Tensor

from pcseg.ops.cpu.jit import array, jit, threads
from pcseg.ops.cpu.memory import empty, zeros
from pcseg.ops.cpu.tiles import add_to, padded, relu
from pcseg.ops.cpu.vector import LANES, if_greater, load, splat, store
from pcseg.ops.dispatch import register_kernel
from pcseg.structures.point_batch import segment_of_row


@register_kernel("segment_pool", "cpu")
def segment_pool(feat: Tensor, offsets: Tensor, reduce: str) -> Tensor:
    if reduce == "max":
        return _SegmentMax.apply(feat, offsets).to(feat.dtype)
    total = _SegmentSum.apply(feat, offsets)
    return (total / offsets.diff()[:, None] if reduce == "mean" else total).to(feat.dtype)


@register_kernel("pair_pool", "cpu")
def pair_pool(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
    return _PairPool.apply(p, offsets, q, partner_offsets).to(p.dtype)


class _SegmentMax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, offsets: Tensor) -> Tensor:
        shape = len(offsets) - 1, feat.shape[1]
        best, rows = empty(*shape), empty(*shape, dtype=np.int64)
        threads()
        _segment_max(best, rows, array(feat), array(offsets))
        ctx.rows, ctx.shape = torch.from_numpy(rows), feat.shape
        return torch.from_numpy(best)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(zeros(*ctx.shape)).scatter_(0, ctx.rows, grad), None


class _SegmentSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, offsets: Tensor) -> Tensor:
        ctx.offsets = offsets
        total = zeros(len(offsets) - 1, feat.shape[1], dtype=np.float64)
        threads()
        _segment_sum(total, array(feat), array(offsets))
        return torch.from_numpy(total).float()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return grad.index_select(0, segment_of_row(ctx.offsets, grad.device)), None


class _PairPool(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
        ctx.save_for_backward(p, offsets, q, partner_offsets)
        wide_p = padded(p)
        out = empty(*wide_p.shape)
        threads()
        _pair_pool(out, wide_p, array(offsets), padded(q), array(partner_offsets))
        return torch.from_numpy(out[:, : p.shape[1]])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, Tensor, None]:
        p, offsets, q, partner_offsets = ctx.saved_tensors
        wide_p, wide_q = padded(p), padded(q)
        grad_p, grad_q = empty(*wide_p.shape), zeros(*wide_q.shape)
        threads()
        _pair_pool_backward(
            grad_p, grad_q, padded(grad), wide_p, array(offsets), wide_q, array(partner_offsets)
        )
        width = p.shape[1]
        return torch.from_numpy(grad_p[:, :width]), None, torch.from_numpy(grad_q[:, :width]), None


@jit(parallel=True)
def _segment_max(best: np.ndarray, rows: np.ndarray, feat: np.ndarray, offsets: np.ndarray) -> None:
    for segment in prange(len(best)):
        first = offsets[segment]
        for c in range(feat.shape[1]):
            best[segment, c], rows[segment, c] = feat[first, c], first
        for row in range(first + 1, offsets[segment + 1]):
            for c in range(feat.shape[1]):
                old, new = best[segment, c], feat[row, c]
                wins = (not new <= old) & (old == old)  # the first NaN wins, and stays
                best[segment, c] = new if wins else old
                rows[segment, c] = row if wins else rows[segment, c]


@jit(parallel=True)
def _segment_sum(total: np.ndarray, feat: np.ndarray, offsets: np.ndarray) -> None:
    for segment in prange(len(total)):
        for row in range(offsets[segment], offsets[segment + 1]):
            for c in range(feat.shape[1]):
                total[segment, c] += feat[row, c]


@jit(parallel=True)
def _pair_pool(
    out: np.ndarray, p: np.ndarray, offsets: np.ndarray, q: np.ndarray, partner_offsets: np.ndarray
) -> None:
    panels = p.shape[1] // LANES
    for task in prange((len(offsets) - 1) * panels):
        cloud, c = np.int64(task) // panels, np.int64(task) % panels * LANES
        first, last = partner_offsets[cloud], partner_offsets[cloud + 1]
        for i in range(offsets[cloud], offsets[cloud + 1]):
            own, total = load(p, (i, c)), splat(0)
            for j in range(first, last):
                total = total + relu(own + load(q, (j, c)))
            store(out, (i, c), total / (last - first))


@jit(parallel=True)
def _pair_pool_backward(
    grad_p: np.ndarray,
    grad_q: np.ndarray,
    grad: np.ndarray,
    p: np.ndarray,
    offsets: np.ndarray,
    q: np.ndarray,
    partner_offsets: np.ndarray,
) -> None:
    panels = p.shape[1] // LANES
    for task in prange((len(offsets) - 1) * panels):
        cloud, c = np.int64(task) // panels, np.int64(task) % panels * LANES
        first, last = partner_offsets[cloud], partner_offsets[cloud + 1]
        for i in range(offsets[cloud], offsets[cloud + 1]):
            own, share, total = load(p, (i, c)), load(grad, (i, c)) / (last - first), splat(0)
            for j in range(first, last):
                passed = if_greater(own + load(q, (j, c)), 0, share, 0)
                total = total + passed
                add_to(grad_q, (j, c), passed)
            store(grad_p, (i, c), total)
