"""InterpConv's sparse matrix: keep the points within a kernel's box, then test them tap by tap."""

from typing import Any

import numpy as np
import torch
from numba import prange
from torch import Tensor

from pcseg.ops.cpu.jit import array, empty, jit, threads, zeros
from pcseg.ops.cpu.tiles import leaf, relu
from pcseg.ops.cpu.vector import LANES, bit_count, if_greater, lanes_greater, load, square, store
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.taps import TRILINEAR_FLOOR
from pcseg.structures.point_batch import segment_of_row

SHAPES = ("gaussian", "trilinear", "box")
GAUSSIAN, TRILINEAR, BOX = range(3)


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
    _search(starts, empty(0, dtype=np.int64), empty(0), False, *search)
    torch.from_numpy(starts).cumsum_(0)
    points, values = empty(starts[-1], dtype=np.int64), empty(starts[-1])
    _search(starts, points, values, True, *search)
    weights = torch.from_numpy(values)
    weights = weights.mul_(-0.5).exp_() if kind == GAUSSIAN else weights
    return torch.from_numpy(starts), torch.from_numpy(points), weights


@leaf
def _magnitude(vector: Any) -> Any:
    return if_greater(0, vector, 0 - vector, vector)


@leaf
def _within(x: Any, y: Any, z: Any, reach: float) -> int:
    inside = lanes_greater(reach, _magnitude(x)) & lanes_greater(reach, _magnitude(y))
    return inside & lanes_greater(reach, _magnitude(z))


@leaf
def _lowest_lane(lanes: int) -> int:
    return bit_count((lanes & -lanes) - 1)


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
            row = near_rows[count] = first + _lowest_lane(lanes)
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
    starts: np.ndarray,
    points: np.ndarray,
    values: np.ndarray,
    fill: bool,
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
    """Count each row's entries into `starts[1:]` or, with `fill`, write them from `starts` on."""
    workers = len(nears)
    for worker in prange(workers):
        near, near_rows = nears[worker], nears_rows[worker]
        for m in range(len(centres) * worker // workers, len(centres) * (worker + 1) // workers):
            count = _collect(near, near_rows, columns, clouds[m], centres[m], reach)
            for t in range(len(taps)):
                entry = starts[m * len(taps) + t] if fill else 0
                for first in range(0, count, LANES):
                    lanes, value = _weigh(near, first, taps[t], kind, divisor)
                    lanes &= (1 << min(LANES, count - first)) - 1
                    if not fill:
                        entry += bit_count(lanes)
                        continue
                    store(near, (3, 0), value)
                    while lanes:
                        lane = _lowest_lane(lanes)
                        points[entry], values[entry] = near_rows[first + lane], near[3, lane]
                        entry, lanes = entry + 1, lanes & (lanes - 1)
                if not fill:
                    starts[m * len(taps) + t + 1] = entry
