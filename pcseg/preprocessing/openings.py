"""Morphological openings of a surface whose columns may lie anywhere on a large grid."""

from collections.abc import Sequence

import numpy as np

from pcseg.preprocessing.geometry import ROW, bounds, grid_cells, grid_keys

_SHEET = 1024  # columns to the side of a raster


def openings(
    keys: np.ndarray, z: np.ndarray, asked: np.ndarray, windows: Sequence[int]
) -> np.ndarray:
    """The highest of the minima in the square windows that hold each asked column.

    A window counts only if a column lies at its centre. Else it could rest on a roof at an edge.

    Args:
        keys, z: (M,) the columns' `grid_keys`, in rising order, and their heights.
        asked: (A,) some of those keys.
        windows: W odd sides.

    Returns:
        (W, A).
    """
    opened, cells = np.empty((len(windows), len(asked))), grid_cells(asked)
    sheets, reach = grid_keys(*(cells // _SHEET).T), max(windows)
    for sheet in np.unique(sheets):
        (own,) = (sheets == sheet).nonzero()
        low, high = bounds(cells[own])
        raster, (x, y) = _raster(keys, z, low - reach, high + reach), (cells[own] - low).T
        for result, window in zip(opened, windows, strict=True):
            near = _inner(raster, reach - window + 1)
            eroded = _over_windows(np.minimum, near, window)
            eroded[np.isinf(_inner(near, window // 2))] = -np.inf
            result[own] = _over_windows(np.maximum, eroded, window)[x, y]
    return opened


def _raster(keys: np.ndarray, z: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The z of the columns from one corner to the other, infinite where there is none."""
    strip = slice(*keys.searchsorted([low[0] * ROW, (high[0] + 1) * ROW]))
    x, y = np.divmod(keys[strip], ROW)
    is_inside = (y >= low[1]) & (y <= high[1])
    raster = np.full(high - low + 1, np.inf)
    raster[x[is_inside] - low[0], y[is_inside] - low[1]] = z[strip][is_inside]
    return raster


def _inner(raster: np.ndarray, border: int) -> np.ndarray:
    return raster[border:-border, border:-border]


def _over_windows(extreme: np.ufunc, raster: np.ndarray, window: int) -> np.ndarray:
    """The extreme in each window that fits. Doubling spans is faster than SciPy's filters."""
    for _ in "xy":
        span = 1
        while step := min(span, window - span):
            raster, span = extreme(raster[:-step], raster[step:]), span + step
        raster = raster.T
    return raster
