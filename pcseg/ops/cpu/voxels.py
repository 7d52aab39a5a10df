"""Curves, pooling and neighbours on voxels.

In Morton order, the voxels of a brick of 8 x 8 x 8 cells lie in a row. So the search for neighbours
looks up 27 bricks once, lays their voxels out in a small dense window, and reads each tap there.
"""

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.gathering import group
from pcseg.ops.cpu.hilbert import CHUNK, turn
from pcseg.ops.cpu.jit import array, inline, leaf
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.pooling import segment_pool
from pcseg.ops.cpu.slices import overlap
from pcseg.ops.cpu.threads import parallel, share, threads
from pcseg.ops.curves import BITS, MIDDLE, spread_bits
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.voxels import Voxels

BRICK = 8  # cells a side
_spread = inline(spread_bits)


@register_kernel("curve_keys", "cpu")
def curve_keys(cells: Tensor, curve: str) -> Tensor:
    keys, parts = empty(len(cells), dtype=np.int64), threads(len(cells) // CHUNK)
    _encode(parts, keys, np.empty((parts, 3, CHUNK), np.int32), array(cells), curve == "hilbert")
    return torch.from_numpy(keys)


@register_kernel("grid_pool", "cpu")
def grid_pool(feat: Tensor, voxels: Voxels, reduce: str) -> Tensor:
    return segment_pool(group(feat, voxels.members[:, None]).flatten(1), voxels.starts, reduce)


@register_kernel("submanifold_map", "cpu")
def submanifold_map(voxels: Voxels, kernel_size: int) -> Tensor:
    rows = empty(len(voxels.cells), kernel_size**3, dtype=np.int32)
    side = BRICK + kernel_size + 1  # with a rim, to which the voxels beyond reach are moved
    windows = empty(threads(len(rows) // CHUNK), side**3, dtype=np.int32)
    taps = np.arange(side**3).reshape(side, side, side)[(slice(1, kernel_size + 1),) * 3].flatten()
    grid = array(voxels.cells), array(voxels.keys), array(voxels.offsets)
    _find_neighbours(len(windows), rows, windows, side, taps, *grid)
    return torch.from_numpy(rows)


@inline
def _morton(x: int, y: int, z: int) -> int:
    return _spread(np.int64(x)) << 2 | _spread(np.int64(y)) << 1 | _spread(np.int64(z))


@inline
def _cell(cells: np.ndarray, row: int) -> tuple[int, int, int]:
    """A cell, counted from the corner of the curves' cube."""
    return int(cells[row, 0]) + MIDDLE, int(cells[row, 1]) + MIDDLE, int(cells[row, 2]) + MIDDLE


@parallel
def _encode(
    part: int, parts: int, keys: np.ndarray, chunks: np.ndarray, cells: np.ndarray, is_hilbert: bool
) -> None:
    own, chunk = share(len(keys), part, parts), chunks[part]
    for first in range(own.start, own.stop, CHUNK):
        count = min(CHUNK, own.stop - first)
        for i in range(count):
            chunk[0, i], chunk[1, i], chunk[2, i] = _cell(cells, first + i)
        for bit in range(BITS - 1 if is_hilbert else 0, 0, -1):
            turn(chunk, count, 1 << bit)
        for i in range(count):
            key = _morton(chunk[0, i], chunk[1, i], chunk[2, i])
            if is_hilbert:
                for step in range(6):
                    key ^= key >> (1 << step)
            keys[first + i] = key


@inline
def _first_from(keys: np.ndarray, key: int, low: int, high: int) -> int:
    """The first row from `low` to `high` whose key is at least `key`."""
    count = high - low
    while count > 1:  # in sums, since a branch would be mispredicted at every other step
        half = count // 2
        low, count = low + half * (keys[np.uint64(low + half - 1)] < key), count - half
    return low + 1 if keys[low] < key else low


@leaf
def _lay_out(
    window: np.ndarray, side: int, cells: np.ndarray, keys: np.ndarray, voxel: int, cloud: range
) -> None:
    """Fill `window` with the rows around the brick of `voxel`, and with -1 where there is none."""
    reach, last, (x, y, z) = (side - BRICK) // 2, side - 1, _cell(cells, voxel)
    x, y, z = x - x % BRICK, y - y % BRICK, z - z % BRICK
    for place in range(len(window)):
        window[place] = -1
    for near in range(27):
        dx, dy, dz = near // 9 - 1, near // 3 % 3 - 1, near % 3 - 1
        corner = _morton(x + BRICK * dx, y + BRICK * dy, z + BRICK * dz)
        row = _first_from(keys, corner, cloud.start, cloud.stop)
        while row < cloud.stop and keys[np.uint64(row)] - corner < BRICK**3:
            i, j, k = _cell(cells, np.uint64(row))
            i, j = min(max(i - x + reach, 0), last), min(max(j - y + reach, 0), last)
            window[np.uint64((i * side + j) * side + min(max(k - z + reach, 0), last))] = row
            row += 1


@parallel
def _find_neighbours(
    part: int,
    parts: int,
    rows: np.ndarray,
    windows: np.ndarray,
    side: int,
    taps: np.ndarray,
    cells: np.ndarray,
    keys: np.ndarray,
    offsets: np.ndarray,
) -> None:
    """Write the row at each tap, or -1, to `rows` (M, T). `taps` (T,) are places in a window."""
    window = windows[part]
    for cloud in range(len(offsets) - 1):
        brick, all_rows = -1, range(offsets[cloud], offsets[cloud + 1])
        for voxel in overlap(share(len(rows), part, parts), offsets, cloud):
            if keys[voxel] // BRICK**3 != brick:
                brick = keys[voxel] // BRICK**3
                _lay_out(window, side, cells, keys, voxel, all_rows)
            x, y, z = _cell(cells, voxel)
            start, own = ((x % BRICK) * side + y % BRICK) * side + z % BRICK, rows[voxel]
            for tap in range(len(taps)):
                own[tap] = window[np.uint64(start + taps[tap])]
