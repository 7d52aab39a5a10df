"""One class per cloud."""

from typing import Any

from torch import Tensor

from pcseg import ops
from pcseg.models.tasks.base import PointModel
from pcseg.registry import MODELS
from pcseg.structures import PointBatch, Prediction


@MODELS.register_module()
class Classifier(PointModel):
    """A `PointModel` that gives one class per cloud: logits (B, K).

    `mode="feature"` gives each cloud's global feature, (B, C).
    """

    modes = (*PointModel.modes, "feature")

    def forward(self, batch: PointBatch, mode: str = "tensor") -> Any:  # type: ignore[override]
        if mode != "feature":
            return super().forward(batch, mode)
        last = self.levels(batch)[-1]
        return ops.segment_pool(last.feat, last.offsets)

    def num_targets(self, level: PointBatch) -> int:
        return level.num_clouds

    def labels_at(self, level: PointBatch, batch: PointBatch, label: Tensor) -> Tensor:
        return label

    def predictions(self, logits: Tensor, batch: PointBatch) -> list[Prediction]:
        return [Prediction(row) for row in logits]
