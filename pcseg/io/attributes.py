"""Colours and normals on one scale, whatever a format calls them and however it stores them."""

import numpy as np

from pcseg.errors import PcsegError
from pcseg.structures.point_cloud import PointCloud

_COLOUR_NAMES = [
    ("red", "green", "blue"),
    ("r", "g", "b"),
    ("diffuse_red", "diffuse_green", "diffuse_blue"),
    ("rf", "gf", "bf"),
    *((name,) for name in ("rgb", "rgba", "color", "colors", "colour", "colours")),
    *(tuple(f"{name}_{i}" for i in range(3)) for name in ("rgb", "color", "colors")),
]
_NORMAL_NAMES = [
    ("nx", "ny", "nz"),
    ("normal_x", "normal_y", "normal_z"),
    ("normalx", "normaly", "normalz"),
    ("normal x", "normal y", "normal z"),
    *((name,) for name in ("normal", "normals")),
    *(tuple(f"{name}_{i}" for i in range(3)) for name in ("normal", "normals")),
]


def colour_fields(cloud: PointCloud) -> tuple[str, ...]:
    """The names of the fields that hold the cloud's colours, or none."""
    for names in _COLOUR_NAMES:
        if _holds_vectors(cloud, names) or (len(names) == 1 and _is_packed(cloud, names[0])):
            return names
    return ()


def normal_fields(cloud: PointCloud) -> tuple[str, ...]:
    """The names of the fields that hold the cloud's normals, or none."""
    return next((names for names in _NORMAL_NAMES if _holds_vectors(cloud, names)), ())


def colours(cloud: PointCloud) -> np.ndarray | None:
    """(N, 3) float32 red, green and blue from 0 to 1, or None.

    The scale follows from the brightest value, since 16-bit fields often hold 8-bit colours.
    Take a whole file's colours first, and crop afterwards.
    """
    names = colour_fields(cloud)
    if not names:
        return None
    first = cloud.fields[names[0]]
    if len(names) == 1 and first.ndim == 1:
        packed = _unpacked(first)
        return np.stack(
            [(packed >> shift).astype(np.uint8) for shift in (16, 8, 0)], 1
        ) / np.float32(255)
    rgb = _vectors(cloud, names)
    top = rgb.max(initial=0)
    if top > 255:
        # Programs widen 8 bits to 16 by 256 or by 257. The high byte undoes both.
        np.floor(np.divide(rgb, 256, out=rgb), out=rgb)
    if top > 1 or first.dtype.kind == "u":
        rgb /= 255
    return rgb.clip(0, 1, out=rgb)


def normals(cloud: PointCloud) -> np.ndarray | None:
    """(N, 3) float32 unit normals, or None. A point without a valid normal has zeros."""
    names = normal_fields(cloud)
    if not names:
        return None
    vectors = _vectors(cloud, names)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.divide(vectors, lengths, out=vectors, where=lengths > 0)


def _holds_vectors(cloud: PointCloud, names: tuple[str, ...]) -> bool:
    shapes = [()] if len(names) == 3 else [(3,), (4,)]
    return all(name in cloud.fields and cloud.fields[name].shape[1:] in shapes for name in names)


def _is_packed(cloud: PointCloud, name: str) -> bool:
    values = cloud.fields.get(name) if name in ("rgb", "rgba") else None
    return values is not None and values.ndim == 1 and values.dtype.kind in "iuf"


def _unpacked(values: np.ndarray) -> np.ndarray:
    """(N,) the 0xAARRGGBB words of PCL, which it stores as integers or as the bits of floats."""
    if values.dtype.kind != "f":
        return values.astype(np.uint32, copy=False)
    # Text may spell opaque colours as integers, even where its header declares floats.
    spelled = (values >= 0xFF000000) & (values < 2**32)
    whole = np.where(spelled, values, 0).astype(np.uint32)
    return np.where(spelled, whole, values.astype(np.float32, copy=False).view(np.uint32))


def _vectors(cloud: PointCloud, names: tuple[str, ...]) -> np.ndarray:
    """(N, 3) a float32 copy, with zeros for values that are not finite."""
    arrays = [cloud.fields[name] for name in names]
    vectors = np.empty((len(cloud), 3), np.float32)
    for place, values in enumerate(arrays if len(arrays) == 3 else arrays[0].T[:3]):
        if values.dtype.kind not in "biuf":
            raise PcsegError(f"The fields {', '.join(names)} must hold numbers, but hold text.")
        vectors[:, place] = values
    return np.nan_to_num(vectors, copy=False, posinf=0, neginf=0)
