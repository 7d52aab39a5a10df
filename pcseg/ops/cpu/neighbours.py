"""Neighbour search: one walk down the tree serves kNN and ball query.

Both keep the k lowest keys. A key is a squared distance, then an index; inside a ball every
distance counts as 0. A box's key is at most that of any point in it.
"""

from typing import NamedTuple

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from pcseg.ops.cpu import lanes, tree
from pcseg.ops.cpu.hilbert import hilbert_order
from pcseg.ops.cpu.jit import array, jit, threads
from pcseg.ops.cpu.lanes import LANES, first_lane, less, load, maximum, minimum, store, where
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.tree import LEAF, MAX_DEPTH, NO_POINT, Forest
from pcseg.ops.dispatch import register_kernel

NO_BALL = -1.0
NO_KEY = tree.INFINITE_KEY | NO_POINT
# A scan of a small cloud beats a walk: for a ball up to so many points per slot, and for the
# three nearest up to so many points.
BALL_SCAN, NEAREST_SCAN = 256, 1500


class Search(NamedTuple):
    """A search's input and output.

    Attributes:
        order: (M,) in which each cloud's centres are answered.
        scratch: (2 (N + M),) for sorting the points and the centres.
    """

    pos: ndarray
    offsets: ndarray
    centres: ndarray
    centre_offsets: ndarray
    squared_radius: np.float32
    rows: ndarray
    found: ndarray
    order: ndarray
    scratch: ndarray


@register_kernel("ball_query", "cpu")
def ball_query(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, radius: float, k: int
) -> tuple[Tensor, Tensor]:
    return _search(pos, offsets, centres, centre_offsets, radius * radius, k)


@register_kernel("knn", "cpu")
def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    return _search(pos, offsets, centres, centre_offsets, NO_BALL, k)


def _search(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, squared: float, k: int
) -> tuple[Tensor, Tensor]:
    rows, found = empty(len(centres), k, dtype=np.int64), np.empty(len(centres), np.int64)
    clouds = array(pos), array(offsets), array(centres), array(centre_offsets)
    order = np.empty(len(centres), np.int32)
    scratch = empty(2 * (len(pos) + len(centres)), dtype=np.int64)
    search = Search(*clouds, np.float32(squared), rows, found, order, scratch)
    forest = tree.allocate(search.offsets)
    # One thread needs no pool, which keeps the op safe in a forked loader worker.
    if torch.get_num_threads() == 1:
        _prepare(0, 1, search, forest)
        _answer(0, 1, search, forest)
    else:
        _in_parallel(threads(), search, forest)
    return torch.from_numpy(rows), torch.from_numpy(found)


@jit(parallel=True)
def _in_parallel(parts: int, search: Search, forest: Forest) -> None:
    for stage in range(2):
        for part in prange(parts):
            if stage == 0:
                _prepare(np.int64(part), parts, search, forest)
            else:
                _answer(np.int64(part), parts, search, forest)


@jit
def _scans(search: Search, cloud: int) -> bool:
    size = search.offsets[cloud + 1] - search.offsets[cloud]
    k = search.rows.shape[1]
    return (
        k <= 3 and size <= NEAREST_SCAN
        if search.squared_radius == NO_BALL
        else size <= BALL_SCAN * k
    )


@jit
def _prepare(part: int, parts: int, search: Search, forest: Forest) -> None:
    """Build the trees, and order the centres so that each walk finds its nodes in the cache."""
    clouds = len(search.offsets) - 1
    for task in range(part, 2 * clouds, parts):
        cloud = task % clouds
        if _scans(search, cloud):
            continue
        if task < clouds:
            first, last = search.offsets[cloud], search.offsets[cloud + 1]
            tree.build(forest, cloud, search.pos[first:last], search.scratch[2 * first :])
        else:
            first, last = search.centre_offsets[cloud], search.centre_offsets[cloud + 1]
            scratch = search.scratch[2 * (len(search.pos) + first) :]
            hilbert_order(search.centres[first:last], search.order[first:last], scratch)


@jit
def _answer(part: int, parts: int, search: Search, forest: Forest) -> None:
    """Fill the groups of one share of the centres."""
    share = len(search.centres) * part // parts, len(search.centres) * (part + 1) // parts
    for cloud in range(len(search.offsets) - 1):
        first = max(share[0], search.centre_offsets[cloud])
        last = min(share[1], search.centre_offsets[cloud + 1])
        if first >= last:
            continue
        if not _scans(search, cloud):
            _walk(cloud, first, last, search, forest)
        elif search.squared_radius == NO_BALL:
            _scan_nearest(cloud, first, last, search)
        else:
            _scan_ball(cloud, first, last, search)


