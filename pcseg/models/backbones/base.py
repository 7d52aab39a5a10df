"""What a backbone is."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from torch import nn

from pcseg.errors import PcsegError
from pcseg.registry import MODELS

StageMaker = Callable[..., nn.Module]


class Backbone:
    """A list of stages, each made by a call with `in_channels=` once that width is known.

    A stage is a module that maps one `PointBatch` to the next level and has `out_channels`.
    The task makes and runs the stages, so that it can put necks between them.
    """

    def __init__(self, stages: Sequence[StageMaker]) -> None:
        if not stages:
            raise PcsegError(f"{type(self).__name__} needs at least one stage.")
        self.stages = list(stages)


def stage_from_config(config: Any, **defaults: Any) -> StageMaker:
    """A maker of the stage that `config` describes, with `defaults` for what it omits."""
    return functools.partial(_build, {**defaults, **config})


def _build(config: dict[str, Any], in_channels: int) -> nn.Module:
    return MODELS.build({**config, "in_channels": in_channels})
