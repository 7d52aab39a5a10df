"""Step the schedulers by the run's progress."""

import warnings
from typing import Any

from mmengine.hooks import Hook

from pcseg.registry import HOOKS


@HOOKS.register_module()
class ParamSchedulerHook(Hook):
    """Keeps the schedulers at the same share of the planned run as training is of the real one.

    So `--epochs` compresses any scheduler without knowing its options, and a resumed run finds
    its rate by replaying the schedule, on any number of ranks.
    """

    priority = "HIGHEST"  # before the rate is logged

    def before_train(self, runner: Any) -> None:
        self.steps = 0
        # In mmengine's order: at the end of an epoch, those that count steps go first.
        self.schedulers = sorted(runner.param_schedulers, key=lambda one: one.by_epoch)

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        epoch_length = len(runner.train_dataloader)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Detected call of `scheduler.step")  # in a replay
            while self.steps < runner.train_loop.planned_steps(runner.iter):
                self.steps += 1
                for scheduler in self.schedulers:
                    if not scheduler.by_epoch or self.steps % epoch_length == 0:
                        scheduler.step()
