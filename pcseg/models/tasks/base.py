"""What every model shares: a backbone with its necks, a decoder, heads and losses."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from mmengine.model import BaseModel
from torch import Tensor, nn

from pcseg.errors import PcsegError, check_choice
from pcseg.models.backbones.base import build_backbone
from pcseg.models.compiling import compile_for_batches
from pcseg.models.heads.auxiliary import AuxiliaryHead
from pcseg.models.heads.building import build_head_loss, build_on_levels
from pcseg.models.initialisation import initialise
from pcseg.models.layers.bricks import Config
from pcseg.models.losses.combining import add_loss, collect_losses, named_terms
from pcseg.models.necks.slots import Necks
from pcseg.ops.checks import wide_type
from pcseg.ops.library import value_check
from pcseg.registry import MODELS
from pcseg.settings import as_list
from pcseg.structures import PointBatch, Prediction

_TERM = "loss/"


class PointModel(BaseModel):
    """A whole model: batch -> backbone, with necks in its slots -> decoder -> head -> loss.

    The dataset supplies `in_channels`, `num_classes` and `parts`. Any part's config may have an
    `init_cfg`.

    Args:
        backbone: The config of a `Backbone`, or of a module that returns a list of levels.
        head: Maps the input and all levels to logits.
        in_channels: The width of the input's `feat`.
        num_classes: K, the width of the logits.
        neck: A neck's config with the `stages` that it follows, or a list of them.
        loss: A loss, or a list of them, each with a `weight`. `CrossEntropy` by default.
        parts: For part segmentation, the classes of each category.
        data_preprocessor: Moves a batch to the model's device.
        decoder: Maps the input and the backbone's levels to further levels.
        auxiliary_head: A head with its `level`, `weight` and `loss`, or a list of them.
        batch_augments: Transforms that mix the samples of a training batch, applied in turn.
        init_cfg: mmengine's initialisers, applied before training.
    """

    modes: tuple[str, ...] = ("loss", "tensor", "predict")
    is_init: bool

    def __init__(
        self,
        backbone: Config,
        head: Config,
        in_channels: int,
        num_classes: int,
        neck: Config | Sequence[Config] | None = None,
        loss: Config | Sequence[Config] | None = None,
        parts: Sequence[Sequence[int]] | None = None,
        data_preprocessor: Any = None,
        decoder: Config | None = None,
        auxiliary_head: Config | Sequence[Config] | None = None,
        batch_augments: Config | Sequence[Config] | None = None,
        init_cfg: Any = None,
    ) -> None:
        super().__init__(data_preprocessor, init_cfg)
        self.in_channels, self.num_classes, self.parts = in_channels, num_classes, parts
        categories, necks = len(parts or ()), Necks(neck)

        # An optimiser's stored state goes by the order of these attributes.
        self.backbone, self.necks = build_backbone(backbone, in_channels, necks), necks
        self.has_slots, channels = len(necks) > 0, _declared_widths(self.backbone)
        if not self.has_slots:  # the necks then follow the backbone, each on its level
            channels = [necks.add_slot(width) for width in channels]
        necks.check_all_placed()
        channels = [in_channels, *channels]
        self.decoder = build_on_levels(decoder, channels, categories) if decoder else None
        if self.decoder is not None:
            channels += _declared_widths(self.decoder)
        self.head = build_on_levels(head, channels, categories, num_classes=num_classes)
        self.loss = build_head_loss(self.head, loss)
        self.auxiliary_heads: Any = nn.ModuleList(
            AuxiliaryHead(config, channels, num_classes, categories)
            for config in as_list(auxiliary_head)
        )
        self.batch_augments = [MODELS.build(config) for config in as_list(batch_augments)]
        self._compiled: dict[str, Callable[..., Any]] = {}

    def init_weights(self) -> None:
        """Apply every part's `init_cfg`. The Runner calls this before training."""
        if not self.is_init:
            initialise(self)
            self.is_init = True

    def compile(self, **options: Any) -> None:
        """Compile the network and its losses in place. The weights keep their names.

        Mixing a batch and splitting logits into a `Prediction` per cloud stay in Python, where they
        cost little: a graph of them would fit only one draw, or one number of clouds.

        Args:
            options: For `torch.compile`. Unless `dynamic=False`, one graph serves all sizes.
        """
        methods = dict(loss=type(self)._losses, output=type(self)._output)
        self._compiled = {key: compile_for_batches(f, **options) for key, f in methods.items()}

    def __getstate__(self) -> dict[str, Any]:
        """A copy is not compiled, as with any module."""
        return super().__getstate__() | {"_compiled": {}}

    def levels(self, batch: PointBatch) -> list[PointBatch]:
        """Run the backbone and the necks.

        Args:
            batch: B clouds with `in_channels` features.

        Returns:
            The input, then each level of the backbone after its necks.
        """
        self.check(batch)
        if torch.compiler.is_compiling():  # their number would tie the graph to one batch size
            batch = batch.replace(origins=())
        if self.has_slots:
            return [batch, *_checked_levels(self.backbone, self.backbone(batch, self.necks))]
        levels = _checked_levels(self.backbone, self.backbone(batch))
        return [batch, *(slot(level) for slot, level in zip(self.necks, levels, strict=True))]

    def forward(self, batch: PointBatch, mode: str = "tensor") -> Any:  # type: ignore[override]
        """Run the model.

        Args:
            batch: B clouds with N points in all. Mode 'loss' needs their `label`.
            mode: 'tensor', 'predict' or 'loss'.

        Returns:
            For 'tensor' the logits, (B, K) or (N, K), and for 'predict' a `Prediction` per cloud.
            For 'loss' a dict with the total as 'loss' and, if there are several terms, each of
            them as 'loss/<name>'.
        """
        check_choice("mode", mode, self.modes)
        if mode == "loss":
            return self._compiled.get("loss", type(self)._losses)(self, self._augmented(batch))
        output = self._compiled.get("output", type(self)._output)(self, batch)
        if mode == "tensor":
            return output
        if hasattr(type(self.head), "predict"):
            return self.head.predict(output, batch)
        self._check_logits(self.head, output, batch)
        return self.predictions(output.detach(), batch)

    def parse_losses(self, losses: dict[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss to minimise, and what to log. mmengine would add the terms to their total."""
        terms = {name: value for name, value in losses.items() if name.startswith(_TERM)}
        total, logged = super().parse_losses({k: v for k, v in losses.items() if k not in terms})
        return total, {**logged, **terms}

    def check(self, batch: PointBatch) -> None:
        """Raise if the model cannot take `batch`."""
        if not isinstance(batch, PointBatch):
            raise PcsegError(
                f"The model takes a PointBatch, not a {type(batch).__name__}. "
                "PointBatch.from_dense packs (B, N, 3) positions."
            )
        # Not converted here: far from the origin, float32 would lose the shape.
        dtype = wide_type(next(self.parameters()))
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
    def num_targets(self, level: PointBatch) -> int:
        """How many rows of logits and labels go with a batch or a level."""

    @abstractmethod
    def labels_at(self, level: PointBatch, batch: PointBatch, label: Tensor) -> Tensor:
        """The labels of a level, from the `label` of the input `batch`."""

    @abstractmethod
    def predictions(self, logits: Tensor, batch: PointBatch) -> list[Prediction]:
        """One result per cloud."""

    def _all_levels(self, batch: PointBatch) -> list[PointBatch]:
        levels = self.levels(batch)
        if self.decoder is None:
            return levels
        return [*levels, *_checked_levels(self.decoder, self.decoder(levels))]

    def _output(self, batch: PointBatch) -> Any:
        return _run_head(self.head, self._all_levels(batch))

    def _augmented(self, batch: PointBatch) -> PointBatch:
        if self.training and self.batch_augments:
            self.check(batch)
            batch = batch.replace(label=self._checked_label(batch))
            for augment in self.batch_augments:
                batch = augment(batch, self.num_classes)
        return batch

    def _losses(self, batch: PointBatch) -> dict[str, Tensor]:
        with collect_losses() as terms:
            levels = self._all_levels(batch)
            for name, value in self._head_terms(self.head, self.loss, levels, batch).items():
                add_loss(name, value)
            for index, extra in enumerate(self.auxiliary_heads):
                seen = levels[: extra.level + 1]
                for name, value in self._head_terms(extra.head, extra.loss, seen, seen[-1]).items():
                    add_loss(f"aux{index}_{name}", extra.weight * value)
        first, *others = terms.values()
        shown = {_TERM + name: value.detach() for name, value in terms.items()} if others else {}
        return {"loss": sum(others, first), **shown}

    def _head_terms(
        self, head: Any, loss: nn.Module | None, levels: list[PointBatch], target: PointBatch
    ) -> Mapping[str, Tensor]:
        """The losses of a head that is given `levels`, and labels the level `target`."""
        output, batch = _run_head(head, levels), levels[0]
        if loss is None:
            return named_terms(head, head.loss(output, batch))
        self._check_logits(head, output, target)
        label = self.labels_at(target, batch, self._checked_label(batch))
        return named_terms(loss, loss(output, label))

    def _check_logits(self, head: nn.Module, logits: Tensor, target: PointBatch) -> None:
        if logits.shape[0] != self.num_targets(target):
            raise PcsegError(
                f"{type(head).__name__} gives {logits.shape[0]} rows of logits, but this "
                f"{type(self).__name__} needs {self.num_targets(target)}. A Classifier's head "
                "labels clouds. A Segmentor's labels points, which a decoder must bring back."
            )

    def _checked_label(self, batch: PointBatch) -> Tensor:
        """The batch's hard labels in int64, or its soft ones."""
        label, rows, classes = batch.label, self.num_targets(batch), self.num_classes
        if label is not None and label.shape == (rows, classes) and label.is_floating_point():
            return label
        if label is None or label.shape != (rows,):
            found = "none" if label is None else tuple(label.shape)
            raise PcsegError(
                f"The loss needs labels of shape ({rows},), or soft ones of shape "
                f"({rows}, {classes}), but got {found}."
            )
        label = label.long()
        if label.is_cpu:
            _check_labels(label, classes)
        return label


@value_check
def _check_labels(label: Tensor, classes: int) -> None:
    if not -1 <= label.min() <= label.max() < classes:
        raise PcsegError(
            f"Labels run from 0 to {classes - 1}, with -1 to ignore, but got "
            f"{int(label.min())} to {int(label.max())}."
        )


def _run_head(head: nn.Module, levels: list[PointBatch]) -> Any:
    """A head's output. Logits are widened, since a loss in half precision overflows."""
    output = head(levels)
    if not isinstance(output, Tensor):
        return output
    return output.to(wide_type(output))


def _declared_widths(part: nn.Module) -> list[int]:
    widths = getattr(part, "out_channels", None)
    if not isinstance(widths, Sequence) or not widths:
        raise PcsegError(
            f"{type(part).__name__} must list the width of each level that it returns in "
            f"out_channels, but has {widths!r}."
        )
    return list(widths)


def _checked_levels(part: nn.Module, levels: Any) -> Sequence[PointBatch]:
    """What a backbone or a decoder has returned, if it is what that part has declared."""
    name, declared = type(part).__name__, _declared_widths(part)
    if not isinstance(levels, Sequence) or not all(isinstance(x, PointBatch) for x in levels):
        raise PcsegError(f"{name} must return a list with a PointBatch for each level.")
    if (widths := [level.feat.shape[1] for level in levels]) != declared:
        raise PcsegError(f"{name} has out_channels={declared}, but returns the widths {widths}.")
    return levels
