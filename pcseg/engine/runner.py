"""mmengine's Runner, with pcseg's loops, devices and checkpoints."""

import contextlib
import dataclasses
import inspect
import logging
import multiprocessing
import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mmengine.runner
import torch
from mmengine import Config, MessageHub, MMLogger, dist
from mmengine.hooks import EarlyStoppingHook
from mmengine.model import is_model_wrapper
from torch import nn

from pcseg.engine.classes import check_classes, save_names
from pcseg.engine.config import RUN_KEYS, ConfigSource, merge, write_config
from pcseg.engine.datasets import PlainDataset
from pcseg.engine.distributed import DataParallel, join_ranks
from pcseg.engine.flags import TrainFlags
from pcseg.engine.hooks import FiniteLossHook
from pcseg.engine.internals import QuietRunner, hub_of_class, teach_runner
from pcseg.engine.loaders import scoring_loader, training_loader
from pcseg.engine.loops import ScoringLoop, TrainLoop
from pcseg.engine.overrides import differences
from pcseg.engine.plan import RunPlan, plan_run
from pcseg.engine.results import report_test
from pcseg.engine.scalars import LazyMessageHub, log_norm_lazily
from pcseg.engine.weights import fine_tune, frozen_parts, load_pretrained
from pcseg.errors import PcsegError
from pcseg.inference.building import build_model
from pcseg.inference.checkpoint import (
    Checkpoint,
    DamagedFileError,
    run_checkpoints,
    save_checkpoint,
)
from pcseg.inference.labelling import labelling_entry
from pcseg.registry import HOOKS, MODELS, PARAM_SCHEDULERS
from pcseg.settings import Settings, as_list, lookup, plain
from pcseg.structures.task import get_task


