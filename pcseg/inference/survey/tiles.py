"""The steps of `ScenePreprocessor.index` and of scoring, each for one part of a survey.

These are pure functions from scratch files to a scratch file. Every point gets what it would get
in memory. A region is a (2, 2) box of whole patches, and a tile one of the scene's cells.
"""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcseg.inference.predictor import Labels, Units
from pcseg.inference.run import Run
from pcseg.inference.survey.reading import PATCH, ROW, cloud_and_rows, unit_of
from pcseg.preprocessing import bins, heights
from pcseg.preprocessing.bins import POS, Arrays, Bins, as_cloud, meet, write_bins
from pcseg.preprocessing.geometry import (
    distinct,
    grid_cells,
    grid_keys,
    grouped,
    mapped,
    voxel_keys,
    voxel_steps,
)
from pcseg.preprocessing.heights import Columns, Surface
from pcseg.preprocessing.scene import Placement, Scene, index_scene
from pcseg.preprocessing.signals import Scales
from pcseg.preprocessing.tiling import is_inside
from pcseg.preprocessing.views import Inverse
from pcseg.preprocessing.voxels import thin
from pcseg.structures import PointCloud, Sample

_FILE, _COUNT = "File", "Count"
_RESULT_ROWS = 2**17  # of a file, whose labels in a tile are read together
_OUTWARDS = np.array([[-1], [1]])


class Member(NamedTuple):
    """A file of a survey: its `Scan`'s number and name, its bins, and how to read its points."""

    number: int
    name: str
    bins: Path
    units: Units
    signal_scales: Scales


@dataclass(frozen=True)
class Part:
    """What a task knows of its survey.

    Attributes:
        run: Its model and settings.
        name: The survey's, for messages.
        placement, columns: Those of the whole survey. `columns` is None unless heights are used.
        box: The task's region or tile.
        members: The files that may have points in it.
        voxels, surfaces: The files of `thin_region` and `find_surface` that reach into its margin.
    """

    run: Run
    name: str
    placement: Placement
    box: np.ndarray
    members: Sequence[Member] = ()
    voxels: Sequence[Path] = ()
    surfaces: Sequence[Path] = ()
    columns: Columns | None = None


class Census(NamedTuple):
    """What the voxels of a region tell of the survey.

    Attributes:
        keys, sizes: (M,) the occupied cells, and the voxels in each.
        columns: Their `Columns.census`, if heights are used.
        sample: Their `spacing_sample`.
    """

    keys: np.ndarray
    sizes: np.ndarray
    columns: np.ndarray | None
    sample: np.ndarray


def area_of(box: np.ndarray, side: float, margin: float = 0) -> np.ndarray:
    """(2, 2) the place of a box of squares of this side, with a margin and room for rounding."""
    return (box + np.array([[0], [1]])) * side + _OUTWARDS * (margin + side / 1000)


def thin_region(part: Part, points: int, target: Path) -> Census | None:
    """Save the voxels of a region, of a survey with so many points. None if it is empty."""
    preprocessor, size = part.run.preprocessor, part.run.preprocessor.voxel_size
    held: list[PointCloud] = []
    for batch in _batches(_inputs_in(part)):
        held = [_thinned(PointCloud.cat([*held, batch]), size)] if size else [*held, batch]
    with write_bins(target) as writer:
        if not held:
            return None
        voxels = PointCloud.cat(held)
        writer.add({POS: voxels.pos, **voxels.fields}, voxels.pos[:, :2])
    keys, _, sizes = distinct(grid_keys(*(voxels.pos[:, :2] / preprocessor.cropping.cell).T))
    has_heights = "heights" in preprocessor.features
    columns = Columns.census(voxels.pos / size, voxels.fields[_COUNT]) if has_heights else None
    return Census(keys, sizes, columns, preprocessor.spacing_sample(voxels.pos, points))


