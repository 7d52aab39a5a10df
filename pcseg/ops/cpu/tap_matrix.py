"""InterpConv's sparse matrix: keep the points within a kernel's box, then test them tap by tap."""

from typing import Any

import numpy as np
import torch
from numba import prange
from torch import Tensor

from pcseg.ops.cpu.jit import array, jit, leaf, threads
from pcseg.ops.cpu.lanes import first_lane
from pcseg.ops.cpu.memory import empty, zeros
from pcseg.ops.cpu.tiles import relu
from pcseg.ops.cpu.vector import LANES, if_greater, lanes_greater, load, square, store
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.taps import TRILINEAR_FLOOR
from pcseg.structures.point_batch import segment_of_row

SHAPES = ("gaussian", "trilinear", "box")
GAUSSIAN, TRILINEAR, BOX = range(3)
USUAL_ROW = 32  # entries; room that is never touched costs no memory


@register_kernel("tap_matrix", "cpu")
def tap_matrix(
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    taps: Tensor,
    shape: str,
    width: float,
) -> tuple[Tensor, Tensor, Tensor]:
    kind, workers = SHAPES.index(shape), threads()
    columns = zeros(3, len(pos) + LANES)  # with room to read a whole vector at the last point
    columns[:, : len(pos)] = array(pos).T
    clouds = offsets.unfold(0, 2, 1)[segment_of_row(centre_offsets, pos.device)]
    reach = np.float32(1.001 * (taps.abs().max().item() + width * (3 if kind == GAUSSIAN else 1)))
    divisor = np.float32(width**2 if kind == GAUSSIAN else width)
    room = int(offsets.diff().max()) + LANES
    scratch = empty(workers, 4, room), empty(workers, room, dtype=np.int64)
    search = columns, array(centres), array(clouds), array(taps), kind, divisor, reach, *scratch

    starts = zeros(len(centres) * len(taps) + 1, dtype=np.int64)
    used = np.full(workers, USUAL_ROW * len(starts) // workers)
    for _ in range(2):  # the first search measures what a second would need
        points, values = empty(workers, used.max(), dtype=np.int64), empty(workers, used.max())
        _search(starts[1:], points, values, used, *search)
        if used.max() <= points.shape[1]:
            break
    rows, weights = (
        torch.from_numpy(np.concatenate([x[worker, :size] for worker, size in enumerate(used)]))
        for x in (points, values)
    )
    weights = weights.mul_(-0.5).exp_() if kind == GAUSSIAN else weights
    return torch.from_numpy(starts).cumsum_(0), rows, weights


@leaf
def _magnitude(vector: Any) -> Any:
    return if_greater(0, vector, 0 - vector, vector)


@leaf
def _within(x: Any, y: Any, z: Any, reach: float) -> int:
    inside = lanes_greater(reach, _magnitude(x)) & lanes_greater(reach, _magnitude(y))
    return inside & lanes_greater(reach, _magnitude(z))


@leaf
def _collect(
    near: np.ndarray,
    near_rows: np.ndarray,
    columns: np.ndarray,
    cloud: np.ndarray,
    centre: np.ndarray,
    reach: float,
) -> int:
    """Put the offsets of the points within `reach` of `centre` in `near`, and count them."""
    count, (cx, cy, cz) = 0, centre
    for first in range(cloud[0], cloud[1], LANES):
        x, y, z = load(columns, (0, first)), load(columns, (1, first)), load(columns, (2, first))
        lanes = _within(x - cx, y - cy, z - cz, reach) & ((1 << min(LANES, cloud[1] - first)) - 1)
        while lanes:
            row = near_rows[count] = first + first_lane(lanes)
            near[0, count], near[1, count] = columns[0, row] - cx, columns[1, row] - cy
            near[2, count] = columns[2, row] - cz
            count, lanes = count + 1, lanes & (lanes - 1)
    return count


@leaf
def _weigh(near: np.ndarray, first: int, tap: np.ndarray, kind: int, divisor: float) -> Any:
    """The lanes that are entries, and their weights, or for a Gaussian their exponents."""
    x, y = load(near, (0, first)) - tap[0], load(near, (1, first)) - tap[1]
    z = load(near, (2, first)) - tap[2]
    if kind == GAUSSIAN:
        scaled = (square(x) + square(y) + square(z)) / divisor
        return lanes_greater(9, scaled), scaled
    if kind == TRILINEAR:
        weight = relu(1 - _magnitude(x) / divisor) * relu(1 - _magnitude(y) / divisor)
        weight = weight * relu(1 - _magnitude(z) / divisor)
        return lanes_greater(weight, TRILINEAR_FLOOR), weight
    return _within(x, y, z, divisor), x * 0 + 1


@jit(parallel=True)
def _search(
    sizes: np.ndarray,
    points: np.ndarray,
    values: np.ndarray,
    used: np.ndarray,
    columns: np.ndarray,
    centres: np.ndarray,
    clouds: np.ndarray,
    taps: np.ndarray,
    kind: int,
    divisor: float,
    reach: float,
    nears: np.ndarray,
    nears_rows: np.ndarray,
) -> None:
    """Count each row's entries, and write them to their worker's lists as far as those reach."""
    workers = len(nears)
    for worker in prange(workers):
        near, near_rows, entry = nears[worker], nears_rows[worker], 0
        for m in range(len(centres) * worker // workers, len(centres) * (worker + 1) // workers):
            count = _collect(near, near_rows, columns, clouds[m], centres[m], reach)
            for t in range(len(taps)):
                start = entry
                for first in range(0, count, LANES):
                    lanes, value = _weigh(near, first, taps[t], kind, divisor)
                    lanes &= (1 << min(LANES, count - first)) - 1
                    store(near, (3, 0), value)
                    while lanes:
                        if entry < points.shape[1]:
                            lane = first_lane(lanes)
                            points[worker, entry] = near_rows[first + lane]
                            values[worker, entry] = near[3, lane]
                        entry, lanes = entry + 1, lanes & (lanes - 1)
                sizes[m * len(taps) + t] = entry - start
        used[worker] = entry
