"""Order points along a Hilbert curve, so that those near in the order are near in space."""

import numpy as np
from numba import int32
from numpy import ndarray

from pcseg.ops.cpu.jit import inline, jit

BITS = 10  # per axis
CELLS = 1 << BITS
CROWDED = 32  # points in one cell
CHUNK = 512
HALF = np.float32(0.5)


@jit
def hilbert_order(pos: ndarray, order: ndarray, scratch: ndarray) -> ndarray:
    """Fill `order` (N,) int32 with the rows of `pos` (N, 3) as the curve passes them.

    Args:
        scratch: (2 N,) int64. Memory that Numba allocated would cost more in page faults.

    Returns:
        (N,) the seam before each row: the larger the cells that meet there, the larger it is.
    """
    seams = np.empty(len(order), np.float32)
    for i in range(len(order)):
        order[i] = i
    # A far outlier puts all other points in one cell, so a crowded cell gets a curve of its own.
    spans = [(0, len(order), 1.0)]
    while spans:
        first, last, unit = spans.pop()
        count = last - first
        _encode(pos, order[first:last], scratch[:count])
        pairs = _sort(scratch[:count], scratch[count : 2 * count])
        start = 0
        for i in range(count):
            order[first + i] = np.int32(pairs[i])
            if i + 1 < count:
                seams[first + i + 1] = ((pairs[i] ^ pairs[i + 1]) >> 32) * unit
            if i + 1 == count or pairs[i] >> 32 != pairs[i + 1] >> 32:
                if CROWDED < i + 1 - start < count:
                    spans.append((first + start, first + i + 1, unit / CELLS**3))
                start = i + 1
    return seams


@jit
def _encode(pos: ndarray, rows: ndarray, pairs: ndarray) -> None:
    """Pair each row with its place on the curve through their bounding cube, in the high bits."""
    low, high = np.full(3, np.inf, np.float32), np.full(3, -np.inf, np.float32)
    for row in rows:
        for axis in range(3):
            value = pos[np.uint32(row), axis]
            if not low[axis] <= value <= high[axis] and abs(value) < np.inf:
                low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
    for axis in range(3):  # halves, since no-data values of both signs would overflow a difference
        low[axis], high[axis] = low[axis] * HALF, high[axis] * HALF
    extent = max(high[0] - low[0], high[1] - low[1], high[2] - low[2])
    scale = np.float32((CELLS - 1) / extent)
    cells = np.empty((3, CHUNK), np.int32)
    for first in range(0, len(rows), CHUNK):
        some, out = rows[first : first + CHUNK], pairs[first : first + CHUNK]
        for i in range(len(some)):
            for axis in range(3):
                scaled = (pos[np.uint32(some[i]), axis] * HALF - low[axis]) * scale
                cells[axis, i] = np.int32(scaled if 0 <= scaled < CELLS else np.float32(0))
        # With the bits outermost, the steps of one cell do not wait for each other.
        for bit in range(BITS - 1, 0, -1):
            _turn(cells, len(some), 1 << bit)
        for i in range(len(some)):
            out[i] = _code(cells[0, i], cells[1, i], cells[2, i]) << 32 | some[i]


@jit(locals=dict.fromkeys(("x", "y", "z", "bit", "below", "swap"), int32))
def _turn(cells: ndarray, count: int, size: int) -> None:
    """One level of Skilling's transform, which orients the curve inside cubes of `size` cells."""
    bit, below = size, size - 1
    for i in range(count):
        x, y, z = cells[0, i], cells[1, i], cells[2, i]
        x ^= below if x & bit else 0
        swap = (x ^ y) & below
        x, y = (x ^ below, y) if y & bit else (x ^ swap, y ^ swap)
        swap = (x ^ z) & below
        x, z = (x ^ below, z) if z & bit else (x ^ swap, z ^ swap)
        cells[0, i], cells[1, i], cells[2, i] = x, y, z


@inline
def _code(x: int, y: int, z: int) -> int:
    """The place on the curve of a cell that `_turn` has oriented."""
    gray = _spread(x) << 2 | _spread(y) << 1 | _spread(z)
    for step in range(5):
        gray ^= gray >> (1 << step)
    return gray


@inline
def _spread(bits: int) -> int:
    """Ten bits, with two zeros between each and the next."""
    bits = (bits | bits << 16) & 0x030000FF
    bits = (bits | bits << 8) & 0x0300F00F
    bits = (bits | bits << 4) & 0x030C30C3
    return (bits | bits << 2) & 0x09249249


@jit
def _sort(pairs: ndarray, spare: ndarray) -> ndarray:
    """Radix-sort `pairs` by their high bits, into one of the two arrays."""
    places = np.empty(CELLS, np.uint32)
    for shift in range(32, 32 + 3 * BITS, BITS):
        places[:] = total = 0
        for pair in pairs:
            places[pair >> shift & CELLS - 1] += 1
        for digit in range(CELLS):
            places[digit], total = total, total + places[digit]
        for pair in pairs:
            bucket = pair >> shift & CELLS - 1
            spare[places[bucket]] = pair
            places[bucket] += 1
        pairs, spare = spare, pairs
    return pairs
