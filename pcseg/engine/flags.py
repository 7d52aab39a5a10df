"""Turn a config and the flags of `train` into the settings of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcseg.engine.checks import require
from pcseg.engine.config import INHERITED, RUN_KEYS, merge
from pcseg.engine.overrides import apply_options, differences
from pcseg.engine.recipes import with_recipe
from pcseg.errors import PcsegError
from pcseg.inference.checkpoint import Checkpoint
from pcseg.settings import Settings, as_list, lookup


@dataclass(frozen=True)
class TrainFlags:
    """The flags of `pcseg train`. One that is left out leaves the config as it is.

    Args:
        data_root: The dataset's folder.
        work_dir: For logs and checkpoints. By default `work_dirs/<config name>`.
        epochs: Go through the whole schedule in this many epochs.
        recipe: One of the config's `recipes`.
        seed: Decides the first weights, the order of the samples and their augmentation.
        resume: True goes on from the last checkpoint in the work folder, and a path from that one.
        load_from: A checkpoint or work folder to fine-tune.
        holdout: The share of the training split to validate on.
        amp: Train in mixed precision.
        auto_scale_lr: Scale the learning rate with the batch size of all ranks together.
        options: Changes to the config by dotted key, as with `--cfg-options`.
        launcher: 'none', 'pytorch', 'slurm' or 'mpi'. torchrun is recognised by itself.
        device: Such as 'cpu' or 'cuda:1'. By default a GPU if there is one.
        workers: The number of processes that load data.
        load_only: Take only these parts from `load_from`, such as `["backbone"]`.
    """

    data_root: str | Path | None = None
    work_dir: str | Path | None = None
    epochs: int | None = None
    recipe: str | None = None
    seed: int | None = None
    resume: bool | str | Path = False
    load_from: str | Path | None = None
    holdout: float | None = None
    amp: bool = False
    auto_scale_lr: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)
    launcher: str | None = None
    device: str | None = None
    workers: int | None = None
    load_only: str | Sequence[str] | None = None


def chosen_recipe(cfg: Settings, flags: TrainFlags) -> str | None:
    """The recipe to apply. A resolved config names its recipe, but has it merged in already."""
    return flags.recipe or (cfg.get("recipe") if cfg.get("recipes") else None)


def new_run(cfg: Settings, flags: TrainFlags) -> Settings:
    """The recipe first, then `--cfg-options`, then the other flags."""
    if recipe := chosen_recipe(cfg, flags):
        cfg = with_recipe(cfg, recipe)
    cfg = _without_recipes(cfg)
    if any(key.startswith("recipe") for key in flags.options):
        raise PcsegError("Choose a recipe with --recipe. --cfg-options then changes its result.")
    # The rate suits the config's batch size on one device, whatever the command line makes of it.
    batch_size = lookup(cfg, "train_dataloader.batch_size")
    cfg = apply_options(
        merge({"auto_scale_lr": {"base_batch_size": batch_size}}, cfg), flags.options
    )
    require(cfg, "model", "train_dataloader.dataset", "train_dataloader.batch_size")
    require(cfg, "optim_wrapper", "train_cfg")
    if flags.epochs is not None:
        if lookup(cfg, "train_cfg.max_iters") is not None:
            raise PcsegError(
                "--epochs cannot be used: this config trains by iterations. "
                "Pass --cfg-options train_cfg.max_iters=N."
            )
        require(cfg, "train_cfg.max_epochs")
        cfg["train_cfg"].setdefault("planned_epochs", cfg["train_cfg"]["max_epochs"])
    if flags.holdout is not None:
        cfg["val_dataloader"] = _held_out_loader(cfg, flags.holdout)
    for options in _options_of_flags(flags).values():
        cfg = apply_options(cfg, options)
    return with_absolute_roots(cfg)


def resumed_run(cfg: Settings, flags: TrainFlags, checkpoint: Checkpoint) -> Settings:
    """What decides the weights comes from the checkpoint; logging and the like from `cfg`."""
    if "optimizer" not in checkpoint.content:
        raise PcsegError(f"{checkpoint.path} holds weights only. Use it with --load-from.")
    cfg = _without_recipes(cfg) | checkpoint.settings(*RUN_KEYS)
    old_root = lookup(cfg, "train_dataloader.dataset.data_root")
    # Another machine may need other loaders, and may keep the data elsewhere.
    free = ["num_workers", "batch_size", "pin_memory", "persistent_workers", "prefetch_factor"]
    free += ["data_root"] if old_root and not Path(old_root).exists() else []
    for flag, options in {"--cfg-options": flags.options, **_options_of_flags(flags)}.items():
        changed = with_absolute_roots(apply_options(cfg, options))
        for key, old, new in differences(cfg, changed):
            steps = key.split(".")
            if steps[0] in RUN_KEYS and steps[-1] not in free and "init_cfg" not in steps:
                raise PcsegError(
                    f"{flag} conflicts with --resume: {checkpoint.path} has {key}={old!r}, not "
                    f"{new!r}. Leave it out, or start a new run with --load-from and --work-dir."
                )
        cfg = changed
    return cfg


def with_absolute_roots(cfg: Settings) -> Settings:
    """So that a checkpoint finds its data from any folder."""
    keys = [f"{mode}_dataloader.dataset.data_root" for mode in ("train", "val", "test")]
    roots = {key: absolute(str(lookup(cfg, key))) for key in keys if lookup(cfg, key) is not None}
    return apply_options(cfg, roots)


def absolute(path: str | Path | None) -> str | None:
    """One spelling for a path."""
    return None if path is None else str(Path(path).expanduser().resolve())


def _options_of_flags(flags: TrainFlags) -> dict[str, dict[str, Any]]:
    """The flags that were given, as changes to the config."""
    table = {
        "--recipe": ("recipe", flags.recipe),
        "--epochs": ("train_cfg.max_epochs", flags.epochs),
        "--seed": ("randomness.seed", flags.seed),
        "--data-root": ("dataset.data_root", flags.data_root),
        "--holdout": ("train_dataloader.dataset.holdout", flags.holdout),
        "--load-from": ("load_from", absolute(flags.load_from)),
        "--load-only": ("load_only", as_list(flags.load_only) or None),
        "--amp": ("amp", flags.amp or None),
        "--auto-scale-lr": ("auto_scale_lr.enable", flags.auto_scale_lr or None),
    }
    return {flag: {key: value} for flag, (key, value) in table.items() if value is not None}


def _without_recipes(cfg: Settings) -> Settings:
    return {key: value for key, value in cfg.items() if key not in ("recipes", INHERITED)}


def _held_out_loader(cfg: Settings, share: float) -> Settings:
    """A share of the training split, preprocessed as the test split is."""
    train, test = cfg["train_dataloader"]["dataset"], lookup(cfg, "test_dataloader.dataset") or {}
    if test.get("held_out"):
        raise PcsegError("--holdout cannot be used: this config's test data is its held-out share.")
    scoring = {key: test[key] for key in ("pipeline", "num_points", "crop") if key in test}
    dataset = {key: value for key, value in train.items() if key != "augment"} | scoring
    return {"dataset": dataset | dict(test_mode=True, holdout=share, held_out=True)}
