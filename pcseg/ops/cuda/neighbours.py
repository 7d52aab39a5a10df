# mypy: allow-untyped-defs, allow-incomplete-defs
"""Neighbour search by brute force: a tile of centres meets its cloud block by block."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import launch, load_xyz, my_tile, squared_length, tiles_per_cloud
from pcseg.ops.dispatch import register_kernel

BLOCK = tl.constexpr(128)
# Above every key made of a distance's bits and an index, with room to add a slot.
NO_KEY = tl.constexpr(0x7FC00000 << 32)


@register_kernel("ball_query", "cuda")
def ball_query(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, radius: float, k: int
) -> tuple[Tensor, Tensor]:
    return _search(_ball_query, k, pos, offsets, centres, centre_offsets, float(radius * radius))


@register_kernel("knn", "cuda")
def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    return _search(_knn, k, pos, offsets, centres, centre_offsets)


def _search(
    kernel: Any,
    k: int,
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    *more: float,
) -> tuple[Tensor, Tensor]:
    rows = pos.new_empty(len(centres), k, dtype=torch.long)
    found = rows.new_empty(len(centres))
    slots = triton.next_power_of_2(k)
    tile = max(1, min(16, 1024 // slots))
    tiles = tiles_per_cloud(centre_offsets, tile)
    arguments = found, pos, offsets, centres, centre_offsets, *more, k, tiles
    launch(kernel, (tiles * (len(offsets) - 1),), rows, *arguments, TILE=tile, SLOTS=slots)
    return rows, found


@triton.jit
def _to_block(pos, start, index, size, x, y, z):
    """(TILE, BLOCK) squared distances from centres at x, y, z to the points at `index`."""
    px, py, pz = load_xyz(pos, start + index, index < size)
    return squared_length(
        x[:, None] - px[None, :], y[:, None] - py[None, :], z[:, None] - pz[None, :]
    )


@triton.jit(do_not_specialize=["k", "tiles"])
def _ball_query(
    rows,
    found,
    pos,
    offsets,
    centres,
    centre_offsets,
    squared_radius,
    k,
    tiles,
    TILE: tl.constexpr,
    SLOTS: tl.constexpr,
):
    cloud, first, last = my_tile(centre_offsets, tiles, TILE)
    if first >= last:
        return
    centre = first + tl.arange(0, TILE)
    x, y, z = load_xyz(centres, centre, centre < last)
    start = tl.load(offsets + cloud)
    size = (tl.load(offsets + cloud + 1) - start).to(tl.int32)
    groups = rows + centre[:, None] * k
    count = tl.where(centre < last, 0, k)  # a spare row is full, so nothing is written to it
    lowest = tl.zeros((TILE,), tl.int32) + size
    block = tl.zeros((), tl.int32)
    while (block < size) & (tl.min(count, 0) < k):
        index = block + tl.arange(0, BLOCK)
        squared = _to_block(pos, start, index, size, x, y, z)
        inside = (squared < squared_radius) & (index < size)[None, :]
        slot = count[:, None] + tl.cumsum(inside.to(tl.int32), 1) - 1
        tl.store(groups + slot, start + index[None, :], inside & (slot < k))
        count += tl.sum(inside.to(tl.int32), 1)
        lowest = tl.minimum(lowest, tl.min(tl.where(inside, index[None, :], size), 1))
        block += BLOCK
    slots = tl.arange(0, SLOTS)[None, :]
    spare = start + tl.where(count > 0, lowest, 0)
    tl.store(groups + slots, spare[:, None], (slots >= count[:, None]) & (slots < k))
    tl.store(found + centre, tl.minimum(count, k), centre < last)


@triton.jit(do_not_specialize=["k", "tiles"])
def _knn(
    rows,
    found,
    pos,
    offsets,
    centres,
    centre_offsets,
    k,
    tiles,
    TILE: tl.constexpr,
    SLOTS: tl.constexpr,
):
    """Keep each centre's k lowest keys in any order, and sort them at the end. No two are equal."""
    cloud, first, last = my_tile(centre_offsets, tiles, TILE)
    if first >= last:
        return
    centre = first + tl.arange(0, TILE)
    x, y, z = load_xyz(centres, centre, centre < last)
    start = tl.load(offsets + cloud)
    size = (tl.load(offsets + cloud + 1) - start).to(tl.int32)
    slots = tl.zeros((TILE, SLOTS), tl.int64) + tl.arange(0, SLOTS)[None, :]
    best = tl.where(slots < k, slots + NO_KEY, -1)
    for block in range(0, size, BLOCK):
        index = block + tl.arange(0, BLOCK)
        bits = _to_block(pos, start, index, size, x, y, z).to(tl.int32, bitcast=True)
        keys = (bits.to(tl.int64) << 32) | index[None, :]
        keys = tl.where((index < size)[None, :], keys, NO_KEY + SLOTS)
        lowest, worst = tl.min(keys, 1), tl.max(best, 1)
        while tl.max((lowest < worst).to(tl.int32), 0) > 0:
            best = tl.where(best == worst[:, None], tl.minimum(lowest, worst)[:, None], best)
            keys = tl.where(keys == lowest[:, None], NO_KEY + SLOTS, keys)
            lowest, worst = tl.min(keys, 1), tl.max(best, 1)
    best = tl.where(slots < k, best, NO_KEY)
    nearest = tl.min(best, 1)
    for slot in range(k):
        key = tl.min(best, 1)
        best = tl.where(best == key[:, None], NO_KEY, best)
        row = start + (tl.where(key < NO_KEY, key, nearest) & 0x7FFFFFFF)
        tl.store(rows + centre * k + slot, row, centre < last)
    tl.store(found + centre, tl.minimum(size, k), centre < last)
