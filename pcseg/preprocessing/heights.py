"""Heights above the surface below, which neither noise nor the place of a cut can move.

Lengths are in voxels, and z is up. Only occupied columns are kept, so scenes may have any shape.
Each step looks a bounded way around a point, so a survey can be worked through in parts.
"""

from typing import NamedTuple

import numpy as np

from pcseg.preprocessing.geometry import ROW, distinct, grid_cells, grid_keys

_COLUMN = 4  # the side of a column, unless the scene is too sparse for it
_SIDES = _COLUMN * 2 ** np.arange(5)
_WINDOWS = (7, 19, 41, 81, 161)  # in columns
_SLOPE = 0.1  # what a wider window removes is an object if it is higher than a hill of this slope
_FINE = np.array([0.25, 0.5, 2], np.float32)  # each channel is about linear up to here
_SHEET = 1024  # columns to the side of a raster
_SUPPORT = 0.1  # of the fullest cell nearby: a cell with fewer points is taken for noise
_FULLEST = 1024  # points in a voxel, as far as a census counts them
_AROUND = np.array([x * ROW + y for x in (-1, 0, 1) for y in (-1, 0, 1)])

WIDTH = 3  # channels
WIDEST_COLUMN = int(_SIDES[-1])
SURFACE_REACH, GROUND_REACH = 3, max(_WINDOWS)  # in columns, of `surface_below` and of `heights`


