"""Ball query's short cuts: each centre scans a list of points whose indices rise."""

import numpy as np
from numpy import ndarray

from pcseg.ops.cpu import lists, tree
from pcseg.ops.cpu.jit import inline
from pcseg.ops.cpu.lists import MAX_NEARBY, PACKET, STRIDE, Lists
from pcseg.ops.cpu.simd import ROW, first_lane
from pcseg.ops.cpu.slices import overlap
from pcseg.ops.cpu.threads import parallel, share
from pcseg.ops.cpu.tree import Forest
from pcseg.ops.cpu.walks import Search, Walks, walk


@parallel
def scan(part: int, parts: int, search: Search, shared: Lists) -> None:
    """The list is the whole cloud."""
    pos, offsets, centres, centre_offsets, _, _, _ = search
    points, labels = shared.points[part], shared.labels[part]
    for cloud in range(len(offsets) - 1):
        own = overlap(share(len(centres), part, parts), centre_offsets, cloud)
        start, size = offsets[cloud], offsets[cloud + 1] - offsets[cloud]
        if own.start >= own.stop:
            continue
        for i in range(size):
            lists.put(points, labels, i, pos[start + i, 0], pos[start + i, 1], pos[start + i, 2], i)
        lists.pad(points, size)
        for centre in own:
            _fill_ball(search, centre, start, points, labels, size)


@parallel
def in_packets(
    part: int, parts: int, search: Search, forest: Forest, walks: Walks, shared: Lists
) -> None:
    """Centres that lie together share one walk, which lists the points near them."""
    _, offsets, centres, centre_offsets, squared_radius, _, _ = search
    points, labels = shared.points[part], shared.labels[part]
    for cloud in range(len(offsets) - 1):
        own = overlap(share(len(centres), part, parts), centre_offsets, cloud)
        first, alone, first_centre = own.start, PACKET, centre_offsets[cloud]
        while first < own.stop:
            packet = walks.order[first : min(first + PACKET, own.stop)]
            size = lists.around(search, forest, cloud, packet, squared_radius, shared, part)
            if size > MAX_NEARBY:
                stop, alone = lists.back_off(first, alone, own)
                walk(cloud, range(first, stop), part, search, forest, walks)
                first = stop
                continue
            lists.put_in_order(forest, shared.nearby[part], size, points, labels)
            for i in range(len(packet)):
                _fill_ball(search, first_centre + packet[i], offsets[cloud], points, labels, size)
            first, alone = first + PACKET, PACKET


@inline
def _fill_ball(
    search: Search, centre: int, start: int, points: ndarray, labels: ndarray, size: int
) -> None:
    """Give a centre the first listed points in its ball. Their cloud begins at row `start`."""
    _, _, centres, _, squared_radius, rows, found = search
    x, y, z = centres[centre, 0], centres[centre, 1], centres[centre, 2]
    k = rows.shape[1]
    rows[centre, 0] = start
    count = place = 0
    while place < size and count < k:
        inside = 0
        for i in range(STRIDE // ROW):
            squared = tree.to_points(points, place // ROW + i, x, y, z)
            inside |= (squared < squared_radius) << ROW * i
        while inside and count < k:
            rows[centre, np.uint64(count)] = start + labels[np.uint64(place + first_lane(inside))]
            inside &= inside - 1
            count += 1
        place += STRIDE
    found[centre] = count
    spare = rows[centre, 0]
    for slot in range(count, k):
        rows[centre, np.uint64(slot)] = spare
