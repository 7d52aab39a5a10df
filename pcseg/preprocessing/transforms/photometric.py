"""Random changes of the feature `colour`, which runs from 0 to 1."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pcseg.preprocessing.geometry import bounds
from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud


class _ColourChange:
    probability: float
    changes: ClassVar = ("colour",)

    def changed(self, colour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A new (N, 3) array, which may leave the range."""
        raise NotImplementedError

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability or "colour" not in cloud.fields:
            return cloud
        colour = self.changed(cloud.fields["colour"], rng)
        return PointCloud(cloud.pos, {**cloud.fields, "colour": colour.clip(0, 1, out=colour)})


@TRANSFORMS.register_module()
@dataclass
class ColourContrast(_ColourChange):
    """With this probability, blend each channel with its stretch to the full range.

    The stretch's share is random, and the same for all three. A constant channel stays.
    """

    probability: float = 0.2

    def changed(self, colour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        low, high = bounds(colour)
        varies = high > low
        share = rng.random() * varies
        gain = share / np.where(varies, high - low, 1)
        return colour * (1 - share + gain).astype(np.float32) - (low * gain).astype(np.float32)


@TRANSFORMS.register_module()
@dataclass
class ColourShift(_ColourChange):
    """With this probability, shift each channel by up to `limit`, alike for all points."""

    limit: float = 0.05
    probability: float = 0.95

    def changed(self, colour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return colour + (self.limit * rng.uniform(-1, 1, 3)).astype(np.float32)


@TRANSFORMS.register_module()
@dataclass
class ColourNoise(_ColourChange):
    """With this probability, add Gaussian noise to each channel of each point."""

    sigma: float = 0.05
    probability: float = 0.95

    def changed(self, colour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return colour + self.sigma * rng.standard_normal(colour.shape, np.float32)


@TRANSFORMS.register_module()
@dataclass
class DropColour(_ColourChange):
    """Turn a whole cloud black with this probability, so that a model learns from shape too."""

    probability: float = 0.2

    def changed(self, colour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return np.zeros_like(colour)
