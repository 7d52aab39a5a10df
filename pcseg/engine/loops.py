"""The loops that train and score."""

from typing import Any

from mmengine.runner import BaseLoop, EpochBasedTrainLoop, set_random_seed
from torch import nn
from torch.utils.data import DataLoader

from pcseg.engine.distributed import average_buffers
from pcseg.engine.loaders import derive_seed
from pcseg.evaluation import Report, score_sample


class TrainLoop(EpochBasedTrainLoop):
    """Epochs that depend on the seed and their number alone, so that a resumed run is exact.

    Schedules are written for `planned_epochs`, and are gone through in `max_epochs`.
    """

    def __init__(
        self,
        runner: Any,
        dataloader: DataLoader,
        max_epochs: int,
        planned_epochs: int | None = None,
        val_begin: int = 1,
        val_interval: int = 1,
    ) -> None:
        self.planned_epochs = planned_epochs or max_epochs
        val_begin, val_interval = (
            max(1, round(epochs * max_epochs / self.planned_epochs))
            for epochs in (val_begin, val_interval)
        )
        super().__init__(runner, dataloader, max_epochs, val_begin, val_interval)
        self.step_samples = len(self.dataloader.dataset) / len(dataloader)

    def planned_steps(self, steps: int) -> int:
        """How far the schedules have come after this many steps."""
        return steps * self.planned_epochs // self.max_epochs

    def skip_to(self, epoch: int) -> None:
        """Go on after `epoch` epochs, however many ranks took them."""
        self._epoch, self._iter = epoch, epoch * len(self.dataloader)

    def run_epoch(self) -> None:
        self.dataloader.batch_sampler.set_epoch(self.epoch)
        set_random_seed(derive_seed(self.runner.seed, self.epoch, self.runner.rank))
        # Gradients accumulate within an epoch only: a checkpoint does not hold them. The model is
        # wanted for a warning, which the runner has given.
        self.runner.optim_wrapper.initialize_count_status(nn.Identity(), 0, len(self.dataloader))
        super().run_epoch()

    def run_iter(self, idx: int, data_batch: Any) -> None:
        super().run_iter(idx, data_batch)
        if idx + 1 == len(self.dataloader):
            average_buffers(self.runner.model)


class ScoringLoop(BaseLoop):
    """Validation or testing. Samples are scored one by one, so none can affect another.

    A hook's `after_val_iter` or `after_test_iter` gets a list of `ScoredSample` as `outputs`.
    """

    def __init__(self, runner: Any, dataloader: DataLoader, evaluator: Any, mode: str) -> None:
        super().__init__(runner, dataloader)
        self.mode = mode
        self.evaluator = runner.build_evaluator(evaluator)
        self.evaluator.dataset_meta = self.dataloader.dataset.metainfo

    def run(self) -> Report:
        call, dataset = self.runner.call_hook, self.dataloader.dataset
        call(f"before_{self.mode}")
        call(f"before_{self.mode}_epoch")
        model = self.runner.bare_model.eval()
        for index, samples in enumerate(self.dataloader):
            call(f"before_{self.mode}_iter", batch_idx=index, data_batch=samples)
            scored = [score_sample(model, sample) for sample in samples]
            self.evaluator.process(scored, samples)
            call(f"after_{self.mode}_iter", batch_idx=index, data_batch=samples, outputs=scored)
        report = Report.of(
            self.evaluator.evaluate(len(dataset)), dataset.protocol, dataset.metainfo
        )
        self.report = report
        call(f"after_{self.mode}_epoch", metrics=report.scores)
        call(f"after_{self.mode}")
        return report
