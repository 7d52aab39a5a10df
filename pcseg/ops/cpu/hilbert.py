"""Order points along a Hilbert curve, so that those near in the order are near in space."""

import numpy as np
from numpy import ndarray

from pcseg.ops.cpu.jit import jit

BITS = 10  # per axis
CELLS = 1 << BITS
CROWDED = 32  # points in one cell


@jit
def hilbert_order(pos: ndarray, order: ndarray) -> ndarray:
    """Fill `order` (N,) int32 with the rows of `pos` (N, 3) as the curve passes them.

    Returns:
        (N,) the seam before each of them: the larger the cells that meet there, the larger it is.
    """
    seams = np.empty(len(order), np.float32)
    for i in range(len(order)):
        order[i] = i
    # A far outlier puts all other points in one cell, so a crowded cell gets a curve of its own.
    spans = [(0, len(order), 1.0)]
    while spans:
        first, last, unit = spans.pop()
        codes = _sort(_codes(pos, order[first:last]), order[first:last])
        start = 0
        for i in range(1, len(codes) + 1):
            if i < len(codes):
                seams[first + i] = (codes[i] ^ codes[i - 1]) * unit
            if i == len(codes) or codes[i] != codes[start]:
                if CROWDED < i - start < len(codes):
                    spans.append((first + start, first + i, unit / CELLS**3))
                start = i
    return seams


@jit
def _codes(pos: ndarray, rows: ndarray) -> ndarray:
    """(R,) how far along the curve through their bounding cube these rows of `pos` lie."""
    cells = np.empty((3, len(rows)), np.float32)
    extent = np.float32(0)
    for axis in range(3):
        along = cells[axis]
        low, high = np.float32(np.inf), np.float32(-np.inf)
        for i in range(len(rows)):
            along[i] = value = pos[np.uint32(rows[i]), axis]
            if abs(value) < np.inf:
                low, high = min(low, value), max(high, value)
        for i in range(len(rows)):
            along[i] -= low
        extent = np.maximum(extent, high - low)
    scale = np.float32((CELLS - 1) / extent)
    codes = np.empty(len(rows), np.int32)
    for i in range(len(rows)):
        x, y, z = _cell(cells[0, i] * scale), _cell(cells[1, i] * scale), _cell(cells[2, i] * scale)
        codes[i] = _code(x, y, z)
    return codes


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
def _sort(codes: ndarray, rows: ndarray) -> ndarray:
    """Radix-sort `rows` in place by their `codes`, and return the sorted codes."""
    pairs, spare = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    places = np.empty((3, CELLS), np.uint32)
    for digit in range(3):
        for value in range(CELLS):
            places[digit, value] = 0
    for i in range(len(rows)):
        pairs[i] = codes[i] << 32 | rows[i]
        for digit in range(3):
            places[digit, codes[i] >> BITS * digit & CELLS - 1] += 1
    for digit in range(3):
        place, total = places[digit], 0
        for value in range(CELLS):
            place[value], total = total, total + place[value]
        for pair in pairs:
            bucket = pair >> 32 + BITS * digit & CELLS - 1
            spare[place[bucket]] = pair
            place[bucket] += 1
        pairs, spare = spare, pairs
    for i in range(len(rows)):
        codes[i], rows[i] = pairs[i] >> 32, np.int32(pairs[i])
    return codes
