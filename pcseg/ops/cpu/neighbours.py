"""Neighbour search: one walk down the tree serves kNN and ball query.

Both keep the k lowest keys. A key is a squared distance, then an index; inside a ball every
distance counts as 0. A box's key is at most that of any point in it. Small clouds, and balls with
few points, are scanned instead.
"""

from typing import NamedTuple

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from pcseg.ops.cpu import balls, lanes, tree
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
BALL_SCAN, NEAREST_SCAN = 128, 1500
PACKET = 12  # centres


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
        if search.squared_radius == NO_BALL:
            if _scans(search, cloud):
                _scan_nearest(cloud, first, last, search)
            else:
                _walk(cloud, first, last, search, forest)
        elif _scans(search, cloud):
            _scan_ball(cloud, first, last, search)
        else:
            _ball_packets(cloud, first, last, search, forest)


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
    pos, offsets, centres, _, squared_radius, rows, found, _, _ = search
    start, size = offsets[cloud], offsets[cloud + 1] - offsets[cloud]
    points, labels = balls.allocate(size)
    for i in range(size):
        balls.put(points, labels, i, pos[start + i, 0], pos[start + i, 1], pos[start + i, 2], i)
    balls.pad(points, size)
    for centre in range(first, last):
        balls.scan(points, labels, size, centres, centre, squared_radius, start, rows, found)


@jit
def _ball_packets(cloud: int, first: int, last: int, search: Search, forest: Forest) -> None:
    """Centres that lie together share one walk, which lists the points that each then scans."""
    _, offsets, centres, centre_offsets, squared_radius, rows, found, order, _ = search
    points, labels = balls.allocate(balls.MAX_NEARBY)
    nearby = np.empty((2, balls.MAX_NEARBY + LANES), np.int32)
    box, stack = np.empty((2, 3), np.float32), np.empty((MAX_DEPTH, 2), np.int64)
    start, first_centre = offsets[cloud], centre_offsets[cloud]
    walks = PACKET
    while first < last:
        packet = order[first : min(first + PACKET, last)]
        balls.enclose(centres[first_centre:], packet, box)
        size = balls.list_nearby(forest, cloud, box, squared_radius, nearby, stack)
        if size > balls.MAX_NEARBY:
            # Where balls are crowded the next ones are too, so try less and less often.
            _walk(cloud, first, min(first + walks, last), search, forest)
            first, walks = first + walks, min(2 * walks, 8 * PACKET)
            continue
        balls.put_in_order(forest, nearby, size, points, labels)
        for centre in packet:
            row = first_centre + centre
            balls.scan(points, labels, size, centres, row, squared_radius, start, rows, found)
        first, walks = first + PACKET, PACKET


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
