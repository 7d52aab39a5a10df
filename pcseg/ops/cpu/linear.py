"""Linear layers over many points.

torch's own product leaves AVX-512 unused on AMD processors, makes further passes for the bias and
the ReLU, and pays a page fault for every 4 kB of a fresh output.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.jit import array, leaf, needs_gradient
from pcseg.ops.cpu.memory import empty, sum_parts, zeros
from pcseg.ops.cpu.simd import (
    BLOCK,
    INSTRUCTION_SET,
    LANES,
    add_outer,
    load,
    prefetch,
    relu,
    store,
    zero_block,
)
from pcseg.ops.cpu.slices import grid_of
from pcseg.ops.cpu.threads import parallel, share, threads
from pcseg.ops.cpu.tiles import add_transposed_product, from_panels, padded, panel_count, to_panels
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference import dense as reference

RUN = 8 * BLOCK  # rows that meet one panel of the weights before the next
CACHED_WEIGHTS = 1 << 13  # up to so many stay in the nearest cache, and need no runs
TILE = 256  # rows of a transposed product
# The rows, and the numbers in the input and output, below which laying out the weights costs more
# than it saves. On Arm, torch's product may have matrix units that we cannot reach.
LEAST_WORK = {"avx512": (64, 0), "avx2": (2048, 1 << 21), "neon": (math.inf, 0)}[INSTRUCTION_SET]


@register_kernel("linear", "cpu")
def linear(feat: Tensor, weight: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
    learns = needs_gradient(feat, weight, bias)
    if not _beats_torch(feat, weight, learns):
        return reference.linear(feat, weight, bias, relu)
    run = _Linear.apply if learns else _forward
    out = run(feat, weight, bias, relu)
    return out if feat.dtype == torch.float32 else out.to(feat.dtype)


@register_kernel("linear_add", "cpu")
def linear_add(feat: Tensor, weight: Tensor, bias: Tensor, trunk: Tensor, relu: bool) -> Tensor:
    is_plain = feat.dtype == trunk.dtype == torch.float32 and _beats_torch(feat, weight, False)
    if is_plain and not needs_gradient(feat, weight, bias, trunk):
        return _product(feat, to_panels(weight, transposed=True), len(weight), bias, relu, trunk)
    out = trunk + linear(feat, weight, bias, False)
    return out.relu_() if relu else out


def _beats_torch(feat: Tensor, weight: Tensor, learns: bool) -> bool:
    rows, (outputs, inputs), (least_rows, least_numbers) = feat.shape[0], weight.shape, LEAST_WORK
    if rows < least_rows or rows * (inputs + outputs) < least_numbers:
        return False
    is_narrow = outputs < (1 if learns else LANES // 2)  # a panel would be mostly padding
    is_mixed = torch.is_autocast_enabled("cpu") or feat.dtype != weight.dtype
    return inputs > 0 and not (is_narrow or is_mixed)


def _forward(feat: Tensor, weight: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
    return _product(feat, to_panels(weight, transposed=True), weight.shape[0], bias, relu)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, weight: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
        out = _forward(feat, weight, bias, relu)
        ctx.save_for_backward(feat, weight, out if relu else None)
        return out

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        feat, weight, rectified = ctx.saved_tensors
        if rectified is not None:
            out = torch.from_numpy(empty(*grad.shape))
            grad = torch.ops.aten.threshold_backward(grad, rectified, 0, grad_input=out)
        wants_feat, wants_weight, wants_bias, _ = ctx.needs_input_grad
        return (
            _product(grad, to_panels(weight), weight.shape[1]) if wants_feat else None,
            _transposed_product(grad, feat) if wants_weight else None,
            grad.sum(0) if wants_bias else None,
            None,
        )


def _product(
    a: Tensor,
    b: np.ndarray,
    width: int,
    bias: Tensor | None = None,
    rectify: bool = False,
    trunk: Tensor | None = None,
) -> Tensor:
    """a (N, C) @ the panels b of a matrix (C, width), plus bias (width,) and trunk (N, width)."""
    out, shift = empty(a.shape[0], len(b) * LANES), np.zeros(len(b) * LANES, np.float32)
    if bias is not None:
        shift[:width] = array(bias)
    added = out[:0] if trunk is None else padded(trunk)
    _multiply_rows(threads(len(out) // BLOCK), out, array(a), b, shift, added, rectify)
    return torch.from_numpy(out[:, :width])


def _transposed_product(a: Tensor, b: Tensor) -> Tensor:
    """a.T (C, N) @ b (N, D)."""
    depth, width = panel_count(a.shape[1]), panel_count(b.shape[1])
    parts = threads(len(a) * width // TILE)
    # A copy of the result is written and read, but a cut through it reads `a` once more.
    copies, cuts = grid_of(parts, max(math.sqrt(parts * len(a) / 2 / b.shape[1]), parts / width))
    a_tiles, b_tiles = (
        empty(parts, depth, TILE, LANES),
        empty(parts, -(-width // cuts), TILE, LANES),
    )
    sums = zeros(copies, width, depth * LANES, LANES)
    _sum_outer_products(parts, sums, array(a), array(b), a_tiles, b_tiles)
    return from_panels(sum_parts(sums), a.shape[1], b.shape[1])


@parallel
def _multiply_rows(
    part: int,
    parts: int,
    out: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    bias: np.ndarray,
    trunk: np.ndarray,
    rectify: bool,
) -> None:
    """Each part must have BLOCK rows or more: its last block overlaps the one before."""
    own, depth = share(len(a), part, parts), a.shape[1]
    run = BLOCK if b.size <= CACHED_WEIGHTS else RUN
    for first in range(own.start, own.stop, run):
        for panel in range(len(b)):
            for start in range(first, min(first + run, own.stop), BLOCK):
                row, sums = min(start, own.stop - BLOCK), zero_block(BLOCK)
                for i in range(row, row + BLOCK):  # the CPU does not foresee this order
                    prefetch(out, (i, panel * LANES))
                    prefetch(trunk if len(trunk) else out, (i, panel * LANES))
                    for column in range(panel * LANES, depth, len(b) * LANES):
                        prefetch(a, (i + run, column))
                for inner in range(depth):
                    sums = add_outer(sums, a, (row, inner), depth, load(b, (panel, inner, 0)))
                shift = load(bias, (panel * LANES,))
                for i in range(BLOCK):
                    result = sums[i] + shift
                    if len(trunk):
                        result = result + load(trunk, (row + i, panel * LANES))
                    store(out, (row + i, panel * LANES), relu(result) if rectify else result)


@leaf
def _fill(tile: np.ndarray, matrix: np.ndarray, rows: range, panels: range) -> None:
    """Copy a piece of `matrix` to the start of `tile`."""
    whole, rest = divmod(matrix.shape[1], LANES)
    for row in rows:
        place = row - rows.start
        for panel in range(panels.start, min(panels.stop, whole)):
            store(tile, (panel - panels.start, place, 0), load(matrix, (row, panel * LANES)))
        if panels.start <= whole < panels.stop:
            store(tile, (whole - panels.start, place, 0), 0)
            for lane in range(rest):
                tile[whole - panels.start, place, lane] = matrix[row, whole * LANES + lane]


@parallel
def _sum_outer_products(
    part: int,
    parts: int,
    sums: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    a_tiles: np.ndarray,
    b_tiles: np.ndarray,
) -> None:
    a_tile, b_tile, (cut, copy) = a_tiles[part], b_tiles[part], divmod(part, len(sums))
    own, panels = share(len(a), copy, len(sums)), share(sums.shape[1], cut, parts // len(sums))
    out = sums[copy, panels.start :]
    for first in range(own.start, own.stop, TILE):
        rows = range(first, min(first + TILE, own.stop))
        _fill(a_tile, a, rows, range(len(a_tile)))
        _fill(b_tile, b, rows, panels)
        for panel in range(len(panels)):
            add_transposed_product(out, a_tile, len(a_tile), len(rows), b_tile, panel)
