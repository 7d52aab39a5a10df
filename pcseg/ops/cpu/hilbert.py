"""Order points along a Hilbert curve, so that those near in the order are near in space."""

import numpy as np
from numpy import ndarray

from pcseg.ops.cpu.jit import jit

BITS = 10  # per axis
CELLS = 1 << BITS
CROWDED = 32  # points in one cell
CHUNK = 512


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
    low, extent = np.empty(3, np.float32), np.float32(0)
    for axis in range(3):
        least, most = np.float32(np.inf), np.float32(-np.inf)
        for row in rows:
            value = pos[np.uint32(row), axis]
            if abs(value) < np.inf:
                least, most = min(least, value), max(most, value)
        low[axis], extent = least, np.maximum(extent, most - least)
    scale = np.float32((CELLS - 1) / extent)
    cells = np.empty((3, CHUNK), np.float32)  # gathered first, so that the codes vectorise
    for first in range(0, len(rows), CHUNK):
        some, out = rows[first : first + CHUNK], pairs[first : first + CHUNK]
        for i in range(len(some)):
            for axis in range(3):
                cells[axis, i] = (pos[np.uint32(some[i]), axis] - low[axis]) * scale
        for i in range(len(some)):
            code = _code(_cell(cells[0, i]), _cell(cells[1, i]), _cell(cells[2, i]))
            out[i] = np.int32(code) << 32 | some[i]


@jit
def _cell(scaled: float) -> np.int32:
    return np.int32(scaled if scaled < CELLS else np.float32(0))  # NaN goes to cell 0


@jit(forceinline=True)
def _code(x: int, y: int, z: int) -> int:
    """The place of a cell on the curve, by Skilling's transform."""
    for bit in range(BITS - 1, 0, -1):
        below = (1 << bit) - 1
        x ^= below if x >> bit & 1 else 0
        swap = (x ^ y) & below
        x, y = (x ^ below, y) if y >> bit & 1 else (x ^ swap, y ^ swap)
        swap = (x ^ z) & below
        x, z = (x ^ below, z) if z >> bit & 1 else (x ^ swap, z ^ swap)
    gray = 0
    for bit in range(BITS):
        gray |= ((x >> bit & 1) << 2 | (y >> bit & 1) << 1 | z >> bit & 1) << 3 * bit
    for step in range(5):
        gray ^= gray >> (1 << step)
    return gray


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
