"""One class per cloud."""

from typing import Any

from torch import Tensor

from pcseg import ops
from pcseg.models.tasks.base import Task
from pcseg.registry import MODELS
from pcseg.structures import PointBatch, Prediction


@MODELS.register_module()
class Classifier(Task):
    """Shape classification. `mode='feature'` gives each cloud's global feature, (B, C)."""

    modes = (*Task.modes, "feature")

    def forward(self, batch: PointBatch, mode: str = "tensor") -> Any:  # type: ignore[override]
        if mode != "feature":
            return super().forward(batch, mode)
        last = self.levels(batch)[-1]
        return ops.segment_pool(last.feat, last.offsets)

    def predictions(self, logits: Tensor, batch: PointBatch) -> list[Prediction]:
        return [Prediction(row) for row in logits]
