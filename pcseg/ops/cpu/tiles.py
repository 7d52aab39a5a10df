"""Matrix products on tiles that stay in cache, for kernels that gather their rows on the way.

A matrix (R, C) is held as panels (C / LANES, R, LANES), so that every operand is read in order.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.jit import array, inline, leaf
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.simd import BLOCK, LANES, add_outer, add_to, load, store, zero_block
from pcseg.ops.cpu.threads import parallel, share, threads

GRAIN = 1 << 14  # numbers that are worth a thread
# A transposed product takes a block's rows from the columns of one panel. This is its last block.
LAST_BLOCK = (LANES - 1) % BLOCK + 1


def panel_count(width: int) -> int:
    """The panels that hold `width` columns."""
    return -(-width // LANES)


def whole_blocks(rows: int) -> int:
    """`rows`, rounded up to a multiple of BLOCK."""
    return -(-rows // BLOCK) * BLOCK


def padded(matrix: Tensor, width: int | None = None) -> np.ndarray:
    """`matrix` (R, C) with columns of zeros added up to `width`, by default to whole panels."""
    extra = (panel_count(matrix.shape[1]) * LANES if width is None else width) - matrix.shape[1]
    return array(torch.nn.functional.pad(matrix.detach(), (0, extra)) if extra else matrix)


def to_panels(matrices: Tensor, transposed: bool = False) -> np.ndarray:
    """(..., R, C), or its transpose, as panels (..., C / LANES, R, LANES), padded to whole ones."""
    source = array(matrices)
    *leading, rows, width = source.shape
    down, across = (width, rows) if transposed else (rows, width)
    count, shape = math.prod(leading), (panel_count(across), panel_count(down) * LANES, LANES)
    panels = empty(count, *shape)
    _pack(threads(source.size // GRAIN), panels, source.reshape(count, rows, width), transposed)
    return panels.reshape(*leading, *shape)


@parallel
def _pack(part: int, parts: int, out: np.ndarray, matrices: np.ndarray, transposed: bool) -> None:
    _, rows, width = matrices.shape
    down, across = (width, rows) if transposed else (rows, width)
    for task in share(len(out) * out.shape[1], part, parts):
        matrix, panel = divmod(task, out.shape[1])
        source, target, first = matrices[matrix], out[matrix, panel], panel * LANES
        lanes = min(LANES, across - first)
        for row in range(down if lanes == LANES else 0, len(target)):
            store(target, (row, 0), 0)
        if transposed:
            # In squares, or rows that lie a power of two apart would evict each other.
            for start in range(0, down, LANES):
                for lane in range(lanes):
                    line = source[np.uint64(first + lane)]
                    for row in range(start, min(start + LANES, down)):
                        target[np.uint64(row), lane] = line[np.uint64(row)]
        else:
            for row in range(down):
                for lane in range(lanes):
                    target[row, lane] = source[row, np.uint64(first + lane)]


def from_panels(panels: Tensor, rows: int, width: int) -> Tensor:
    """The inverse of `to_panels`."""
    return panels.transpose(-2, -3).flatten(-2)[..., :rows, :width]


@inline
def product_block(a: np.ndarray, depth: int, row: int, b: np.ndarray, panel: int) -> Any:
    """BLOCK rows from `row` on, in one panel of a @ b, summed over `depth` panels of a."""
    sums = zero_block(BLOCK)
    for inner in range(depth):
        for lane in range(LANES):
            factor = load(b, (panel, inner * LANES + lane, 0))
            sums = add_outer(sums, a, (inner, row, lane), LANES, factor)
    return sums


@leaf
def multiply(
    out: np.ndarray, a: np.ndarray, depth: int, rows: int, b: np.ndarray, panel: int
) -> None:
    """Write one panel of a @ b to `out` (R, LANES). Both have room for whole blocks of `rows`."""
    for row in range(0, rows, BLOCK):
        block = product_block(a, depth, row, b, panel)
        for i in range(BLOCK):
            store(out, (row + i, 0), block[i])


@leaf
def add_transposed_product(
    out: np.ndarray, a: np.ndarray, depth: int, rows: int, b: np.ndarray, panel: int
) -> None:
    """Add to one panel of `out` that panel of a.T @ b, for the first `depth` panels of a."""
    for inner in range(depth):
        for lane in range(0, LANES - LAST_BLOCK, BLOCK):
            _add_block(out, zero_block(BLOCK), a, inner, lane, rows, b, panel)
        _add_block(out, zero_block(LAST_BLOCK), a, inner, LANES - LAST_BLOCK, rows, b, panel)


@inline
def _add_block(
    out: np.ndarray,
    sums: Any,
    a: np.ndarray,
    inner: int,
    lane: int,
    rows: int,
    b: np.ndarray,
    panel: int,
) -> None:
    for row in range(rows):
        sums = add_outer(sums, a, (inner, row, lane), 1, load(b, (panel, row, 0)))
    for i in range(len(sums)):
        add_to(out, (panel, inner * LANES + lane + i, 0), sums[i])
