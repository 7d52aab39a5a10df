"""Datasets of single objects, for classification and part segmentation."""

from dataclasses import dataclass

import numpy as np

from pcseg.datasets.base import PointDataset
from pcseg.datasets.feeder import apply
from pcseg.datasets.geometry import rotation
from pcseg.datasets.views import Tile, Views, finite_part, tracked, way_back_of
from pcseg.errors import PcsegError
from pcseg.structures import Origin, PointBatch, PointCloud, Sample


@dataclass(kw_only=True, eq=False)
class ShapeDataset(PointDataset):
    """Each cloud is one object, which the model sees whole and y up."""

    UP = "y"
    NOUN = "shapes"

    def __post_init__(self) -> None:
        super().__post_init__()
        if "scene_xyz" in self.features:
            raise PcsegError("Only scenes have the feature 'scene_xyz'; shapes have 'xyz'.")

    def training_batch(self, index: int, rng: np.random.Generator) -> PointBatch:
        name, _, cloud, kind, *_ = self.entry(index)
        feeder, has_parts = self.feeder, "label" in cloud.fields
        steps = [*feeder.before, feeder.sample, *feeder.after, *feeder.augment]
        cloud = apply(steps, self.inputs(cloud, name, labelled=has_parts), rng, name)
        if has_parts:
            return feeder.pack(cloud, Origin(name), cloud.fields["label"], category=kind)
        return feeder.pack(cloud, Origin(name), label=kind)

    def sample_of(self, cloud: PointCloud, name: str, category: int | None = None) -> Sample:
        categories = self.metainfo["categories"]
        if categories and category not in range(len(categories)):
            raise PcsegError(f"{name} needs a category, one of: {', '.join(categories)}.")
        finite, points = finite_part(cloud, name)
        feeder, rng = self.feeder, np.random.default_rng(0)
        shape, new_row = tracked(feeder.before, self.inputs(finite, name), rng, name)
        way_back = way_back_of(points, new_row, len(shape)) if categories else None
        tiles, sizes = [Tile(shape, np.arange(len(shape)))], [len(shape)]
        views = Views(name, feeder, tiles, sizes, feeder.after, self._votes(), way_back, category)
        return Sample(name, cloud, views, category=category)

    def coverage(self) -> str:
        count, votes = self.feeder.sample.num_points, len(self._votes())
        if self.metainfo["task"] == "classification":
            fed = f"up to {count} random points" if count else "all points"
            return f"{fed} of each, " + (f"{votes} rotations about y" if self.tta else "no voting")
        fed = f"views of up to {count} points that cover the shape" if count else "the whole shape"
        return f"every point scored, from {fed}, " + (
            f"{votes} scales" if self.tta else "no voting"
        )

    def _votes(self) -> list[np.ndarray]:
        if not self.tta:
            return [np.eye(3)]
        if self.metainfo["task"] == "classification":
            return [rotation("y", 2 * np.pi * turn / 12) for turn in range(12)]
        # Part models learn from aligned shapes, which a rotation would only confuse.
        return [factor * np.eye(3) for factor in (1, 0.95, 0.975, 1.025, 1.05)]


def part_labels(parts_of: dict[str, list[str]]) -> dict[str, object]:
    """`labels()` for a part dataset, from each category's part names."""
    ids = iter(range(sum(map(len, parts_of.values()))))
    return dict(
        task="part",
        classes=[f"{category} {part}" for category, parts in parts_of.items() for part in parts],
        categories=list(parts_of),
        parts=[[next(ids) for _ in parts] for parts in parts_of.values()],
    )
