# mypy: allow-untyped-defs, allow-incomplete-defs
"""Pooling over segments and over pairs. Sums are taken in float32, in a fixed order."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import channel_blocks, launch, my_tile, tiles_per_cloud
from pcseg.ops.cuda.winners import first_maximum, is_higher
from pcseg.ops.dispatch import register_kernel
from pcseg.structures.devices import offsets_on
from pcseg.structures.point_batch import segment_of_row

TILE = 32


@register_kernel("segment_pool", "cuda")
def segment_pool(feat: Tensor, offsets: Tensor, reduce: str) -> Tensor:
    if reduce == "max":
        return feat.gather(0, _per_segment(_segment_argmax, feat, offsets, torch.long))
    total = _SegmentSum.apply(feat, offsets)
    if reduce == "mean":
        total = total / offsets_on(offsets, feat.device).diff()[:, None]
    return total.to(feat.dtype)


@register_kernel("pair_pool", "cuda")
def pair_pool(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
    return _PairPool.apply(p, offsets, q, partner_offsets)


class _SegmentSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, offsets: Tensor) -> Tensor:
        ctx.offsets = offsets
        return _per_segment(_segment_sum, feat, offsets, torch.float32)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return grad.index_select(0, segment_of_row(ctx.offsets, grad.device)), None


class _PairPool(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
        ctx.save_for_backward(p, offsets, q, partner_offsets)
        return _over_pairs("output", None, p, offsets, q, partner_offsets)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, Tensor, None]:
        p, offsets, q, partner_offsets = ctx.saved_tensors
        grad_p = _over_pairs("grad_p", grad, p, offsets, q, partner_offsets)
        return grad_p, None, _over_pairs("grad_q", grad, q, partner_offsets, p, offsets), None


def _per_segment(kernel: Any, feat: Tensor, offsets: Tensor, dtype: torch.dtype) -> Tensor:
    out = feat.new_empty(len(offsets) - 1, feat.shape[1], dtype=dtype)
    blocks, block = channel_blocks(feat.shape[1])
    launch(kernel, (len(out), blocks), out, feat, offsets, feat.shape[1], TILE=TILE, BLOCK=block)
    return out


def _over_pairs(
    result: str, grad: Tensor | None, own: Tensor, offsets: Tensor, other: Tensor, others: Tensor
) -> Tensor:
    out = own.new_empty(own.shape)
    (blocks, block), tiles = channel_blocks(own.shape[1]), tiles_per_cloud(offsets, TILE)
    arguments = out, grad, own, offsets, other, others, own.shape[1], tiles
    grid = tiles * (len(offsets) - 1), blocks
    launch(_pairs, grid, *arguments, RESULT=result, TILE=TILE, BLOCK=block)
    return out


@triton.jit
def _segment_sum(out, feat, offsets, width, TILE: tl.constexpr, BLOCK: tl.constexpr):
    segment = tl.program_id(0).to(tl.int64)
    channel = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    last = tl.load(offsets + segment + 1)
    total = tl.zeros((TILE, BLOCK), tl.float32)
    for first in range(tl.load(offsets + segment), last, TILE):
        row = first + tl.arange(0, TILE).to(tl.int64)[:, None]
        mine = (row < last) & (channel < width)[None, :]
        total += tl.load(feat + row * width + channel[None, :], mine, 0.0).to(tl.float32)
    tl.store(out + segment * width + channel, tl.sum(total, 0), channel < width)


@triton.jit
def _segment_argmax(out, feat, offsets, width, TILE: tl.constexpr, BLOCK: tl.constexpr):
    """The lowest row that holds the maximum, or NaN."""
    segment = tl.program_id(0).to(tl.int64)
    channel = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    start, last = tl.load(offsets + segment), tl.load(offsets + segment + 1)
    best = tl.full((TILE, BLOCK), float("-inf"), tl.float32)
    best_row = tl.zeros((TILE, BLOCK), tl.int64) + start
    for first in range(start, last, TILE):
        row = first + tl.arange(0, TILE).to(tl.int64)[:, None]
        mine = (row < last) & (channel < width)[None, :]
        new = tl.load(feat + row * width + channel[None, :], mine, float("-inf")).to(tl.float32)
        wins = is_higher(new, best)
        best, best_row = tl.where(wins, new, best), tl.where(wins, row, best_row)
    _, winner = first_maximum(best, best_row, last, 0)
    tl.store(out + segment * width + channel, winner, channel < width)


@triton.jit(do_not_specialize=["tiles"])
def _pairs(
    out,
    grad,
    own,
    offsets,
    other,
    other_offsets,
    width,
    tiles,
    RESULT: tl.constexpr,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    """A tile of `own` meets each row of `other` in its cloud. For 'grad_q', `own` is q."""
    cloud, first, last = my_tile(offsets, tiles, TILE)
    if first >= last:
        return
    row = first + tl.arange(0, TILE)[:, None]
    channel = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    mine = (row < last) & (channel < width)
    tile = tl.load(own + row * width + channel, mine, 0.0).to(tl.float32)
    start, end = tl.load(other_offsets + cloud), tl.load(other_offsets + cloud + 1)
    total = tl.zeros((TILE, BLOCK), tl.float32)
    for j in range(start, end):
        pair = tile + tl.load(other + j * width + channel, channel < width, 0.0).to(tl.float32)
        if RESULT == "output":
            passed = pair
        elif RESULT == "grad_p":
            passed = 1.0
        else:
            passed = tl.load(grad + j * width + channel, channel < width, 0.0).to(tl.float32)
        total += tl.where(pair <= 0, 0.0, passed)
    if RESULT == "grad_p":
        total *= tl.load(grad + row * width + channel, mine, 0.0).to(tl.float32)
    partners = last - tl.load(offsets + cloud) if RESULT == "grad_q" else end - start
    tl.store(out + row * width + channel, total / partners.to(tl.float32), mine)
