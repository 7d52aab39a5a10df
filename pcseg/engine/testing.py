"""A test run, from a checkpoint to a table and metrics.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcseg.engine.checks import check_config, require
from pcseg.engine.classes import NAMING_KEYS, check_classes, describe_renaming
from pcseg.engine.config import ConfigSource, load_config, merge
from pcseg.engine.datasets import PlainDataset, build_dataset, refuse_seen
from pcseg.engine.distributed import process_group
from pcseg.engine.flags import with_absolute_roots
from pcseg.engine.overrides import apply_options, brief, differences
from pcseg.engine.plan import WRITTEN_TEST_DATASET, RunPlan
from pcseg.engine.runner import Runner
from pcseg.errors import PcsegError
from pcseg.evaluation import Report
from pcseg.inference.checkpoint import Checkpoint
from pcseg.settings import Settings, lookup
from pcseg.structures.task import get_task

_DATASET = "test_dataloader.dataset"
_HOLDOUT = "holdout"  # the --split that means what --holdout kept back
# Options of a dataset that belong to the model: what its inputs are, and in which units.
_CHANNELS = ("features", "signals", "standardise")
_INPUTS = (*_CHANNELS, "unit", "scale", "voxel_size")
# Those that say which part of the same files the model has not been trained on.
_UNSEEN = ("test_area", "test_region")
# Those that any dataset of the same task can take over.
_PREPARATION = ("pipeline", "num_points", "shuffle", "block_size", "overlap", "crop")


@dataclass(frozen=True)
class ScoreFlags:
    """The flags of `pcseg test`.

    Args:
        only: 'miou' or 'accuracy' prints only those scores, as `--eval` does.
        data_root: The dataset's folder.
        work_dir: For the scores. By default the checkpoint's folder.
        split: A split of the dataset, or 'holdout' for what training kept back.
        num_points: The points in one view. Every point is still scored.
        tta: Vote over more views of each sample.
        show_dir: A folder for a picture and coloured PLY files of each sample.
        options: Changes to the config by dotted key, as with `--cfg-options`.
        launcher: 'none', 'pytorch', 'slurm' or 'mpi'. torchrun is recognised by itself.
        device: Such as 'cpu' or 'cuda:1'. By default a GPU if there is one.
        workers: The number of processes that load data.
    """

    only: str | None = None
    data_root: str | Path | None = None
    work_dir: str | Path | None = None
    split: str | None = None
    num_points: int | None = None
    tta: bool = False
    show_dir: str | Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    launcher: str | None = None
    device: str | None = None
    workers: int | None = None


def run_test(
    config: ConfigSource, checkpoint: str | Path, flags: ScoreFlags | None = None
) -> Report:
    """Score a checkpoint on a config's test data, as `pcseg test` does.

    Args:
        config: A file, `pcseg::` and the path of a shipped one, a dict, or an mmengine `Config`.
        checkpoint: A file, or a work folder for its last checkpoint. It supplies the model.
        flags: Changes to the config, and where and how to run.

    Returns:
        The scores with their protocol. A split without labels has no scores.
    """
    flags = flags or ScoreFlags()
    written, trained = load_config(config), Checkpoint(checkpoint)
    require(written, _DATASET)
    is_held_out = flags.split == _HOLDOUT
    asked = lookup(written, _DATASET)
    dataset = _held_out(trained, asked) if is_held_out else _test_dataset(trained, asked)
    stored = {**trained.settings("model"), _DATASET: dataset, "work_dir": trained.path.parent}
    cfg, written = _with_flags(apply_options(written, stored), flags), _with_flags(written, flags)
    cfg = merge(cfg, {"visualizer": {"vis_backends": []}})
    check_config(cfg)
    if flags.split is None:
        refuse_seen(trained.settings("train_dataloader"), lookup(cfg, _DATASET))
    notes = describe_renaming(check_classes(trained, lookup(cfg, _DATASET)))
    notes += unused_settings(written, cfg, *(["model"] if is_held_out else ["model", _DATASET]))
    if flags.only == "miou" and not get_task(trained.metainfo["task"]).per_point:
        raise PcsegError("A classifier has no mIoU. Use --eval accuracy.")

    plan = RunPlan(cfg, {"test": build_dataset(lookup(cfg, _DATASET))}, trained, notes=notes)
    launcher = flags.launcher or cfg.get("launcher")
    with process_group(launcher, flags.device, cfg["env_cfg"]["dist_cfg"]) as device:
        runner = Runner(plan, device, ["test"])
        runner.test(flags.only)
        return runner.test_loop.report


def unused_settings(written: Settings, used: Settings, *keys: str) -> list[str]:
    """A line for each setting under `keys` in which a checkpoint overrules a config."""
    return [
        f"Using the data in {new}, as in training."
        if where.endswith(".data_root")
        else f"{where} is {brief(new)} as in the checkpoint, not {brief(old)} as in the config."
        for key in keys
        for where, old, new in differences(lookup(written, key), lookup(used, key), key)
        if "init_cfg" not in where.split(".")
    ]


def _held_out(trained: Checkpoint, asked: Settings) -> Settings:
    """What `--holdout` kept back, with the config's names for the classes."""
    dataset = lookup(trained.settings("val_dataloader"), "val_dataloader.dataset")
    if dataset is None:
        raise PcsegError(f"{trained.path} was trained without --holdout.")
    return dataset | {key: asked[key] for key in NAMING_KEYS if key in asked and key in dataset}


def _test_dataset(trained: Checkpoint, asked: Settings) -> Settings:
    """The config's dataset where it states a value, and else the checkpoint's."""
    stored = trained.scoring_dataset()
    inputs = {key: stored[key] for key in _INPUTS if key in stored}
    is_same_type = asked.get("type") == stored.get("type")
    if not is_same_type:
        check_classes(trained, asked)  # first, since another task has other options
        if isinstance(build_dataset(asked), PlainDataset):
            return asked
    asked = {key: value for key, value in asked.items() if key not in _CHANNELS}
    if not is_same_type:
        return {key: stored[key] for key in _PREPARATION if key in stored} | asked | inputs
    # A value that the config had in training too yields to the flags that the run was given.
    before = trained.meta.get(WRITTEN_TEST_DATASET) or {}
    stated = {
        key: value for key, value in asked.items() if key not in before or before[key] != value
    }
    if root := asked.get("data_root"):
        if Path(root).expanduser().exists():
            stated["data_root"] = root
        elif not before and "data_root" in stored:  # the run may have had it from --data-root
            del stated["data_root"]
    dataset = {key: value for key, value in stored.items() if key in asked or key not in before}
    dataset |= stated | inputs
    if dataset.get("files") == stored.get("files"):
        return dataset | {key: stored[key] for key in _UNSEEN if key in stored}
    return {key: value for key, value in dataset.items() if key in asked or key not in _UNSEEN}


def _with_flags(cfg: Settings, flags: ScoreFlags) -> Settings:
    given = {
        "work_dir": flags.work_dir,
        "default_hooks.pictures": flags.show_dir
        and dict(type="PictureHook", show_dir=flags.show_dir),
        "test_dataloader.num_workers": flags.workers,
        f"{_DATASET}.data_root": flags.data_root,
        f"{_DATASET}.split": None if flags.split == _HOLDOUT else flags.split,
        f"{_DATASET}.num_points": flags.num_points,
        f"{_DATASET}.tta": flags.tta or None,
    }
    options = {**flags.options, **{key: value for key, value in given.items() if value is not None}}
    return with_absolute_roots(apply_options(cfg, options))
