"""Keep some of the points."""

from dataclasses import dataclass

import numpy as np

from pcseg.errors import PcsegError
from pcseg.preprocessing.geometry import check_positive, voxel_members
from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud


@TRANSFORMS.register_module()
@dataclass
class SamplePoints:
    """Shuffle, and keep up to `num_points` (None: all). Batches are packed, so nothing is padded.

    In a dataset's pipeline it also sets the size of the views that are scored.
    """

    num_points: int | None = None

    def __post_init__(self) -> None:
        count = self.num_points
        if count is not None and not (isinstance(count, int) and count > 0):
            raise PcsegError(f"num_points must be a positive whole number, not {count!r}.")

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        return cloud.select(rng.permutation(len(cloud))[: self.num_points])


@TRANSFORMS.register_module()
@dataclass
class VoxelThin:
    """Keep one random point of each cube of side `size`."""

    size: float

    def __post_init__(self) -> None:
        check_positive(size=self.size)

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        members, starts = voxel_members(cloud.pos, self.size, rng)
        return cloud.select(rng.permutation(members[starts[:-1]]))


@TRANSFORMS.register_module()
@dataclass
class RandomThin:
    """With this probability, keep a random share of the points, in their order.

    The share runs from `least` to 1, and each halving is as likely as the next.
    """

    least: float = 0.1
    probability: float = 0.5

    def __post_init__(self) -> None:
        if not 0 < self.least <= 1:
            raise PcsegError(f"RandomThin's least is a share above 0, not {self.least}.")

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        count = int(np.ceil(len(cloud) * self.least ** rng.random()))
        return cloud.select(np.sort(rng.choice(len(cloud), count, replace=False)))


@TRANSFORMS.register_module()
@dataclass
class UnevenThin:
    """With this probability, let the points fade out towards a random side, as in one scan.

    Attributes:
        missing: Up to this share of them, on that side, is dropped whole.
        probability: Of doing so.
    """

    missing: float = 0.35
    probability: float = 0.3

    def __post_init__(self) -> None:
        if not 0 <= self.missing < 1:
            raise PcsegError(f"UnevenThin's missing is a share below 1, not {self.missing}.")

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        order = np.argsort(cloud.pos @ rng.normal(size=3))
        edge, fade = self.missing * rng.random(), rng.random()
        # The last point has rank 1, so it always stays.
        ranks = np.arange(1, len(cloud) + 1) / len(cloud)
        is_kept = ranks >= edge + (1 - edge) * fade * rng.random(len(cloud))
        return cloud.select(np.sort(order[is_kept]))
