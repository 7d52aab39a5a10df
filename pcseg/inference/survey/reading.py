"""The first pass over a file: bin its points on disk, and note all that a survey needs to know."""

import contextlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcseg.errors import PcsegError
from pcseg.inference import progress
from pcseg.inference.ahead import made_ahead
from pcseg.inference.input_file import InputFile
from pcseg.inference.predictor import Units
from pcseg.inference.run import Run
from pcseg.inference.scans import Scan
from pcseg.inference.survey.footprints import Footprint
from pcseg.io.chunks import CHUNK_POINTS
from pcseg.io.columns import source_of
from pcseg.io.labels import is_las
from pcseg.preprocessing import Preprocessor, ScenePreprocessor, features, heights
from pcseg.preprocessing.bins import POS, Arrays, as_cloud, write_bins
from pcseg.preprocessing.cleaning import in_unit, is_deleted, is_usable
from pcseg.preprocessing.geometry import bounds, mapped_pos, refuse_degrees
from pcseg.preprocessing.signals import Tally
from pcseg.structures import PointCloud
from pcseg.structures.task import get_task

ROW = "Row"  # in bins, beside a cloud's fields, whose names are in lower case
PATCH = heights.WIDEST_COLUMN  # voxels to its side, so that no column lies in two regions
_SAMPLE = 1024  # points of each chunk


class Outline(NamedTuple):
    """What is known of a file once it is read. Positions are in the model's axes and units.

    Attributes:
        points: All that it has.
        usable: Those that are finite and not withheld. With none, the next five are empty.
        corners: (2, 3) their least and greatest coordinates.
        sample, weights: (S, 3) some of them, and (S,) how many each stands for.
        footprint: The ground that they cover.
        tally: Of their signals.
        units: Those that its CRS states.
        fingerprint: Of its bytes.
    """

    points: int
    usable: int
    corners: np.ndarray
    sample: np.ndarray
    weights: np.ndarray
    footprint: Footprint
    tally: Tally | None
    units: Units
    fingerprint: str


def unit_of(preprocessor: ScenePreprocessor) -> float:
    """The side of a voxel. A model without voxels has its lengths measured as if it had some."""
    return preprocessor.voxel_size or preprocessor.cropping.cell / PATCH


def cloud_and_rows(arrays: Arrays) -> tuple[PointCloud, np.ndarray]:
    """A batch of a file's bins as a clean cloud, and (N,) its rows in the file."""
    cloud = as_cloud(arrays)
    return cloud, cloud.fields.pop(ROW)


def read_scan(run: Run, scan: Scan, bins: Path | None) -> Outline | None:
    """Outline a file and, if `bins` is given, bin its usable points there.

    Returns:
        None if it holds several separate clouds, which are no part of any survey.
    """
    reading = _Reading(run, scan)
    with (
        write_bins(bins) if bins else contextlib.nullcontext() as writer,
        contextlib.closing(made_ahead(reading.parts())) as parts,
    ):
        for arrays, xy in parts:
            if writer:
                writer.add(arrays, xy)
        return None if reading.has_blocks else reading.outline()


class _Reading:
    """A pass over a file, and what it has shown so far."""

    def __init__(self, run: Run, scan: Scan) -> None:
        self._run, self._scan, self._name = run, scan, str(scan.path)
        self.has_blocks, self._is_all_withheld, self._points = False, True, 0
        self._units: Units = None
        self._tally: Tally | None = None
        self._corners, self._rng = list[np.ndarray](), np.random.default_rng(0)
        self._samples, self._weights = [np.empty((0, 3))], [np.empty(0)]
        self._footprint = Footprint.empty(unit_of(run.preprocessor))

    def parts(self) -> Generator[tuple[Arrays, np.ndarray], None, None]:
        """The usable points, some at a time, and (N, 2) their places in the model's axes."""
        for chunk in _chunks(self._run, self._scan):
            if source_of(chunk).blocks > 1:
                self.has_blocks = True
                return
            chunk, self._units = self._run.predictor.interpret(chunk, self._scan.path)
            preprocessor = self._run.predictor.preprocessor_for(self._units)
            self._is_all_withheld &= is_deleted(chunk)
            for first, cloud, rows in _clean_parts(chunk, preprocessor, self._name):
                pos = self._noted(cloud, preprocessor)
                fields = {name: cloud.fields[name] for name in preprocessor.source_fields(cloud)}
                yield {POS: cloud.pos, ROW: self._points + first + rows, **fields}, pos[:, :2]
            self._points += len(chunk)
            progress.report(self._points / self._scan.points)

    def outline(self) -> Outline:
        """Once all parts have been read."""
        if self._tally is None and not self._is_all_withheld:
            raise PcsegError(
                f"{self._name} has no points with a finite position that are not withheld."
            )
        weights = np.concatenate(self._weights)
        return Outline(
            self._points,
            round(weights.sum()),
            np.array(bounds(np.array(self._corners))) if self._corners else np.empty((0, 3)),
            np.concatenate(self._samples),
            weights,
            self._footprint.filled(),
            self._tally,
            self._units,
            self._scan.fingerprint(),
        )

    def _noted(self, cloud: PointCloud, preprocessor: Preprocessor) -> np.ndarray:
        """Take in some usable points, and give (N, 3) their positions in the model's axes."""
        tally = preprocessor.tally(cloud)
        features.gather(cloud, preprocessor.stored_features, self._name)  # refuses bad ones
        if self._tally is None:
            refuse_degrees(cloud.pos, self._name)
        self._tally = tally if self._tally is None else self._tally + tally
        pos = mapped_pos(cloud.pos, preprocessor.to_model)
        self._corners += bounds(pos)
        self._footprint = self._footprint.extended(pos)
        drawn = self._rng.choice(len(pos), min(len(pos), _SAMPLE), replace=False)
        self._samples.append(pos[drawn])
        self._weights.append(np.full(len(drawn), len(pos) / len(drawn)))
        return pos


def _chunks(run: Run, scan: Scan) -> Iterator[PointCloud]:
    source = InputFile(scan.path, get_task(run.predictor.task).output_fields, run.predictor.columns)
    if not is_las(scan.path):
        return source.chunks(CHUNK_POINTS)
    # Most of a LAZ file's fields then need not be decoded.
    used = run.preprocessor.source_fields(next(source.chunks(1)))
    return source.chunks(CHUNK_POINTS, [*used, "withheld"])


def _clean_parts(
    chunk: PointCloud, preprocessor: Preprocessor, name: str
) -> Iterator[tuple[int, PointCloud, np.ndarray]]:
    """A chunk, which may be a whole file, in parts: the first row, usable points and their rows."""
    chunk = in_unit(chunk, preprocessor.unit, name)
    for first in range(0, len(chunk), CHUNK_POINTS):
        part = chunk.select(slice(first, first + CHUNK_POINTS))
        if len(rows := np.flatnonzero(is_usable(part))):
            yield first, part if len(rows) == len(part) else part.select(rows), rows
