"""Points on disk, in small bins that each cover a compact patch, so that a box is quick to read.

The bins follow the points, and not a grid. So they need no unit and no bounds beforehand, and
neither a stray far away nor a very dense spot makes one large.
"""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from pcseg.io.atomic import atomic_path
from pcseg.structures import PointCloud

Arrays = dict[str, np.ndarray]  # of N rows each

POS = " pos"  # the key of the positions among a cloud's fields, none of which has this name
BIN_POINTS = 1024
BATCH_POINTS = 1_000_000
_INDEX = np.dtype([("box", np.float64, (2, 2)), ("size", np.int64)])


class BinWriter:
    """Appends points to a file of bins. Each call must give the same names, types and widths."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._index = [np.empty(0, _INDEX)]
        self._dtype: np.dtype = np.dtype(np.uint8)

    def add(self, arrays: Mapping[str, np.ndarray], xy: np.ndarray) -> None:
        """Bin N points, a million or so at a time, by their finite places `xy` (N, 2)."""
        if not len(xy):
            return
        # Strips along x, each cut along y, as an R-tree is packed (Leutenegger et al. 1997).
        x, y = np.ascontiguousarray(xy.T)
        order, strip = np.argsort(x), BIN_POINTS * math.ceil(math.sqrt(len(x) / BIN_POINTS))
        for start in range(0, len(x), strip):
            rows = order[start : start + strip]
            rows[:] = rows[np.argsort(y[rows])]
        starts = np.arange(0, len(x), BIN_POINTS)
        index = np.empty(len(starts), _INDEX)
        index["size"] = np.diff(starts, append=len(x))
        for axis, values in enumerate([x[order], y[order]]):
            index["box"][:, 0, axis] = np.minimum.reduceat(values, starts)
            index["box"][:, 1, axis] = np.maximum.reduceat(values, starts)
        self._write(self._records(arrays).take(order), index)

    def add_bin(self, arrays: Mapping[str, np.ndarray], box: np.ndarray) -> None:
        """Add points as one bin, in their order, with this (2, 2) lowest and highest corner."""
        records = self._records(arrays)
        self._write(records, np.array([(box, len(records))], _INDEX))

    def finish(self) -> None:
        """End the file with the type of its records, its index, and where those two start."""
        end = self._file.tell()
        np.save(self._file, np.empty(0, self._dtype))
        np.save(self._file, np.concatenate(self._index))
        self._file.write(end.to_bytes(8, "little"))

    def _records(self, arrays: Mapping[str, np.ndarray]) -> np.ndarray:
        """The rows as plain bytes, which numpy moves far faster than named fields."""
        if len(self._index) == 1:
            self._dtype = np.dtype([(name, v.dtype, v.shape[1:]) for name, v in arrays.items()])
        records = np.empty(len(next(iter(arrays.values()))), self._dtype)
        for name, values in arrays.items():
            np.copyto(records[name], values, "safe")
        return records.view((np.void, self._dtype.itemsize))

    def _write(self, records: np.ndarray, index: np.ndarray) -> None:
        self._file.write(records.view(np.uint8).data)
        self._index.append(index)


@contextlib.contextmanager
def write_bins(path: Path) -> Iterator[BinWriter]:
    """Yield the writer of a file of bins, which appears whole or not at all."""
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        writer = BinWriter(file)
        yield writer
        writer.finish()


class Bins:
    """A file of bins. It is read and not mapped, so only the batch in hand takes memory.

    Attributes:
        boxes: (B, 2, 2) the lowest and the highest x and y of each bin.
        sizes: (B,) its points.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            file.seek(-8, 2)
            file.seek(int.from_bytes(file.read(), "little"))
            self._dtype, index = np.load(file).dtype, np.load(file)
        self.boxes, self.sizes = index["box"], index["size"]
        self._starts = self.sizes.cumsum() - self.sizes

    def within(self, box: np.ndarray, names: Sequence[str] = ()) -> Iterator[Arrays]:
        """All points in a (2, 2) box and some around it, in batches of about `BATCH_POINTS`."""
        return self.read(np.flatnonzero(meet(self.boxes, box)), names)

    def read(self, bins: np.ndarray, names: Sequence[str] = ()) -> Iterator[Arrays]:
        """The points of these bins, given in rising order, in batches of about `BATCH_POINTS`.

        A batch has the arrays with these `names`, by default all.
        """
        batch_of = (self.sizes[bins].cumsum() - 1) // BATCH_POINTS
        with self._path.open("rb") as file:
            for batch in _runs(bins, np.diff(batch_of) > 0):
                records, filled = np.empty(self.sizes[batch].sum(), self._dtype), 0
                for run in _runs(batch, np.diff(batch) > 1):
                    size = self.sizes[run].sum()
                    file.seek(self._starts[run[0]] * self._dtype.itemsize)
                    room = records[filled : filled + size].view(np.uint8).data
                    if file.readinto(room) < len(room):
                        raise OSError(f"{self._path} was cut short.")
                    filled += size
                yield {name: records[name].copy() for name in names or self._dtype.names}


def as_cloud(arrays: Arrays) -> PointCloud:
    """The cloud of arrays that hold positions under `POS`, and fields."""
    return PointCloud(arrays[POS], {name: one for name, one in arrays.items() if name != POS})


def meet(boxes: np.ndarray, box: np.ndarray) -> np.ndarray:
    """(B,) whether each of (B, 2, 2) boxes has a place in common with a (2, 2) box."""
    (west, south), (east, north) = boxes.transpose(1, 2, 0)  # by column, which is far faster
    return (west <= box[1, 0]) & (east >= box[0, 0]) & (south <= box[1, 1]) & (north >= box[0, 1])


def _runs(values: np.ndarray, is_break: np.ndarray) -> list[np.ndarray]:
    """(N,) values, cut after each place at which `is_break` (N - 1,) is true."""
    return np.split(values, np.flatnonzero(is_break) + 1) if len(values) else []
