"""InterpConv's product. Surfaces leave many taps empty, so only the filled ones are multiplied."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numba import prange
from torch import Tensor

from pcseg.ops.cpu.jit import REORDER, array, jit, leaf, threads
from pcseg.ops.cpu.memory import empty, zeros
from pcseg.ops.cpu.tiles import (
    BLOCK,
    add_to,
    add_transposed_product,
    from_panels,
    multiply,
    padded,
    product_block,
    to_panels,
)
from pcseg.ops.cpu.vector import LANES, load, splat, store
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.taps import TapMatrix

TILE = 256  # centres


class _Sparse(NamedTuple):
    """A `TapMatrix` and its rows' scale (M, T), in numpy."""

    starts: np.ndarray
    points: np.ndarray
    weights: np.ndarray
    scale: np.ndarray


@register_kernel("interp_conv", "cpu")
def interp_conv(
    feat: Tensor, matrix: TapMatrix, scale: Tensor, centre_offsets: Tensor, weight: Tensor
) -> Tensor:
    return _InterpConv.apply(feat, weight, centre_offsets, *matrix, scale).to(feat.dtype)


class _InterpConv(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, weight: Tensor, offsets: Tensor, *sparse: Tensor) -> Tensor:
        ctx.save_for_backward(feat, weight, offsets, *sparse)
        panels, workers = to_panels(weight), threads()
        out = zeros(len(sparse[-1]), panels.shape[1] * LANES)
        tiles = zeros(workers, panels.shape[2] // LANES, TILE, LANES)
        filled = empty(workers, TILE, dtype=np.int64)
        _forward(out, padded(feat), _Sparse(*map(array, sparse)), panels, tiles, filled)
        return torch.from_numpy(out[:, : weight.shape[2]])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        feat, weight, offsets, *sparse = ctx.saved_tensors
        matrix, scale = TapMatrix(*sparse[:3]), sparse[3]
        learns_taps = any(ctx.needs_input_grad[3:])
        wide_feat, wide_grad, transposed = padded(feat), padded(grad), to_panels(weight.mT)
        workers = min(threads(), len(offsets) - 1)
        depth, width = wide_feat.shape[1] // LANES, wide_grad.shape[1] // LANES
        grad_feat = zeros(*wide_feat.shape)
        grad_weights = zeros(workers, len(weight), width, depth * LANES, LANES)
        grad_entries = zeros(len(matrix.points) if learns_taps else 0)
        _backward(
            grad_feat,
            grad_weights,
            grad_entries,
            wide_grad,
            wide_feat,
            _Sparse(*map(array, sparse)),
            array(offsets),
            transposed,
            zeros(workers, depth, TILE, LANES),
            zeros(workers, width, TILE, LANES),
            empty(workers, TILE, dtype=np.int64),
        )
        by_weight = by_scale = None
        if learns_taps:
            entries = torch.from_numpy(grad_entries)
            by_weight = entries * scale.flatten()[matrix.row_of_entry()]
            by_scale = matrix.row_sums(entries * matrix.weights).view_as(scale)
        return (
            torch.from_numpy(grad_feat[:, : feat.shape[1]]),
            from_panels(torch.from_numpy(grad_weights).sum(0), *weight.shape[1:]),
            *(None, None, None),
            by_weight,
            by_scale,
        )


@leaf
def _interpolate(
    tile: np.ndarray,
    filled: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    tap: int,
    first: int,
    stop: int,
) -> int:
    """Put a row in `tile` for each centre with points at `tap`, list them, and count them."""
    rows = 0
    for centre in range(first, stop):
        row = centre * sparse.scale.shape[1] + tap
        start, end = sparse.starts[row], sparse.starts[row + 1]
        if start < end:
            for panel in range(len(tile)):
                total = splat(0)
                for entry in range(start, end):
                    value = load(feat, (sparse.points[entry], panel * LANES))
                    total = total + value * sparse.weights[entry]
                store(tile, (panel, rows, 0), total * sparse.scale[centre, tap])
            filled[rows] = centre
            rows += 1
    return rows


@leaf
def _add_products(
    out: np.ndarray, filled: np.ndarray, tile: np.ndarray, weight: np.ndarray
) -> None:
    for panel in range(len(weight)):
        for row in range(0, len(filled), BLOCK):
            for i, vector in enumerate(product_block(tile, len(tile), row, weight, panel)):
                if row + i < len(filled):
                    add_to(out, (filled[row + i], panel * LANES), vector)


@jit(parallel=True)
def _forward(
    out: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    weight: np.ndarray,
    tiles: np.ndarray,
    filled: np.ndarray,
) -> None:
    workers = len(tiles)
    for worker in prange(workers):
        tile, centres, end = tiles[worker], filled[worker], len(out) * (worker + 1) // workers
        for first in range(len(out) * worker // workers, end, TILE):
            for tap in range(len(weight)):
                rows = _interpolate(tile, centres, feat, sparse, tap, first, min(first + TILE, end))
                _add_products(out, centres[:rows], tile, weight[tap])


@jit(_nrt=False, fastmath=REORDER)
def _spread(
    grad_feat: np.ndarray,
    grad_entries: np.ndarray,
    tile: np.ndarray,
    filled: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    tap: int,
) -> None:
    """The transpose of `_interpolate`, and if wanted each entry's gradient before its scale."""
    for i in range(len(filled)):
        row = filled[i] * sparse.scale.shape[1] + tap
        for panel in range(len(tile)):
            c, share = panel * LANES, load(tile, (panel, i, 0)) * sparse.scale[filled[i], tap]
            for entry in range(sparse.starts[row], sparse.starts[row + 1]):
                point = sparse.points[entry]
                add_to(grad_feat, (point, c), share * sparse.weights[entry])
                if len(grad_entries):
                    dot = np.float32(0)
                    for lane in range(LANES):
                        dot += tile[panel, i, lane] * feat[point, c + lane]
                    grad_entries[entry] += dot


@jit(parallel=True)
def _backward(
    grad_feat: np.ndarray,
    grad_weights: np.ndarray,
    grad_entries: np.ndarray,
    grad: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    offsets: np.ndarray,
    transposed: np.ndarray,
    tiles: np.ndarray,
    grad_tiles: np.ndarray,
    filled: np.ndarray,
) -> None:
    workers, clouds = len(tiles), len(offsets) - 1
    for worker in prange(workers):  # whole clouds each, so that no two threads share a point
        tile, grad_tile, centres = tiles[worker], grad_tiles[worker], filled[worker]
        end = offsets[clouds * (worker + 1) // workers]
        for first in range(offsets[clouds * worker // workers], end, TILE):
            for tap in range(len(transposed)):
                rows = _interpolate(tile, centres, feat, sparse, tap, first, min(first + TILE, end))
                grad_weight = grad_weights[worker, tap]
                for panel in range(len(grad_tile)):
                    for row in range(rows):
                        store(grad_tile, (panel, row, 0), load(grad, (centres[row], panel * LANES)))
                    add_transposed_product(grad_weight, tile, len(tile), rows, grad_tile, panel)
                for panel in range(len(tile)):
                    multiply(tile[panel], grad_tile, len(grad_tile), rows, transposed[tap], panel)
                _spread(grad_feat, grad_entries, tile, centres[:rows], feat, sparse, tap)
