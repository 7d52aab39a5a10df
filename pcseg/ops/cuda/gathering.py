# mypy: allow-untyped-defs, allow-incomplete-defs
"""A sparse matrix times features, which is also what grouping and interpolation are."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import channel_blocks, launch, load_rows
from pcseg.ops.dispatch import register_kernel

TILE = 32


@register_kernel("group", "cuda")
def group(feat: Tensor, rows: Tensor) -> Tensor:
    slots = SparseProduct.apply(feat, None, rows.reshape(-1, 1), None, feat.dtype)
    return slots.view(*rows.shape, feat.shape[1])


@register_kernel("interpolate", "cuda")
def interpolate(feat: Tensor, rows: Tensor, weight: Tensor) -> Tensor:
    return SparseProduct.apply(feat, None, rows, weight, feat.dtype)


class SparseProduct(torch.autograd.Function):
    """For each of R rows, the sum over its entries of weight times feat[point], as (R, C).

    The entries are `points` (E,), cut by `starts` (R + 1,), or `points` (R, k) with no `starts`.
    With no `weights`, each is 1. Sums are taken in float32. A point out of range reads as NaN.
    """

    @staticmethod
    def forward(
        ctx: Any,
        feat: Tensor,
        starts: Tensor | None,
        points: Tensor,
        weights: Tensor | None,
        dtype: torch.dtype,
    ) -> Tensor:
        ctx.save_for_backward(feat if ctx.needs_input_grad[3] else None, starts, points, weights)
        ctx.shape = feat.shape
        count = len(points) if starts is None else len(starts) - 1
        out = feat.new_empty(count, feat.shape[1], dtype=dtype)
        _launch(_gather, count, feat.shape, starts, points, weights, out, feat)
        return out

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None, Tensor | None, None]:
        feat, starts, points, weights = ctx.saved_tensors
        grad_feat = grad.new_zeros(ctx.shape, dtype=torch.float32)
        grad_weights = None if feat is None else grad_feat.new_zeros(weights.shape)
        tensors = grad_feat, grad_weights, grad, feat
        _launch(_scatter, len(grad), ctx.shape, starts, points, weights, *tensors)
        return grad_feat, None, None, grad_weights, None


def _launch(
    kernel: Any,
    count: int,
    shape: torch.Size,
    starts: Tensor | None,
    points: Tensor,
    weights: Tensor | None,
    *tensors: Any,
) -> None:
    blocks, block = channel_blocks(shape[1])
    k = points.shape[1] if starts is None else 0
    grid = triton.cdiv(count, TILE), blocks
    launch(
        kernel, grid, *tensors, starts, points, weights, k, count, *shape, TILE=TILE, BLOCK=block
    )


@triton.jit
def _my_rows(starts, k, count, TILE: tl.constexpr):
    """This program's rows, the first entry of each, and how many entries each has."""
    row = tl.program_id(0).to(tl.int64) * TILE + tl.arange(0, TILE)
    if starts is None:
        first = row * k
        length = tl.where(row < count, k, 0)
    else:
        first = tl.load(starts + row, row < count, 0)
        length = (tl.load(starts + row + 1, row < count, 0) - first).to(tl.int32)
    return row, first, length


@triton.jit(do_not_specialize=["k", "count", "size"])
def _gather(
    out,
    feat,
    starts,
    points,
    weights,
    k,
    count,
    size,
    width,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    row, first, length = _my_rows(starts, k, count, TILE)
    channel = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    total = tl.zeros((TILE, BLOCK), tl.float32)
    for i in range(tl.max(length, 0)):
        point = tl.load(points + first + i, i < length, -1)[:, None]
        term = load_rows(feat, point, channel, size, width)
        if weights is not None:
            term *= tl.load(weights + first + i, i < length, 0.0).to(tl.float32)[:, None]
        total += tl.where((i < length)[:, None], term, 0.0)
    tl.store(
        out + row[:, None] * width + channel, total, (row < count)[:, None] & (channel < width)
    )


@triton.jit(do_not_specialize=["k", "count", "size"])
def _scatter(
    grad_feat,
    grad_weights,
    grad,
    feat,
    starts,
    points,
    weights,
    k,
    count,
    size,
    width,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    row, first, length = _my_rows(starts, k, count, TILE)
    channel = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    mine = (row < count)[:, None] & (channel < width)
    own = tl.load(grad + row[:, None] * width + channel, mine, 0.0).to(tl.float32)
    for i in range(tl.max(length, 0)):
        point = tl.load(points + first + i, i < length, -1)[:, None]
        readable = (point >= 0) & (point < size) & (channel < width)
        term = own
        if weights is not None:
            term *= tl.load(weights + first + i, i < length, 0.0).to(tl.float32)[:, None]
        tl.atomic_add(grad_feat + point * width + channel, term, readable, sem="relaxed")
        if grad_weights is not None:
            read = tl.load(feat + point * width + channel, readable, 0.0).to(tl.float32)
            tl.atomic_add(
                grad_weights + first + i, tl.sum(own * read, 1), i < length, sem="relaxed"
            )
