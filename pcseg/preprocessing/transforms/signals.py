"""Show a model signals as other sensors give them, or none at all."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from pcseg.preprocessing.signals import RANKED, WIDTHS
from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud


class SignalChange:
    """The base of transforms of signals.

    Attributes:
        signals: The fields to change. A preprocessor sets its own, since a feature can have a
            signal's name, and has another scale and no value for unknown.
    """

    signals: Collection[str] = tuple(WIDTHS)

    def applies_to(self, name: str, cloud: PointCloud) -> bool:
        """Whether the cloud has this field, and as a signal."""
        return name in self.signals and name in cloud.fields


@TRANSFORMS.register_module()
@dataclass
class DropSignals(SignalChange):
    """Make each of the dataset's `signals` unknown with this probability."""

    probability: float = 0.2

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        fields = dict(cloud.fields)
        for name in WIDTHS:
            if self.applies_to(name, cloud) and rng.random() < self.probability:
                fields[name] = np.full_like(fields[name], np.nan)
        return PointCloud(cloud.pos, fields)


@TRANSFORMS.register_module()
@dataclass
class JitterSignals(SignalChange):
    """Change the light and tint of `colour`, and the contrast and level of it and ranked signals.

    Attributes:
        colour: The spread of the changes, on colour's scale from -1 to 1.
        ranks: The same for ranks, which also depend on what else a file holds.
        light: The scale of the logarithms of colour's exposure and gamma. Most changes are small.
    """

    colour: float = 0.1
    ranks: float = 0.2
    light: float = 0.25

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        fields = dict(cloud.fields)
        if self.applies_to("colour", cloud):
            exposure, gamma = np.exp(rng.laplace(0, self.light, 2))
            brightness = (fields["colour"] / 2 + 0.5).clip(0, 1)
            fields["colour"] = 2 * (exposure * brightness**gamma).clip(max=1) - 1
        for name, spread in {"colour": self.colour, **dict.fromkeys(RANKED, self.ranks)}.items():
            if self.applies_to(name, cloud):
                contrast, level = rng.normal(0, spread, 2)
                tint = rng.normal(0, spread / 3, WIDTHS[name])
                fields[name] = (fields[name] * np.exp(contrast) + level + tint).astype(np.float32)
        return PointCloud(cloud.pos, fields)
