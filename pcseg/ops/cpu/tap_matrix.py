"""InterpConv's sparse matrix: find the points near a kernel's taps, then test them tap by tap."""

import functools
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor

from pcseg.ops.cpu import lists, tree
from pcseg.ops.cpu.hilbert import hilbert_curve
from pcseg.ops.cpu.jit import array, inline, leaf
from pcseg.ops.cpu.lists import Lists
from pcseg.ops.cpu.memory import empty, zeros
from pcseg.ops.cpu.simd import LANES, ROW, first_lane, load, maximum, relu, splat, store
from pcseg.ops.cpu.slices import overlap
from pcseg.ops.cpu.sorting import DIGITS, sort_pairs
from pcseg.ops.cpu.threads import parallel, share, threads
from pcseg.ops.cpu.tree import Forest
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.taps import TRILINEAR_FLOOR

SHAPES = ("gaussian", "trilinear", "box")
GAUSSIAN, TRILINEAR, BOX = range(3)
TRIAL_STEP = 61  # centres; a prime, so that the trial meets all places in equal clouds
SPARE = 1.5  # times the entries that the trial predicts
MAX_ROOM = 1 << 27  # entries or candidates; it costs no memory until used, but may be refused
MAX_SCAN = 4096  # points; the trees are quicker in larger clouds
TOUCHING = np.finfo(np.float32).tiny  # a squared distance from a box


class Kernel(NamedTuple):
    """The taps (T, 3) and how they weigh points.

    Attributes:
        bands: (3, B, 2) along each axis, ranges that hold every offset with a weight.
    """

    taps: ndarray
    kind: int
    divisor: np.float32
    bands: ndarray


