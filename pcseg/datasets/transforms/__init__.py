"""Callables `(cloud, rng) -> cloud`. None of them changes the cloud that it is given."""

from pcseg.datasets.transforms.colour import DropColour
from pcseg.datasets.transforms.motion import Jitter, RandomFlip, RandomScale, RandomShift
from pcseg.datasets.transforms.normalise import Ground, UnitBall
from pcseg.datasets.transforms.rotation import RandomPose, RandomRotate, RandomTilt
from pcseg.datasets.transforms.sampling import SamplePoints, VoxelThin

__all__ = [
    "DropColour",
    "Ground",
    "Jitter",
    "RandomFlip",
    "RandomPose",
    "RandomRotate",
    "RandomScale",
    "RandomShift",
    "RandomTilt",
    "SamplePoints",
    "UnitBall",
    "VoxelThin",
]
