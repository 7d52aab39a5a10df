"""Apply other transforms only some of the time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud


@TRANSFORMS.register_module()
@dataclass
class RandomApply:
    """With this probability, apply all of `transforms` in turn."""

    transforms: Sequence[Any]
    probability: float = 0.5

    def __post_init__(self) -> None:
        self.steps = [t if callable(t) else TRANSFORMS.build(t) for t in self.transforms]

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() < self.probability:
            for step in self.steps:
                cloud = step(cloud, rng)
        return cloud


def flattened(steps: Iterable[Any]) -> Iterator[Any]:
    """These transforms, with each `RandomApply` replaced by those that it holds."""
    for step in steps:
        yield from flattened(step.steps) if isinstance(step, RandomApply) else [step]
