"""Stop a run whose loss is no longer a number."""

from typing import Any

from mmengine.hooks import Hook

from pcseg.errors import PcsegError
from pcseg.registry import HOOKS


@HOOKS.register_module()
class FiniteLossHook(Hook):
    """Names the files of the step, before spoilt weights can replace a good checkpoint."""

    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if not outputs["loss"].isfinite():
            raise PcsegError(
                f"The loss is {outputs['loss'].item()} in epoch {runner.epoch + 1}, step "
                f"{batch_idx + 1}, on {', '.join(data_batch['batch'].names)}. Look at these "
                "files, or lower the learning rate. Earlier checkpoints are intact."
            )
