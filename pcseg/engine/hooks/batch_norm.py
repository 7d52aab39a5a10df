"""Look after BatchNorm's running statistics."""

from typing import Any

import torch
from mmengine.hooks import EMAHook, Hook
from torch.nn.modules.batchnorm import _BatchNorm

from pcseg.engine.distributed import average_buffers
from pcseg.registry import HOOKS


@HOOKS.register_module()
class BatchNormHook(Hook):
    """Follows the config's `bn_momentum`, and re-estimates the statistics after the last epoch.

    Running statistics trail the weights, and were gathered with dropout on. The final ones are
    a plain mean over at most `batches` training batches, run as in evaluation; 0 turns that off.
    Frozen layers keep theirs.
    """

    def __init__(self, batches: int = 50) -> None:
        self.batches = batches

    def before_train(self, runner: Any) -> None:
        modules = runner.bare_model.named_modules()
        self.norms = {name: module for name, module in modules if isinstance(module, _BatchNorm)}
        self.unfrozen: list[str] = []

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        if rule := runner.settings.get("bn_momentum"):
            seen = runner.train_loop.planned_steps(runner.iter) * runner.train_loop.step_samples
            momentum = max(
                rule["floor"], rule["start"] * rule["gamma"] ** (seen // rule["samples"])
            )
            for norm in self.norms.values():
                norm.momentum = momentum

    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        # Noted now, since validation hides which they are.
        self.unfrozen = [name for name, norm in self.norms.items() if norm.training]

    def after_train_epoch(self, runner: Any) -> None:
        if runner.iter == runner.max_iters:
            self._re_estimate(runner)

    def after_train(self, runner: Any) -> None:
        if runner.iter < runner.max_iters:  # a hook has stopped the run early
            self._re_estimate(runner)

    @torch.no_grad()
    def _re_estimate(self, runner: Any) -> None:
        if not (self.batches and self.unfrozen):
            return
        runner.logger.info("Re-estimating the BatchNorm statistics.")
        # With an EMAHook, it is the averaged weights that are validated and saved.
        averages = [hook.ema_model.module for hook in runner.hooks if isinstance(hook, EMAHook)]
        model = (averages[0] if averages else runner.bare_model).eval()
        norms = {name: model.get_submodule(name) for name in self.unfrozen}
        momentum_of = {norm: norm.momentum for norm in norms.values()}
        loader = runner.train_dataloader
        loader.batch_sampler.set_epoch(runner.max_epochs, slice(self.batches))
        for count, data in enumerate(loader, 1):
            for norm in momentum_of:
                norm.train().momentum = 1 / count
            with torch.compiler.set_stance("force_eager"):  # too few batches to repay compiling
                model(**model.data_preprocessor(data), mode="tensor")
        for norm, momentum in momentum_of.items():
            norm.momentum = momentum
        average_buffers(model)
        # EMAHook validates by putting the averaged weights beside the trained model's statistics.
        for name, norm in norms.items():
            for target, source in zip(self.norms[name].buffers(), norm.buffers(), strict=True):
                target.copy_(source)
        runner.set_training_mode()
