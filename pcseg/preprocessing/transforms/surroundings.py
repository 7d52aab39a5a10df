"""Add to a scene's crop what real scans have around it. Lengths are in voxels, and z is up."""

from dataclasses import dataclass

import numpy as np

from pcseg.preprocessing.geometry import bounds, mapped
from pcseg.registry import TRANSFORMS
from pcseg.structures import PointCloud


@TRANSFORMS.register_module()
@dataclass
class LowNoise:
    """Add unlabelled points under the ground, as multipath and reflections do.

    Attributes:
        probability: Of adding any.
        share: The most that are added, as a share of the crop's points.
        depth: The deepest that they may lie.
    """

    probability: float = 0.25
    share: float = 0.08
    depth: float = 100

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        noise = _unlabelled(cloud, self.share, rng)
        height = _height(noise, cloud.pos[:, 2].min())
        if rng.random() < 0.3:
            drop = 2 * height  # a mirror image
        else:
            deepest = self.depth ** rng.uniform(0.4, 1)
            drop = height + deepest * rng.uniform(rng.uniform(0, 0.8), 1, len(noise))
        noise.pos[:, :2] += rng.normal(0, 1, (len(noise), 2))
        return _joined(cloud, _raised(noise, -drop))


@TRANSFORMS.register_module()
@dataclass
class FloatingNoise:
    """Add unlabelled points anywhere in the crop's box, as dust, glass and passers-by do.

    Few as they are, they fill the empty cells of a model's coarse levels.

    Attributes:
        probability: Of adding any.
        share: The most that are added, as a share of the crop's points.
    """

    probability: float = 0.25
    share: float = 0.15

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        noise = _unlabelled(cloud, self.share, rng)
        places = rng.uniform(*bounds(cloud.pos), noise.pos.shape)
        noise.pos[:, :2] = places[:, :2]
        return _joined(cloud, _raised(noise, places[:, 2] - noise.pos[:, 2]))


@TRANSFORMS.register_module()
@dataclass
class ScannerNoise:
    """Thicken all surfaces, as a cheaper scanner or strips that do not quite fit would.

    Otherwise a model takes rough ground for low vegetation, and a rough wall for clutter.

    Attributes:
        probability: Of doing so.
        most: The standard deviation on each axis is drawn evenly up to this.
    """

    probability: float = 0.4
    most: float = 0.5

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        sigma = self.most * rng.random()
        noise, fields = rng.normal(0, sigma, cloud.pos.shape), dict(cloud.fields)
        if "heights" in fields:
            # They count from the lowest points of a column, which sink with the noise.
            sunk = sigma * rng.uniform(1, 2.2)
            fields["heights"] = fields["heights"] + (noise[:, 2:] + sunk).astype(np.float32)
        return PointCloud(cloud.pos + noise, fields)


@TRANSFORMS.register_module()
@dataclass
class StackStoreys:
    """Put a copy of the crop on top of it, so that heights count from the storey below.

    Attributes:
        probability: Of doing so.
        gap: The most space between the top of the lower storey and the floor of the upper.
    """

    probability: float = 0.15
    gap: float = 12

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        rise = np.ptp(cloud.pos[:, 2]) + self.gap * rng.random()
        upper = _raised(cloud, np.full(len(cloud), rise))
        return _joined(cloud, mapped(upper, np.diag([*rng.choice([-1, 1], 2), 1])))


@TRANSFORMS.register_module()
@dataclass
class RandomSlope:
    """With this probability, put a scene on a hillside, on which walls and trees stay upright.

    The gradient along x and along y is Gaussian, with the spread `sigma`. With `ledges`, the
    steeper it is, the more often the third of `heights` is raised in all or part of the crop.
    Otherwise a model takes the hillside above a ledge for a roof.
    """

    sigma: float = 0.3
    probability: float = 0.5
    ledges: bool = True

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability:
            return cloud
        shear = np.eye(3)
        shear[2, :2] = rng.normal(0, self.sigma, 2)
        if self.ledges and "heights" in cloud.fields and rng.random() < np.hypot(*shear[2, :2]):
            along, heights = cloud.pos[:, :2] @ rng.normal(size=2), cloud.fields["heights"].copy()
            ledge = np.quantile(along, max(rng.uniform(-0.5, 1), 0))
            heights[along >= ledge, 2] += rng.uniform(10, 100)
            cloud = PointCloud(cloud.pos, {**cloud.fields, "heights": heights})
        return mapped(cloud, shear)


@TRANSFORMS.register_module()
@dataclass
class DropHeights:
    """With this probability, zero the first or the first two `heights`, as on a wide roof.

    Otherwise a model that has seen only narrow roofs takes the middle of a wide one for ground.
    """

    probability: float = 0.4

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if rng.random() >= self.probability or "heights" not in cloud.fields:
            return cloud
        heights = cloud.fields["heights"].copy()
        heights[:, : rng.integers(1, 3)] = 0
        return PointCloud(cloud.pos, {**cloud.fields, "heights": heights})


@TRANSFORMS.register_module()
@dataclass
class StretchHeights:
    """Scale the part of `heights` above `keep` by a random factor from 1 / `most` to `most`.

    Otherwise a model that has seen only low trees takes a tall one for a building.
    """

    most: float = 3
    keep: float = 10

    def __call__(self, cloud: PointCloud, rng: np.random.Generator) -> PointCloud:
        if "heights" not in cloud.fields:
            return cloud
        heights, factor = cloud.fields["heights"], self.most ** rng.uniform(-1, 1)
        stretched = heights + (factor - 1) * (heights - self.keep).clip(0)
        return PointCloud(cloud.pos, {**cloud.fields, "heights": stretched})


def _unlabelled(cloud: PointCloud, share: float, rng: np.random.Generator) -> PointCloud:
    """Copies of random points without their labels, up to this share of all."""
    some = cloud.select(rng.integers(len(cloud), size=int(share * rng.random() * len(cloud))))
    some.fields["label"] = np.full_like(some.fields["label"], -1)
    return some


def _height(cloud: PointCloud, bottom: float) -> np.ndarray:
    if "heights" in cloud.fields:
        return cloud.fields["heights"][:, 2]
    return cloud.pos[:, 2] - bottom


def _raised(cloud: PointCloud, rise: np.ndarray) -> PointCloud:
    """The points moved up by `rise` (N,), over a ground that stays."""
    fields = dict(cloud.fields)
    if "heights" in fields:
        fields["heights"] = fields["heights"] + rise[:, None].astype(np.float32)
    return PointCloud(cloud.pos + rise[:, None] * (0, 0, 1), fields)


def _joined(one: PointCloud, other: PointCloud) -> PointCloud:
    fields = {name: np.concatenate([v, other.fields[name]]) for name, v in one.fields.items()}
    return PointCloud(np.concatenate([one.pos, other.pos]), fields)
