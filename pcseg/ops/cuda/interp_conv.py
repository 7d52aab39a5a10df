# mypy: allow-untyped-defs, allow-incomplete-defs
"""InterpConv: a thread finds each row of the sparse matrix, and the rest is two products."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.gathering import SparseProduct
from pcseg.ops.cuda.launch import launch, load_xyz, my_tile, tiles_per_cloud
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.taps import TRILINEAR_FLOOR, TapMatrix

TILE = 256
FLOOR = tl.constexpr(TRILINEAR_FLOOR)


@register_kernel("tap_matrix", "cuda")
def tap_matrix(
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    taps: Tensor,
    shape: str,
    width: float,
) -> tuple[Tensor, Tensor, Tensor]:
    row_offsets = centre_offsets * len(taps)
    tiles = tiles_per_cloud(row_offsets, TILE)
    divisor = float(width**2 if shape == "gaussian" else width)
    search = pos, offsets, centres, row_offsets, taps, divisor, len(taps), tiles
    grid = (tiles * (len(offsets) - 1),)

    starts = pos.new_zeros(len(centres) * len(taps) + 1, dtype=torch.long)
    launch(_find_entries, grid, starts, None, None, *search, SHAPE=shape, TILE=TILE)
    starts = starts.cumsum(0)
    entries = int(starts[-1])  # the one wait for the device: only the points can tell this size
    points, weights = starts.new_empty(entries), pos.new_empty(entries)
    launch(_find_entries, grid, starts, points, weights, *search, SHAPE=shape, TILE=TILE)
    return starts, points, weights


@register_kernel("interp_conv", "cuda")
def interp_conv(
    feat: Tensor, matrix: TapMatrix, scale: Tensor, centre_offsets: Tensor, weight: Tensor
) -> Tensor:
    # Scaling the entries spares a pass over the (M, T, C) sums.
    weights = matrix.weights * scale.flatten().index_select(0, matrix.row_of_entry())
    sums = SparseProduct.apply(feat, matrix.starts, matrix.points, weights, scale.dtype)
    return sums.view(len(scale), -1) @ weight.flatten(0, 1)


@triton.jit(do_not_specialize=["tap_count", "tiles"])
def _find_entries(
    starts,
    points,
    weights,
    pos,
    offsets,
    centres,
    row_offsets,
    taps,
    divisor,
    tap_count,
    tiles,
    SHAPE: tl.constexpr,
    TILE: tl.constexpr,
):
    """Write each row's entries from its start on or, with no `points`, count them in `starts`."""
    cloud, first, last = my_tile(row_offsets, tiles, TILE)
    if first >= last:
        return
    row = first + tl.arange(0, TILE)
    x, y, z = load_xyz(centres, row // tap_count, row < last)
    tx, ty, tz = load_xyz(taps, row % tap_count, row < last)
    entry = tl.load(starts + row, row < last, 0) if points is not None else tl.zeros_like(row)
    end = tl.load(offsets + cloud + 1)
    for point in range(tl.load(offsets + cloud), end):
        px, py, pz = load_xyz(pos, point, point < end)
        inside, weight = _weigh((px - x) - tx, (py - y) - ty, (pz - z) - tz, divisor, SHAPE)
        if points is not None:
            tl.store(points + entry, point, inside & (row < last))
            tl.store(weights + entry, weight, inside & (row < last))
        entry += inside.to(tl.int64)
    if points is None:
        tl.store(starts + row + 1, entry, row < last)


@triton.jit
def _weigh(dx, dy, dz, divisor, SHAPE: tl.constexpr):
    """Which offsets are entries, and their weights. Division is rounded exactly, as on the CPU."""
    if SHAPE == "gaussian":
        scaled = tl.div_rn(dx * dx + dy * dy + dz * dz, divisor)
        inside, weight = scaled < 9, tl.exp(scaled * -0.5)
    else:
        dx, dy, dz = tl.abs(dx), tl.abs(dy), tl.abs(dz)
        inside = (dx < divisor) & (dy < divisor) & (dz < divisor)
        weight = tl.full(dx.shape, 1, tl.float32)
        if SHAPE == "trilinear":
            weight = (1 - tl.div_rn(dx, divisor)) * (1 - tl.div_rn(dy, divisor))
            weight *= 1 - tl.div_rn(dz, divisor)
            inside &= weight > FLOOR
    return inside, weight
