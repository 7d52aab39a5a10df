"""Look after BatchNorm's running statistics."""

import itertools
from typing import Any

import torch
from mmengine.hooks import Hook
from torch.nn.modules.batchnorm import _BatchNorm

from pcseg.engine.distributed import average_buffers
from pcseg.registry import HOOKS


@HOOKS.register_module()
class BatchNormHook(Hook):
    """Follows the config's `bn_momentum`, and re-estimates the statistics after the last epoch.

    Running statistics trail the weights, and were gathered with dropout on. The final ones are
    a plain mean over at most `batches` training batches, run as in evaluation; 0 turns that off.
    """

    def __init__(self, batches: int = 50) -> None:
        self.batches = batches

    def before_train(self, runner: Any) -> None:
        self.norms = [m for m in runner.bare_model.modules() if isinstance(m, _BatchNorm)]
        self.unfrozen = self.norms

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        if rule := runner.settings.get("bn_momentum"):
            seen = runner.train_loop.planned_steps(runner.iter) * runner.train_loop.step_samples
            momentum = max(
                rule["floor"], rule["start"] * rule["gamma"] ** (seen // rule["samples"])
            )
            for norm in self.norms:
                norm.momentum = momentum

    def after_train_epoch(self, runner: Any) -> None:
        self.unfrozen = [norm for norm in self.norms if norm.training]  # validation hides which
        if self.is_last_train_epoch(runner):
            self._re_estimate(runner)

    def after_train(self, runner: Any) -> None:
        if runner.epoch < runner.max_epochs:  # a hook has stopped the run early
            self._re_estimate(runner)

    @torch.no_grad()
    def _re_estimate(self, runner: Any) -> None:
        momentum_of = {norm: norm.momentum for norm in self.unfrozen}
        if not (self.batches and momentum_of):
            return
        runner.logger.info("Re-estimating the BatchNorm statistics.")
        model, loader = runner.bare_model.eval(), runner.train_dataloader
        loader.batch_sampler.set_epoch(runner.max_epochs)
        for count, data in enumerate(itertools.islice(loader, self.batches), 1):
            for norm in momentum_of:
                norm.train().momentum = 1 / count
            model(**model.data_preprocessor(data), mode="tensor")
        for norm, momentum in momentum_of.items():
            norm.momentum = momentum
        average_buffers(model.train())
