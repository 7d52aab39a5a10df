"""The first pass over a file: bin its points on disk, and note all that a survey needs to know."""

import contextlib
import functools
import operator
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcseg.errors import PcsegError
from pcseg.inference import progress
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
    name, rng = str(scan.path), np.random.default_rng(0)
    points, units, is_all_withheld = 0, None, True
    corners, tallies = list[np.ndarray](), list[Tally]()
    samples, weights = [np.empty((0, 3))], [np.empty(0)]
    footprint = Footprint.empty(unit_of(run.preprocessor))
    with write_bins(bins) if bins else contextlib.nullcontext() as writer:
        for chunk in _chunks(run, scan):
            if source_of(chunk).blocks > 1:
                return None
            chunk, units = run.predictor.interpret(chunk, scan.path)
            preprocessor = run.predictor.preprocessor_for(units)
            is_all_withheld &= is_deleted(chunk)
            for first, cloud, rows in _clean_parts(chunk, preprocessor, name):
                tally = preprocessor.tally(cloud)
                features.gather(cloud, preprocessor.stored_features, name)  # refuses bad ones
                tallies = [functools.reduce(operator.add, [*tallies, tally])]
                pos = mapped_pos(cloud.pos, preprocessor.to_model)
                corners += bounds(pos)
                footprint = footprint.extended(pos)
                drawn = rng.choice(len(pos), min(len(pos), _SAMPLE), replace=False)
                samples.append(pos[drawn])
                weights.append(np.full(len(drawn), len(pos) / len(drawn)))
                if not corners[2:]:
                    refuse_degrees(cloud.pos, name)
                if writer:
                    fields = {n: cloud.fields[n] for n in preprocessor.source_fields(cloud)}
                    writer.add({POS: cloud.pos, ROW: points + first + rows, **fields}, pos[:, :2])
            points += len(chunk)
            progress.report(points / scan.points)
        if not (tallies or is_all_withheld):
            raise PcsegError(f"{name} has no points with a finite position that are not withheld.")
    return Outline(
        points,
        round(np.concatenate(weights).sum()),
        np.array(bounds(np.array(corners))) if corners else np.empty((0, 3)),
        np.concatenate(samples),
        np.concatenate(weights),
        footprint.filled(),
        tallies[0] if tallies else None,
        units,
        scan.fingerprint(),
    )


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
