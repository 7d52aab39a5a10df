"""All that adapts mmengine to point clouds."""

from pcseg.engine import amp, hooks, schedulers
from pcseg.engine.building import build_model, choose_device
from pcseg.engine.checkpoint import Checkpoint
from pcseg.engine.config import import_plugins, load_config
from pcseg.engine.flags import TrainFlags
from pcseg.engine.testing import ScoreFlags, run_test
from pcseg.engine.training import run_training

__all__ = [
    "Checkpoint",
    "ScoreFlags",
    "TrainFlags",
    "amp",
    "build_model",
    "choose_device",
    "hooks",
    "import_plugins",
    "load_config",
    "run_test",
    "run_training",
    "schedulers",
]