class Entries(NamedTuple):
    """Each row's number of entries (M T,), and a list of them for each part.

    Attributes:
        used: (parts,) the entries that each part found. Its list may be too short for them.
        near: (parts, 4, room) the offsets of a centre's candidates, and a row to spare.
        near_rows: (parts, room) their points.
    """

    sizes: ndarray
    points: ndarray
    values: ndarray
    used: ndarray
    near: ndarray
    near_rows: ndarray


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
    kind = SHAPES.index(shape)
    bands = _bands(array(taps).tobytes(), width * (3 if kind == GAUSSIAN else 1))
    kernel = Kernel(array(taps), kind, np.float32(width**2 if kind == GAUSSIAN else width), bands)
    points, bounds = array(pos), array(offsets)
    largest = int(np.diff(bounds).max())
    parts = threads(min(len(centres), MAX_ROOM // largest))
    source: list[Any]
    if largest <= MAX_SCAN:
        columns = zeros(3, len(pos) + LANES)  # with room to read a whole vector at the last point
        columns[:, : len(pos)] = points.T
        search, source = _scan, [columns]
    else:
        forest = tree.build(points, bounds, hilbert_curve(points, bounds))
        sorting = empty(parts, 2, largest, dtype=np.int64), empty(parts, DIGITS, dtype=np.uint32)
        search, source = _walk, [forest, Lists.allocate(parts, largest), *sorting]

    room = largest + LANES
    scratch = empty(parts, 4, room), empty(parts, room, dtype=np.int64)

    def run(step: int, most: int) -> tuple[ndarray, Entries]:
        """Search at every `step`th centre, and list at most `most` entries in each part."""
        some, some_offsets = array(centres[::step]), -(-array(centre_offsets) // step)
        starts = zeros(len(some) * len(taps) + 1, dtype=np.int64)
        found = empty(parts, most, dtype=np.int64), empty(parts, most)
        entries = Entries(starts[1:], *found, zeros(parts, dtype=np.int64), *scratch)
        search(parts, entries, kernel, bounds, some, some_offsets, *source)
        return starts, entries

    expected = TRIAL_STEP * int(run(TRIAL_STEP, 0)[1].used.sum()) + len(centres) * len(taps)
    starts, entries = run(1, min(int(SPARE * expected), MAX_ROOM) // parts)
    if entries.used.max() > entries.points.shape[1]:
        starts, entries = run(1, entries.used.max())
    rows, weights = _joined(entries.points, entries.used), _joined(entries.values, entries.used)
    weights = weights.mul_(-0.5).exp_() if kind == GAUSSIAN else weights
    return torch.from_numpy(starts).cumsum_(0), rows, weights


def _joined(parts: ndarray, used: ndarray) -> Tensor:
    """The first `used` (parts,) entries of each of `parts` (parts, room), end to end."""
    filled = [torch.from_numpy(own[:size]) for own, size in zip(parts, used, strict=True)]
    if len(filled) == 1:
        return filled[0]
    return torch.cat(filled, out=torch.from_numpy(empty(used.sum(), dtype=parts.dtype.type)))


@functools.lru_cache  # it would take a tenth of the time of a model on one cloud
def _bands(tap_bytes: bytes, reach: float) -> ndarray:
    """Far taps leave gaps between them, in which a point need not be tested against each."""
    taps = np.frombuffer(tap_bytes, np.float32).reshape(-1, 3)
    reach += 1e-3 * (reach + np.abs(taps).max())  # with room for rounding
    along = []
    for places in np.sort(taps, 0).T:
        is_gap = np.diff(places) > 2 * reach
        lows, highs = places[np.r_[True, is_gap]], places[np.r_[is_gap, True]]
        along.append(np.stack([lows - reach, highs + reach], 1))
    most = max(map(len, along))
    return np.stack([one[np.arange(most).clip(max=len(one) - 1)] for one in along]).astype("f4")


@parallel
def _scan(
    part: int,
    parts: int,
    entries: Entries,
    kernel: Kernel,
    offsets: ndarray,
    centres: ndarray,
    centre_offsets: ndarray,
    columns: ndarray,
) -> None:
    near, near_rows, bands, used = entries.near[part], entries.near_rows[part], kernel.bands, 0
    for cloud in range(len(offsets) - 1):
        stop = offsets[cloud + 1]
        for centre in overlap(share(len(centres), part, parts), centre_offsets, cloud):
            count = 0
            for first in range(offsets[cloud], stop, LANES):
                lanes = (1 << min(LANES, stop - first)) - 1
                for axis in range(3):
                    offset, inside = load(columns, (axis, first)) - centres[centre, axis], 0
                    for i in range(bands.shape[1]):
                        inside |= (offset > bands[axis, i, 0]) & (offset < bands[axis, i, 1])
                    lanes &= inside
                while lanes:
                    row = near_rows[count] = first + first_lane(lanes)
                    for axis in range(3):
                        near[axis, count] = columns[axis, row] - centres[centre, axis]
                    count, lanes = count + 1, lanes & (lanes - 1)
            used = _add_rows(entries, kernel, part, centre, count, used)
    entries.used[part] = used


@parallel
def _walk(
    part: int,
    parts: int,
    entries: Entries,
    kernel: Kernel,
    offsets: ndarray,
    centres: ndarray,
    centre_offsets: ndarray,
    forest: Forest,
    shared: Lists,
    all_pairs: ndarray,
    places: ndarray,
) -> None:
    near, near_rows, bands, used = entries.near[part], entries.near_rows[part], kernel.bands, 0
    box, nearby, pairs = shared.box[part], shared.nearby[part], all_pairs[part]
    for cloud in range(len(offsets) - 1):
        for centre in overlap(share(len(centres), part, parts), centre_offsets, cloud):
            for axis in range(3):
                box[0, axis] = centres[centre, axis] + bands[axis, 0, 0]
                box[1, axis] = centres[centre, axis] + bands[axis, -1, 1]
            found = count = 0
            if box[0, 0] <= box[1, 0] and box[0, 1] <= box[1, 1] and box[0, 2] <= box[1, 2]:
                found = lists.find(forest, cloud, TOUCHING, shared, part)
            for i in range(found):
                place, is_in_bands = np.uint32(nearby[1, i]), True
                for axis in range(3 if bands.shape[1] > 1 else 0):
                    offset = forest.low[place // ROW, axis, place % ROW] - centres[centre, axis]
                    inside = False
                    for band in range(bands.shape[1]):
                        inside |= (bands[axis, band, 0] < offset) & (offset < bands[axis, band, 1])
                    is_in_bands &= inside
                pairs[0, count] = np.int64(nearby[0, i]) << 32 | place
                count += is_in_bands
            sort_pairs(pairs[0, :count], pairs[1, :count], places[part])
            for i in range(count):
                near_rows[i], place = offsets[cloud] + (pairs[1, i] >> 32), np.uint32(pairs[1, i])
                for axis in range(3):
                    coordinate = forest.low[place // ROW, axis, place % ROW]
                    near[axis, i] = coordinate - centres[centre, axis]
            used = _add_rows(entries, kernel, part, centre, count, used)
    entries.used[part] = used


@leaf
def _add_rows(
    entries: Entries, kernel: Kernel, part: int, centre: int, count: int, used: int
) -> int:
    """List which of a centre's `count` candidates each tap takes. Returns the new `used`."""
    near, near_rows, taps = entries.near[part], entries.near_rows[part], kernel.taps
    points, values = entries.points[part], entries.values[part]
    for tap in range(len(taps)):
        start = used
        for first in range(0, count, LANES):
            x, y = load(near, (0, first)) - taps[tap, 0], load(near, (1, first)) - taps[tap, 1]
            lanes, value = _weigh(x, y, load(near, (2, first)) - taps[tap, 2], kernel)
            lanes &= (1 << min(LANES, count - first)) - 1
            store(near, (3, 0), value)
            while lanes:
                if used < len(points):
                    lane = first_lane(lanes)
                    points[used], values[used] = near_rows[first + lane], near[3, lane]
                used, lanes = used + 1, lanes & (lanes - 1)
        entries.sizes[centre * len(taps) + tap] = used - start
    return used


@inline
def _weigh(x: Any, y: Any, z: Any, kernel: Kernel) -> tuple[int, Any]:
    """The lanes that are entries, and their weights, or for a Gaussian their exponents."""
    width = kernel.divisor
    if kernel.kind == GAUSSIAN:
        scaled = (x * x + y * y + z * z) / width
        return scaled < 9, scaled
    x, y, z = maximum(x, 0 - x), maximum(y, 0 - y), maximum(z, 0 - z)
    if kernel.kind == TRILINEAR:
        weight = relu(1 - x / width) * relu(1 - y / width) * relu(1 - z / width)
        return weight > TRILINEAR_FLOOR, weight
    return (x < width) & (y < width) & (z < width), splat(1)
