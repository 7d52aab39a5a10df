"""pcseg's hooks. One with the name of an mmengine hook takes its place."""

from pcseg.engine.hooks.batch_norm import BatchNormHook
from pcseg.engine.hooks.finite_loss import FiniteLossHook
from pcseg.engine.hooks.logger import LoggerHook
from pcseg.engine.hooks.pictures import PictureHook
from pcseg.engine.hooks.saving import CheckpointHook
from pcseg.engine.hooks.scheduling import ParamSchedulerHook

__all__ = [
    "BatchNormHook",
    "CheckpointHook",
    "FiniteLossHook",
    "LoggerHook",
    "ParamSchedulerHook",
    "PictureHook",
]
