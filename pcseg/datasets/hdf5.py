"""The HDF5 files in which PointNet and its successors ship their clouds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from pcseg.datasets.base import Entry
from pcseg.datasets.files import cloud_of, reading


def read_h5(path: Path, columns: int = 3, rows: slice = slice(None)) -> dict[str, np.ndarray]:
    """Some rows of a file's arrays, among them `data` (n, points, >= columns) and `label`."""
    import h5py

    with reading(path), h5py.File(path, "r", locking=False) as file:
        data, label = file["data"], file["label"]
        if data.ndim != 3 or data.shape[2] < columns or len(label) != len(data):
            raise ValueError(f"data {data.shape} and label {label.shape} do not fit the layout")
        return {name: item[rows] for name, item in file.items() if item.shape[:1] == (len(data),)}


def count_h5(path: Path) -> int:
    """The number of clouds in a file."""
    import h5py

    with reading(path), h5py.File(path, "r", locking=False) as file:
        return len(file["data"])


def read_classified(paths: Sequence[Path]) -> Iterator[Entry]:
    """The clouds of files that give each cloud one class."""
    for path in paths:
        arrays = read_h5(path)
        for row, points in enumerate(arrays["data"]):
            normal = {"normal": arrays["normal"][row]} if "normal" in arrays else {}
            cloud = cloud_of(points[:, :3], **normal)
            yield Entry(f"{path.stem}/{row}", path, cloud, arrays["label"].flat[row])
