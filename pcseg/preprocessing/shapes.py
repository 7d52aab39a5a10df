"""Preprocessing of single objects, for classification and part segmentation."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pcseg import io
from pcseg.errors import PcsegError
from pcseg.preprocessing.cleaning import is_stray
from pcseg.preprocessing.geometry import rotation
from pcseg.preprocessing.preprocessor import Preprocessor
from pcseg.preprocessing.transforms import FarthestPoints
from pcseg.preprocessing.views import Inverse, Tile, Views, nearest, stand_ins
from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud, Sample


@TRANSFORMS.register_module()
@dataclass(kw_only=True, eq=False)
class ShapePreprocessor(Preprocessor):
    """For classification: the model sees each object whole, y up, and without its strays."""

    UP = "y"

    def __post_init__(self) -> None:
        super().__post_init__()
        if scenic := {"scene_xyz", "heights"} & set(self.features):
            raise PcsegError(f"Only scenes have the feature '{min(scenic)}'; shapes have 'xyz'.")

    def sample(self, cloud: PointCloud, name: str, category: int | None = None) -> Sample:
        usable, points = self.cleaned(cloud, name)
        if io.faces(cloud) is None:
            kept = np.flatnonzero(~is_stray(usable.pos))
            shape, kept_as = usable.select(kept), stand_ins(usable.pos, kept)
        else:  # a mesh's vertices crowd at its details
            shape = surface_of(cloud, self.sampling.num_points or 2048, name)
            kept_as = nearest(shape.pos, usable.pos)
        tiles = partial(list[Tile], [Tile(self.inputs(shape, name), np.arange(len(shape)))])
        inverse = self.inverse(points, kept_as, len(shape))
        views = Views(name, self, tiles, self.votes(), inverse, category)
        return Sample(name, cloud, views, category=category)

    def inverse(self, points: np.ndarray, kept_as: np.ndarray, kept: int) -> Inverse | None:
        """What leads from the views back to the points. A class of the whole needs nothing."""
        return None

    def votes(self) -> list[np.ndarray]:
        """The (3, 3) linear maps under which a shape is scored."""
        return [rotation("y", 2 * np.pi * turn / 12) for turn in range(12 if self.tta else 1)]

    def coverage(self) -> str:
        count = self.sampling.num_points
        fed = f"up to {count} random points" if count else "all points"
        for step in self.before:
            if isinstance(step, FarthestPoints):
                fed += f" from the {step.num_points} farthest"
        voting = f"{len(self.votes())} rotations about y" if self.tta else "no voting"
        return f"{fed} of each, {voting}"


@TRANSFORMS.register_module()
@dataclass(kw_only=True, eq=False)
class PartPreprocessor(ShapePreprocessor):
    """For part segmentation: the views cover all points, and a stray takes its nearest's label."""

    def inverse(self, points: np.ndarray, kept_as: np.ndarray, kept: int) -> Inverse:
        return Inverse.of(points, kept_as, kept)

    def votes(self) -> list[np.ndarray]:
        # Part models learn from aligned shapes, which a rotation would only confuse.
        factors = (1, 0.95, 0.975, 1.025, 1.05) if self.tta else (1,)
        return [factor * np.eye(3) for factor in factors]

    def coverage(self) -> str:
        count = self.sampling.num_points
        fed = f"views of up to {count} points that cover the shape" if count else "the whole shape"
        voting = f"{len(self.votes())} scales" if self.tta else "no voting"
        return f"every point scored, from {fed}, {voting}"


def surface_of(mesh: PointCloud, count: int, name: str) -> PointCloud:
    """Points spread by area over a mesh, the same ones each time."""
    try:
        return io.sample_surface(mesh, count)
    except PcsegError as error:
        raise PcsegError(f"{name}: {error}") from None
