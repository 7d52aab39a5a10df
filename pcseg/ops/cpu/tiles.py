"""Matrix products on tiles that stay in cache, for kernels that gather their rows on the way.

A matrix (R, C) is held as panels (C / LANES, R, LANES), so that every operand is read in order.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.jit import array, leaf
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.vector import LANES, if_greater, load, splat, store

BLOCK = 8  # rows summed at once in registers


def panel_count(width: int) -> int:
    """The panels that hold `width` columns."""
    return -(-width // LANES)


def padded(matrix: Tensor, width: int | None = None) -> np.ndarray:
    """`matrix` (R, C) with columns of zeros added up to `width`, by default to whole panels."""
    extra = (panel_count(matrix.shape[1]) * LANES if width is None else width) - matrix.shape[1]
    return array(torch.nn.functional.pad(matrix.detach(), (0, extra)) if extra else matrix)


def to_panels(matrices: Tensor) -> np.ndarray:
    """(..., R, C) as panels (..., C / LANES, R, LANES), with R and C padded to whole panels."""
    rows, width = (panel_count(size) * LANES for size in matrices.shape[-2:])
    extra = (0, width - matrices.shape[-1], 0, rows - matrices.shape[-2])
    whole = torch.nn.functional.pad(matrices.detach(), extra) if any(extra) else matrices.detach()
    panels = empty(*matrices.shape[:-2], width // LANES, rows, LANES)
    torch.from_numpy(panels).copy_(whole.unflatten(-1, (width // LANES, LANES)).transpose(-2, -3))
    return panels


def from_panels(panels: Tensor, rows: int, width: int) -> Tensor:
    """The inverse of `to_panels`."""
    return panels.transpose(-2, -3).flatten(-2)[..., :rows, :width]


@leaf
def relu(vector: Any) -> Any:
    return if_greater(0, vector, 0, vector)  # this way round, NaN stays NaN


@leaf
def add_to(target: np.ndarray, index: tuple[int, ...], vector: Any) -> None:
    store(target, index, load(target, index) + vector)


@leaf
def product_block(a: np.ndarray, depth: int, row: int, b: np.ndarray, panel: int) -> Any:
    """BLOCK rows from `row` on, in one panel of a @ b, summed over `depth` panels of a."""
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = splat(0)
    for inner in range(depth):
        x = a[inner, row:]
        for lane in range(LANES):
            y = load(b, (panel, inner * LANES + lane, 0))
            s0, s1 = s0 + x[0, lane] * y, s1 + x[1, lane] * y
            s2, s3 = s2 + x[2, lane] * y, s3 + x[3, lane] * y
            s4, s5 = s4 + x[4, lane] * y, s5 + x[5, lane] * y
            s6, s7 = s6 + x[6, lane] * y, s7 + x[7, lane] * y
    return s0, s1, s2, s3, s4, s5, s6, s7


@leaf
def multiply(
    out: np.ndarray, a: np.ndarray, depth: int, rows: int, b: np.ndarray, panel: int
) -> None:
    """Write one panel of a @ b to `out` (R, LANES). Both have room for whole blocks of `rows`."""
    for row in range(0, rows, BLOCK):
        for i, vector in enumerate(product_block(a, depth, row, b, panel)):
            store(out, (row + i, 0), vector)


@leaf
def add_transposed_product(
    out: np.ndarray, a: np.ndarray, depth: int, rows: int, b: np.ndarray, panel: int
) -> None:
    """Add to one panel of `out` that panel of a.T @ b, for the first `depth` panels of a."""
    for column in range(0, depth * LANES, BLOCK):
        x = a[column // LANES, :, column % LANES :]
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = splat(0)
        for row in range(rows):
            y = load(b, (panel, row, 0))
            s0, s1 = s0 + x[row, 0] * y, s1 + x[row, 1] * y
            s2, s3 = s2 + x[row, 2] * y, s3 + x[row, 3] * y
            s4, s5 = s4 + x[row, 4] * y, s5 + x[row, 5] * y
            s6, s7 = s6 + x[row, 6] * y, s7 + x[row, 7] * y
        for i, vector in enumerate((s0, s1, s2, s3, s4, s5, s6, s7)):
            add_to(out, (panel, column + i, 0), vector)
