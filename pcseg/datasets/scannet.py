"""The rooms of ScanNet v2 (Dai et al. 2017), in 20 classes or in 200 (Rozenberszki et al. 2022)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from pcseg import io
from pcseg.datasets import files, scannet_files
from pcseg.datasets.base import Entry, Shard
from pcseg.datasets.pointcept import prepared_shard
from pcseg.datasets.scannet_classes import CLASSES_20, CLASSES_200
from pcseg.datasets.scenes import SceneDataset
from pcseg.errors import PcsegError
from pcseg.io.atomic import atomic_path
from pcseg.registry import DATASETS
from pcseg.structures import PointCloud

ADVICE = (
    f"{scannet_files.ADVICE}; for the test split, scans_test/scene*/ with its mesh; "
    "or Pointcept's <split>/scene*/coord.npy."
)


@DATASETS.register_module()
@dataclass(kw_only=True, eq=False)
class ScanNet(SceneDataset):
    """Each mesh's vertices, with their colours and normals. The test split has no labels."""

    SPLITS = ("train", "val", "trainval", "test")
    CLASSES: ClassVar[Mapping[int, str]] = CLASSES_20
    COLUMN: ClassVar[str] = "nyu40id"  # of the label table, with the classes' ids

    def labels(self) -> Mapping[str, Any]:
        return dict(task="scene", classes=list(self.CLASSES.values()))

    @property
    def codes(self) -> Sequence[int]:
        return list(self.CLASSES)

    def full_size(self) -> int:
        return dict(train=1201, val=312, trainval=1513, test=100)[self.split]

    def shards(self) -> Iterator[Shard]:
        for split in ("train", "val") if self.split == "trainval" else [self.split]:
            scans = "scans_test/scene????_??" if split == "test" else scannet_files.SCAN_PATTERN
            root, pattern = files.find_layout(self.root, [f"{split}/scene*/*.npy", scans], ADVICE)
            if pattern != scans:
                yield self._prepared(root / split)
            elif split == "test":
                listed = [scannet_files.scan_files(f)[:1] for f in files.visible(root, scans)]
                meshes = [mesh for (mesh,) in self.present(listed)]
                yield Shard(split, meshes, partial(map, _read_mesh, meshes))
            else:
                yield self._annotated(root, split)

    def write_submission(self, folder: Path, name: str, codes: np.ndarray) -> None:
        """Write a scene's predicted ids (N,) as the benchmark's server reads them."""
        with atomic_path(folder / f"{name}.txt") as path:
            path.write_bytes("".join(f"{code}\n" for code in codes.tolist()).encode())

    def _prepared(self, folder: Path) -> Shard:
        scenes = {scene.name: scene for scene in files.visible(folder, "scene????_??")}
        label_file = None if folder.name == "test" else f"segment{len(self.CLASSES)}"
        return prepared_shard(self, folder.name, scenes, label_file, scannet_files.room_of)

    def _annotated(self, root: Path, split: str) -> Shard:
        table = scannet_files.find(self.root, scannet_files.TABLE)
        names = files.read_list(scannet_files.find(self.root, f"scannetv2_{split}.txt"))
        scans = self.present([scannet_files.scan_files(root / name) for name in names])
        paths = [table, *(path for scan in scans for path in scan)]
        return Shard(split, paths, partial(self._read_annotated, scans, table))

    def _read_annotated(self, scans: Sequence[Sequence[Path]], table: Path) -> Iterator[Entry]:
        index_of_id = {code: index for index, code in enumerate(self.codes)}
        with files.reading(table):
            ids = scannet_files.read_column(table, self.COLUMN)
            index_of = {label: index_of_id.get(int(code), -1) for label, code in ids.items()}
        for scan in scans:
            entry = _read_mesh(scan[0])
            segments, objects = scannet_files.read_annotation(scan, len(entry.cloud))
            distinct, place = np.unique(segments, return_inverse=True)
            classes = np.full(len(distinct), -1, np.int16)
            for _, label, members in objects:
                if label not in index_of:
                    raise PcsegError(f"{scan[2]} has the label {label!r}, which {table} lacks.")
                classes[np.isin(distinct, members)] = index_of[label]
            entry.cloud.fields["label"] = classes[place]
            yield entry


@DATASETS.register_module()
@dataclass(kw_only=True, eq=False)
class ScanNet200(ScanNet):
    """The same scenes and splits as `ScanNet`, in 200 classes."""

    CLASSES = CLASSES_200
    COLUMN = "id"
    METRIC = "ScanNet200Metric"


def _read_mesh(path: Path) -> Entry:
    """A scene without labels."""
    mesh, scene = io.read(path), path.parent.name
    colours = {name: mesh.fields[name] for name in io.colour_fields(mesh)}
    unlabelled = np.full(len(mesh), -1, np.int16)
    cloud = files.cloud_of(mesh.pos, normal=_normals(mesh), label=unlabelled, **colours)
    return Entry(scene, path, cloud, group=scannet_files.room_of(scene))


def _normals(mesh: PointCloud) -> np.ndarray:
    """(N, 3) float32: the mean, by area, of the faces at each vertex. Zeros where it has none."""
    faces = io.faces(mesh)
    if faces is None:
        return np.zeros((len(mesh), 3), np.float32)
    first, second, third = mesh.pos[faces.T]
    crosses = np.cross(second - first, third - first)  # each as long as twice its face's area
    sums = np.stack([np.bincount(faces.ravel(), x.repeat(3), len(mesh)) for x in crosses.T], 1)
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return (sums / np.where(lengths > 0, lengths, 1)).astype(np.float32)
