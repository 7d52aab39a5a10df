# mypy: allow-untyped-defs, allow-incomplete-defs
"""The matrix products of the group MLP, each fused with what comes before or after it.

Factors are float32, or half precision for the tensor cores. Sums are float32, and nothing is
rounded to TF32. A caller keeps every matrix below 2^31 numbers, since indices are int32.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import launch
from pcseg.ops.cuda.winners import first_maximum, is_higher
from pcseg.ops.group_layers import LEAK

ROWS = tl.constexpr(64)  # of a program's tile
SLOTS = tl.constexpr(8)  # of each group, in a tile of `_pool`
RUN = 2048  # rows that a program of `_outer` sums in order
SLOPE = tl.constexpr(LEAK)


def layer(
    out: Tensor, slopes: Tensor | None, x: Tensor, weight: Tensor, bias: Tensor, act: str
) -> None:
    """Fill `out` (R, D) with act(x (R, C) @ weight (C, D) + bias), as `store_activated` does."""
    _tiled(_layer, len(x), x, out, slopes, x, weight, bias, len(x), *weight.shape, ACT=act)


def pool(maximum: Tensor, winner: Tensor, x: Tensor, weight: Tensor) -> None:
    """Fill `maximum` and its slot `winner` (M, D) from x (M k, C) @ weight (C, D)."""
    count = len(maximum)
    arguments = winner, x, weight, len(x) // count, count, *weight.shape
    _tiled(_pool, count * SLOTS.value, x, maximum, *arguments)


def layer_backward(
    gate: Tensor,
    act: str,
    x: Tensor | None,
    weight: Tensor | None,
    affine: tuple[Tensor, Tensor] | None = None,
    pooled: tuple[Tensor, Tensor, Tensor] | None = None,
) -> Tensor:
    """The gradient before an activation, from the terms of the gradient after it.

    Args:
        gate: (R, C) the slopes of GELU, or else the activations.
        act: The activation's name.
        x, weight: (R, C') and (C', C), whose product is the first term.
        affine: A factor () and a shift (C,) for that product.
        pooled: The gradient (M, D) of `pool`, its winners, and its weight as (D, C).

    Returns:
        (R, C).
    """
    out, (count, width) = torch.empty_like(gate), gate.shape
    first = x, weight, *(affine or (None, None)), 0 if x is None else x.shape[1]
    second = (*pooled, count // len(pooled[0]), len(pooled[2])) if pooled else (None,) * 3 + (0, 0)
    _tiled(_layer_backward, count, gate, out, gate, *first, *second, count, width, ACT=act)
    return out


def outer(left: Tensor, right: Tensor, winner: Tensor | None = None) -> Tensor:
    """left.T @ right as (D, C), flattened, and then the D sums of left's columns, in float32.

    `right` is (R, C). `left` is (R, D) or, with `winner`, the gradient (M, D) of `pool`.
    """
    (count, width), height = right.shape, left.shape[1]
    block = 32 if max(height, width) <= 32 else 64
    runs = triton.cdiv(count, RUN)
    parts = right.new_empty(runs, height * width + height, dtype=torch.float32)
    grid = (runs * triton.cdiv(height, block) * triton.cdiv(width, block),)
    arguments = left, winner, right, count // len(left), count, height, width
    launch(_outer, grid, parts, *arguments, RUN=RUN, BLOCK=block, **_options(right))
    return parts.sum(0)


def _tiled(kernel: Any, rows: int, factor: Tensor, out: Tensor, *args: Any, **more: Any) -> None:
    block = 32 if out.shape[1] <= 32 else 64
    grid = (triton.cdiv(rows, ROWS.value) * triton.cdiv(out.shape[1], block),)
    launch(kernel, grid, out, *args, BLOCK=block, **_options(factor), **more)


def _options(factor: Tensor) -> dict[str, Any]:
    """A step of a product takes 64 bytes of each row, which bounds its shared memory."""
    return dict(DEPTH=64 // factor.element_size(), num_warps=4, num_stages=2, fuse=True)


@triton.jit
def store_activated(out, slopes, place, mask, z, ACT: tl.constexpr):
    """Store act(z) and, if there are `slopes`, those of GELU. NaN is kept."""
    if ACT == "gelu":
        below = 0.5 + 0.5 * tl.erf(z * 0.7071067811865476)
        if slopes is not None:
            tl.store(slopes + place, below + z * 0.3989422804014327 * tl.exp(-0.5 * z * z), mask)
        activated = z * below
    elif ACT == "leaky_relu":
        activated = tl.where(z <= 0, z * SLOPE, z)
    else:
        activated = tl.where(z <= 0, 0.0, z)
    tl.store(out + place, activated, mask)


@triton.jit
def _my_block(width, BLOCK: tl.constexpr):
    """This program's tile of rows, and its columns. Programs that share rows run together."""
    blocks = tl.cdiv(width, BLOCK)
    return tl.program_id(0) // blocks, tl.program_id(0) % blocks * BLOCK + tl.arange(0, BLOCK)


@triton.jit
def _load(matrix, row, is_row, column, width):
    mask = is_row[:, None] & (column < width)[None, :]
    return tl.load(matrix + row[:, None] * width + column[None, :], mask, 0)


