# mypy: allow-untyped-defs, allow-incomplete-defs
"""Two levels of bounding boxes over the points of a batch in Hilbert order.

Its size follows from the number of points, so building it never waits for the device. The order
decides only how tight the boxes are: a search is exact with any.
"""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.curves import hilbert_key
from pcseg.ops.cuda.launch import launch, load_xyz, my_tile, tiles_per_cloud

FAN = 64  # points in a leaf, and leaves in a branch
BITS = tl.constexpr(16)  # of a cell along each axis
SIDE = tl.constexpr(1 << BITS.value)
MOST_CLOUDS = 1 << 15  # whose number fits into a key above the place on the curve
SAMPLES = tl.constexpr(32)  # points that tell where a cloud lies
TILE = 1024


class Boxes(NamedTuple):
    """The corners `low` and `high` (n, 3) of some boxes, and the `lowest` row (n,) in each."""

    low: Tensor
    high: Tensor
    lowest: Tensor


def curve_order(pos: Tensor, offsets: Tensor) -> Tensor:
    """(N,) the rows of each cloud along a Hilbert curve through it."""
    keys, tiles = pos.new_empty(len(pos), dtype=torch.long), tiles_per_cloud(offsets, TILE)
    launch(_cloud_keys, (tiles * (len(offsets) - 1),), keys, pos, offsets, tiles, TILE=TILE)
    return keys.argsort()


def build(pos: Tensor, offsets: Tensor) -> tuple[Boxes, Boxes, Boxes]:
    """The sorted points, as boxes of no size, then the leaves and the branches.

    A box holds the next `FAN` of the level below, even if a cloud ends among them.
    """
    order = curve_order(pos, offsets)
    ordered = pos.index_select(0, order)
    points = Boxes(ordered, ordered, order)
    leaves = _parents(points)
    return points, leaves, _parents(leaves)


def _parents(children: Boxes) -> Boxes:
    count = triton.cdiv(len(children.low), FAN)
    low, high = children.low.new_empty(count, 3), children.low.new_empty(count, 3)
    boxes = Boxes(low, high, children.lowest.new_empty(count))
    launch(_bound, (count,), *boxes, *children, len(children.low), FAN=FAN, num_warps=1)
    return boxes


@triton.jit(do_not_specialize=["tiles"])
def _cloud_keys(keys, pos, offsets, tiles, TILE: tl.constexpr):
    """The curve's cube comes from quantiles, so that a few far points do not coarsen its cells."""
    cloud, first, last = my_tile(offsets, tiles, TILE)
    if first >= last:
        return
    start = tl.load(offsets + cloud)
    sample = start + tl.arange(0, SAMPLES) * (last - start) // SAMPLES
    sx, sy, sz = load_xyz(pos, sample, sample < last)
    mx, my, mz = _quantile(sx, 0.5), _quantile(sy, 0.5), _quantile(sz, 0.5)
    away = tl.maximum(tl.maximum(tl.abs(sx - mx), tl.abs(sy - my)), tl.abs(sz - mz))
    cell = _quantile(away, 0.85) / 2048  # the cube reaches 16 times as far
    row = first + tl.arange(0, TILE)
    x, y, z = load_xyz(pos, row, row < last)
    key = hilbert_key(_cell(x - mx, cell), _cell(y - my, cell), _cell(z - mz, cell), BITS)
    tl.store(keys + row, (cloud.to(tl.int64) << (3 * BITS)) | key, row < last)


@triton.jit
def _quantile(values, share):
    values = tl.where(values == values, values, float("inf"))
    below = tl.sum((values[None, :] < values[:, None]).to(tl.int32), 1)
    return tl.max(tl.where(below <= share * SAMPLES, values, float("-inf")), 0)


@triton.jit
def _cell(offset, size):
    """Within the cube for any offset, also NaN."""
    place = offset / size + SIDE // 2
    return tl.minimum(tl.where(place > 0, place, 0.0), SIDE - 1.0).to(tl.int32)


@triton.jit(do_not_specialize=["count"])
def _bound(low, high, lowest, child_low, child_high, child_lowest, count, FAN: tl.constexpr):
    """NaN is left out. Such a point is infinitely far away, so any box bounds its distance."""
    box = tl.program_id(0).to(tl.int64)
    child = box * FAN + tl.arange(0, FAN)
    for axis in tl.static_range(3):
        lows = tl.load(child_low + 3 * child + axis, child < count, float("inf"))
        highs = tl.load(child_high + 3 * child + axis, child < count, float("-inf"))
        tl.store(low + 3 * box + axis, tl.min(tl.where(lows == lows, lows, float("inf")), 0))
        tl.store(high + 3 * box + axis, tl.max(tl.where(highs == highs, highs, float("-inf")), 0))
    tl.store(lowest + box, tl.min(tl.load(child_lowest + child, child < count, 0x7FFFFFFF), 0))
