"""Random scale, mirroring, shift and noise."""

from dataclasses import dataclass

import numpy as np

from pcseg.errors import PcsegError
from pcseg.preprocessing.geometry import axis_index, check_positive, mapped
from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud


@TRANSFORMS.register_module()
@dataclass
class RandomScale:
    """Scale about the origin by a factor from `low` to `high`: one in all, or one per axis."""

    low: float = 0.8
    high: float = 1.25
    per_axis: bool = False

    def __post_init__(self) -> None:
        check_positive(low=self.low, high=self.high)
        if self.low > self.high:
            raise PcsegError(f"RandomScale: low ({self.low}) is above high ({self.high}).")

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        factors = rng.uniform(self.low, self.high, 3 if self.per_axis else 1)
        return mapped(cloud, np.eye(3) * factors)


@TRANSFORMS.register_module()
@dataclass
class RandomFlip:
    """Mirror each of these axes, half of the time."""

    axes: str = "x"

    def __post_init__(self) -> None:
        self._indices = [axis_index(axis) for axis in self.axes]

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        signs = np.ones(3)
        signs[self._indices] = rng.choice([-1, 1], len(self._indices))
        return mapped(cloud, np.diag(signs))


@TRANSFORMS.register_module()
@dataclass
class RandomShift:
    """Move the whole cloud by up to `limit` along each axis."""

    limit: float = 0.1

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        return PointCloud(cloud.pos + self.limit * rng.uniform(-1, 1, 3), cloud.fields)


@TRANSFORMS.register_module()
@dataclass
class Jitter:
    """Add Gaussian noise to each coordinate, at most `clip` unless that is None."""

    sigma: float = 0.01
    clip: float | None = 0.05

    def __post_init__(self) -> None:
        check_positive(clip=self.clip)

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        noise = self.sigma * rng.standard_normal(cloud.pos.shape)
        if self.clip is not None:
            noise.clip(-self.clip, self.clip, out=noise)
        return PointCloud(cloud.pos + noise, cloud.fields)
