"""Points from the surface of a mesh."""

import numpy as np

from pcseg.datasets.files import cloud_of
from pcseg.errors import PcsegError
from pcseg.structures import PointCloud


def sample_surface(
    vertices: np.ndarray, faces: np.ndarray, count: int, name: str, seed: int = 0
) -> tuple[PointCloud, np.ndarray]:
    """`count` points with normals, spread by area over (F, 3) faces, and the face of each."""
    import trimesh

    mesh = trimesh.Trimesh(vertices, faces, process=False)
    if not (len(faces) and 0 < mesh.area < np.inf):
        raise PcsegError(f"{name} has no faces with a finite area to take points from.")
    pos, face = trimesh.sample.sample_surface(mesh, count, seed=seed)[:2]
    return cloud_of(pos, normal=mesh.face_normals[face].astype(np.float32)), face
