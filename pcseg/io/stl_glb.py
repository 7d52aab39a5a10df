"""STL and GLB meshes, through trimesh."""

from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from pcseg.errors import PcsegError
from pcseg.io.columns import AXES, Source, to_cloud
from pcseg.io.limits import Budget, require_count
from pcseg.io.surface import checked_polygons
from pcseg.structures.point_cloud import PointCloud


def read(path: Path, budget: Budget) -> PointCloud:
    """Read all the parts of the file, each where its scene places it, as one mesh."""
    kind = path.suffix[1:].lower()
    budget.admit(_most_points(path, kind), 100)
    with path.open("rb") as file:  # not by name, or trimesh would follow links to other files
        try:
            scene = trimesh.load_scene(file, kind, resolver={}, process=False, skip_materials=True)
            parts: list[Any] = [
                p for p in scene.dump() if isinstance(p, trimesh.Trimesh | trimesh.PointCloud)
            ]
        except Exception as error:  # trimesh has no error type of its own
            raise PcsegError(f"it is not a valid {kind.upper()} file ({error}).") from error
    if not any(len(part.vertices) for part in parts):
        raise PcsegError("the file has no points.")
    pos = np.concatenate([part.vertices for part in parts])
    columns = list(zip(AXES, pos.T, strict=True))
    if all(part.visual.kind == "vertex" for part in parts):
        colours = np.concatenate([part.visual.vertex_colors for part in parts])
        if len(colours) == len(pos):
            columns += zip(("red", "green", "blue", "alpha"), colours.T, strict=False)
    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    corners = np.concatenate(
        [np.ravel(getattr(part, "faces", [])) + at for part, at in zip(parts, starts, strict=False)]
    )
    polygons = checked_polygons(np.full(len(corners) // 3, 3), corners, len(pos))
    return to_cloud(columns, Source(polygons=polygons))


def _most_points(path: Path, kind: str) -> int:
    """Refuse a truncated file, and bound the points of a whole one."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(84)
        file.seek(max(size - 512, 0))
        tail = file.read()
    if kind == "glb":
        if head.startswith(b"glTF"):
            require_count(int.from_bytes(head[8:12], "little"), size, "bytes")
        return size // 12
    if b"endsolid" not in tail.lower():
        if b"\0" not in head + tail:
            raise PcsegError("the file is truncated, or not STL: it has no 'endsolid'.")
        require_count(int.from_bytes(head[80:], "little"), (size - 84) // 50, "triangles")
    return size // 50 * 3
