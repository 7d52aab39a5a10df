"""Cross-entropy that ignores the label -1."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg.errors import PcsegError
from pcseg.registry import MODELS


@MODELS.register_module()
class CrossEntropy(nn.Module):
    """The mean over the labelled rows, weighted by their `class_weight`; 0 if there are none."""

    class_weight: Tensor | None

    def __init__(
        self, label_smoothing: float = 0.0, class_weight: Sequence[float] | None = None
    ) -> None:
        super().__init__()
        if not 0 <= label_smoothing < 1:
            raise PcsegError(f"label_smoothing must be from 0 to below 1, not {label_smoothing}.")
        self.label_smoothing = label_smoothing
        weight = None if class_weight is None else torch.tensor(class_weight, dtype=torch.float32)
        self.register_buffer("class_weight", weight, persistent=False)

    def forward(self, logits: Tensor, label: Tensor) -> Tensor:
        """logits (N, K) and label (N,) to a scalar."""
        weight, counted = self.class_weight, label >= 0
        if weight is not None and len(weight) != logits.shape[1]:
            raise PcsegError(
                f"class_weight has {len(weight)} entries for {logits.shape[1]} classes."
            )
        total = nn.functional.cross_entropy(
            logits,
            label,
            weight,
            ignore_index=-1,
            reduction="sum",
            label_smoothing=self.label_smoothing,
        )
        count = (counted if weight is None else counted * weight[label]).sum()
        return total / count.where(count > 0, 1)
