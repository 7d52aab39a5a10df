"""What all datasets share: their options, the cache, checks of the data, and the holdout."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from torch.utils.data import Dataset
from tqdm import tqdm

from pcseg.datasets.cache import Record, Store, cached
from pcseg.errors import PcsegError, check_choice
from pcseg.preprocessing import Preprocessor, features, signals
from pcseg.preprocessing.options import InputOptions
from pcseg.structures import PointBatch, PointCloud, Sample
from pcseg.structures.task import Task, get_task
from pcseg.terminal import warn


class Entry(NamedTuple):
    """One cloud, as a dataset's reader yields it.

    Attributes:
        name: Unique in the split, and the same wherever the data lies.
        file: Where it came from, for messages.
        cloud: Finite points. For segmentation, the field `label` holds class indices or -1.
        kind: The class of the whole for classification, or the category for parts.
        group: Clouds of one group, such as the objects of a room, are held out together.
        notes: Defects that were skipped. They are logged in every run.
        scales: For a piece of a scene, those of the whole scene's signals.
    """

    name: str
    file: Path
    cloud: PointCloud
    kind: int | None = None
    group: str | None = None
    notes: Sequence[str] = ()
    scales: signals.Scales | None = None


class Shard(NamedTuple):
    """Clouds that are cached together. `key` and `files` cover all that `read` depends on."""

    key: str
    files: Sequence[Path]
    read: Callable[[], Iterable[Entry]]


@dataclass(kw_only=True, eq=False)
class PointDataset(InputOptions, Dataset):
    """The base of `ShapeDataset` and `SceneDataset`. A subclass names its classes and `shards`.

    It lists and reads clouds, and hands the options of `InputOptions` to its `preprocessor`.

    Attributes:
        test_mode: Serve whole `Sample`s to score, not `PointBatch`es to train on.
        holdout: The share of the split that is left out or, with `held_out`, all that is served.
        allow_partial: Go on when files that the download lists are missing.
    """

    data_root: str | Path | None = None
    split: str = "train"
    test_mode: bool = False
    holdout: float = 0
    held_out: bool = False
    allow_partial: bool = False

    NOUN: ClassVar[str]  # what the clouds are called
    SPLITS: ClassVar[Sequence[str]] = ("train", "test")
    METRIC: ClassVar[str | None] = None  # a benchmark's own, in place of its task's

    def __post_init__(self) -> None:
        check_choice("split", self.split, self.SPLITS)
        if not 0 <= self.holdout < 1 or (self.held_out and not self.holdout):
            raise PcsegError(f"holdout must lie between 0 and 1, not {self.holdout}.")
        self._stores: list[Store] = []
        self.caveats: list[str] = []  # why a score is not the benchmark's
        self.preprocessor = self.make_preprocessor()

    # What a dataset provides.

    def labels(self) -> Mapping[str, Any]:
        """`task` and `classes`, and for parts `categories` and `parts`, without reading data."""
        raise NotImplementedError

    def shards(self) -> Iterable[Shard]:
        """Find the files of the split."""
        raise NotImplementedError

    def full_size(self) -> int:
        """The fewest clouds that a complete download of the split has; 0 if it is no benchmark."""
        return 0

    # What a task provides.

    def training_batch(self, index: int, rng: np.random.Generator) -> PointBatch:
        """One cloud to train on."""
        raise NotImplementedError

    def sample_of(self, entry: Entry) -> Sample:
        """The views through which a cloud is scored."""
        category = entry.kind if self.task.has_categories else None
        return self.preprocessor.sample(entry.cloud, entry.name, category)

    def make_preprocessor(self) -> Preprocessor:
        """The preprocessor with this dataset's options."""
        raise NotImplementedError

    # What is shared.

    @property
    def root(self) -> Path:
        """The data folder."""
        if self.data_root is None:
            raise PcsegError(f"{type(self).__name__} needs a data folder: pass --data-root.")
        return Path(self.data_root).expanduser()

    @cached_property
    def task(self) -> Task:
        """What is asked of a model."""
        return get_task(self.labels()["task"])

    @property
    def metainfo(self) -> dict[str, Any]:
        """What a model and a metric must know, as plain values. It needs no data on disk."""
        channels = self.preprocessor.channels
        inputs = {"in_channels": len(channels), "channels": channels}
        return {"categories": None, "parts": None, **self.labels(), **inputs}

    def coverage(self) -> str:
        """The part of `protocol` that tells which points are scored, and how they are fed."""
        return self.preprocessor.coverage()

    @property
    def codes(self) -> Sequence[int | str]:
        """What stands for each class in the data's files, and so in the files that are labelled."""
        return range(len(self.labels()["classes"]))

    @property
    def protocol(self) -> str:
        """How a score on this dataset comes about, and why it may not be the benchmark's."""
        share = f" ({self.holdout * 100:g}% held out)" if self.held_out else ""
        noun = self.NOUN.removesuffix("s") if len(self.items) == 1 else self.NOUN
        scored = f"{type(self).__name__} {self.split}{share}, {len(self.items):,} {noun}"
        return " ".join([f"{scored}: {self.coverage()}.", *self.caveats])

    def present(self, listed: Sequence[Sequence[Path]]) -> list[Sequence[Path]]:
        """Those of the listed groups of files that are all on disk."""
        found = [files for files in listed if all(file.is_file() for file in files)]
        if len(found) < len(listed):
            example = next(file for files in listed for file in files if not file.is_file())
            count = f"{len(found):,} of the {len(listed):,} listed for '{self.split}' are there"
            if not (self.allow_partial and found):
                way_out = ", or set the dataset's allow_partial=True" if found else ""
                raise PcsegError(f"Partial download: {count}, but not {example}. "
                                 f"Download it again{way_out}.")  # fmt: skip
            self.caveats.append(f"PARTIAL download: {count}.")
        return found

    def full_init(self) -> None:
        """Read or build the cache, and refuse bad data. It runs once, on first use at latest."""
        if self._stores:
            return
        self.caveats, name = [], type(self).__name__
        stores = [
            cached(
                self.root,
                f"{name} {shard.key} {self.unit}",
                shard.files,
                partial(self._records, shard),
            )
            for shard in self.shards()
        ]
        clouds = [facts for store in stores for facts in store.facts]
        if not clouds:
            raise PcsegError(f"{self.root} has no {self.NOUN} for the split '{self.split}'.")
        for facts in clouds:
            features.check_offered(self.preprocessor.stored_features, facts["offer"], facts["file"])
        if len(clouds) < self.full_size() and not any("PARTIAL" in c for c in self.caveats):
            count = f"{len(clouds):,} of {self.full_size():,} {self.NOUN}"
            self.caveats.append(f"NOT the full benchmark: {count}.")
        for note in [*(note for facts in clouds for note in facts["notes"]), *self.caveats]:
            warn(f"{name} {self.split}: {note}")
        self._served(clouds)  # a holdout that cannot be made is refused now
        self._stores = stores

    @cached_property
    def items(self) -> list[tuple[Store, int]]:
        """Where each cloud that is served lies in the cache."""
        self.full_init()
        items = [(store, row) for store in self._stores for row in range(len(store.facts))]
        served = self._served([store.facts[row] for store, row in items])
        return [item for item, keep in zip(items, served, strict=True) if keep]

    def entry(self, index: int) -> Entry:
        """The cloud at `index`, as it was read."""
        return stored_entry(*self.items[index], copy=self.task.is_scene)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, key: int | tuple[int, int]) -> Any:
        """A `Sample` in test mode, else a `PointBatch` that depends on (index, seed) alone."""
        index, seed = key if isinstance(key, tuple) else (key, 0)
        index = range(len(self))[index]
        if not self.test_mode:
            return self.training_batch(index, np.random.default_rng([index, seed]))
        name, _, cloud, kind, *_ = entry = self.entry(index)
        label, sample = (
            cloud.fields["label"] if self.task.per_point else kind,
            self.sample_of(entry),
        )
        return Sample(name, cloud, sample.views, np.array(label, np.int64), sample.category)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what a worker can take from the cache."""
        lazy = [k for k in vars(self) if isinstance(getattr(type(self), k, 0), cached_property)]
        return {name: value for name, value in vars(self).items() if name not in lazy}

    def _served(self, clouds: Sequence[Mapping[str, Any]]) -> list[bool]:
        """Hold out evenly from every class, by name, so that the order of files plays no part."""
        if not self.holdout:
            return [True] * len(clouds)
        kinds = {facts["group"]: facts["kind"] or 0 for facts in clouds}
        if len(kinds) < 2:
            raise PcsegError(f"A holdout needs two or more separate {self.NOUN} in {self.root}.")
        groups = sorted(kinds, key=lambda g: (kinds[g], hashlib.sha256(ascii(g).encode()).digest()))
        count = min(max(round(self.holdout * len(groups)), 1), len(groups) - 1)
        held = {groups[int((i + 0.5) * len(groups) / count)] for i in range(count)}
        return [(facts["group"] in held) == self.held_out for facts in clouds]

    def _records(self, shard: Shard) -> Iterator[Record]:
        info, title = self.metainfo, f"Caching {type(self).__name__} {self.split}"
        for entry in tqdm(shard.read(), title, leave=False, disable=None, unit=f" {self.NOUN}"):
            self._check(entry, info)
            entry = entry._replace(cloud=self.preprocessor.cleaned(entry.cloud, str(entry.file))[0])
            arrays = {**entry.cloud.fields, "pos": entry.cloud.pos}
            if np.array_equal(narrow := entry.cloud.pos.astype(np.float32), entry.cloud.pos):
                arrays["pos"] = narrow
            if self.task.per_point:
                arrays["label"] = arrays["label"].astype(np.int16)
            offer = features.offered(entry.cloud)
            kind = None if entry.kind is None else int(entry.kind)
            facts = dict(name=entry.name, file=str(entry.file), kind=kind, notes=entry.notes)
            if entry.scales:
                facts["scales"] = entry.scales.plain()
            yield {**facts, "group": entry.group or entry.name, "offer": offer}, arrays

    def _check(self, entry: Entry, info: Mapping[str, Any]) -> None:
        """Refuse a cloud that is empty, not finite or wrongly labelled."""
        cloud, where = entry.cloud, f"{entry.file} ({entry.name})"
        if not len(cloud):
            raise PcsegError(f"{where} has no points.")
        may_be_unknown = {
            field for name in self.signals for field in signals.candidates(name, cloud)
        }
        for name, values in {"a position": cloud.pos, **cloud.fields}.items():
            if name not in may_be_unknown and not np.isfinite(values).all():
                row = np.argwhere(~np.isfinite(values))[0, 0]
                raise PcsegError(f"{where}: {name} is not finite in row {row + 1}.")
        kinds = info["categories"] or info["classes"]
        if not self.task.is_scene and entry.kind not in range(len(kinds)):
            raise PcsegError(f"{where} has the class {entry.kind}, not one of 0-{len(kinds) - 1}.")
        if self.task.per_point:
            classes = range(len(info["classes"]))
            valid = info["parts"][int(entry.kind or 0)] if info["parts"] else classes
            if len(wrong := np.setdiff1d(cloud.fields["label"], [-1, *valid])):
                raise PcsegError(f"{where} has the label {wrong[0]:g}, not one of {list(valid)}.")


def stored_entry(store: Store, row: int, copy: bool = False) -> Entry:
    """An entry back from the cache. Its arrays are mapped, unless it is a `copy`."""
    facts, arrays = store.facts[row], store.read(row) if copy else store.arrays(row)
    cloud = PointCloud(arrays.pop("pos"), arrays)
    entry = Entry(facts["name"], Path(facts["file"]), cloud, facts["kind"], facts["group"])
    if "scales" in facts:
        return entry._replace(scales=signals.Scales.from_plain(*facts["scales"]))
    return entry
