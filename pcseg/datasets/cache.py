"""Parse a dataset once, into a file that every rank and worker maps into memory."""

import contextlib
import hashlib
import json
import math
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from filelock import FileLock

from pcseg.datasets.files import reading
from pcseg.errors import PcsegError
from pcseg.io.atomic import atomic_path
from pcseg.io.records import slices
from pcseg.io.staging import own_folder

VERSION = 7  # raise it whenever the same files would be cached differently
DAY = 24 * 3600
_ALWAYS_CHECKED = 2**28  # bytes, whose checksum takes about a tenth of a second

Record = tuple[dict[str, Any], dict[str, np.ndarray]]  # JSON-able facts, and named arrays


class Store:
    """Records in one file: arrays, a JSON index, its length and a CRC. It pickles as its path."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Store, (self.path,)

    @cached_property
    def _bytes(self) -> np.ndarray:
        return np.asarray(np.memmap(self.path, np.uint8, "r"))

    @cached_property
    def facts(self) -> list[dict[str, Any]]:
        """Each record's facts. Their key 'arrays' names its arrays."""
        length = int.from_bytes(self._bytes[-12:-4].tobytes(), "little")
        return json.loads(self._bytes[-12 - length : -12].tobytes())

    def is_whole(self) -> bool:
        """Whether the file is there and fits its checksum.

        A large file is read through only if it was touched since it last was, or once a day.
        """
        try:
            note, stamp = self.path.with_name("checked"), ascii(_stamp(self.path))
            if len(self._bytes) > _ALWAYS_CHECKED and _is_recent(note, stamp):
                return True
        except (PcsegError, ValueError):  # it is missing, or empty
            return False
        checksum = 0
        with self.path.open("rb") as file:  # read and not mapped, to take no memory
            for rows in slices(len(self._bytes) - 4, 2**22):
                checksum = zlib.crc32(file.read(rows.stop - rows.start), checksum)
            if len(self._bytes) < 12 or checksum != int.from_bytes(file.read(), "little"):
                return False
        note.write_text(stamp, "ascii")
        return True

    def arrays(self, index: int) -> dict[str, np.ndarray]:
        """One record's arrays, read-only and not copied."""
        return {
            name: np.ndarray(shape, dtype, self._bytes.data, offset)
            for name, (shape, dtype, offset) in self.facts[index]["arrays"].items()
        }

    def read(self, index: int) -> dict[str, np.ndarray]:
        """A copy of one record's arrays. Unlike a map, it leaves memory when it is dropped."""
        return {
            name: np.fromfile(self.path, dtype, math.prod(shape), offset=offset).reshape(shape)
            for name, (shape, dtype, offset) in self.facts[index]["arrays"].items()
        }


def cached(
    root: Path, key: str, files: Sequence[Path], records: Callable[[], Iterable[Record]]
) -> Store:
    """The store named `key` of the data in `root`, built from `records` if `files` have changed."""
    home, root = _home(), root.resolve()
    folder = home / "clouds" / _digest([root, key])
    stamps = [_stamp(file) for file in files]
    path = folder / f"{_digest([VERSION, stamps])}.bin"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            (folder / "root").write_bytes(os.fsencode(root))  # its date is that of the last use
            if Store(path).is_whole():
                return Store(path)
            for stale in [*folder.glob("*.bin"), *folder.glob(".*.partial")]:
                stale.unlink()
            _prune(folder.parent)
            _write(path, records())
    except OSError as error:
        raise PcsegError(f"Cannot cache in {home}: {error}. Set PCSEG_CACHE_DIR.") from None
    return Store(path)


def scratch_folder() -> contextlib.AbstractContextManager[Path]:
    """A folder for large files, beside the cache: the system's may lie in memory."""
    return own_folder(_home() / "clouds" / "scratch")


def _home() -> Path:
    home = os.environ.get("PCSEG_CACHE_DIR") or platformdirs.user_cache_dir("pcseg")
    return Path(home).expanduser().resolve()


def _stamp(file: Path) -> tuple[str, int, int, int]:
    with reading(file):
        stat = file.stat()
    return file.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _is_recent(note: Path, stamp: str) -> bool:
    if not note.exists() or time.time() - note.stat().st_mtime > DAY:
        return False
    return note.read_bytes() == stamp.encode()


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def _write(path: Path, records: Iterable[Record]) -> None:
    index, checksum = [], 0
    with atomic_path(path) as temporary, temporary.open("wb") as file:

        def write(data: bytes | memoryview) -> None:
            nonlocal checksum
            checksum = zlib.crc32(data, checksum)
            file.write(data)

        for facts, arrays in records:
            places = {}
            for name, array in arrays.items():
                write(bytes(-file.tell() % 8))
                places[name] = array.shape, array.dtype.str, file.tell()
                write(np.ascontiguousarray(array).data)
            index.append({**facts, "arrays": places})
        text = json.dumps(index).encode()
        write(text + len(text).to_bytes(8, "little"))
        file.write(checksum.to_bytes(4, "little"))


def _prune(home: Path) -> None:
    """Delete the stores unused for a month, or for a day if their data has gone."""
    for note in home.glob("*/root"):
        with contextlib.suppress(OSError):  # another process got there first
            has_data = Path(os.fsdecode(note.read_bytes())).exists()
            if time.time() - note.stat().st_mtime > (30 * DAY if has_data else DAY):
                shutil.rmtree(note.parent)
