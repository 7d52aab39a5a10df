"""What every task shares: stages with their necks, a head and a loss."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from mmengine.model import BaseModel
from torch import Tensor, nn

from pcseg.errors import PcsegError, check_choice
from pcseg.models.layers.bricks import Config
from pcseg.registry import MODELS
from pcseg.structures import PointBatch, Prediction

CROSS_ENTROPY: Config = dict(type="CrossEntropy")


class Task(BaseModel):
    """A whole model. The dataset supplies `in_channels`, `num_classes` and `parts`.

    Args:
        neck: A neck's config with the `stages` it follows, or a list of them. Each stage gets a
            neck of its own. An option that the neck's class lists in `per_stage` may be a tuple.
        in_channels: The width of the input's `feat`.
        parts: For part segmentation, the classes of each category.
    """

    modes: tuple[str, ...] = ("loss", "tensor", "predict")

    def __init__(
        self,
        backbone: Config,
        head: Config,
        in_channels: int,
        num_classes: int,
        neck: Config | Sequence[Config] | None = None,
        loss: Config = CROSS_ENTROPY,
        parts: Sequence[Sequence[int]] | None = None,
        data_preprocessor: Any = None,
    ) -> None:
        super().__init__(data_preprocessor)
        self.in_channels, self.num_classes, self.parts = in_channels, num_classes, parts
        self.backbone, self.necks = nn.ModuleList(), nn.ModuleList()
        stage_makers = MODELS.build(backbone).stages
        channels = [in_channels]
        for make, configs in zip(
            stage_makers, _necks_by_stage(neck, len(stage_makers)), strict=True
        ):
            modules = [make(in_channels=channels[-1])]
            for config in configs:
                modules.append(MODELS.build({**config, "in_channels": modules[-1].out_channels}))
            self.backbone.append(modules[0])
            self.necks.append(nn.Sequential(*modules[1:]))
            channels.append(modules[-1].out_channels)
        sizes = dict(level_channels=channels, num_classes=num_classes)
        categories = dict(num_categories=len(parts)) if parts else {}
        self.head = MODELS.build({**head, **sizes, **categories})
        self.loss = MODELS.build({**CROSS_ENTROPY, **loss})

    def levels(self, batch: PointBatch) -> list[PointBatch]:
        """The input, then the output of each stage after its necks."""
        self.check(batch)
        levels = [batch]
        for stage, necks in zip(self.backbone, self.necks, strict=True):
            levels.append(necks(stage(levels[-1])))
        return levels

    def forward(self, batch: PointBatch, mode: str = "tensor") -> Any:  # type: ignore[override]
        """By `mode`: a dict with the 'loss', the logits as a 'tensor', or 'predict' per cloud."""
        check_choice("mode", mode, self.modes)
        logits = self.head(self.levels(batch))
        logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
        if mode == "tensor":
            return logits
        if mode == "predict":
            return self.predictions(logits.detach(), batch)
        if batch.label is None or batch.label.shape != logits.shape[:1]:
            found = "none" if batch.label is None else tuple(batch.label.shape)
            raise PcsegError(f"The loss needs labels of shape ({len(logits)},), but got {found}.")
        label, last = batch.label.long(), self.num_classes - 1
        if label.is_cpu and not -1 <= label.min() <= label.max() <= last:
            raise PcsegError(
                f"Labels run from 0 to {last}, with -1 to ignore, but got {int(label.min())} to "
                f"{int(label.max())}."
            )
        return dict(loss=self.loss(logits, label))

    def check(self, batch: PointBatch) -> None:
        """Raise if the model cannot take `batch`."""
        if not isinstance(batch, PointBatch):
            raise PcsegError(
                f"The model takes a PointBatch, not a {type(batch).__name__}. "
                "PointBatch.from_dense packs (B, N, 3) positions."
            )
        # Not converted here: far from the origin, float32 would lose the shape.
        dtype = torch.promote_types(next(self.parameters()).dtype, torch.float32)
        if batch.pos.dtype != dtype or torch.promote_types(batch.feat.dtype, dtype) != dtype:
            raise PcsegError(
                f"The model takes {dtype}, but pos is {batch.pos.dtype} and feat "
                f"{batch.feat.dtype}. Centre each cloud, then convert it."
            )
        if batch.feat.shape[1] != self.in_channels:
            raise PcsegError(
                f"The model takes {self.in_channels} features per point beside the position, "
                f"but got {batch.feat.shape[1]}."
            )

    @abstractmethod
    def predictions(self, logits: Tensor, batch: PointBatch) -> list[Prediction]:
        """One result per cloud."""


def _necks_by_stage(necks: Config | Sequence[Config] | None, count: int) -> list[list[Config]]:
    by_stage: list[list[Config]] = [[] for _ in range(count)]
    for neck in [necks] if isinstance(necks, Mapping) else necks or []:
        options = dict(neck)
        name, stages = options.get("type"), options.pop("stages", None)
        stages = [stages] if isinstance(stages, int) else stages
        if not stages or not set(stages) <= set(range(count)):
            raise PcsegError(
                f"The neck {name} must name the stages that it follows, from 0 to {count - 1} "
                f"for this backbone, but has stages={stages!r}."
            )
        kind = MODELS.get(name) if isinstance(name, str) else name
        varying = [
            k for k in getattr(kind, "per_stage", ()) if isinstance(neck.get(k), list | tuple)
        ]
        for key in varying:
            if len(neck[key]) != len(stages):
                raise PcsegError(f"{name} has {len(neck[key])} {key} for {len(stages)} stages.")
        for position, stage in enumerate(stages):
            by_stage[stage].append(options | {key: neck[key][position] for key in varying})
    return by_stage
