"""Stop a run whose loss is no longer a number."""

from typing import Any

from mmengine.dist import all_gather_object
from mmengine.hooks import Hook
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.registry import HOOKS


@HOOKS.register_module()
class FiniteLossHook(Hook):
    """Names the files of the step, before spoilt weights can replace a good checkpoint.

    Args:
        interval: Reading a loss on a GPU waits for it, so there the losses of so many steps are
            read together. So are those left before a validation, and at the end of an epoch.
    """

    def __init__(self, interval: int = 50) -> None:
        self.interval = interval
        self._unread: list[tuple[Tensor, tuple[int, int, list[str]]]] = []

    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        loss = outputs["loss"].detach()
        self._unread.append((loss, (runner.epoch + 1, batch_idx + 1, data_batch["batch"].names)))
        if loss.is_cpu or self.every_n_inner_iters(batch_idx, self.interval):
            self.check()

    def after_train_epoch(self, runner: Any) -> None:
        self.check()

    def before_val(self, runner: Any) -> None:
        self.check()

    def check(self) -> None:
        """Raise for the first unread step whose loss is not finite. All ranks call it."""
        unread, self._unread = self._unread, []
        broken = [(where, loss.item()) for loss, where in unread if not loss.isfinite()]
        if unread and not unread[0][0].is_cpu:  # by now, one rank's fault has reached the others
            broken = [step for steps in all_gather_object(broken) for step in steps]
        if broken:
            (epoch, step, names), value = min(broken)
            raise PcsegError(
                f"The loss is {value} in epoch {epoch}, step {step}, on {', '.join(names)}. Look "
                "at these files, or lower the learning rate. Earlier checkpoints are intact."
            )
