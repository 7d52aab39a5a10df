"""Short lists of points that many centres scan: a small cloud, or those near a few centres."""

from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from pcseg.ops.cpu import tree
from pcseg.ops.cpu.jit import inline
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.simd import ROW, first_lane, lane_count, load, maximum, store
from pcseg.ops.cpu.tree import LEAF, MAX_DEPTH, NO_POINT, Forest
from pcseg.ops.cpu.walks import Search

STRIDE = 4 * ROW  # points to a mask: fewer branches to mispredict
PACKET = 12  # centres that share a list
MAX_NEARBY = 512  # points in their list, beyond which a walk for each centre is quicker


class Lists(NamedTuple):
    """Room for a list of L points. Each array has one more leading axis, for the parts.

    Attributes:
        points: (L / 16, 3, 16).
        labels: (L,) their indices in the cloud.
        nearby: (2, L + 16) each found point's index, and its lane counted over the forest.
        box: (2, 16) in its first columns, the corners around which points are looked for.
        stack: (MAX_DEPTH, 2) for the walk that finds them.
    """

    points: ndarray
    labels: ndarray
    nearby: ndarray
    box: ndarray
    stack: ndarray

    @classmethod
    def allocate(cls, parts: int, size: int) -> "Lists":
        """Room for `size` points in each part of a kernel."""
        room = -(-size // STRIDE) * STRIDE
        return cls(
            empty(parts, room // ROW, 3, ROW),
            empty(parts, room, dtype=np.int32),
            empty(parts, 2, room + ROW, dtype=np.int32),
            empty(parts, 2, ROW),
            empty(parts, MAX_DEPTH, 2, dtype=np.int64),
        )


@inline
def put(
    points: ndarray, labels: ndarray, place: int, x: float, y: float, z: float, label: int
) -> None:
    """Set one entry of a list."""
    row, lane = np.uint32(place // ROW), np.uint32(place % ROW)
    points[row, 0, lane], points[row, 1, lane], points[row, 2, lane] = x, y, z
    labels[np.uint32(place)] = label


@inline
def pad(points: ndarray, size: int) -> None:
    """Fill the last stride of a list with points that are near nothing."""
    for place in range(size, -(-size // STRIDE) * STRIDE):
        points[place // ROW, 0, place % ROW] = np.nan


@inline
def around(
    search: Search,
    forest: Forest,
    cloud: int,
    packet: ndarray,
    squared_radius: float,
    lists: Lists,
    part: int,
) -> int:
    """`find` the points within reach of the box around some of a cloud's centres, but NaN ones."""
    box, centres = lists.box[part], search.centres[search.centre_offsets[cloud] :]
    for axis in range(3):
        low, high = np.float32(np.inf), np.float32(-np.inf)
        for i in range(len(packet)):
            value = centres[packet[i], axis]
            low, high = value if value < low else low, value if value > high else high
        box[0, axis], box[1, axis] = low, high
    return find(forest, cloud, squared_radius, lists, part)


@inline
def back_off(first: int, alone: int, own: range) -> tuple[int, int]:
    """After a crowded list: the place up to which centres walk, and how many do so next time.

    The next lists will be crowded too, so they are tried less and less often.
    """
    return min(first + alone, own.stop), min(2 * alone, 8 * PACKET)


@inline
def find(forest: Forest, cloud: int, squared_radius: float, lists: Lists, part: int) -> int:
    """Fill `nearby` with the points within reach of `box`, and count them. Stops past its room."""
    box, nearby, stack = lists.box[part], lists.nearby[part], lists.stack[part]
    node, depth, size, most = forest.roots[cloud], 0, 0, nearby.shape[1] - ROW
    while size <= most:
        ahead = _near(forest, node, box, squared_radius)
        while ahead and forest.child[node] == LEAF:
            lane = first_lane(ahead)
            nearby[0, size], nearby[1, size] = forest.indices[node, lane], ROW * node + lane
            size, ahead = size + 1, ahead & ahead - 1
        while not ahead and depth:
            depth -= 1
            node, ahead = stack[depth, 0], stack[depth, 1]
        if not ahead:
            break
        stack[depth, 0], stack[depth, 1] = node, ahead & ahead - 1
        node, depth = forest.child[node] + first_lane(ahead), depth + 1
    return size


@inline
def _apart(forest: Forest, node: int, box: ndarray, axis: int) -> Any:
    """How far each lane of a node lies from `box` along an axis."""
    lows, highs = tree.corners(forest, node, axis)
    return maximum(maximum(lows - box[1, axis], box[0, axis] - highs), 0)


@inline
def _near(forest: Forest, node: int, box: ndarray, squared_radius: float) -> int:
    """A node's lanes within reach of `box`. Rounding never drops one that a ball in it touches."""
    x, y, z = np.int64(0), np.int64(1), np.int64(2)  # constants would compile `_apart` for each
    dx, dy, dz = (
        _apart(forest, node, box, x),
        _apart(forest, node, box, y),
        _apart(forest, node, box, z),
    )
    return (dx * dx + dy * dy + dz * dz < squared_radius) & tree.in_use(forest, node)


@inline
def _put_found(
    forest: Forest, nearby: ndarray, i: int, place: int, points: ndarray, labels: ndarray
) -> None:
    low, found = forest.low, np.uint32(nearby[1, np.uint32(i)])
    node, lane = found // np.uint32(ROW), found % np.uint32(ROW)
    x, y, z = low[node, 0, lane], low[node, 1, lane], low[node, 2, lane]
    put(points, labels, place, x, y, z, nearby[0, np.uint32(i)])


@inline
def put_as_found(
    forest: Forest, nearby: ndarray, size: int, points: ndarray, labels: ndarray
) -> None:
    """Make a list of what `find` found."""
    for i in range(size):
        _put_found(forest, nearby, i, i, points, labels)
    pad(points, size)


@inline
def put_in_order(
    forest: Forest, nearby: ndarray, size: int, points: ndarray, labels: ndarray
) -> None:
    """Make a list with rising labels. A point's place is the number of lower indices."""
    store(nearby[0, size:], 0, NO_POINT)
    for i in range(size):
        place = 0
        for row in range(-(-size // ROW)):
            place += lane_count(load(nearby, row) < nearby[0, i])
        _put_found(forest, nearby, i, place, points, labels)
    pad(points, size)
