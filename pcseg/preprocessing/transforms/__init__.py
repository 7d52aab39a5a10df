"""Callables `(cloud, rng) -> cloud`. None of them changes the cloud that it is given."""

from pcseg.preprocessing.transforms.chance import RandomApply
from pcseg.preprocessing.transforms.elastic import ElasticDistortion
from pcseg.preprocessing.transforms.inputs import ClipPositions, DropNormals, Elevation
from pcseg.preprocessing.transforms.local_shape import LocalShape
from pcseg.preprocessing.transforms.motion import (
    Jitter,
    RandomFlip,
    RandomScale,
    RandomShift,
)
from pcseg.preprocessing.transforms.normalise import Ground, UnitBall
from pcseg.preprocessing.transforms.photometric import (
    ColourContrast,
    ColourNoise,
    ColourShift,
    DropColour,
)
from pcseg.preprocessing.transforms.rotation import RandomPose, RandomRotate, RandomTilt
from pcseg.preprocessing.transforms.sampling import RandomThin, SamplePoints, UnevenThin, VoxelThin
from pcseg.preprocessing.transforms.signals import DropSignals, JitterSignals
from pcseg.preprocessing.transforms.subsets import (
    DropBalls,
    DropPoints,
    FarthestPoints,
    KeepNearest,
)
from pcseg.preprocessing.transforms.surroundings import (
    DropHeights,
    FloatingNoise,
    LowNoise,
    RandomSlope,
    ScannerNoise,
    StackStoreys,
    StretchHeights,
)

__all__ = [
    "ClipPositions",
    "ColourContrast",
    "ColourNoise",
    "ColourShift",
    "DropBalls",
    "DropColour",
    "DropHeights",
    "DropNormals",
    "DropPoints",
    "DropSignals",
    "ElasticDistortion",
    "Elevation",
    "FarthestPoints",
    "FloatingNoise",
    "Ground",
    "Jitter",
    "JitterSignals",
    "KeepNearest",
    "LocalShape",
    "LowNoise",
    "RandomApply",
    "RandomFlip",
    "RandomPose",
    "RandomRotate",
    "RandomScale",
    "RandomShift",
    "RandomSlope",
    "RandomThin",
    "RandomTilt",
    "SamplePoints",
    "ScannerNoise",
    "StackStoreys",
    "StretchHeights",
    "UnevenThin",
    "UnitBall",
    "VoxelThin",
]
