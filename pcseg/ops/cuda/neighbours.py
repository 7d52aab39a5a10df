# mypy: allow-untyped-defs, allow-incomplete-defs
"""Neighbour search. A tile of centres scans a small cloud, and walks the tree of a large one."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda import tree
from pcseg.ops.cuda.launch import launch, load_xyz, my_tile, squared_length, tiles_per_cloud
from pcseg.ops.dispatch import register_kernel

LARGEST_SCAN = 4096  # points in a cloud
SCAN_TILE, WALK_TILE = 16, 4  # centres, or fewer if they have over 64 slots
BLOCK = tl.constexpr(128)
# Above every key made of a distance's bits and an index, with room to add a slot.
NO_KEY = tl.constexpr(0x7FC00000 << 32)
NEVER = tl.constexpr(0x7FFFFFFF << 32)  # the key of what is no candidate


@register_kernel("ball_query", "cuda")
def ball_query(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, radius: float, k: int
) -> tuple[Tensor, Tensor]:
    return _search(pos, offsets, centres, centre_offsets, float(radius * radius), k)


@register_kernel("knn", "cuda")
def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    return _search(pos, offsets, centres, centre_offsets, None, k)


def _search(
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    squared_radius: float | None,
    k: int,
) -> tuple[Tensor, Tensor]:
    rows = pos.new_empty(len(centres), k, dtype=torch.long)
    found = rows.new_empty(len(centres))
    slots, clouds = triton.next_power_of_2(k), len(offsets) - 1

    def run(kernel: Any, most: int, *args: Any, **options: Any) -> None:
        tile = max(1, min(most, 64 * most // slots))
        tiles = tiles_per_cloud(centre_offsets, tile)
        arguments = found, *args, k, tiles
        launch(kernel, (tiles * clouds,), rows, *arguments, TILE=tile, SLOTS=slots, **options)

    if offsets.diff().max() > LARGEST_SCAN and clouds <= tree.MOST_CLOUDS:
        points, leaves, branches = tree.build(pos, offsets)
        is_same = centres.data_ptr() == pos.data_ptr() and offsets.equal(centre_offsets)
        order = points.lowest if is_same else tree.curve_order(centres, centre_offsets)
        searched = points.low, points.lowest, *leaves, *branches, offsets
        asking = centres, order, centre_offsets, squared_radius
        # One warp needs no barrier for its many reductions.
        run(_walk, WALK_TILE, *searched, *asking, FAN=tree.FAN, num_warps=1)
    elif squared_radius is None:
        run(_knn, SCAN_TILE, pos, offsets, centres, centre_offsets)
    else:
        run(_ball_query, SCAN_TILE, pos, offsets, centres, centre_offsets, squared_radius)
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
    best = _no_keys(centre < last, k, SLOTS)
    for block in range(0, size, BLOCK):
        index = block + tl.arange(0, BLOCK)
        keys = _keys(_to_block(pos, start, index, size, x, y, z), index, index < size, None)
        best = _keep_lowest(best, keys)
    _store_sorted(rows, found, centre, centre < last, best, start, k)


@triton.jit(do_not_specialize=["k", "tiles"])
def _walk(
    rows,
    found,
    ordered,
    order,
    leaf_low,
    leaf_high,
    leaf_lowest,
    low,
    high,
    lowest,
    offsets,
    centres,
    centre_order,
    centre_offsets,
    squared_radius,
    k,
    tiles,
    TILE: tl.constexpr,
    SLOTS: tl.constexpr,
    FAN: tl.constexpr,
):
    """A few centres that are close on the curve open the boxes that could better one of them.

    Rounding is monotonic, so a box's key is at most that of any point in it. That makes the
    search exact, ties included.
    """
    cloud, first, last = my_tile(centre_offsets, tiles, TILE)
    if first >= last:
        return
    place = first + tl.arange(0, TILE)
    centre = tl.load(centre_order + place, place < last, 0)
    x, y, z = load_xyz(centres, centre, place < last)
    start, end = tl.load(offsets + cloud), tl.load(offsets + cloud + 1)
    best, lanes = _no_keys(place < last, k, SLOTS), tl.arange(0, FAN)
    for block in range(start // (FAN * FAN), tl.cdiv(end, FAN * FAN), FAN):
        branches = _box_keys(
            low, high, lowest, block + lanes, FAN * FAN, start, end, x, y, z, squared_radius
        )
        branch, branches = _take_nearest(branches, best, FAN)
        while branch < FAN:
            first_leaf = (block + branch) * FAN
            leaves = _box_keys(
                leaf_low,
                leaf_high,
                leaf_lowest,
                first_leaf + lanes,
                FAN,
                start,
                end,
                x,
                y,
                z,
                squared_radius,
            )
            leaf, leaves = _take_nearest(leaves, best, FAN)
            while leaf < FAN:
                point = (first_leaf + leaf) * FAN + lanes
                squared = _to_block(ordered, 0, point, end, x, y, z)
                row, in_cloud = (
                    tl.load(order + point, point < end, 0),
                    (point >= start) & (point < end),
                )
                best = _keep_lowest(best, _keys(squared, row - start, in_cloud, squared_radius))
                leaf, leaves = _take_nearest(leaves, best, FAN)
            branch, branches = _take_nearest(branches, best, FAN)
    _store_sorted(rows, found, centre, place < last, best, start, k)


@triton.jit
def _keys(squared, index, exists, squared_radius):
    """A group is the k lowest keys: by distance and then index, or in a ball by index alone."""
    keys = index.to(tl.int64)[None, :]
    if squared_radius is None:
        keys |= squared.to(tl.int32, bitcast=True).to(tl.int64) << 32
    else:
        keys = tl.where(squared < squared_radius, keys, NEVER)
    return tl.where(exists[None, :], keys, NEVER)


@triton.jit
def _box_keys(low, high, lowest, box, span, start, end, x, y, z, squared_radius):
    """The lowest key that a point of the cloud can have in each box of `span` sorted points."""
    exists = (box * span < end) & (box * span + span > start)
    low_x, low_y, low_z = load_xyz(low, box, exists)
    high_x, high_y, high_z = load_xyz(high, box, exists)
    squared = squared_length(_gap(x, low_x, high_x), _gap(y, low_y, high_y), _gap(z, low_z, high_z))
    index = tl.maximum(tl.load(lowest + box, exists, 0) - start, 0)
    return _keys(squared, index, exists, squared_radius)


@triton.jit
def _gap(x, low, high):
    return x[:, None] - tl.minimum(tl.maximum(x[:, None], low[None, :]), high[None, :])


@triton.jit
def _take_nearest(keys, best, FAN: tl.constexpr):
    """The lane of the most promising box, or FAN if none can help, and the keys without it."""
    promise = tl.min(tl.where(keys < tl.max(best, 1)[:, None], keys, NEVER), 0)
    lanes = tl.arange(0, FAN)
    lane = tl.min(tl.where((promise == tl.min(promise, 0)) & (promise < NEVER), lanes, FAN), 0)
    return lane, tl.where(lanes[None, :] == lane, NEVER, keys)


@triton.jit
def _no_keys(is_centre, k, SLOTS: tl.constexpr):
    """k distinct keys that any point beats. Slots beyond them, and spare centres, take none."""
    slots = tl.arange(0, SLOTS).to(tl.int64)[None, :]
    return tl.where(is_centre[:, None] & (slots < k), slots + NO_KEY, -1)


@triton.jit
def _keep_lowest(best, keys):
    """Each centre's lowest among `best` and `keys`, in any order."""
    lowest, worst = tl.min(keys, 1), tl.max(best, 1)
    while tl.max((lowest < worst).to(tl.int32), 0) > 0:
        best = tl.where(best == worst[:, None], tl.minimum(lowest, worst)[:, None], best)
        keys = tl.where(keys == lowest[:, None], NEVER, keys)
        lowest, worst = tl.min(keys, 1), tl.max(best, 1)
    return best


@triton.jit
def _store_sorted(rows, found, centre, is_centre, best, start, k):
    best = tl.where(best < 0, NO_KEY, best)
    tl.store(found + centre, tl.sum((best < NO_KEY).to(tl.int32), 1), is_centre)
    first = tl.min(best, 1)
    spare = tl.where(first < NO_KEY, first, 0)
    for slot in range(k):
        key = tl.min(best, 1)
        best = tl.where(best == key[:, None], NO_KEY, best)
        row = start + (tl.where(key < NO_KEY, key, spare) & 0x7FFFFFFF)
        tl.store(rows + centre * k + slot, row, is_centre)
