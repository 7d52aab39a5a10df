"""How much accuracy a model loses when scans differ from its training data.

    python benchmarks/robustness.py aerial work_dirs/aerial data/aerial/test
    python benchmarks/robustness.py room work_dirs/rooms data/rooms/test
    python benchmarks/robustness.py shape work_dirs/parts data/parts/test

Each change is made to every file, which is then labelled with default settings.
Accuracy counts the file's original points that are left. The tests run these changes too.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import laspy
import numpy as np
import pyproj

from pcseg import PointCloud, Predictor, io
from pcseg.errors import PcsegError
from pcseg.inference.outputs import input_files
from pcseg.preprocessing.columns import named

FOOT = 0.3048
RGB = ("red", "green", "blue")


class Change(NamedTuple):
    """A change to a cloud, and the most points of accuracy that it may cost.

    Attributes:
        make: From a cloud with the field `truth`, which is -1 for points that are not scored.
        crs: The changed cloud is written as LAS with this CRS. Otherwise it is given as it is.
        flag: A stop that names this flag is as good as right labels.
    """

    make: Callable[[PointCloud, np.random.Generator], PointCloud]
    limit: float
    crs: str | None = None
    flag: str | None = None


def changed(cloud: PointCloud, pos: np.ndarray | None = None, **fields: np.ndarray) -> PointCloud:
    return PointCloud(cloud.pos if pos is None else pos, cloud.fields | fields)


def joined(cloud: PointCloud, extra: PointCloud, scored: bool = False) -> PointCloud:
    extra = extra if scored else changed(extra, truth=np.full(len(extra), -1))
    fields = {name: np.concatenate([v, extra.fields[name]]) for name, v in cloud.fields.items()}
    return PointCloud(np.concatenate([cloud.pos, extra.pos]), fields)


def some(cloud: PointCloud, rng: np.random.Generator, count: int) -> PointCloud:
    return cloud.select(rng.permutation(len(cloud))[:count])


def without(*names: str) -> Callable:
    return lambda c, _: PointCloud(c.pos, {k: v for k, v in c.fields.items() if k not in names})


def low_noise(cloud: PointCloud, rng: np.random.Generator, withheld: bool = False) -> PointCloud:
    """2% more points, 1 to 20 m under the ground."""
    cloud = changed(cloud, withheld=np.zeros(len(cloud), np.uint8))
    noise = some(cloud, rng, len(cloud) // 50)
    noise.pos[:, 2] = np.quantile(cloud.pos[:, 2], 0.02) - rng.uniform(1, 20, len(noise))
    noise.fields["withheld"][:] = withheld
    return joined(cloud, noise)


def reflections(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    """2% of the points, mirrored in the floor."""
    mirrored = some(cloud, rng, len(cloud) // 50)
    mirrored.pos[:, 2] = 2 * np.quantile(cloud.pos[:, 2], 0.02) - mirrored.pos[:, 2]
    return joined(cloud, mirrored)


def floating(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    """2% more points, anywhere in its box."""
    noise = some(cloud, rng, len(cloud) // 50)
    places = rng.uniform(cloud.pos.min(0), cloud.pos.max(0), noise.pos.shape)
    return joined(cloud, changed(noise, places))


def darker(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    return changed(cloud, **dict(zip(RGB, np.uint8(io.colours(cloud) * 255 / 2).T, strict=True)))


def storey_below(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    """The same room, turned about, under a slab of 0.25 m. Only the upper one is scored."""
    lower = cloud.pos - (0, 0, np.ptp(cloud.pos[:, 2]) + 0.25)
    lower[:, :2] = lower[:, :2].min(0) + lower[:, :2].max(0) - lower[:, :2]
    return joined(cloud, changed(cloud, lower))


def red_of_256(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    red = cloud.fields["red"].astype(np.uint16)
    red[0] = 256
    return changed(cloud, red=red)


def twelve_bits(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    return changed(cloud, **{n: (cloud.fields[n] * (4095 / 255)).astype(np.uint16) for n in RGB})


def stray(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    """One more point, ten times the shape's size away."""
    point = some(cloud, rng, 1)
    return joined(cloud, changed(point, point.pos + 10 * np.ptp(cloud.pos, axis=0).max()))