@jit
def _scan_nearest(cloud: int, first: int, last: int, search: Search) -> None:
    """Up to three nearest points, for 16 centres at a time."""
    pos, offsets, centres, _, _, rows, found, _, _ = search
    start, size, k = offsets[cloud], offsets[cloud + 1] - offsets[cloud], rows.shape[1]
    some, best = np.empty((3, LANES), np.float32), np.empty((3, LANES), np.int64)
    for centre in range(first, last, LANES):
        for lane in range(LANES):
            for axis in range(3):
                some[axis, lane] = centres[min(centre + lane, last - 1), axis]
        store(best, 0, NO_KEY)
        a = b = c = load(best, 0)
        for row in range(np.uint64(start), np.uint64(start + size)):
            squared = tree.to_points(some, 0, pos[row, 0], pos[row, 1], pos[row, 2])
            key = lanes.key_of(squared, np.int64(row) - start)
            a, b, c = minimum(a, key), minimum(b, maximum(a, key)), minimum(c, maximum(b, key))
        store(best, 0, a)
        store(best, 1, b)
        store(best, 2, c)
        for lane in range(min(LANES, last - centre)):
            found[centre + lane] = min(k, size)
            for slot in range(k):
                rows[centre + lane, slot] = start + (best[slot * (slot < size), lane] & NO_POINT)


@jit
def _scan_ball(cloud: int, first: int, last: int, search: Search) -> None:
    """The first points in each ball, testing 64 at a time."""
    pos, offsets, centres, _, squared_radius, rows, found, _, _ = search
    start, size, k = offsets[cloud], offsets[cloud + 1] - offsets[cloud], rows.shape[1]
    leaves = -(-size // (4 * LANES)) * 4
    points = np.empty((leaves, 3, LANES), np.float32)
    for i in range(leaves * LANES):
        for axis in range(3):
            points[i // LANES, axis, i % LANES] = pos[start + i, axis] if i < size else np.inf
    for centre in range(first, last):
        x, y, z = centres[centre, 0], centres[centre, 1], centres[centre, 2]
        rows[centre, 0] = start
        count = leaf = 0
        while leaf < leaves and count < k:
            inside = 0  # four leaves to a mask: fewer branches to mispredict
            for i in range(4):
                squared = tree.to_points(points, leaf + i, x, y, z)
                inside |= less(squared, squared_radius) << LANES * i
            while inside and count < k:
                rows[centre, np.uint64(count)] = start + leaf * LANES + first_lane(inside)
                inside &= inside - 1
                count += 1
            leaf += 4
        found[centre] = count
        rows[centre, count:] = rows[centre, 0]


@jit
def _reach(last_key: int, dx: float, dy: float, dz: float) -> int:
    """A key above those of a centre's k nearest, from the k-th key of a centre a step away."""
    step = np.sqrt(dx * dx + dy * dy + dz * dz)
    distance = np.sqrt(tree.distance_in(last_key)) + step
    return tree.key_above(distance * distance * 1.001 + 1e-30)  # with room for rounding


@jit
def _walk(cloud: int, first: int, last: int, search: Search, forest: Forest) -> None:
    _, offsets, centres, centre_offsets, squared_radius, rows, found, order, _ = search
    _, _, indices, child, _, roots = forest
    k = rows.shape[1]
    chunks = -(-k // LANES)
    best = np.empty(chunks * LANES, np.int64)  # sorted
    pending, children = np.empty((MAX_DEPTH, LANES), np.int64), np.empty(MAX_DEPTH, np.int64)
    limit = NO_KEY if squared_radius == NO_BALL else NO_POINT
    for place in range(first, last):
        centre = centre_offsets[cloud] + order[place]
        x, y, z = centres[centre, 0], centres[centre, 1], centres[centre, 2]
        node, depth, bound = roots[cloud], 0, limit
        if squared_radius == NO_BALL and place > first:
            previous = centre_offsets[cloud] + order[place - 1]
            bound = _reach(
                best[k - 1],
                x - centres[previous, 0],
                y - centres[previous, 1],
                z - centres[previous, 2],
            )
        for chunk in range(chunks):
            store(best, chunk, limit)
        while True:
            squared = tree.to_lanes(forest, node, x, y, z)
            if squared_radius != NO_BALL:
                squared = where(less(squared, squared_radius), 0, maximum(squared, np.inf))
            keys = lanes.key_of(squared, load(indices, node))
            store(pending, depth, keys)
            children[depth] = child[node]
            if child[node] == LEAF:
                better = less(keys, bound)
                while better:
                    key = pending[depth, first_lane(better)]
                    better &= better - 1
                    before = minimum(keys, 0)
                    for chunk in range(chunks):  # an insertion with no branches
                        old = load(best, chunk)
                        store(best, chunk, maximum(lanes.shift_in(old, before), minimum(old, key)))
                        before = old
                bound, depth = min(bound, best[k - 1]), depth - 1
            while depth >= 0 and not less(load(pending, depth), bound):
                depth -= 1
            if depth < 0:
                break
            keys = load(pending, depth)
            lowest = lanes.equal(keys, lanes.smallest(keys))
            store(pending, depth, where(lowest, NO_KEY, keys))
            node, depth = children[depth] + first_lane(lowest), depth + 1
        start, spare, count = offsets[cloud], best[0] if best[0] < limit else 0, 0
        for slot in range(k):
            rows[centre, slot] = start + ((best[slot] if best[slot] < limit else spare) & NO_POINT)
            count += best[slot] < limit
        found[centre] = count
