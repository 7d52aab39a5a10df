"""Choose the up axis and the voxel, so that a model sees scenes alike in any unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pcseg.autoconfig.inputs import errors_given
from pcseg.autoconfig.scans import Scan
from pcseg.errors import PcsegError
from pcseg.preprocessing.geometry import refuse_degrees, voxel_members
from pcseg.preprocessing.measures import Measures, measure

# Coarse enough that a crop shows a door among its surroundings, and fine enough for low vegetation.
_VOXELS_PER_STOREY, _VOXELS_PER_HEIGHT = 50, 90
_MOST_FILES = 12
_THIN_POINTS, _WINDOW_POINTS, _WINDOWS = 400_000, 300_000, 5  # what is measured of a large scan
_SPACINGS_PER_BLOCK = 32  # heights are measured in blocks at least this wide, which may span a hill


class Sizes(NamedTuple):
    """What was measured of the training scenes, in the data's units.

    Attributes:
        spacing, height: The medians of the scenes' `Measures`.
        voxel: The median of what these two allow in each scene, times the recipe's coarseness.
        kept: The share of the points that the voxels keep, without that factor.
        heights: The lowest and the highest scene's height.
    """

    spacing: float
    height: float
    voxel: float
    kept: float
    heights: tuple[float, float]


class _Row(NamedTuple):
    """The same of one scene."""

    spacing: float
    height: float
    voxel: float
    kept: float


def guess_up_axis(scans: Sequence[Scan]) -> str:
    """As in `pcseg view`. Else z, unless the scenes are low along y and layered across it."""
    if len(seen := {scan.note.up_axis for scan in scans if scan.note}) == 1:
        return seen.pop()
    if any(scan.path.suffix.lower() in (".las", ".laz") for scan in scans):
        return "z"
    errors, sides = np.zeros(3), []
    for scan in scans:
        pos, labels = scan.sample.pos, scan.labels
        low, high = np.quantile(pos, [0.01, 0.99], axis=0)
        layers = (20 * (pos - low) / np.where(high > low, high - low, 1)).clip(0, 19).astype(int)
        errors += [errors_given(layer, labels) for layer in layers.T]
        sides.append(high - low)
    x, y, z = np.median(sides, axis=0)
    return "y" if y < 1.25 * min(x, z) and errors[1] < 0.8 * errors[::2].min() else "z"


def choose_sizes(
    scans: Sequence[Scan], columns: Sequence[str], up_axis: str, coarseness: float
) -> Sizes:
    """Measure some of the scans. `coarseness` is a factor on the voxel."""
    some, up = scans[:: -(-len(scans) // _MOST_FILES)], "xyz".index(up_axis)
    for scan in some:
        refuse_degrees(scan.sample.pos, str(scan.path))
    measured = (
        _of_large(scan, columns, up) if scan.is_large else _of_whole(scan.read(columns).pos, up)
        for scan in some
    )
    rows = [row for row in measured if row.voxel]
    if not rows:
        raise PcsegError(f"The points of {some[0].path} all lie in one place.")
    spacing, height, voxel, kept = np.median(rows, axis=0)
    heights = [row.height for row in rows]
    span = _rounded(min(heights)), _rounded(max(heights))
    return Sizes(
        _rounded(spacing), _rounded(height), _rounded(coarseness * voxel), _rounded(kept), span
    )


def _of_whole(pos: np.ndarray, up: int) -> _Row:
    measures = measure(pos, up)
    voxel = _voxel(measures)
    return _Row(measures.spacing, measures.height, voxel, voxel and _share_kept(pos, voxel))


def _of_large(scan: Scan, columns: Sequence[str], up: int) -> _Row:
    """From a sample of the whole or, if that is too thin to show what stands there, from windows.

    Windows alone would not do: in a terrestrial scan, they show only the scanner's foot.
    """
    flat, share = [axis for axis in range(3) if axis != up], _THIN_POINTS / scan.size
    windows = _windows(scan.sample.pos[:, flat], _WINDOW_POINTS / scan.size)
    thin, inside = [], [list[np.ndarray]() for _ in windows]
    for cloud in scan.clouds(columns):
        # By place and not by row, so that repeated points are still seen to be.
        hashes = (cloud.pos @ (1, np.pi, np.e)).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        thin.append(cloud.pos[hashes < share * 2.0**64])
        x, y = cloud.pos.T[flat]
        for parts, (centre, reach) in zip(inside, windows, strict=True):
            parts.append(cloud.pos[(abs(x - centre[0]) <= reach) & (abs(y - centre[1]) <= reach)])
    near = _Row(*np.median([_of_whole(np.concatenate(parts), up) for parts in inside], axis=0))
    whole = measure(np.concatenate(thin), up) if any(map(len, thin)) else Measures(0, 0)
    if _SPACINGS_PER_BLOCK * whole.spacing >= whole.height:
        return near
    whole = whole._replace(spacing=whole.spacing * np.sqrt(share))
    return _Row(whole.spacing, whole.height, _voxel(whole), near.kept)


def _windows(sample: np.ndarray, share: float) -> list[tuple[np.ndarray, float]]:
    """The centres and half sides of squares that each hold about a share of an (S, 2) sample."""
    wanted, windows = share * len(sample), []
    count = min(max(round(wanted), 8), len(sample) - 1)
    for centre in sample[:_WINDOWS]:  # the sample's order is random
        reach = np.sort(abs(sample - centre).max(1))[count]
        windows.append((centre, reach * np.sqrt(wanted / max(count, 1))))
    return windows


def _voxel(measures: Measures) -> float:
    spacing, height, has_ceiling = measures
    return max(spacing, height / (_VOXELS_PER_STOREY if has_ceiling else _VOXELS_PER_HEIGHT))


def _share_kept(pos: np.ndarray, voxel: float) -> float:
    """From a strip of up to two million points, since a random sample would thin out less."""
    if len(pos) > 2_000_000:
        half = 1_000_000 / len(pos)
        low, high = np.quantile(pos[:: len(pos) // 100_000, 0], [0.5 - half, 0.5 + half])
        pos = pos[(pos[:, 0] >= low - voxel) & (pos[:, 0] <= high + voxel)]
    pos = (pos - np.median(pos, axis=0)).clip(-1e8 * voxel, 1e8 * voxel)
    return (len(voxel_members(pos, voxel, np.random.default_rng(0))[1]) - 1) / len(pos)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
