"""Heights above the surface below, which neither noise nor the place of a cut can move.

Lengths are in voxels, and z is up. Only occupied columns are kept, so scenes may have any shape.
Each step looks a bounded way around a point, so a survey can be worked through in parts.
"""

from typing import NamedTuple

import numpy as np

from pcseg.preprocessing.geometry import ROW, distinct, grid_cells, grid_keys
from pcseg.preprocessing.openings import openings

_COLUMN = 4  # the side of a column, unless the scene is too sparse for it
_SIDES = _COLUMN * 2 ** np.arange(5)
# In columns. The smaller their steps, the lower the wall that can be told from a slope.
_WINDOWS = (*range(7, 44, 4), 49, 55, 61, 69, 77, 87, 99, 113, 129, 145, 161)
_STEEPEST = 1.5  # the gradient of terrain. What is steeper is a wall.
_LOWEST_WALL = 0.03  # of an object, as a share of its width
_FINE = np.array([0.25, 0.5, 2], np.float32)  # each channel is about linear up to here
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
    around = _places(keys, _AROUND[:, None] + keys).T  # (M, 9)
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
    filter of Zhang et al. 2003. So a roof has the same heights however wide it is. Within a column,
    all three slope as the surface does.

    Args:
        pos: (N, 3) one point per voxel, none below 0.
        surface: Under them, and around them as far as `GROUND_REACH`.
        columns: Those of the surface.

    Returns:
        (N, 3) float32, negative for noise under the surface.
    """
    keys, key_of, _ = distinct(grid_keys(*(pos[:, :2] / columns.side).T))
    places = surface.keys.searchsorted(keys)
    steepest = _STEEPEST * columns.side
    rises = np.stack([_rise(surface, places, step) for step in (ROW, 1)]).clip(-steepest, steepest)
    below, is_used = np.tile(surface.z[places, None], WIDTH), ~surface.is_isolated
    is_opened = is_used[places]
    opened = openings(surface.keys[is_used], surface.z[is_used], keys[is_opened], _WINDOWS)
    ground = _ground(opened, abs(rises).sum(0)[is_opened], steepest)
    below[is_opened, 1], below[is_opened, 2] = opened[0], ground
    z = pos[:, 2]
    for x, rise in zip(pos.T[:2], rises, strict=True):
        place = x / columns.side
        lowest = 0.5 - 0.4 * np.sign(rise)  # a column's lowest point lies near its lower edge
        z = z - rise.take(key_of) * (place - np.floor(place) - lowest.take(key_of))
    return (z[:, None] - below.take(key_of, 0)).astype(np.float32)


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


def _ground(opened: np.ndarray, rise: np.ndarray, steepest: float) -> np.ndarray:
    """(M,) the widest of each column's openings that has just fallen off an object, or the first.

    A widening window sinks on a hill too, but about as fast as before and after, or as the column
    itself slopes. At a wall it drops at once.

    Args:
        opened: (windows, M).
        rise: (M,) of the surface across each column, from corner to corner.
        steepest: The most that terrain rises across one.
    """
    windows = np.array(_WINDOWS)[:, None]
    drop, run = opened[:-1] - opened[1:], np.diff(windows, axis=0) / 2
    rate = np.pad(drop / run, [(1, 1), (0, 0)], "reflect")
    steady = np.maximum(np.minimum(rate[:-2], rate[2:]), rise).clip(max=steepest)
    is_off_object = drop - steady * run > _LOWEST_WALL * _COLUMN * windows[1:]
    return np.where(is_off_object, opened[1:], opened[0]).min(0)


def _rise(surface: Surface, places: np.ndarray, step: int) -> np.ndarray:
    """(M,) how far the surface rises across these columns, towards the keys a `step` higher.

    It is the lesser of the rises on both sides, so that neither a wall nor an edge makes a slope.
    """
    z, keys = np.r_[surface.z, np.nan], surface.keys[places]
    behind = z[places] - z[_places(surface.keys, keys - step)]
    ahead = z[_places(surface.keys, keys + step)] - z[places]
    return np.nan_to_num(np.clip(0, np.minimum(behind, ahead), np.maximum(behind, ahead)))


def _places(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted key among (M,) rising ones, or M if it is none of them."""
    places = keys.searchsorted(wanted)
    return np.where(np.r_[keys, -1][places] == wanted, places, len(keys))


def _minimum_by(group_of: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    lowest = np.full(groups, np.inf)
    np.minimum.at(lowest, group_of, values)
    return lowest
