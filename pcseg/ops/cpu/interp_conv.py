"""InterpConv's product. Surfaces leave many taps empty, so only the filled ones are multiplied."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.jit import array, inline, leaf
from pcseg.ops.cpu.memory import empty, sum_parts, zeros
from pcseg.ops.cpu.simd import (
    BLOCK,
    LANES,
    add_product_to,
    add_to,
    fma,
    lane_sum,
    load,
    splat,
    store,
)
from pcseg.ops.cpu.slices import cloud_slices, grid_of
from pcseg.ops.cpu.threads import parallel, share, threads
from pcseg.ops.cpu.tiles import (
    add_transposed_product,
    from_panels,
    multiply,
    padded,
    panel_count,
    product_block,
    to_panels,
)
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.taps import TapMatrix

TILE = 24 * BLOCK  # filled rows of one tap
RUN = 1024  # centres that meet one tap's weights before the next
MAX_COPIES = 4  # of the weights' gradient; further threads share the taps


class _Sparse(NamedTuple):
    """A `TapMatrix` and its rows' scale (M, T), in numpy."""

    starts: np.ndarray
    points: np.ndarray
    weights: np.ndarray
    scale: np.ndarray


class _Tiles(NamedTuple):
    """For each part, some filled rows of one tap: their inputs, their gradients, their centres."""

    inputs: np.ndarray
    grads: np.ndarray
    centres: np.ndarray

    @classmethod
    def allocate(cls, parts: int, in_channels: int, out_channels: int) -> "_Tiles":
        inputs, grads = (
            zeros(parts, panel_count(n), TILE, LANES) for n in (in_channels, out_channels)
        )
        return cls(inputs, grads, empty(parts, TILE, dtype=np.int64))


@register_kernel("interp_conv", "cpu")
def interp_conv(
    feat: Tensor, matrix: TapMatrix, scale: Tensor, centre_offsets: Tensor, weight: Tensor
) -> Tensor:
    return _InterpConv.apply(feat, weight, centre_offsets, *matrix, scale).to(feat.dtype)


