"""Build the datasets of a run, be they pcseg's or plain torch ones."""

import contextlib
import random
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch.utils.data import Dataset, IterableDataset

from pcseg.engine.checks import require
from pcseg.engine.loaders import derive_seed
from pcseg.engine.overrides import differences
from pcseg.errors import PcsegError
from pcseg.registry import DATASETS
from pcseg.settings import Settings, lookup, plain
from pcseg.structures import Origin, PointBatch, PointCloud, Sample
from pcseg.structures.task import get_task


def build_dataset(cfg: Settings, scored: bool = True) -> Any:
    """The dataset that `cfg` describes. A plain torch one is wrapped, for training or scoring."""
    dataset = DATASETS.build(cfg)
    return dataset if hasattr(type(dataset), "protocol") else PlainDataset(dataset, scored)


def build_datasets(cfg: Settings) -> dict[str, Any]:
    """The dataset of each split of a run. None of pcseg's own has read its data yet."""
    modes = [mode for mode in ("train", "val", "test") if cfg.get(f"{mode}_dataloader")]
    needed = {*modes, "test"} if cfg["test_after_training"] else modes
    require(cfg, *(f"{mode}_dataloader.dataset" for mode in needed))
    datasets = {
        mode: build_dataset(cfg[f"{mode}_dataloader"]["dataset"], mode != "train") for mode in modes
    }
    for mode in ["val", "test"] if cfg["test_after_training"] else ["val"]:
        refuse_seen(cfg, lookup(cfg, f"{mode}_dataloader.dataset") or {})
    for mode, dataset in datasets.items():
        if getattr(dataset, "test_mode", mode != "train") != (mode != "train"):
            raise PcsegError(f"{mode}_dataloader.dataset needs test_mode={mode != 'train'}.")
        for key, trained, scored in differences(
            _must_agree(datasets["train"]), _must_agree(dataset)
        ):
            raise PcsegError(
                f"The train dataset has {key}={trained!r}, but the {mode} dataset {scored!r}. "
                "--cfg-options dataset.KEY=VALUE sets an option in both."
            )
    return datasets


def refuse_seen(run: Settings, scored: Settings) -> None:
    """Refuse to score a dataset's val split after a run on its trainval."""
    trained = lookup(run, "train_dataloader.dataset") or {}
    splits = trained.get("split"), scored.get("split")
    if splits == ("trainval", "val") and trained["type"] == scored["type"]:
        raise PcsegError(
            "A model that trains on trainval has seen val, so a score there means nothing. "
            "Score the split test, or train with --holdout."
        )


def _must_agree(dataset: Any) -> Mapping[str, Any]:
    # With two test areas, the model would be tested on rooms that it has trained on.
    return {**dataset.metainfo, "test_area": getattr(dataset, "test_area", None)}


class PlainDataset(Dataset):
    """Serves a torch `Dataset` that prepares its own clouds.

    Args:
        source: Each item is a `PointBatch` of one cloud, or a dict of arrays or tensors: `pos`
            (N, 3), and where it has them `feat` (N, C), `label` (N,) or (), and `category` ().
            Its `metainfo` holds `task` and `classes`, and for parts `categories` and `parts`.
        scored: Serve a `Sample` to score, with the item as its one view.
    """

    def __init__(self, source: Any, scored: bool) -> None:
        self.source, self.scored, self.name = source, scored, type(source).__name__
        if isinstance(source, IterableDataset) or not hasattr(source, "__len__"):
            raise PcsegError(f"{self.name} needs __len__ and __getitem__, to be shuffled.")

    @cached_property
    def metainfo(self) -> dict[str, Any]:
        """The source's, with the input width of its first item."""
        given = getattr(self.source, "metainfo", None)
        if not isinstance(given, Mapping) or not {"task", "classes"} <= given.keys():
            raise PcsegError(
                f"{self.name} needs an attribute such as "
                "metainfo = dict(task='scene', classes=['floor', 'wall'])."
            )
        if get_task(given["task"]).has_categories and not {"categories", "parts"} <= given.keys():
            raise PcsegError(f"The metainfo of {self.name} needs categories, and their parts.")
        if not len(self):
            raise PcsegError(f"The dataset {self.name} has no samples.")
        found = dict(classes=list(given["classes"]), in_channels=self._cloud(0, 0).feat.shape[1])
        return plain({"categories": None, "parts": None, **given, **found})

    @property
    def codes(self) -> range:
        return range(len(self.metainfo["classes"]))

    @property
    def protocol(self) -> str:
        return f"{self.name}, {len(self):,} clouds: each is scored as the dataset gives it."

    def full_init(self) -> None:
        """There is no cache to read."""

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, key: int | tuple[int, int]) -> PointBatch | Sample:
        index, seed = key if isinstance(key, tuple) else (key, 0)
        cloud = self._cloud(index, seed)
        if not self.scored:
            return cloud
        label = None if cloud.label is None else cloud.label.numpy()
        if label is not None and not get_task(self.metainfo["task"]).per_point:
            label = label.reshape(())
        category = None if cloud.category is None else int(cloud.category)
        name, rows = cloud.names[0], np.arange(len(cloud.pos))
        view = cloud.replace(origins=(Origin(name, rows, rows),))
        return Sample(name, PointCloud(cloud.pos.double().numpy()), [view], label, category)

    def _cloud(self, index: int, seed: int) -> PointBatch:
        with _seeded(derive_seed(index, seed)):
            item = self.source[index]
        if isinstance(item, Mapping) and "pos" in item:
            given: dict[str, Any] = {
                key: torch.as_tensor(item[key], dtype=dtype)[None]
                for key, dtype in _DTYPE_OF.items()
                if item.get(key) is not None
            }
            item = PointBatch.from_dense(**given)
        if not isinstance(item, PointBatch) or len(item) != 1:
            raise PcsegError(
                f"{self.name} gave a {type(item).__name__}, but an item is a dict with 'pos' "
                "(N, 3), 'feat' (N, C) and 'label', or a PointBatch of one cloud."
            )
        return item if item.origins else item.replace(origins=(Origin(f"{self.name}_{index}"),))


_DTYPE_OF = dict(pos=torch.float32, feat=torch.float32, label=torch.long, category=torch.long)


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generators for the block, so that an item is the same in any worker."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    with torch.random.fork_rng(devices=[]):
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        torch.default_generator.manual_seed(seed)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002
