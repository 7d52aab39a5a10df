"""All that adapts mmengine to point clouds."""

from pcseg.engine import amp, hooks, optimizers, schedulers
from pcseg.engine.config import import_plugins, load_config
from pcseg.engine.flags import TrainFlags
from pcseg.engine.model import init_model
from pcseg.engine.runner import Runner
from pcseg.engine.testing import ScoreFlags, run_test
from pcseg.engine.training import run_training

__all__ = [
    "Runner",
    "ScoreFlags",
    "TrainFlags",
    "amp",
    "hooks",
    "import_plugins",
    "init_model",
    "load_config",
    "optimizers",
    "run_test",
    "run_training",
    "schedulers",
]
