"""A tree of bounding boxes over each cloud, 16 wide so that one vector tests a whole node.

A node is a leaf of 16 points, or holds the boxes of 16 consecutive nodes. A cloud's leaves come
first, along a Hilbert curve, then each level above them, so its root is its last node.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from pcseg.ops.cpu.hilbert import hilbert_order
from pcseg.ops.cpu.jit import empty, jit
from pcseg.ops.cpu.lanes import LANES, largest, load, maximum, minimum, smallest, store

NO_POINT = 2**31 - 1  # the index in a spare lane
INFINITE_KEY = int(np.float32(np.inf).view(np.int32)) << 32  # as `lanes.key_of` makes it
LEAF = -1
MAX_DEPTH = 8


class Forest(NamedTuple):
    """The trees of B clouds, with T nodes in all.

    Attributes:
        low: (T, 3, 16) points, or the low corners of boxes. Spare lanes are infinitely far.
        high: (T, 3, 16) the high corners; unused in a leaf.
        index: (T, 16) each point's index in its cloud, or the lowest one in each box.
        child: (T,) the node in the first box, or LEAF.
        offsets: (B + 1,) the packing of the nodes.
    """

    low: ndarray
    high: ndarray
    index: ndarray
    child: ndarray
    offsets: ndarray


def allocate(offsets: ndarray) -> Forest:
    """Room for the trees of the clouds that `offsets` (B + 1,) packs."""
    nodes = _node_offsets(offsets)
    total = nodes[-1]
    low, high = empty(2, total, 3, LANES)
    return Forest(low, high, empty(total, LANES, dtype=np.int32), np.empty(total, np.int64), nodes)


@jit
def _node_offsets(offsets: ndarray) -> ndarray:
    nodes = np.empty(len(offsets), np.int64)
    nodes[0] = total = 0
    for cloud in range(1, len(offsets)):
        width = offsets[cloud] - offsets[cloud - 1]
        while width > LANES:
            width = -(-width // LANES)
            total += width
        nodes[cloud] = total = total + 1
    return nodes


@jit
def build(forest: Forest, cloud: int, pos: ndarray, boxed: bool) -> None:
    """Fill the tree over `pos` (N, 3), or if not `boxed` its leaves alone, in index order."""
    low, high, index, child, offsets = forest
    level = offsets[cloud]
    width = -(-len(pos) // LANES)
    store(index, level + width - 1, NO_POINT)
    order = index.reshape(-1)[level * LANES : level * LANES + len(pos)]
    if boxed:
        hilbert_order(pos, order)
    else:
        for row in range(len(pos)):
            order[row] = row
    for node in range(level, level + width):
        child[node] = LEAF
        for lane in range(LANES):
            row = index[node, lane]
            for axis in range(3):
                low[node, axis, lane] = np.nan if row == NO_POINT else pos[row, axis]
    while boxed and width > 1:
        for i in range(width):
            node, parent, lane = level + i, level + width + i // LANES, i % LANES
            if lane == 0:
                child[parent] = node
                store(index, parent, NO_POINT)
                for row in range(3 * parent, 3 * parent + 3):
                    store(low, row, np.inf)
                    store(high, row, -np.inf)
            index[parent, lane] = smallest(load(index, node))
            for axis in range(3):
                lows = load(low, 3 * node + axis)
                highs = lows if child[node] == LEAF else load(high, 3 * node + axis)
                low[parent, axis, lane] = smallest(minimum(lows, np.inf))
                high[parent, axis, lane] = largest(maximum(highs, -np.inf))
        level, width = level + width, -(-width // LANES)


@jit(inline="always")
def to_points(points: ndarray, node: int, x: float, y: float, z: float) -> Any:
    """Squared distances to the 16 points of `points[node]` (3, 16). NaN counts as infinite."""
    dx = load(points, 3 * node) - x
    dy = load(points, 3 * node + 1) - y
    dz = load(points, 3 * node + 2) - z
    return minimum(dx * dx + dy * dy + dz * dz, np.inf)


@jit(inline="always")
def to_boxes(low: ndarray, high: ndarray, node: int, x: float, y: float, z: float) -> Any:
    """Squared distances to a node's boxes. Rounding never lifts one above a point's inside it."""
    dx = maximum(load(low, 3 * node), minimum(load(high, 3 * node), x)) - x
    dy = maximum(load(low, 3 * node + 1), minimum(load(high, 3 * node + 1), y)) - y
    dz = maximum(load(low, 3 * node + 2), minimum(load(high, 3 * node + 2), z)) - z
    return minimum(dx * dx + dy * dy + dz * dz, np.inf)
