"""ShapeNet Part (Yi et al. 2016), in the three layouts that people download."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pcseg.datasets import files
from pcseg.datasets.base import Entry, Shard
from pcseg.datasets.hdf5 import read_h5
from pcseg.datasets.shapes import ShapeDataset, part_labels
from pcseg.errors import PcsegError
from pcseg.registry import DATASETS

# Synset: the category and its number of parts, in the order of the labels.
SYNSETS = {
    "02691156": ("Airplane", 4), "02773838": ("Bag", 2), "02954340": ("Cap", 2),
    "02958343": ("Car", 4), "03001627": ("Chair", 4), "03261776": ("Earphone", 3),
    "03467517": ("Guitar", 3), "03624134": ("Knife", 2), "03636649": ("Lamp", 4),
    "03642806": ("Laptop", 2), "03790512": ("Motorbike", 6), "03797390": ("Mug", 2),
    "03948459": ("Pistol", 3), "04099429": ("Rocket", 3), "04225987": ("Skateboard", 3),
    "04379243": ("Table", 3),
}  # fmt: skip
# Split: the official lists that it serves, and those whose shapes it leaves out.
LISTS: dict[str, tuple[list[str], list[str]]] = {
    "train": (["train"], ["val", "test"]),
    "val": (["val"], ["test"]),
    "trainval": (["train", "val"], ["test"]),
    "test": (["test"], []),
}
ADVICE = (
    "Download ShapeNet Part from https://shapenet.cs.stanford.edu/media/"
    "shapenetcore_partanno_segmentation_benchmark_v0_normal.zip and unpack it. Expected: "
    "train_test_split/ beside <synset>/<id>.txt or <synset>/points/<id>.pts; or ply_data_*.h5."
)


@DATASETS.register_module()
@dataclass(kw_only=True, eq=False)
class ShapeNetPart(ShapeDataset):
    """16 categories with 50 parts. A shape listed twice counts for test, else for val."""

    columns: Sequence[str] = ("x", "y", "z", "nx", "ny", "nz", "label")

    SPLITS = tuple(LISTS)

    def labels(self) -> Mapping[str, Any]:
        numbered = {name: [str(i + 1) for i in range(count)] for name, count in SYNSETS.values()}
        return part_labels(numbered)

    def full_size(self) -> int:
        # The official lists, without the shapes that they repeat.
        return dict(train=12_105, val=1867, trainval=13_972, test=2874)[self.split]

    def shards(self) -> list[Shard]:
        patterns = ["train_test_split", "*train[0-9]*.h5", "*test[0-9]*.h5"]
        root, pattern = files.find_layout(self.root, patterns, ADVICE)
        splits, later = LISTS[self.split]
        shard = self._h5_shard if pattern.endswith("h5") else self._text_shard
        return [shard(root, splits, later)]

    def _text_shard(self, root: Path, splits: list[str], later: list[str]) -> Shard:
        ids = dict.fromkeys(shape for split in splits for shape in _listed(root, split))
        left_out = {shape for split in later for shape in _listed(root, split)}
        has_normals = not any(root.glob("*/points"))
        forms = ["{}.txt"] if has_normals else ["points/{}.pts", "points_label/{}.seg"]
        shapes = self.present([
            [root / synset / form.format(name) for form in forms]
            for synset, name in ids
            if (synset, name) not in left_out
        ])  # fmt: skip
        paths = [path for shape in shapes for path in shape]
        return Shard(self.split, paths, partial(self._read_text, shapes))

    def _read_text(self, shapes: Sequence[Sequence[Path]]) -> Iterator[Entry]:
        parts = self.labels()["parts"]
        for path, *label_files in shapes:
            synset = path.parents[len(label_files)].name
            category = list(SYNSETS).index(synset)
            if label_files:
                pos, label = files.read_table(path, 3), files.read_table(label_files[0], 1)[:, 0]
                if len(pos) != len(label):
                    counts = f"{len(pos)} points, but {label_files[0]} has {len(label)} labels"
                    raise PcsegError(f"{path} has {counts}.")
                if not 1 <= label.min() <= label.max() <= len(parts[category]):
                    raise PcsegError(f"{label_files[0]}: labels must be 1-{len(parts[category])}.")
                cloud = files.cloud_of(pos, label=label - 1 + parts[category][0])
            else:
                table = files.read_table(path, 7)
                cloud = files.cloud_of(table[:, :3], normal=table[:, 3:6], label=table[:, 6])
            yield Entry(f"{SYNSETS[synset][0]}/{path.stem}", path, cloud, category)

    def _h5_shard(self, root: Path, splits: list[str], later: list[str]) -> Shard:
        def of(split: str) -> list[Path]:
            listing = root / f"{split}_hdf5_file_list.txt"
            if listing.is_file():
                return files.listed_files(listing)
            return files.visible(root, f"*{split}[0-9]*.h5")

        paths = [path for (path,) in self.present([[p] for split in splits for p in of(split)])]
        others = [path for split in later for path in of(split) if path.is_file()]
        return Shard(self.split, paths + others, partial(_read_h5, paths, others))


def _listed(root: Path, split: str) -> list[tuple[str, str]]:
    """The synset and id of each shape in an official list."""
    path = root / "train_test_split" / f"shuffled_{split}_file_list.json"
    with files.reading(path):
        entries = [str(entry).split("/") for entry in files.read_json(path)]
        if unknown := {entry[-2] for entry in entries} - set(SYNSETS):
            raise ValueError(f"{min(unknown)} is no synset of ShapeNet Part")
    return [(entry[-2], entry[-1]) for entry in entries]


def _read_h5(paths: Sequence[Path], others: Sequence[Path]) -> Iterator[Entry]:
    # These files have no ids, so a shape of another split is known by its points.
    left_out = {pos.tobytes() for path in others for pos in read_h5(path)["data"]}
    for path in paths:
        arrays = read_h5(path)
        with files.reading(path):
            labels = arrays["seg" if "seg" in arrays else "pid"].reshape(arrays["data"].shape[:2])
        for row, pos in enumerate(arrays["data"]):
            if pos.tobytes() not in left_out:
                cloud = files.cloud_of(pos[:, :3], label=labels[row])
                yield Entry(f"{path.stem}/{row}", path, cloud, arrays["label"].flat[row])