class Runner(QuietRunner):
    """mmengine's Runner for pcseg's configs. `Runner.from_cfg` makes one.

    Args:
        plan: The settings, the datasets and the checkpoint to start from.
        device: Where the model runs. With several ranks, their group has been joined.
        splits: Those whose data is read now, so that a fault in it stops the run before anything
            is written. The others are read when they are used.

    Attributes:
        settings: The config after its recipe and the flags, as plain values.
        metainfo: The task and the classes of the data.
    """

    def __init__(self, plan: RunPlan, device: torch.device, splits: Sequence[str] = ()) -> None:
        self.plan, self.settings, self.device = plan, plan.settings, device
        self.metainfo = next(iter(plan.datasets.values())).metainfo
        self.weights_path: Path | None = None  # where the model's weights are from, once loaded
        if self.settings["randomness"]["seed"] is None:
            self.settings["randomness"]["seed"] = int(dist.sync_random_seed())
        cfg = plain(self.settings)  # mmengine changes what it is given
        if cfg["randomness"]["deterministic"]:  # older torch refuses products on a GPU without it
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        mmengine.runner.set_random_seed(cfg["randomness"]["seed"])
        model = build_model(cfg["model"], self.metainfo)
        self.frozen = frozen_parts(model, cfg) if "train" in plan.datasets else []
        for name in self.frozen:
            model.get_submodule(name).requires_grad_(False)
        for split in splits:
            plan.datasets[split].full_init()
        start_method = {"mp_cfg": {"mp_start_method": multiprocessing.get_start_method()}}
        by_epoch = {"by_epoch": lookup(cfg, "train_cfg.max_iters") is None}
        super().__init__(
            model,
            cfg["work_dir"],
            **self._loop_options(cfg),
            resume=plan.resume,
            launcher="pytorch" if dist.is_distributed() else "none",  # the group has been started
            env_cfg=merge(start_method, cfg["env_cfg"]),
            default_hooks=cfg["default_hooks"],
            custom_hooks=as_list(cfg.get("custom_hooks")),
            log_processor=merge(cfg["log_processor"] or {}, by_epoch),
            log_level=cfg["log_level"],
            visualizer=cfg["visualizer"],
            default_scope="pcseg",
            randomness=cfg["randomness"],
            # mmengine's loggers are global, so two runs in one process need two names.
            experiment_name=f"{Path(cfg['work_dir']).name}_{uuid.uuid4().hex[:6]}",
            cfg=Config(self.settings, format_python_code=False),
        )
        self.logger.info(
            f"pcseg {version('pcseg')}, torch {torch.__version__}, "
            f"{self.world_size} x {self.device}, seed {self.seed}, in {self.work_dir}"
        )
        self._log(plan.notes)

    @classmethod
    def from_cfg(cls, cfg: ConfigSource, flags: TrainFlags | None = None) -> "Runner":
        """Make a runner from a config.

        Args:
            cfg: An mmengine `Config`, a dict, or a file. Its `work_dir`, `load_from`, `resume` and
                `launcher` mean what they do in mmengine.
            flags: Those of `pcseg train`.

        Returns:
            A runner with `train()`, `val()` and `test()`. No data has been read yet.
        """
        flags = flags or TrainFlags()
        plan = plan_run(cfg, flags)
        launcher = flags.launcher or plan.settings.get("launcher")
        return cls(plan, join_ranks(launcher, flags.device, plan.settings["env_cfg"]["dist_cfg"]))

    def train(self) -> nn.Module:
        """Train, from the start or from the checkpoint, and return the model."""
        if self.weights_path is not None:
            raise PcsegError("This runner has trained or tested already. Make another to train.")
        with self.plan.holding_folder():
            if dist.is_main_process():
                resolved = {k: v for k, v in self.settings.items() if k != "work_dir"}
                write_config(resolved, self.plan.folder / "resolved_config.py")
            super().train()
        self.model = self.bare_model  # DDP's wrapper would keep the process group alive
        self.weights_path = self.checkpoint_path(self.train_loop.done)
        self._take_saved_weights(self.weights_path)
        return self.model

    def val(self) -> dict[str, float]:
        """Score the validation split with the trained or loaded weights, and return the scores."""
        self._prepare_scoring("val")
        return super().val()

    def test(self, only: str | None = None) -> dict[str, float]:
        """Score the test split with the trained or loaded weights; print and save the scores.

        Args:
            only: 'miou' or 'accuracy' prints only those.

        Returns:
            The scores in percent. `test_loop.report` also has the protocol and confusion matrix.
        """
        path = self._prepare_scoring("test")
        scores = super().test()
        if dist.is_main_process():
            self.logger.info(report_test(self.test_loop, self.settings, path, only))
        return scores

    def load_checkpoint(self, filename: str | Path, *_: Any, **__: Any) -> None:
        """Load weights, all of which must fit. Unlike mmengine's method, it runs no code.

        Args:
            filename: A checkpoint, or a work folder for its last one.
        """
        checkpoint = Checkpoint(filename)
        checkpoint.load_into(self.bare_model)
        self.plan = dataclasses.replace(self.plan, checkpoint=checkpoint, resume=False)
        self.weights_path = None

    def resume(self, *_: Any, **__: Any) -> None:
        """Refused: a resumed run is built from its checkpoint's settings."""
        raise PcsegError("Set resume=True, and if need be load_from, before Runner.from_cfg.")

    def _prepare_scoring(self, split: str) -> Path:
        """Load the checkpoint, unless the model has been trained, and return the weights' file."""
        if split not in self.plan.datasets:
            raise PcsegError(f"The config sets no {split}_dataloader.")
        if self.weights_path is None:
            if (checkpoint := self.plan.checkpoint) is None:
                raise PcsegError("There are no weights to score. Train first, or set load_from.")
            check_classes(checkpoint, self.settings[f"{split}_dataloader"]["dataset"])
            checkpoint.load_into(self.bare_model)
            self.weights_path = checkpoint.path
        return self.weights_path

    def _take_saved_weights(self, path: Path) -> None:
        """A hook such as EMAHook saves other weights than those that were trained."""
        if dist.is_main_process() and path.exists():  # other nodes need not see the file
            Checkpoint(path).load_into(self.bare_model)
        for tensor in self.bare_model.state_dict().values():
            dist.broadcast(tensor)

    def _loop_options(self, cfg: Settings) -> Settings:
        """What mmengine keeps until it asks for a loop to be built."""
        options = {}
        for split in self.plan.datasets:
            options[f"{split}_dataloader"] = cfg[f"{split}_dataloader"]
            options[f"{split}_cfg"] = cfg["train_cfg"] if split == "train" else {}
            if split != "train":
                evaluator = cfg.get(f"{split}_evaluator") or cfg.get("test_evaluator")
                own = getattr(self.plan.datasets[split], "METRIC", None)
                default = {"type": own or get_task(self.metainfo["task"]).metric}
                options[f"{split}_evaluator"] = as_list(evaluator or default)
        if "train" in self.plan.datasets:
            wrapper = {"type": "AmpOptimWrapper"} if cfg["amp"] else {}
            options["optim_wrapper"] = cfg["optim_wrapper"] | wrapper
            options["param_scheduler"] = as_list(cfg.get("param_scheduler"))
            options["auto_scale_lr"] = cfg["auto_scale_lr"]
        self._options = options
        return options

    def build_train_loop(self, loop: Any) -> TrainLoop:
        if isinstance(loop, TrainLoop):
            return loop
        cfg, dataset = self._options["train_dataloader"], self.plan.datasets["train"]
        length = {k: v for k, v in loop.items() if k not in ("type", "by_epoch") and v is not None}
        return TrainLoop(self, training_loader(cfg, dataset, self.seed, self.device), **length)

    def build_val_loop(self, loop: Any) -> ScoringLoop:
        return loop if isinstance(loop, ScoringLoop) else self._scoring_loop("val")

    def build_test_loop(self, loop: Any) -> ScoringLoop:
        return loop if isinstance(loop, ScoringLoop) else self._scoring_loop("test")

    def _scoring_loop(self, split: str) -> ScoringLoop:
        cfg = {"batch_size": 1, **self._options[f"{split}_dataloader"]}
        loader = scoring_loader(cfg, self.plan.datasets[split], self.device)
        return ScoringLoop(self, loader, self._options[f"{split}_evaluator"], split)

    @property
    def bare_model(self) -> nn.Module:
        """The model without its distributed wrapper."""
        model: Any = self.model
        return model.module if is_model_wrapper(model) else model

    def set_training_mode(self) -> None:
        """Put the model in training mode, but for its frozen parts."""
        self.model.train()
        for name in self.frozen:
            self.bare_model.get_submodule(name).eval()

    def wrap_model(self, model_wrapper_cfg: None, model: nn.Module) -> nn.Module:
        model = model.to(self.device)
        if (options := self.settings["compile"]) not in (None, False):
            with _blaming("compile", RuntimeError):
                model.compile(**({} if options is True else options))
            self.logger.info("The model is compiled, so its first steps are slow.")
        if not (self.distributed and "train" in self.plan.datasets):
            return model
        if self.settings["sync_bn"]:
            model = nn.SyncBatchNorm.convert_sync_batchnorm(model)
        unused = self.settings["find_unused_parameters"]
        # Each rank gathers BatchNorm statistics of its own, which the loop averages.
        return DataParallel(model, broadcast_buffers=False, find_unused_parameters=unused)

    def build_optim_wrapper(self, optim_wrapper: Any) -> Any:
        with _blaming("optim_wrapper"):
            built = super().build_optim_wrapper(optim_wrapper)
        if hasattr(built, "clip_func"):
            log_norm_lazily(built)
        return built

    def build_message_hub(self, message_hub: None = None) -> MessageHub:
        return hub_of_class(LazyMessageHub, self.experiment_name)

    def build_param_scheduler(self, scheduler: list[dict[str, Any]]) -> list[Any]:
        """Build the schedulers for the planned length of the run."""
        loop, built = self.train_loop, []
        steps, planned_steps = loop.epoch_length, loop.planned_steps(loop.max_iters)
        for cfg in scheduler:
            target = PARAM_SCHEDULERS.get(cfg["type"])
            parameters = inspect.signature(target).parameters
            if "step_samples" in parameters:
                cfg = {"step_samples": loop.step_samples, **cfg}
            elif "total_steps" in parameters:
                cfg = {"total_steps": planned_steps, **cfg}
            else:
                end = loop.planned_epochs if cfg.get("by_epoch", True) else planned_steps
                cfg = {"end": end, **cfg}
            # Not `build`: our check of the options does not know the two that this function takes.
            supplied = dict(optimizer=self.optim_wrapper, epoch_length=steps)
            with _blaming(cfg["type"]):
                built.append(PARAM_SCHEDULERS.build_func(cfg, PARAM_SCHEDULERS, supplied))
        return built

    def load_or_resume(self) -> None:
        """Give the model the weights that its training starts from."""
        if self.weights_path is not None:  # it is about to be scored
            return
        checkpoint, model = self.plan.checkpoint, self.bare_model
        if checkpoint and self.plan.resume:
            self._resume_from(checkpoint)
        else:
            self._log(load_pretrained(model, self.settings, self.metainfo))
            if checkpoint:
                self._log(fine_tune(model, checkpoint, self.settings, self.metainfo))
        if self.frozen:
            self.logger.info(f"Frozen, with their BatchNorm statistics: {', '.join(self.frozen)}.")

    def _resume_from(self, checkpoint: Checkpoint) -> None:
        loop, old = self.train_loop, {**checkpoint.metainfo, "samples": checkpoint.meta["samples"]}
        new = {**plain(self.metainfo), "samples": len(self.train_dataloader.dataset)}
        for key in old.keys() & new.keys():
            for where, before, now in differences(old[key], new[key], key):
                raise PcsegError(
                    f"The data has changed since {checkpoint.path}: it had {where}={before!r}, "
                    f"and has {now!r}. Start a new run from it with --load-from."
                )
        if self.plan.resumes_in_place and dist.is_main_process():
            self._save_new_names()
        self.call_hook("after_load_checkpoint", checkpoint=checkpoint.content)
        checkpoint.load_into(self.bare_model)
        # Rates are not restored: the schedules are replayed, for this number of ranks.
        saved, state = checkpoint.content["optimizer"], self.optim_wrapper.state_dict()
        state |= {
            key: saved[key] for key in ("state", "loss_scaler") if key in state and saved[key]
        }
        self.optim_wrapper.load_state_dict(state)
        loop.skip_to(checkpoint.meta[loop.unit])
        self.logger.info(
            f"Resuming {checkpoint.path}, with its settings, "
            f"after {loop.unit} {loop.done} of {loop.length}."
        )

    def _save_new_names(self) -> None:
        """Carry renamed classes into the run's files, also if it has no epochs left to save."""
        folder = self.plan.folder
        for path in [*run_checkpoints(folder).values(), *folder.glob("best.pth")]:
            with contextlib.suppress(DamagedFileError):
                save_names(Checkpoint(path), self.settings["train_dataloader"]["dataset"])

    def checkpoint_path(self, done: int) -> Path:
        """The file of the checkpoint after this many epochs, or iterations."""
        return self.plan.folder / f"{self.train_loop.unit}_{done}.pth"

    @cached_property
    def _labelling(self) -> Settings | None:
        if isinstance(self.train_dataloader.dataset, PlainDataset):
            return None
        return labelling_entry(self.settings)

    @dist.master_only
    def save_checkpoint(self, path: Path, done: int, resumable: bool = True, **meta: Any) -> None:
        """Save the run as it is now.

        Args:
            path: The file.
            done: The epochs, or iterations, that the run has done.
            resumable: Whether to save the optimizer's state too.
            meta: Further entries for the checkpoint's `meta`.
        """
        for hook in self.hooks:  # it would name the files, but only one rank comes here
            if isinstance(hook, FiniteLossHook) and not self.distributed:
                hook.check()
        weights, unit = self.bare_model.state_dict(), self.train_loop.unit
        if broken := [name for name, value in weights.items() if not value.isfinite().all()]:
            raise PcsegError(f"{broken[0]} is not finite after {unit} {done}, so it was not saved.")
        imports = as_list(lookup(self.settings, "custom_imports.imports"))
        meta |= self.plan.meta | {"epoch": self.epoch, unit: done}
        meta |= dict(
            samples=len(self.train_dataloader.dataset),
            imports=[name for name in imports if not name.startswith("pcseg.")],
            pcseg_version=version("pcseg"),
        )
        content = dict(
            config={key: self.settings.get(key) for key in RUN_KEYS},
            metainfo=plain(self.metainfo),
            meta=meta,
            labelling=self._labelling,
            state_dict={name: value.cpu() for name, value in weights.items()},
        )
        if resumable:
            content["optimizer"] = self.optim_wrapper.state_dict()
        self.call_hook("before_save_checkpoint", checkpoint=content)
        save_checkpoint(path, content)

    def register_default_hooks(self, hooks: Mapping[str, Any]) -> None:
        """The default runtime lists them all, so mmengine's are not added."""
        self.register_custom_hooks([hook for hook in hooks.values() if hook])

    def register_hook(self, hook: Any, priority: Any = None) -> None:
        """A test leaves out early stopping, which insists on a training loop."""
        kind = HOOKS.get(str(hook["type"])) if isinstance(hook, Mapping) else type(hook)
        if "train" in self.plan.datasets or not issubclass(kind, EarlyStoppingHook):
            super().register_hook(hook, priority)

    def build_logger(self, *args: Any, **kwargs: Any) -> MMLogger:
        logger = super().build_logger(*args, **kwargs)
        logger.addFilter(_is_news)
        return logger

    def dump_config(self) -> None:
        """Training writes the resolved config; testing must leave it as it is."""

    def _log(self, lines: Sequence[str]) -> None:
        for line in lines:
            self.logger.info(line)


def _is_ours(cfg: Any) -> bool:
    """Whether a config is pcseg's, and not that of another library on mmengine."""
    kind = lookup(dict(cfg), "model.type")
    name = getattr(kind, "__name__", str(kind))
    is_registered = MODELS.get(name) is not None and name in MODELS.module_dict
    return is_registered and cfg.get("default_scope") in (None, "pcseg")


teach_runner(_is_ours, Runner.from_cfg)


@contextlib.contextmanager
def _blaming(what: str, *others: type[Exception]) -> Iterator[None]:
    """torch and mmengine refuse a bad value in many ways, none of which names its setting."""
    refusals: tuple[type[Exception], ...] = (AssertionError, TypeError, ValueError, *others)
    try:
        yield
    except refusals as error:
        raise PcsegError(f"Cannot build {what}: {error}") from error


def _is_news(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Hooks will be executed")