def find_surface(part: Part, target: Path) -> None:
    """Save the lowest surface in the columns of a region."""
    assert part.columns
    size, side = unit_of(part.run.preprocessor), part.columns.side
    area = area_of(part.box, PATCH * size, heights.SURFACE_REACH * side * size)
    voxels = _load(part.voxels, area, [POS, _COUNT])
    with write_bins(target) as writer:
        if voxels:
            surface = heights.surface_below(voxels[POS] / size, voxels[_COUNT], part.columns)
            cells = grid_cells(surface.keys)
            is_own = is_inside(cells // (PATCH // side), part.box)
            arrays = {name: values[is_own] for name, values in surface._asdict().items()}
            writer.add(arrays, (cells[is_own] + 0.5) * side * size)


def label_tile(part: Part, target: Path) -> None:
    """Save the labels of the points of a tile, which the model sees with its margin."""
    scene = _scene_around(part)
    rows = Inverse(np.arange(len(scene.cloud)))
    views = part.run.preprocessor.views(scene, rows, part.name, part.box)
    index, confidence = part.run.predictor.score(Sample(part.name, scene.cloud, views))
    with write_bins(target) as writer:
        for file, row, voxel in _points_behind(part, scene):
            order, starts = grouped(grid_keys(file, row // _RESULT_ROWS))
            for own in np.split(order, starts[1:-1]):
                arrays = {ROW: row[own], "index": index[voxel[own]].astype(np.int16)}
                box = np.array([[file[own[0]], edge(row[own])] for edge in (np.min, np.max)])
                writer.add_bin(arrays | {"confidence": confidence[voxel[own]]}, box)


def label_reader(run: Run, number: int, results: Sequence[Path]) -> Callable[[slice], Labels]:
    """A reader of the labels of the file with this number, by rows, from `label_tile`'s files."""
    tiles = [Bins(path) for path in results]
    # The boxes of their bins hold a file's number and rows. Most tiles have no row of a chunk.
    owners = np.arange(len(tiles)).repeat([len(tile.boxes) for tile in tiles])
    boxes = np.concatenate([tile.boxes for tile in tiles])

    def read(rows: slice) -> Labels:
        size = rows.stop - rows.start
        index, confidence = np.full(size, -1, np.int32), np.zeros(size, np.float32)
        box = np.array([[number, rows.start], [number, rows.stop - 1]])
        for owner in np.unique(owners[meet(boxes, box)]):
            for found in tiles[owner].within(box):
                is_asked = (found[ROW] >= rows.start) & (found[ROW] < rows.stop)
                places = found[ROW][is_asked] - rows.start
                index[places] = found["index"][is_asked]
                confidence[places] = found["confidence"][is_asked]
        return run.predictor.labels_of(index, confidence)

    return read


def _points_of(member: Member) -> Bins:
    """A file's bins. The index of a large file is slow to load, and all tasks need it."""
    return _cached_bins(member.bins, member.bins.stat().st_mtime_ns)


@functools.lru_cache(maxsize=4)
def _cached_bins(path: Path, version: int) -> Bins:
    return Bins(path)


def _inputs_in(part: Part) -> Iterator[PointCloud]:
    """The placed `inputs` of a region: with counts of 1 or, if none is thinned, files and rows."""
    unit = unit_of(part.run.preprocessor)
    area = part.placement.source_of(area_of(part.box, PATCH * unit))
    for member in part.members:
        preprocessor = part.run.predictor.preprocessor_for(member.units)
        for cloud, rows in map(cloud_and_rows, _points_of(member).within(area)):
            cloud = preprocessor.inputs(cloud, member.name, scales=member.signal_scales)
            cloud = part.placement.place(cloud)
            if part.run.preprocessor.voxel_size:
                cloud.fields[_COUNT] = np.ones(len(cloud), np.uint32)
            else:
                cloud.fields |= {_FILE: np.full(len(cloud), member.number, np.int32), ROW: rows}
            yield cloud.select(is_inside(voxel_steps(cloud.pos[:, :2], unit) // PATCH, part.box))


def _thinned(cloud: PointCloud, size: float) -> PointCloud:
    """One point per voxel, with the sum of the voxel's counts."""
    counts = cloud.fields.pop(_COUNT)
    members, starts = thin(cloud, size)
    voxels = cloud.select(members[starts[:-1]])
    voxels.fields[_COUNT] = np.add.reduceat(counts[members], starts[:-1], dtype=np.uint32)
    return voxels


def _scene_around(part: Part) -> Scene:
    """The voxels of a tile and its margin, in the order and with the heights of the whole scene."""
    size, crop = part.run.preprocessor.voxel_size, part.run.preprocessor.cropping
    area = area_of(part.box, crop.cell, crop.context or 0)
    arrays = _load(part.voxels, area)
    arrays.pop(_COUNT, None)
    cloud = as_cloud(arrays)
    (rows,) = is_inside(cloud.pos, area).nonzero()
    if size:
        rows = rows[grouped(voxel_keys(cloud.pos, size)[rows])[0]]
    else:
        rows = rows[np.lexsort((arrays[ROW][rows], arrays[_FILE][rows]))]
    scene, _ = index_scene(cloud, part.placement, crop.cell, Inverse(rows))
    if part.columns and size:
        reach = (heights.GROUND_REACH + 1) * part.columns.side * size
        found = _load(part.surfaces, area + _OUTWARDS * reach)
        order = found["keys"].argsort()
        surface = Surface(**{name: values[order] for name, values in found.items()})
        scene.cloud.fields["heights"] = heights.heights(
            scene.cloud.pos / size, surface, part.columns
        )
    return scene


def _points_behind(part: Part, scene: Scene) -> Iterator[tuple[np.ndarray, ...]]:
    """Batches of the points of a tile: (N,) their files, their rows there, and those in `scene`."""
    (core,) = scene.is_in(part.box).nonzero()
    if not (size := part.run.preprocessor.voxel_size):
        yield scene.cloud.fields[_FILE][core], scene.cloud.fields[ROW][core], core
        return
    for batch in _batches(_positions_in(part, area_of(part.box, scene.cell, size))):
        # In each voxel of the tile, the point that stands for it comes first.
        order, starts = grouped(voxel_keys(np.vstack([scene.cloud.pos[core], batch.pos]), size))
        first = order[starts[:-1]].repeat(np.diff(starts))
        is_found = (first < len(core)) & (order >= len(core))
        if len(points := order[is_found] - len(core)):
            yield batch.fields[_FILE][points], batch.fields[ROW][points], core[first[is_found]]


def _positions_in(part: Part, area: np.ndarray) -> Iterator[PointCloud]:
    """The placed points in and around an area, with their files and rows."""
    for member in part.members:
        to_model = part.run.predictor.preprocessor_for(member.units).to_model
        for arrays in _points_of(member).within(part.placement.source_of(area), [POS, ROW]):
            cloud = part.placement.place(mapped(PointCloud(arrays[POS]), to_model))
            fields = {_FILE: np.full(len(cloud), member.number, np.int32), ROW: arrays[ROW]}
            yield dataclasses.replace(cloud, fields=fields)


def _batches(clouds: Iterable[PointCloud]) -> Iterator[PointCloud]:
    """The clouds, joined until they fill a batch. A dense tile need not fit in memory."""
    waiting, size = [], 0
    for cloud in clouds:
        waiting.append(cloud)
        if (size := size + len(cloud)) >= bins.BATCH_POINTS:
            batch, waiting, size = PointCloud.cat(waiting), [], 0
            yield batch
    if size:
        yield PointCloud.cat(waiting)


def _load(files: Iterable[Path], area: np.ndarray, names: Sequence[str] = ()) -> Arrays:
    """The rows in and around an area, from files of bins. No arrays if there are none."""
    batches = [batch for file in files for batch in Bins(file).within(area, names)]
    names = list(batches[0]) if batches else []
    return {name: np.concatenate([batch.pop(name) for batch in batches]) for name in names}
