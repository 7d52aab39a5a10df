# mypy: allow-untyped-defs, allow-incomplete-defs
"""What reads the offset of each slot from its centre: its moments, and an MLP's first layer."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import add_to_rows, channel_blocks, launch
from pcseg.ops.cuda.products import store_activated
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.group_layers import Groups

MOMENT_ROWS, ROWS, GROUPS = 512, 64, 8  # of a tile


@register_kernel("group_moments", "cuda")
def group_moments(groups: Groups) -> tuple[Tensor, Tensor, Tensor]:
    pos, centres, _, rows, _ = groups
    tiles = triton.cdiv(rows.numel(), MOMENT_ROWS)
    per_point = pos.new_zeros(len(pos), 4, dtype=torch.float32)
    grams = per_point.new_empty(tiles, 4, 4)
    arguments = grams, pos, centres, rows, rows.shape[1], rows.numel(), len(pos)
    launch(_moments, (tiles,), per_point, *arguments, TILE=MOMENT_ROWS)
    return per_point[:, 3], per_point[:, :3], grams.sum(0)[:3, :3]


def first_layer(
    out: Tensor,
    slopes: Tensor | None,
    slots: tuple[Tensor, Tensor, Tensor],
    per_point: Tensor | None,
    per_centre: Tensor | None,
    weight: Tensor,
    bias: Tensor,
    act: str,
) -> None:
    """Fill `out` (M k, C) with the first activations of the `slots`: pos, centres and rows."""
    (pos, _, rows), (count, width) = slots, out.shape
    blocks, block = channel_blocks(width)
    arguments = slopes, *slots, per_point, per_centre, weight, bias, rows.shape[1], count, len(pos)
    grid = triton.cdiv(count, ROWS), blocks
    launch(_first_layer, grid, out, *arguments, width, ACT=act, TILE=ROWS, BLOCK=block, fuse=True)


def first_layer_backward(
    grad: Tensor,
    slots: tuple[Tensor, Tensor, Tensor],
    grad_per_point: Tensor | None,
    grad_per_centre: Tensor | None,
) -> Tensor:
    """From `grad` (M k, C) before the activation, add to `grad_per_point` and fill the next.

    Returns:
        (4, C) the gradients of the weights on x, y and z, and of the bias.
    """
    (pos, _, rows), width = slots, grad.shape[1]
    (blocks, block), tiles = channel_blocks(width), triton.cdiv(len(rows), GROUPS)
    parts = grad.new_empty(tiles, 4, width, dtype=torch.float32)
    arguments = grad_per_point, grad_per_centre, grad, *slots, *rows.shape, len(pos), width
    options: dict[str, Any] = dict(TILE=GROUPS, BLOCK=block, num_warps=4, fuse=True)
    launch(_first_layer_backward, (tiles, blocks), parts, *arguments, **options)
    return parts.sum(0)


@triton.jit
def _offset(pos, centres, point, group, axis, mask, size):
    """A point's offset from its group's centre, 0 outside the `mask`. A bad index gives NaN."""
    own = tl.load(pos + 3 * point + axis, mask & (point >= 0) & (point < size), float("nan"))
    centre = tl.load(centres + 3 * group + axis, mask, 0.0)
    return tl.where(mask, own.to(tl.float32) - centre.to(tl.float32), 0.0)


@triton.jit(do_not_specialize=["k", "count", "size"])
def _moments(per_point, grams, pos, centres, rows, k, count, size, TILE: tl.constexpr):
    tile = tl.program_id(0).to(tl.int64)
    row, axis = tile * TILE + tl.arange(0, TILE)[:, None], tl.arange(0, 4)
    column = axis[None, :]
    point = tl.load(rows + row, row < count, -1)
    offset = _offset(pos, centres, point, row // k, column, (row < count) & (column < 3), size)
    exists = (point >= 0) & (point < size) & (column < 4)
    terms = tl.where(column < 3, offset, 1.0)
    tl.atomic_add(per_point + 4 * point + column, terms, exists, sem="relaxed")
    gram = tl.sum(offset[:, :, None] * offset[:, None, :], 0)
    tl.store(grams + tile * 16 + axis[:, None] * 4 + column, gram)


@triton.jit(do_not_specialize=["k", "count", "size"])
def _first_layer(
    out,
    slopes,
    pos,
    centres,
    rows,
    per_point,
    per_centre,
    weight,
    bias,
    k,
    count,
    size,
    width,
    ACT: tl.constexpr,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    channel = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    mine, group = (row < count) & (channel < width), row // k
    point = tl.load(rows + row, row < count, -1)
    z = tl.zeros((TILE, BLOCK), tl.float32) + tl.load(bias + channel, channel < width, 0.0)
    for axis in tl.static_range(3):
        offset = _offset(pos, centres, point, group, axis, row < count, size)
        z += offset * tl.load(weight + 3 * channel + axis, channel < width, 0.0)
    if per_point is not None:
        z += tl.load(per_point + point * width + channel, mine & (point >= 0) & (point < size), 0.0)
    if per_centre is not None:
        z += tl.load(per_centre + group * width + channel, mine, 0.0)
    store_activated(out, slopes, row * width + channel, mine, z, ACT)


@triton.jit(do_not_specialize=["k", "count", "size"])
def _first_layer_backward(
    parts,
    grad_per_point,
    grad_per_centre,
    grad,
    pos,
    centres,
    rows,
    count,
    k,
    size,
    width,
    TILE: tl.constexpr,
    BLOCK: tl.constexpr,
):
    """Spare slots repeat the first, so their gradients are summed before they meet an atomic."""
    group = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    channel, is_group = columns[None, :], group < count
    mine = is_group & (channel < width)
    first = tl.load(rows + group * k, is_group, -1)
    total = tl.zeros((TILE, BLOCK), tl.float32)
    of_first, on_x, on_y, on_z = total, total, total, total
    for slot in range(k):
        point = tl.load(rows + group * k + slot, is_group, -1)
        own = tl.load(grad + (group * k + slot) * width + channel, mine, 0.0).to(tl.float32)
        total += own
        on_x += own * _offset(pos, centres, point, group, 0, is_group, size)
        on_y += own * _offset(pos, centres, point, group, 1, is_group, size)
        on_z += own * _offset(pos, centres, point, group, 2, is_group, size)
        if grad_per_point is not None:
            of_first += tl.where(point == first, own, 0.0)
            add_to_rows(grad_per_point, point, channel, own, mine & (point != first), size, width)
    if grad_per_point is not None:
        add_to_rows(grad_per_point, first, channel, of_first, mine, size, width)
    if grad_per_centre is not None:
        tl.store(grad_per_centre + group * width + channel, total, mine)
    part = parts + tl.program_id(0) * 4 * width + columns
    tl.store(part, tl.sum(on_x, 0), columns < width)
    tl.store(part + width, tl.sum(on_y, 0), columns < width)
    tl.store(part + 2 * width, tl.sum(on_z, 0), columns < width)
    tl.store(part + 3 * width, tl.sum(total, 0), columns < width)
