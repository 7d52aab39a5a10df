"""Transforms that mix the samples of a training batch: a model's `batch_augments`."""

import torch
from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.models.losses.targets import soft_labels
from pcseg.registry import MODELS
from pcseg.structures import PointBatch
from pcseg.structures.devices import to_device
from pcseg.structures.point_batch import Origin, offsets_of


@MODELS.register_module()
class Mix3D:
    """Lay pairs of scenes over each other (Nekrasov et al., 3DV 2021).

    A batch of B clouds becomes one of B / 2, rounded up. Every point keeps its label.

    Args:
        probability: That a batch is mixed.
    """

    def __init__(self, probability: float = 0.8) -> None:
        self.probability = _checked_probability(probability)

    def __call__(self, batch: PointBatch, num_classes: int) -> PointBatch:
        """The mixed batch, with as many points as `batch`."""
        if not _has_point_labels(batch) or batch.category is not None:
            raise PcsegError("Mix3D is for scenes. PointCutMix mixes shapes.")
        if torch.rand(()) >= self.probability:
            return batch
        pairs = [slice(first, first + 2) for first in range(0, len(batch), 2)]
        sizes = [int(batch.sizes[pair].sum()) for pair in pairs]
        # A ball holds its first points in index order, which would all be of the first scene.
        own_rows = torch.arange(len(batch.pos)).split(sizes)
        rows = torch.cat([_shuffled(own) for own in own_rows])
        names = [" + ".join(batch.names[pair]) for pair in pairs]
        return _mixed(batch, to_device(rows, batch.pos.device), sizes, names)


@MODELS.register_module()
class PointCutMix:
    """Swap a share of each shape's points for those of another shape (Zhang et al., 2021).

        label = (1 - share) label_own + share label_other,    share ~ Beta(beta, beta)

    Labels of points stay with their points, and shapes with a category mix within it. The paper
    pairs the points of two shapes by an optimal matching. Here the other shape gives its points
    nearest to the same place, which needs none.

    Args:
        probability: That a batch is mixed.
        beta: Of the distribution of the share. 1 makes it uniform.
        region: The points that are swapped: those 'nearest' to one (the paper's K) or 'random' (R).
    """

    def __init__(
        self, probability: float = 0.5, beta: float = 1.0, region: str = "nearest"
    ) -> None:
        check_choice("PointCutMix region", region, ["nearest", "random"])
        if not beta > 0:
            raise PcsegError(f"PointCutMix's beta must be positive, not {beta}.")
        self.probability, self.beta, self.region = _checked_probability(probability), beta, region

    def __call__(self, batch: PointBatch, num_classes: int) -> PointBatch:
        """The mixed batch, whose clouds keep their sizes. Labels of whole clouds become soft."""
        if torch.rand(()) >= self.probability:
            return batch
        sizes, partners = batch.sizes.tolist(), _partners(batch)
        rows_of = torch.arange(len(batch.pos), device=batch.pos.device).split(sizes)
        drawn = torch.distributions.Beta(float(self.beta), float(self.beta)).sample([len(batch)])
        mixed_rows, shares, starts = [], [], batch.offsets.tolist()
        for cloud, partner in enumerate(partners):
            own, other = rows_of[cloud], rows_of[partner]
            count = 0 if partner == cloud else min(int(drawn[cloud] * len(own)), len(other))
            centre = batch.pos[starts[cloud] + int(torch.randint(len(own), ()))]
            kept = self._in_order_of_swapping(batch.pos, own, centre)[count:]
            added = self._in_order_of_swapping(batch.pos, other, centre)[:count]
            mixed_rows.append(_shuffled(torch.cat([kept, added])))
            shares.append(count / len(own))
        names = [f"{batch.names[i]} + {batch.names[j]}" for i, j in enumerate(partners)]
        mixed = _mixed(batch, torch.cat(mixed_rows), sizes, names)
        if batch.label is None or _has_point_labels(batch):
            return mixed
        soft = soft_labels(batch.label, num_classes)
        others = soft[to_device(torch.tensor(partners), soft.device)]
        weight = to_device(torch.tensor(shares, dtype=soft.dtype), soft.device)
        return mixed.replace(label=soft.lerp(others, weight[:, None]))

    def _in_order_of_swapping(self, pos: Tensor, rows: Tensor, centre: Tensor) -> Tensor:
        if self.region == "random":
            return _shuffled(rows)
        return rows[(pos[rows] - centre).square().sum(1).argsort()]


def _shuffled(rows: Tensor) -> Tensor:
    return rows[to_device(torch.randperm(len(rows)), rows.device)]


def _partners(batch: PointBatch) -> list[int]:
    """For each cloud another of its category, or itself if there is none."""
    categories = [0] * len(batch) if batch.category is None else batch.category.tolist()
    order, partners = torch.randperm(len(batch)).tolist(), list(range(len(batch)))
    for category in set(categories):
        ring = [cloud for cloud in order if categories[cloud] == category]
        for cloud, partner in zip(ring, ring[1:] + ring[:1], strict=True):
            partners[cloud] = partner
    return partners


def _mixed(batch: PointBatch, rows: Tensor, sizes: list[int], names: list[str]) -> PointBatch:
    """New clouds from the points at `rows`, with their features and labels."""
    return batch.take(rows, offsets_of(sizes)).replace(
        feat=batch.feat[rows],
        label=batch.label[rows] if batch.label is not None and _has_point_labels(batch) else None,
        origins=tuple(map(Origin, names)),
        parent_rows=None,
    )


def _has_point_labels(batch: PointBatch) -> bool:
    return batch.label is not None and len(batch.label) == len(batch.pos)


def _checked_probability(probability: float) -> float:
    if not 0 <= probability <= 1:
        raise PcsegError(f"A probability runs from 0 to 1, but is {probability}.")
    return probability