class Columns(NamedTuple):
    """How a whole scene is divided into columns.

    Attributes:
        side: The least at which half of its voxels lie in columns of three or more.
        most_points: What one voxel counts for at most, so that a point which is repeated many
            times outweighs no surface.
    """

    side: int
    most_points: float

    @staticmethod
    def census(pos: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """What `of` needs to know of (N, 3) voxels with (N,) points. Those of parts add up."""
        keys, _, sizes = distinct(grid_keys(*(pos[:, :2] / _COLUMN).T))
        filled = []
        for _ in _SIDES:
            filled.append(sizes[sizes >= 3].sum())
            keys, wider_of, _ = distinct(grid_keys(*(grid_cells(keys) // 2).T))
            sizes = np.bincount(wider_of, sizes).astype(np.int64)
        return np.r_[filled, np.bincount(counts.clip(max=_FULLEST), minlength=_FULLEST + 1)]

    @classmethod
    def of(cls, census: np.ndarray) -> "Columns":
        """From the `census` of a whole scene."""
        filled, up_to = census[: len(_SIDES)], census[len(_SIDES) :].cumsum()
        median = up_to.searchsorted(up_to[-1] / 2)
        return cls(int(_SIDES[filled >= up_to[-1] / 2].min(initial=WIDEST_COLUMN)), 8 * int(median))


class Surface(NamedTuple):
    """The lowest surface in each of M occupied columns.

    Attributes:
        keys: (M,) their `grid_keys`, in rising order.
        z: (M,).
        is_isolated: (M,) whether most columns around are empty. It is then no other's ground.
    """

    keys: np.ndarray
    z: np.ndarray
    is_isolated: np.ndarray


def surface_below(pos: np.ndarray, counts: np.ndarray, columns: Columns) -> Surface:
    """The surface under (N, 3) voxels, none below 0, which hold (N,) points of their file."""
    keys, column_of, _ = distinct(grid_keys(*(pos[:, :2] / columns.side).T))
    wanted = _AROUND[:, None] + keys
    places = keys.searchsorted(wanted)
    # (M, 9) the places of the 3 x 3 columns about each, or M for an empty one
    around = np.where(np.r_[keys, -1][places] == wanted, places, len(keys)).T
    own = _lowest_supported(around, column_of, pos[:, 2], counts, columns)
    # The median fills the pits that clumps of noise leave.
    lowest = np.sort(np.r_[own, np.inf][around], axis=1)[:, len(_AROUND) // 2]
    # In a sparse scan, a pit of a column or two may be left.
    lowest = np.maximum(lowest, np.sort(np.r_[lowest, np.inf][around], axis=1)[:, 2])
    return Surface(keys, np.where(np.isinf(lowest), own, lowest), np.isinf(lowest))


def heights(pos: np.ndarray, surface: Surface, columns: Columns) -> np.ndarray:
    """Each point's height above the surface in its own column, a smoother one, and the ground.

    The second is a morphological opening: it follows slopes, but lacks what is narrower than 28
    voxels, such as a car. The ground comes from ever wider openings, up to 644 voxels, as in the
    filter of Zhang et al. 2003. So a roof has the same heights however wide it is.

    Args:
        pos: (N, 3) one point per voxel, none below 0.
        surface: Under them, and around them as far as `GROUND_REACH`.
        columns: Those of the surface.

    Returns:
        (N, 3) float32, negative for noise under the surface.
    """
    keys, key_of, _ = distinct(grid_keys(*(pos[:, :2] / columns.side).T))
    places = surface.keys.searchsorted(keys)
    opened = np.minimum(surface.z[places], _openings(surface, places))
    ground = opened[0]
    for window, narrower, wider in zip(_WINDOWS[1:], opened, opened[1:], strict=False):
        ground = np.where(narrower - wider > _SLOPE * window * _COLUMN / 2, wider, ground)
    below = np.stack([surface.z[places], opened[0], ground], 1)
    return (pos[:, 2:] - below.take(key_of, 0)).astype(np.float32)


def squashed(height: np.ndarray) -> np.ndarray:
    """(N, 3) heights as a model sees them: finely near the surface, and alike far from it."""
    return 0.5 * np.arcsinh(height.clip(-8, 128) / _FINE) - 1


def _lowest_supported(
    around: np.ndarray, column_of: np.ndarray, z: np.ndarray, counts: np.ndarray, columns: Columns
) -> np.ndarray:
    """(columns,) the lowest point of each that lies in a well-filled cube, or else its highest."""
    layer = (z / columns.side).astype(np.int64)
    layers = layer.max() + 1
    cubes, cube_of, _ = distinct(column_of * layers + layer)
    filling = np.bincount(cube_of, np.minimum(counts, columns.most_points))
    fullest = np.r_[-_minimum_by(cubes // layers, -filling, len(around)), 0][around].max(1)
    is_supported = (filling > _SUPPORT * fullest[cubes // layers])[cube_of]
    lowest = _minimum_by(column_of[is_supported], z[is_supported], len(around))
    return np.where(np.isfinite(lowest), lowest, -_minimum_by(column_of, -z, len(around)))


def _openings(surface: Surface, places: np.ndarray) -> np.ndarray:
    """(windows, M) the highest of the minima in the windows that hold each of M columns."""
    opened = np.full((len(_WINDOWS), len(places)), np.inf)
    (asked,) = (~surface.is_isolated[places]).nonzero()
    x, y = np.divmod(surface.keys[places[asked]], ROW)
    sheets = grid_keys(x // _SHEET, y // _SHEET)
    for sheet in np.unique(sheets):
        own = sheets == sheet
        low, high = np.array([x[own].min(), y[own].min()]), np.array([x[own].max(), y[own].max()])
        raster, corner = _raster(surface, low - GROUND_REACH, high + GROUND_REACH)
        for result, window in zip(opened, _WINDOWS, strict=True):
            start, stop = np.maximum(low - window, corner), high + window
            near = raster[tuple(map(slice, start - corner, stop - corner))]
            result[asked[own]] = _opening(near, window)[x[own] - start[0], y[own] - start[1]]
    return opened


def _raster(surface: Surface, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The z of a box's columns, infinite where one is empty or isolated, and the first column."""
    strip = slice(*surface.keys.searchsorted([low[0] * ROW, (high[0] + 1) * ROW]))
    x, y = np.divmod(surface.keys[strip], ROW)
    is_used = (y >= low[1]) & (y <= high[1]) & ~surface.is_isolated[strip]
    x, y = x[is_used], y[is_used]
    raster = np.full((np.ptp(x) + 1, np.ptp(y) + 1), np.inf)
    raster[x - x.min(), y - y.min()] = surface.z[strip][is_used]
    return raster, np.array([x.min(), y.min()])


def _opening(raster: np.ndarray, window: int) -> np.ndarray:
    from scipy import ndimage

    eroded = ndimage.minimum_filter(raster, window, mode="nearest")
    eroded[np.isinf(raster)] = -np.inf  # else a window could rest on a roof at the edge
    return ndimage.maximum_filter(eroded, window, mode="nearest")


def _minimum_by(group_of: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    lowest = np.full(groups, np.inf)
    np.minimum.at(lowest, group_of, values)
    return lowest
