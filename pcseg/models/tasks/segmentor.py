"""One class per point."""

import functools

import torch
from torch import Tensor

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.tasks.base import PointModel
from pcseg.ops.library import value_check
from pcseg.registry import MODELS
from pcseg.structures import PointBatch, Prediction
from pcseg.structures.devices import to_device


@MODELS.register_module()
class Segmentor(PointModel):
    """A `PointModel` that gives one class per point: logits (N, K).

    With `parts`, it learns the parts of all categories, and predicts those of a shape's own.
    """

    def check(self, batch: PointBatch) -> None:
        super().check(batch)
        if not self.parts:
            return
        category = batch.category
        if category is None or category.shape != (batch.num_clouds,):
            raise PcsegError(f"A part model needs one category for each of {len(batch)} clouds.")
        if category.is_cpu:
            _check_categories(category, len(self.parts))

    def num_targets(self, level: PointBatch) -> int:
        return level.pos.shape[0]

    def labels_at(self, level: PointBatch, batch: PointBatch, label: Tensor) -> Tensor:
        """Each point takes the label of the nearest input point, however its level was made."""
        if level.pos is batch.pos:
            return label
        return label[ops.knn(batch.pos, batch.offsets, level.pos, level.offsets, 1).rows[:, 0]]

    def predictions(self, logits: Tensor, batch: PointBatch) -> list[Prediction]:
        if self.parts:
            is_foreign = to_device(self._is_foreign_part, logits.device)[batch.category]
            logits = logits.masked_fill(is_foreign[batch.cloud_of_point], -torch.inf)
        return [Prediction(rows) for rows in logits.split(batch.sizes.tolist())]

    @functools.cached_property
    def _is_foreign_part(self) -> Tensor:
        """(categories, classes)."""
        classes = range(self.num_classes)
        return torch.tensor([[c not in own for c in classes] for own in self.parts or ()])


@value_check
def _check_categories(category: Tensor, count: int) -> None:
    if not 0 <= category.min() <= category.max() < count:
        raise PcsegError(f"Categories run from 0 to {count - 1}, but got {category.tolist()}.")
