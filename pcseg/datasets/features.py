"""From a file's fields to a model's input channels."""

from collections.abc import Collection, Sequence

import numpy as np

from pcseg.errors import PcsegError
from pcseg.structures import PointCloud

# Features made of several fields. Any name not listed here or below is one field of the file.
FIELDS_OF = {"colour": ("red", "green", "blue"), "normal": ("nx", "ny", "nz")}
# Features made from the positions, and their widths.
DERIVED = {"xyz": 3, "height": 1, "scene_xyz": 3}


def width(features: Sequence[str]) -> int:
    """The number of channels that the features fill."""
    return sum(DERIVED.get(name) or len(FIELDS_OF.get(name, [name])) for name in features)


def check_fields(features: Sequence[str], fields: Collection[str], file: str) -> None:
    """Refuse a file that lacks a field which the features need."""
    for feature in features:
        missing = [name for name in FIELDS_OF.get(feature, [feature]) if name not in fields]
        if missing and feature not in DERIVED:
            raise PcsegError(
                f"{file} has no {', '.join(missing)}, which the feature '{feature}' needs. "
                f"Its fields: {', '.join(fields) or 'none'}."
            )


def gather(cloud: PointCloud, features: Sequence[str], file: str) -> dict[str, np.ndarray]:
    """One (N, width) array per stored feature: `colour` as uint8, the others as float32."""
    check_fields(features, cloud.fields, file)
    gathered = {}
    for feature in features:
        if feature not in DERIVED:
            values = np.column_stack([cloud.fields[n] for n in FIELDS_OF.get(feature, [feature])])
            numeric = values.dtype.kind in "buif" and values.shape[1] == width([feature])
            if not numeric or not np.isfinite(values).all():
                raise PcsegError(f"{file}: '{feature}' must be finite numbers, one per point.")
            gathered[feature] = _bytes(values) if feature == "colour" else values.astype("f4")
    return gathered


def channels(cloud: PointCloud, features: Sequence[str], up: int) -> np.ndarray:
    """(N, width) float32, from a cloud whose fields were gathered and then transformed."""
    columns = {**cloud.fields, "xyz": cloud.pos, "height": cloud.pos[:, up, None]}
    chosen = [columns[name] / 255 if name == "colour" else columns[name] for name in features]
    return np.concatenate([np.empty((len(cloud), 0)), *chosen], axis=1, dtype=np.float32)


def _bytes(colour: np.ndarray) -> np.ndarray:
    """Colours in 0-255. LAS often holds 8-bit values in 16-bit fields, so the values decide."""
    brightest = colour.max()
    if brightest > 255:
        colour = colour // 256
    elif brightest <= 1 and colour.dtype.kind == "f":
        colour = colour * 255
    return colour if colour.dtype == np.uint8 else colour.round().clip(0, 255).astype(np.uint8)