def other_intensity(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    values = cloud.fields["intensity"] / cloud.fields["intensity"].max()
    return changed(cloud, intensity=(255 * np.sqrt(values)).astype(np.uint16))


def eighth(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    return some(cloud, rng, len(cloud) // 8)


def noisy(sigma: float) -> Callable:
    return lambda cloud, rng: changed(cloud, cloud.pos + rng.normal(0, sigma, cloud.pos.shape))


def noisy_shape(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    radius = np.linalg.norm(cloud.pos - cloud.pos.mean(0), axis=1).max()
    return noisy(0.02 * radius)(cloud, rng)


def fading(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    """The density falls with the square of the distance from a scanner, to a tenth."""
    along = cloud.pos @ rng.normal(size=3)
    distance = 1 + (np.sqrt(10) - 1) * (along - along.min()) / np.ptp(along)
    return cloud.select(rng.random(len(cloud)) < distance**-2)


def cut_off(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    along = cloud.pos @ rng.normal(size=3)
    return cloud.select(along < np.quantile(along, 0.75))


def on_terrain(lift: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Callable:
    """Raise each point by a function of its x and y from the middle. Walls stay upright."""

    def make(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        x, y, _ = (cloud.pos - cloud.pos.mean(0)).T
        return changed(cloud, cloud.pos + lift(x, y)[:, None] * (0, 0, 1))

    return make


def in_feet(cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
    return changed(cloud, cloud.pos / FOOT)


CHANGES = {
    "aerial": {
        "2% noise below the ground": Change(low_noise, 2),
        "The same, flagged withheld": Change(lambda c, rng: low_noise(c, rng, True), 1),
        "The CRS says feet": Change(in_feet, 1, crs="EPSG:2994"),
        "An eighth of the density": Change(eighth, 5),
        "Intensity on another scale": Change(other_intensity, 2),
        "No intensity": Change(without("intensity"), 5),
        "5 cm of noise": Change(noisy(0.05), 5),
        "On a slope of 25%": Change(on_terrain(lambda x, y: 0.2 * x + 0.15 * y), 3),
        "On a ridge with flanks of 40%": Change(on_terrain(lambda x, y: -0.4 * np.hypot(x, 5)), 5),
        "On a slope of 60%": Change(on_terrain(lambda x, y: 0.36 * x - 0.48 * y), 10),
    },
    "room": {
        "2% reflections under the floor": Change(reflections, 3),
        "2% noise in the air": Change(floating, 3),
        "A storey below": Change(storey_below, 5),
        "An eighth of the density": Change(eighth, 8),
        "1 cm of noise": Change(noisy(0.01), 3),
        "3 cm of noise": Change(noisy(0.03), 10),
        "One red value of 256": Change(red_of_256, 1),
        "12-bit colour": Change(twelve_bits, 1),
        "Half as bright": Change(darker, 3),
        "No colour": Change(without(*RGB), 8),
        "In feet, with no CRS": Change(in_feet, 3, flag="--scale"),
        "y up": Change(
            lambda c, _: changed(c, c.pos[:, [0, 2, 1]] * (1, 1, -1)), 3, flag="--up-axis"
        ),
    },
    "shape": {
        "One stray point": Change(stray, 1),
        "256 points": Change(lambda c, rng: some(c, rng, 256), 5),
        "Noise of 2% of the radius": Change(noisy_shape, 5),
        "A tenth as dense on one side": Change(fading, 5),
        "A quarter cut off": Change(cut_off, 5),
    },
}
CLEAN = Change(lambda cloud, _: cloud, 0)


def accuracy(predictor: Predictor, paths: Iterable[Path], change: Change) -> tuple[float, int]:
    """The percentage of right labels in the files that were labelled, and the number of stops."""
    right = total = stops = 0
    for number, path in enumerate(paths):
        cloud = named(io.read(path), predictor.columns, str(path))
        codes = cloud.fields.pop("label" if "label" in cloud.fields else "classification")
        truth = np.where(np.isin(codes, predictor.ignored), -1, codes.astype(int))
        cloud = change.make(changed(cloud, truth=truth), np.random.default_rng(number))
        truth = cloud.fields["truth"]
        crs = change.crs or ("EPSG:2154" if path.suffix in (".las", ".laz") else None)
        category = path.parent.name if predictor.categories else None
        try:
            labels = predictor(as_las(cloud, crs) if crs else cloud, category)
        except PcsegError as error:
            if not (change.flag and change.flag in str(error)):
                raise
            stops += 1
            continue
        right += int((labels.prediction == truth)[truth >= 0].sum())
        total += int((truth >= 0).sum())
    return 100 * right / total if total else np.nan, stops


def as_las(cloud: PointCloud, crs: str) -> PointCloud:
    """The cloud as it is read from a LAS file with this CRS."""
    header = laspy.LasHeader(version="1.4", point_format=7)
    header.offsets, header.scales = cloud.pos.min(0), np.full(3, 0.001)
    header.add_crs(pyproj.CRS(crs))
    las = laspy.LasData(header)
    las.xyz = cloud.pos
    for name in {
        "intensity",
        "return_number",
        "number_of_returns",
        "withheld",
        "classification",
        *RGB,
    }:
        if name in cloud.fields:
            las[name] = cloud.fields[name]
    with tempfile.TemporaryDirectory() as folder:
        las.write(path := Path(folder, "scan.las"))
        return io.read(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=CHANGES)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("data", type=Path, help="labelled files that the model has not seen")
    args = parser.parse_args()
    predictor, paths = Predictor(args.checkpoint), list(input_files([args.data]))
    clean, _ = accuracy(predictor, paths, CLEAN)
    print(f"{'Change':<32}{'Accuracy':>9}{'Cost':>7}{'Limit':>7}\n{'None':<32}{clean:>9.1f}")
    for name, change in CHANGES[args.kind].items():
        score, stops = accuracy(predictor, paths, change)
        note = f"  {stops} of {len(paths)} stopped for {change.flag}" if stops else ""
        figures = " " * 16 if np.isnan(score) else f"{score:>9.1f}{clean - score:>7.1f}"
        print(f"{name:<32}{figures}{change.limit:>7g}{note}", flush=True)


if __name__ == "__main__":
    main()
