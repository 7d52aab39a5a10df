# mypy: allow-untyped-defs, allow-incomplete-defs
"""Maxima over edges that are a row per point plus a row per centre. No edge is stored."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import add_to_rows, channel_blocks, launch, load_rows
from pcseg.ops.cuda.winners import is_higher, slot_type
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.group_layers import Groups

TILE = 32


@register_kernel("edge_max", "cuda")
def edge_max(feat: Tensor, rows: Tensor) -> Tensor:
    return _EdgeMax.apply(rows, feat, None, False)[0]


@register_kernel("group_max", "cuda")
def group_max(
    groups: Groups, per_point: Tensor, per_centre: Tensor, statistics: bool
) -> tuple[Tensor, Tensor, Tensor]:
    return _EdgeMax.apply(groups.rows, per_point, per_centre, statistics)


class _EdgeMax(torch.autograd.Function):
    """With no `per_centre`, the row of a group's first slot is subtracted in its place."""

    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, per_point: Tensor, per_centre: Tensor | None, statistics: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        dtype = per_point.dtype if per_centre is None else torch.result_type(per_point, per_centre)
        maximum = per_point.new_empty(len(rows), per_point.shape[1], dtype=dtype)
        winner = torch.empty_like(maximum, dtype=slot_type(rows.shape[1]))
        of_groups = (
            maximum.new_empty(2, *maximum.shape, dtype=torch.float32) if statistics else None
        )
        _launch(_maximum, rows, per_point.shape, maximum, winner, of_groups, per_point, per_centre)
        ctx.shape, ctx.has_centres = per_point.shape, per_centre is not None
        if of_groups is None:
            ctx.save_for_backward(rows, winner, None, None, None)
            return maximum, maximum.new_empty(0), maximum.new_empty(0)
        means, variances = of_groups
        between, mean = torch.var_mean(means, 0, correction=0)
        ctx.save_for_backward(rows, winner, per_point, per_centre, mean)
        return maximum, mean.to(dtype), (between + variances.mean(0)).to(dtype)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(
        ctx: Any, grad: Tensor, grad_mean: Tensor, grad_variance: Tensor
    ) -> tuple[None, Tensor, Tensor | None, None]:
        rows, winner, per_point, per_centre, mean = ctx.saved_tensors
        grad_point = grad.new_zeros(ctx.shape, dtype=torch.float32)
        if mean is None:
            less_first = not ctx.has_centres
            _launch(_to_winners, rows, ctx.shape, grad_point, grad, winner, LESS_FIRST=less_first)
            return None, grad_point, grad if ctx.has_centres else None, None
        grad_centre = grad_point.new_empty(grad.shape)
        shift, scale = grad_mean.float() / rows.numel(), grad_variance.float() * (2 / rows.numel())
        tensors = grad_point, grad_centre, grad, winner, per_point, per_centre, mean, shift, scale
        _launch(_to_all_edges, rows, ctx.shape, *tensors)
        return None, grad_point, grad_centre, None


def _launch(kernel: Any, rows: Tensor, shape: torch.Size, *tensors: Any, **more: Any) -> None:
    blocks, block = channel_blocks(shape[1])
    grid = triton.cdiv(len(rows), TILE), blocks
    launch(kernel, grid, *tensors, rows, *rows.shape, *shape, TILE=TILE, BLOCK=block, **more)


@triton.jit
def _my_groups(count, width, TILE: tl.constexpr, BLOCK: tl.constexpr):
    """This program's groups (TILE, 1) and channels (1, BLOCK), and which pairs of them exist."""
    group = tl.program_id(0).to(tl.int64) * TILE + tl.arange(0, TILE)[:, None]
    channel = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    return group, channel, (group < count) & (channel < width)


@triton.jit(do_not_specialize=["count", "k", "size"])
def _maximum(
    maximum,
    winner,
    of_groups,
    per_point,
    per_centre,
    rows,
    count,
    k,
    size,
    width,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    """`of_groups` gets each group's mean and variance, from differences to its first edge."""
    group, channel, mine = _my_groups(count, width, TILE, BLOCK)
    place = group * width + channel
    first = load_rows(per_point, tl.load(rows + group * k, group < count, -1), channel, size, width)
    own = 0.0 if per_centre is None else tl.load(per_centre + place, mine, 0.0).to(tl.float32)
    best, best_slot = first + own, tl.zeros((TILE, BLOCK), tl.int32)
    total, squares = tl.zeros((TILE, BLOCK), tl.float32), tl.zeros((TILE, BLOCK), tl.float32)
    for slot in range(1, k):
        point = tl.load(rows + group * k + slot, group < count, -1)
        member = load_rows(per_point, point, channel, size, width)
        wins = is_higher(member + own, best)
        best, best_slot = tl.where(wins, member + own, best), tl.where(wins, slot, best_slot)
        if of_groups is not None:
            total += member - first
            squares += (member - first) * (member - first)
    tl.store(maximum + place, best - first if per_centre is None else best, mine)
    tl.store(winner + place, best_slot, mine)
    if of_groups is not None:
        tl.store(of_groups + place, first + own + total / k, mine)
        variance = squares / k - (total / k) * (total / k)
        tl.store(of_groups + (count + group) * width + channel, variance, mine)


@triton.jit(do_not_specialize=["count", "k", "size"])
def _to_winners(
    grad_point,
    grad,
    winner,
    rows,
    count,
    k,
    size,
    width,
    LESS_FIRST: tl.constexpr,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    group, channel, mine = _my_groups(count, width, TILE, BLOCK)
    own = tl.load(grad + group * width + channel, mine, 0.0).to(tl.float32)
    slot = tl.load(winner + group * width + channel, mine, 0).to(tl.int32)
    if LESS_FIRST:
        mine &= slot != 0  # the two terms cancel
        first = tl.load(rows + group * k, group < count, -1)
        add_to_rows(grad_point, first, channel, -own, mine, size, width)
    point = tl.load(rows + group * k + slot, mine, -1)
    add_to_rows(grad_point, point, channel, own, mine, size, width)


@triton.jit(do_not_specialize=["count", "k", "size"])
def _to_all_edges(
    grad_point,
    grad_centre,
    grad,
    winner,
    per_point,
    per_centre,
    mean,
    shift,
    scale,
    rows,
    count,
    k,
    size,
    width,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    """Through the statistics, each edge gets shift + scale * (edge - mean)."""
    group, channel, mine = _my_groups(count, width, TILE, BLOCK)
    place = group * width + channel
    of_winner = tl.load(grad + place, mine, 0.0).to(tl.float32)
    best_slot = tl.load(winner + place, mine, 0).to(tl.int32)
    own = tl.load(per_centre + place, mine, 0.0).to(tl.float32)
    usual = tl.load(mean + channel, channel < width, 0.0)
    base = tl.load(shift + channel, channel < width, 0.0)
    slope = tl.load(scale + channel, channel < width, 0.0)
    total = tl.zeros((TILE, BLOCK), tl.float32)
    for slot in range(k):
        point = tl.load(rows + group * k + slot, group < count, -1)
        edge = load_rows(per_point, point, channel, size, width) + own
        term = base + slope * (edge - usual) + tl.where(best_slot == slot, of_winner, 0.0)
        add_to_rows(grad_point, point, channel, term, mine, size, width)
        total += term
    tl.store(grad_centre + place, total, mine)
