"""kNN's short cuts. Near centres share a list of the points around them, and each ranks a few."""

import numpy as np
from numpy import ndarray

from pcseg.ops.cpu import lists, tree
from pcseg.ops.cpu.jit import inline
from pcseg.ops.cpu.lists import MAX_NEARBY, PACKET, STRIDE, Lists
from pcseg.ops.cpu.simd import ROW, first_lane, key_of, load, maximum, minimum, store, where
from pcseg.ops.cpu.slices import overlap
from pcseg.ops.cpu.threads import parallel, share
from pcseg.ops.cpu.tree import NO_POINT, Forest
from pcseg.ops.cpu.walks import LAST_KEY, Search, Walks, walk

MAX_RANKED = 6 * ROW  # points; ranking takes the square of their number
REACH = 1.7  # of a list, in squared distances at which a centre usually has enough points


@parallel
def scan(part: int, parts: int, search: Search, queries: ndarray, bests: ndarray) -> None:
    """Up to three nearest points, for 16 centres at a time."""
    pos, offsets, centres, centre_offsets, _, rows, found = search
    some, best, k = queries[part], bests[part], rows.shape[1]
    for cloud in range(len(offsets) - 1):
        own = overlap(share(len(centres), part, parts), centre_offsets, cloud)
        start, size = offsets[cloud], offsets[cloud + 1] - offsets[cloud]
        for centre in range(own.start, own.stop, ROW):
            for lane in range(ROW):
                for axis in range(3):
                    some[axis, lane] = centres[min(centre + lane, own.stop - 1), axis]
            store(best, 0, LAST_KEY)
            a = b = c = load(best, 0)
            for row in range(np.uint64(start), np.uint64(start + size)):
                squared = tree.to_points(some, 0, pos[row, 0], pos[row, 1], pos[row, 2])
                key = key_of(squared, np.int64(row) - start)
                a, b, c = minimum(a, key), minimum(b, maximum(a, key)), minimum(c, maximum(b, key))
            store(best, 0, a)
            store(best, 1, b)
            store(best, 2, c)
            for lane in range(min(ROW, own.stop - centre)):
                found[centre + lane] = min(k, size)
                for slot in range(k):
                    index = best[slot if slot < size else 0, lane] & NO_POINT
                    rows[centre + lane, slot] = start + index


@parallel
def in_packets(
    part: int,
    parts: int,
    search: Search,
    forest: Forest,
    walks: Walks,
    shared: Lists,
    all_work: ndarray,
    all_indices: ndarray,
) -> None:
    """The k nearest are exact if the list holds k points within its reach. Other centres walk.

    Args:
        all_work: (parts, 2, room) for the squared distances to a list, and those to be ranked.
        all_indices: (parts, 3, room) for their indices, their ranks, and their order.
    """
    _, offsets, centres, centre_offsets, _, rows, found = search
    points, labels, nearby = shared.points[part], shared.labels[part], shared.nearby[part]
    work, indices, k = all_work[part], all_indices[part], rows.shape[1]
    aim = np.float32(k + 1.5 * np.sqrt(k))  # a count from which chance seldom takes it below k
    for cloud in range(len(offsets) - 1):
        own = overlap(share(len(centres), part, parts), centre_offsets, cloud)
        first, alone, usual = own.start, PACKET, np.float32(0)
        while first < own.stop:
            stop, reach = min(first + PACKET, own.stop), np.float32(usual * REACH * aim / k)
            size = lists.around(search, forest, cloud, walks.order[first:stop], reach, shared, part)
            if size > MAX_NEARBY:
                stop, alone = lists.back_off(first, alone, own)
                last = walk(cloud, range(first, stop), part, search, forest, walks)
                first, usual = stop, last if last < np.inf else np.float32(0)
                continue
            lists.put_as_found(forest, nearby, size, points, labels)
            total, last = np.float32(0), usual
            for place in range(first, stop):
                centre = centre_offsets[cloud] + walks.order[place]
                x, y, z = centres[centre, 0], centres[centre, 1], centres[centre, 2]
                for row in range(-(-size // STRIDE) * (STRIDE // ROW)):
                    store(work, row, tree.to_points(points, row, x, y, z))
                limit = min(reach, (last + usual) * aim / np.float32(2 * k))
                count = _below(limit, size, labels, work, indices)
                if count < k and limit < reach:
                    limit = min(reach, limit * (aim + 2) / np.float32(count + 1))
                    count = _below(limit, size, labels, work, indices)
                if k <= count <= MAX_RANKED:
                    last = _take_lowest(count, work, indices, offsets[cloud], rows[centre])
                    found[centre] = k
                else:
                    last = walk(cloud, range(place, place + 1), part, search, forest, walks)
                    last = last if last < np.inf else usual  # a centre with no place says nothing
                total += last
            first, alone, usual = stop, PACKET, total / np.float32(stop - first)


@inline
def _below(limit: float, size: int, labels: ndarray, work: ndarray, indices: ndarray) -> int:
    """Collect the points of a list whose squared distance is below `limit`, and count them."""
    count = np.uint64(0)
    for first in range(0, size, STRIDE):
        inside = 0
        for i in range(STRIDE // ROW):
            inside |= (load(work, first // ROW + i) < limit) << ROW * i
        while inside:
            place = np.uint64(first + first_lane(inside))
            work[1, count], indices[0, count] = work[0, place], labels[place]
            count, inside = count + np.uint64(1), inside & inside - 1
    return int(np.int64(count))


@inline
def _take_lowest(count: int, work: ndarray, indices: ndarray, start: int, out: ndarray) -> float:
    """Write the nearest of the collected points to `out` (k,). Gives the last one's distance."""
    squared, ranks, in_order = work[1], indices[1], indices[2]
    total, chunks = 0, -(-count // ROW)
    for row in range(chunks):
        store(ranks, row, 0)
        some, rank = load(squared, row), load(ranks, row)
        for i in range(np.uint64(count)):
            rank = where(some > squared[i], rank + 1, rank)
        store(ranks, row, rank)
    for i in range(np.uint64(count)):
        total += ranks[i]
        in_order[np.uint32(ranks[i])] = i
    if 2 * total != count * (count - 1):  # equal distances share a rank
        for row in range(chunks):
            some, theirs, rank = load(squared, row), load(indices, row), load(ranks, row)
            for i in range(np.uint64(count)):
                rank = where((some == squared[i]) & (theirs > indices[0, i]), rank + 1, rank)
            store(ranks, row, rank)
        for i in range(np.uint64(count)):
            in_order[np.uint32(ranks[i])] = i
    for slot in range(len(out)):
        out[slot] = start + indices[0, np.uint32(in_order[slot])]
    return squared[in_order[len(out) - 1]]