@triton.jit
def _load_unpooled(grad, winner, k, row, is_row, column, width):
    """The gradient of each slot's row: that of its group where it won, and else 0."""
    has_won = _load(winner, row // k, is_row, column, width) == (row % k)[:, None]
    of_group = _load(grad, row // k, is_row, column, width)
    return tl.where(has_won, of_group, tl.zeros_like(of_group))


@triton.jit
def _product(x, row, is_row, weight, column, inputs, width, DEPTH: tl.constexpr):
    total = tl.zeros((row.shape[0], column.shape[0]), tl.float32)
    for first in range(0, inputs, DEPTH):
        inner = first + tl.arange(0, DEPTH)
        left = _load(x, row, is_row, inner, inputs)
        right = _load(weight, inner, inner < inputs, column, width)
        total = tl.dot(left, right, total, input_precision="ieee")
    return total


@triton.jit(do_not_specialize=["count"])
def _layer(
    out,
    slopes,
    x,
    weight,
    bias,
    count,
    inputs,
    width,
    ACT: tl.constexpr,
    BLOCK: tl.constexpr,
    DEPTH: tl.constexpr,
):
    tile, column = _my_block(width, BLOCK)
    row = tile * ROWS + tl.arange(0, ROWS)
    z = _product(x, row, row < count, weight, column, inputs, width, DEPTH)
    z += tl.load(bias + column, column < width, 0.0)[None, :]
    mine = (row < count)[:, None] & (column < width)[None, :]
    store_activated(out, slopes, row[:, None] * width + column[None, :], mine, z, ACT)


@triton.jit(do_not_specialize=["k", "count"])
def _pool(
    maximum, winner, x, weight, k, count, inputs, width, BLOCK: tl.constexpr, DEPTH: tl.constexpr
):
    """A tile holds a few slots of a few groups. Its rows are compared only once, at the end."""
    GROUPS: tl.constexpr = ROWS // SLOTS
    tile, column = _my_block(width, BLOCK)
    group, lane = tile * GROUPS + tl.arange(0, ROWS) // SLOTS, tl.arange(0, ROWS) % SLOTS
    best = tl.full((ROWS, BLOCK), float("-inf"), tl.float32)
    best_slot = tl.zeros((ROWS, BLOCK), tl.int32)
    for first in range(0, k, SLOTS):
        slot = first + lane
        is_row = (group < count) & (slot < k)
        new = _product(x, group * k + slot, is_row, weight, column, inputs, width, DEPTH)
        wins = is_higher(new, best) & is_row[:, None]
        best, best_slot = tl.where(wins, new, best), tl.where(wins, slot[:, None], best_slot)
    top, top_slot = first_maximum(
        tl.reshape(best, (GROUPS, SLOTS, BLOCK)),
        tl.reshape(best_slot, (GROUPS, SLOTS, BLOCK)),
        k,
        1,
    )
    own = tile * GROUPS + tl.arange(0, GROUPS)[:, None]
    mine = (own < count) & (column < width)[None, :]
    tl.store(maximum + own * width + column[None, :], top, mine)
    tl.store(winner + own * width + column[None, :], top_slot, mine)


@triton.jit(do_not_specialize=["k", "count"])
def _layer_backward(
    out,
    gate,
    x,
    weight,
    factor,
    shift,
    inputs,
    grad,
    winner,
    last,
    k,
    outputs,
    count,
    width,
    ACT: tl.constexpr,
    BLOCK: tl.constexpr,
    DEPTH: tl.constexpr,
):
    tile, column = _my_block(width, BLOCK)
    row = tile * ROWS + tl.arange(0, ROWS)
    if x is None:
        total = tl.zeros((ROWS, BLOCK), tl.float32)
    else:
        total = _product(x, row, row < count, weight, column, inputs, width, DEPTH)
    if shift is not None:
        total = total * tl.load(factor) + tl.load(shift + column, column < width, 0.0)[None, :]
    if winner is not None:
        for first in range(0, outputs, DEPTH):
            inner = first + tl.arange(0, DEPTH)
            left = _load_unpooled(grad, winner, k, row, row < count, inner, outputs)
            right = _load(last, inner, inner < outputs, column, width)
            total = tl.dot(left, right, total, input_precision="ieee")
    passed = _load(gate, row, row < count, column, width).to(tl.float32)
    if ACT == "gelu":
        total *= passed
    elif ACT == "leaky_relu":
        total = tl.where(passed <= 0, total * SLOPE, total)
    else:
        total = tl.where(passed <= 0, 0.0, total)
    mine = (row < count)[:, None] & (column < width)[None, :]
    tl.store(out + row[:, None] * width + column[None, :], total, mine)


@triton.jit(do_not_specialize=["k", "count"])
def _outer(
    parts,
    left,
    winner,
    right,
    k,
    count,
    height,
    width,
    RUN: tl.constexpr,
    BLOCK: tl.constexpr,
    DEPTH: tl.constexpr,
):
    """Each run of rows has its own part of the result, so that the order of the sums is fixed."""
    tile, column = _my_block(width, BLOCK)
    blocks = tl.cdiv(height, BLOCK)
    run, line = tile // blocks, tile % blocks * BLOCK + tl.arange(0, BLOCK)
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    sums = tl.zeros((DEPTH, BLOCK), tl.float32)
    for first in range(run * RUN, tl.minimum(run * RUN + RUN, count), DEPTH):
        row = first + tl.arange(0, DEPTH)
        if winner is None:
            some = _load(left, row, row < count, line, height)
        else:
            some = _load_unpooled(left, winner, k, row, row < count, line, height)
        others = _load(right, row, row < count, column, width)
        total = tl.dot(tl.trans(some), others, total, input_precision="ieee")
        sums += some.to(tl.float32)
    part = parts + run.to(tl.int64) * (height * width + height)
    mine = (line < height)[:, None] & (column < width)[None, :]
    tl.store(part + line[:, None] * width + column[None, :], total, mine)
    if tl.program_id(0) % tl.cdiv(width, BLOCK) == 0:
        tl.store(part + height * width + line, tl.sum(sums, 0), line < height)