class _InterpConv(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, weight: Tensor, offsets: Tensor, *sparse: Tensor) -> Tensor:
        ctx.save_for_backward(feat, weight, offsets, *sparse)
        panels, centres = to_panels(weight), len(sparse[-1])
        out, parts = zeros(centres, panels.shape[1] * LANES), threads(centres // BLOCK)
        tiles = _Tiles.allocate(parts, feat.shape[1], 0)
        _forward(parts, out, padded(feat), _Sparse(*map(array, sparse)), panels, tiles)
        return torch.from_numpy(out[:, : weight.shape[2]])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        feat, weight, offsets, *sparse = ctx.saved_tensors
        matrix, scale = TapMatrix(*sparse[:3]), sparse[3]
        learns_taps = any(ctx.needs_input_grad[3:])
        given = padded(grad), padded(feat), _Sparse(*map(array, sparse))
        tiles = _Tiles.allocate(threads(), *weight.shape[1:])
        depth, width = tiles.inputs.shape[1], tiles.grads.shape[1]

        copies, cuts = grid_of(threads(), MAX_COPIES)
        grad_weights = zeros(copies, len(weight), width, depth * LANES, LANES)
        _weight_gradient(copies * cuts, grad_weights, *given, tiles)

        slices, grad_feats = cloud_slices(offsets, (len(feat), depth * LANES), 4 * BLOCK)
        grad_entries = zeros(len(matrix.points) if learns_taps else 0)
        wanted = slices, grad_feats, grad_entries
        _input_gradient(
            threads(len(slices)), *wanted, *given, to_panels(weight, transposed=True), tiles
        )
        by_weight = by_scale = None
        if learns_taps:
            entries = torch.from_numpy(grad_entries)
            by_weight = entries * scale.flatten()[matrix.row_of_entry()]
            by_scale = matrix.row_sums(entries * matrix.weights).view_as(scale)
        return (
            sum_parts(grad_feats)[:, : feat.shape[1]],
            from_panels(sum_parts(grad_weights), *weight.shape[1:]),
            *(None, None, None),
            by_weight,
            by_scale,
        )


@leaf
def _list_filled(centres: np.ndarray, sparse: _Sparse, tap: int, first: int, stop: int) -> Any:
    """List as many centres with points at `tap` as fit. Returns the list and the next centre."""
    count = 0
    while first < stop and count < len(centres):
        row, centres[count] = first * sparse.scale.shape[1] + tap, first
        count, first = count + (sparse.starts[row] < sparse.starts[row + 1]), first + 1
    return centres[:count], first


@leaf
def _interpolate(
    tile: np.ndarray, filled: np.ndarray, feat: np.ndarray, sparse: _Sparse, tap: int
) -> None:
    """Put a row in `tile` for each centre in `filled`."""
    for i in range(len(filled)):
        row, scale = filled[i] * sparse.scale.shape[1] + tap, sparse.scale[filled[i], tap]
        start, stop = sparse.starts[row], sparse.starts[row + 1]
        for panel in range(len(tile)):
            # Two sums, since each multiply-add would else wait for the one before.
            column, even, odd = panel * LANES, splat(0), splat(0)
            for entry in range(start, stop - 1, 2):
                even = _add_entry(even, feat, column, sparse, entry)
                odd = _add_entry(odd, feat, column, sparse, entry + 1)
            if (stop - start) & 1:
                even = _add_entry(even, feat, column, sparse, stop - 1)
            store(tile, (panel, i, 0), (even + odd) * scale)


@inline
def _add_entry(total: Any, feat: np.ndarray, column: int, sparse: _Sparse, entry: int) -> Any:
    place = np.uint64(entry)  # which spares the test for a negative index
    return fma(load(feat, (sparse.points[place], column)), sparse.weights[place], total)


@leaf
def take_rows(tile: np.ndarray, filled: np.ndarray, matrix: np.ndarray) -> None:
    """Copy these rows of `matrix` to the start of `tile`."""
    for i in range(len(filled)):
        for panel in range(len(tile)):
            store(tile, (panel, i, 0), load(matrix, (filled[i], panel * LANES)))


@parallel
def _forward(
    part: int,
    parts: int,
    out: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    weight: np.ndarray,
    tiles: _Tiles,
) -> None:
    tile, own = tiles.inputs[part], share(len(out), part, parts)
    for start in range(own.start, own.stop, RUN):
        for tap in range(len(weight)):
            first, stop = start, min(start + RUN, own.stop)
            while first < stop:
                filled, first = _list_filled(tiles.centres[part], sparse, tap, first, stop)
                _interpolate(tile, filled, feat, sparse, tap)
                for panel in range(weight.shape[1]):
                    for row in range(0, len(filled), BLOCK):
                        block = product_block(tile, len(tile), row, weight[tap], panel)
                        for i in range(BLOCK):
                            if row + i < len(filled):
                                add_to(out, (filled[row + i], panel * LANES), block[i])


@parallel
def _weight_gradient(
    part: int,
    parts: int,
    grad_weights: np.ndarray,
    grad: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    tiles: _Tiles,
) -> None:
    tile, grad_tile, copies = tiles.inputs[part], tiles.grads[part], len(grad_weights)
    own, sums = share(len(grad), part % copies, copies), grad_weights[part % copies]
    for start in range(own.start, own.stop, RUN):
        for tap in range(part // copies, len(sums), parts // copies):
            first, stop = start, min(start + RUN, own.stop)
            while first < stop:
                filled, first = _list_filled(tiles.centres[part], sparse, tap, first, stop)
                _interpolate(tile, filled, feat, sparse, tap)
                take_rows(grad_tile, filled, grad)
                for panel in range(len(grad_tile)):
                    add_transposed_product(
                        sums[tap], tile, len(tile), len(filled), grad_tile, panel
                    )


@leaf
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
        row, scale = filled[i] * sparse.scale.shape[1] + tap, sparse.scale[filled[i], tap]
        entries = range(np.uint64(sparse.starts[row]), np.uint64(sparse.starts[row + 1]))
        for panel in range(len(tile)):
            grad, column = load(tile, (panel, i, 0)) * scale, panel * LANES
            for entry in entries:
                place = sparse.points[entry], column
                add_product_to(grad_feat, place, grad, sparse.weights[entry])
        if len(grad_entries):
            for entry in entries:
                point, dot = sparse.points[entry], splat(0)
                for panel in range(len(tile)):
                    dot = fma(load(tile, (panel, i, 0)), load(feat, (point, panel * LANES)), dot)
                grad_entries[entry] = lane_sum(dot)


@parallel
def _input_gradient(
    part: int,
    parts: int,
    slices: np.ndarray,
    grad_feats: np.ndarray,
    grad_entries: np.ndarray,
    grad: np.ndarray,
    feat: np.ndarray,
    sparse: _Sparse,
    transposed: np.ndarray,
    tiles: _Tiles,
) -> None:
    tile, grad_tile, own = tiles.inputs[part], tiles.grads[part], share(len(slices), part, parts)
    # A part has one slice, or whole clouds in a row, so its runs may span several.
    grad_feat, end = grad_feats[slices[own.start, 3]], slices[own.stop - 1, 2]
    for start in range(slices[own.start, 1], end, RUN):
        for tap in range(len(transposed)):
            first, stop, weight = start, min(start + RUN, end), transposed[tap]
            while first < stop:
                filled, first = _list_filled(tiles.centres[part], sparse, tap, first, stop)
                take_rows(grad_tile, filled, grad)
                for panel in range(len(tile)):
                    multiply(tile[panel], grad_tile, len(grad_tile), len(filled), weight, panel)
                _spread(grad_feat, grad_entries, tile, filled, feat, sparse, tap)
