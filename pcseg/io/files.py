"""Read and write any supported file, by its suffix."""

import csv
import importlib
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from pcseg.errors import PcsegError
from pcseg.io.atomic import atomic_path
from pcseg.io.columns import name_columns, source_of, unnamed_columns
from pcseg.io.limits import Budget
from pcseg.structures.point_cloud import PointCloud

# Each module is imported on first use, since laspy and trimesh are slow to load.
_MODULES = {
    **dict.fromkeys([".txt", ".xyz", ".pts", ".csv", ".tsv", ".asc"], "text"),
    **{".ply": "ply", ".las": "las", ".laz": "las", ".pcd": "pcd", ".npy": "npy", ".npz": "npy"},
    **{".off": "off", ".obj": "obj", ".stl": "stl_glb", ".glb": "stl_glb"},
}
SUFFIXES = tuple(_MODULES)
MESH_SUFFIXES = (".off", ".obj", ".stl", ".glb")


def read(path: str | Path, columns: Sequence[str] | None = None, reserve: int = 0) -> PointCloud:
    """Read a point cloud, or the vertices of a mesh. Field names come back in lower case.

    Args:
        path: A file with one of the `SUFFIXES`.
        columns: Names for all the columns, x, y and z among them, used if some have no name.
        reserve: The bytes per point that the caller will need besides. A scan that leaves no
            room for them in memory is refused before it is read.
    """
    path = Path(path)
    try:
        module = _module(path, SUFFIXES)
        if not path.stat().st_size:
            raise PcsegError("the file is empty.")
        cloud = module.read(path, Budget(reserve))
        return name_columns(cloud, columns) if columns and unnamed_columns(cloud) else cloud
    except (PcsegError, csv.Error) as error:
        raise PcsegError(f"{path}: {error}") from error.__cause__
    except OSError as error:
        raise PcsegError(f"{path}: {error.strerror or error}.") from error


def write(path: str | Path, cloud: PointCloud) -> None:
    """Write a cloud in the format that the suffix names. The file appears whole or not at all.

    In the format that it was read from, a cloud keeps its file's header, column order and types.
    """
    path = Path(path)
    try:
        module = _module(path, [suffix for suffix in SUFFIXES if suffix not in MESH_SUFFIXES])
        # Fields may have been added since the cloud was made, and checked.
        cloud = PointCloud(cloud.pos, cloud.fields, cloud.source)
        if not len(cloud):
            raise PcsegError("there are no points to write.")
        if source_of(cloud).count not in (None, len(cloud)):
            cloud.source = None  # its faces, grid and records describe other points
        with atomic_path(path) as temporary:
            module.write(temporary, cloud, path.suffix.lower())
    except PcsegError as error:
        raise PcsegError(f"Cannot write {path}: {error}") from error.__cause__
    except OSError as error:
        raise PcsegError(f"Cannot write {path}: {error.strerror or error}.") from error


def output_name(path: str | Path) -> str:
    """The file name for a labelled copy: its own, but PLY for a mesh and plain LAZ for COPC."""
    path = Path(path)
    if path.suffix.lower() in MESH_SUFFIXES:
        return f"{path.stem}.ply"
    return (
        Path(path.stem).stem + path.suffix if path.name.lower().endswith(".copc.laz") else path.name
    )


def _module(path: Path, suffixes: Sequence[str]) -> ModuleType:
    if path.suffix.lower() not in suffixes:
        raise PcsegError(f"the suffix must be one of {', '.join(suffixes)}.")
    return importlib.import_module(f"pcseg.io.{_MODULES[path.suffix.lower()]}")
