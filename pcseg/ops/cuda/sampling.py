# mypy: allow-untyped-defs, allow-incomplete-defs
"""Farthest point sampling, with one program per cloud, and grid sampling with a hash table."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import launch, load_xyz, my_tile, squared_length, tiles_per_cloud
from pcseg.ops.dispatch import register_kernel

SMALL_BLOCK, LARGE_BLOCK = 1024, 4096
TILE = 256  # points, one to a thread
EMPTY = tl.constexpr(0x7FFFFFFF << 32)
MIXER = tl.constexpr(6364136223846793005)  # Knuth's multiplier for 64 bits


@register_kernel("farthest_point_sample", "cuda")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    samples = pos.new_empty(int(sample_offsets[-1]), dtype=torch.long)
    gaps = pos.new_full((len(pos),), torch.inf)
    block = SMALL_BLOCK if offsets.diff().max() <= SMALL_BLOCK else LARGE_BLOCK
    arguments = samples, gaps, pos, offsets, sample_offsets
    launch(_sample, (len(offsets) - 1,), *arguments, BLOCK=block, num_warps=block // 256)
    return samples


@register_kernel("grid_sample", "cuda")
def grid_sample(scaled: Tensor, offsets: Tensor) -> Tensor:
    size, tiles = triton.next_power_of_2(2 * len(scaled)), tiles_per_cloud(offsets, TILE)
    table = scaled.new_full((size,), EMPTY.value, dtype=torch.long)
    grid = (tiles * (len(offsets) - 1),)
    launch(_claim_cells, grid, table, scaled, offsets, size, tiles, TILE=TILE)
    keys = table[table != EMPTY.value]  # waits for the device: only the points can tell this size
    return (keys & 0x7FFFFFFF).sort().values


@triton.jit(do_not_specialize=["size", "tiles"])
def _claim_cells(table, scaled, offsets, size, tiles, TILE: tl.constexpr):
    """Each cell gets a slot, with the lowest key of its points: by distance, then by row.

    Only points of the same cell ever replace a slot's key, so any key there tells whose it is.
    """
    cloud, first, last = my_tile(offsets, tiles, TILE)
    if first >= last:
        return
    start = tl.load(offsets + cloud)
    row = tl.minimum(first + tl.arange(0, TILE), last - 1)  # a point may claim its cell twice
    x, y, z = load_xyz(scaled, row, row < last)
    squared = squared_length(x - tl.floor(x) - 0.5, y - tl.floor(y) - 0.5, z - tl.floor(z) - 0.5)
    key = (squared.to(tl.int32, bitcast=True).to(tl.int64) << 32) | row
    cx, cy, cz = _cell(x), _cell(y), _cell(z)
    mixed = (((start * MIXER + cx) * MIXER + cy) * MIXER + cz) * MIXER
    slot = (((mixed ^ (mixed >> 32)) * MIXER) >> 32) & (size - 1)
    homeless = tl.full((), 1, tl.int32)
    while homeless > 0:
        held = tl.atomic_cas(table + slot, tl.full((TILE,), EMPTY, tl.int64), key, sem="relaxed")
        other = tl.where(held == EMPTY, row, held & 0x7FFFFFFF)
        in_cloud = (other >= start) & (other < last)
        ox, oy, oz = load_xyz(scaled, other, in_cloud)
        is_home = in_cloud & (_cell(ox) == cx) & (_cell(oy) == cy) & (_cell(oz) == cz)
        tl.atomic_min(table + slot, key, is_home & (key < held), sem="relaxed")
        slot = tl.where(is_home, slot, (slot + 1) & (size - 1))
        homeless = tl.sum(tl.where(is_home, 0, 1), 0)


@triton.jit
def _cell(x):
    """The bits of the floor, which equal themselves for any x. Those of -0 count as 0."""
    floor = tl.floor(x)
    return tl.where(floor == 0, 0, floor.to(tl.int32, bitcast=True)).to(tl.int64)


@triton.jit
def _sample(samples, gaps, pos, offsets, sample_offsets, BLOCK: tl.constexpr):
    """The first BLOCK points stay in registers. Any others keep their gaps in `gaps`."""
    cloud = tl.program_id(0)
    start = tl.load(offsets + cloud)
    size = (tl.load(offsets + cloud + 1) - start).to(tl.int32)
    lanes = tl.arange(0, BLOCK)
    x, y, z = load_xyz(pos, start + lanes, lanes < size)
    gap = tl.where(lanes < size, float("inf"), -1.0)
    latest = tl.zeros((), tl.int32)
    for sample in range(tl.load(sample_offsets + cloud), tl.load(sample_offsets + cloud + 1)):
        tl.store(samples + sample, start + latest)
        sx, sy, sz = load_xyz(pos, start + latest, latest < size)
        gap = tl.minimum(gap, squared_length(x - sx, y - sy, z - sz))
        gap = tl.where(lanes == latest, -1.0, gap)
        widest, farthest = tl.max(gap, 0, return_indices=True)
        for first in range(BLOCK, size, BLOCK):
            rest = first + lanes
            rx, ry, rz = load_xyz(pos, start + rest, rest < size)
            old = tl.load(gaps + start + rest, rest < size, -1.0)
            new = tl.minimum(old, squared_length(rx - sx, ry - sy, rz - sz))
            new = tl.where(rest == latest, -1.0, new)
            tl.store(gaps + start + rest, new, new < old)
            tl.debug_barrier()  # another thread may read this gap in the next round
            width, lane = tl.max(new, 0, return_indices=True)
            farthest = tl.where(width > widest, first + lane, farthest)
            widest = tl.maximum(width, widest)
        latest = farthest
