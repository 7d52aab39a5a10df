"""Axes, linear maps and voxels, for transforms and datasets alike."""

import numpy as np

from pcseg.errors import PcsegError, check_choice
from pcseg.structures import PointCloud

ROW = 2**31  # more cells than a grid has along y


def axis_index(name: str) -> int:
    """0, 1 or 2 for 'x', 'y' or 'z'."""
    check_choice("axis", name, "xyz")
    return "xyz".index(name)


def check_positive(**options: float | None) -> None:
    """Refuse an option that is set, but not to a finite number above zero."""
    for name, value in options.items():
        if value is not None and not (isinstance(value, int | float) and 0 < value < np.inf):
            raise PcsegError(f"{name} must be a positive number, not {value!r}.")


def refuse_degrees(pos: np.ndarray, name: str) -> None:
    """Refuse a scene whose x and y are in degrees, which makes it far higher than wide.

    A thin pole is too, so the scene must also lie far from the origin, yet within 360 of it.
    """
    low, high = np.quantile(pos[:: len(pos) // 10_000 + 1], [0.01, 0.99], axis=0)
    width, height = (high - low)[:2].max(), (high - low)[2]
    if 0 < 100 * width < height and 10 * width < abs(low[:2]).max() <= 360:
        raise PcsegError(
            f"{name} is {width:.2g} wide and {height:.3g} high: x and y seem to be degrees. "
            "All three axes need one unit: project the scans first, for instance to UTM."
        )


def rotation(axis: str, angle: float) -> np.ndarray:
    """(3, 3) A right-handed turn by `angle` radians."""
    i = axis_index(axis)
    j, k = (i + 1) % 3, (i + 2) % 3
    matrix = np.eye(3)
    matrix[j, j] = matrix[k, k] = np.cos(angle)
    matrix[k, j], matrix[j, k] = np.sin(angle), -np.sin(angle)
    return matrix


def upright(old_up: str, new_up: str) -> np.ndarray:
    """(3, 3) The turn, if any, that takes one up axis, such as 'y' or '-y', to the other."""
    old, new = axis_index(old_up.removeprefix("-")), axis_index(new_up)
    matrix = np.eye(3)
    if old != new:
        matrix[[new, old]] = matrix[old], -matrix[new]
    if old_up.startswith("-"):
        matrix[[new, (new + 1) % 3]] *= -1
    return matrix


def mapped(cloud: PointCloud, matrix: np.ndarray) -> PointCloud:
    """The cloud under a linear map. Its normals and heights follow."""
    fields = dict(cloud.fields)
    if "normal" in fields:
        normal = mapped_pos(fields["normal"], np.linalg.inv(matrix).T.astype(np.float32))
        length = np.sqrt(np.einsum("ij,ij->i", normal, normal))
        fields["normal"] = normal / np.where(length > 0, length, 1)[:, None]
    if "heights" in fields:
        fields["heights"] = fields["heights"] * np.float32(abs(matrix[2, 2]))
    return PointCloud(mapped_pos(cloud.pos, matrix), fields)


def mapped_pos(pos: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """(N, 3) vectors under a linear map."""
    # A matrix product would wake BLAS's threads, which then spin on the cores that a model needs.
    if np.array_equal(matrix, matrix[0, 0] * np.eye(3)):
        return pos * matrix[0, 0]
    result = np.zeros(pos.shape, np.result_type(pos, matrix))
    for new, old in zip(*matrix.nonzero(), strict=True):
        result[:, new] += matrix[new, old] * pos[:, old]
    return result


def bounds(pos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest corner of (N, D) points; by column, which numpy does far faster."""
    return np.array([x.min() for x in pos.T]), np.array([x.max() for x in pos.T])


def voxel_steps(x: np.ndarray, size: float) -> np.ndarray:
    """The number of the voxel that holds each coordinate, none of which is below 0."""
    # The nudge keeps round coordinates off the walls, where rounding would pick their side.
    return (x / size + 1.234e-5).astype(np.int64)


def voxel_keys(pos: np.ndarray, size: float) -> np.ndarray:
    """(N,) a number for each point's voxel, which rises with x, then y, then z."""
    keys = np.zeros(len(pos), np.int64)
    for x in pos.T:
        steps = voxel_steps(x, size)
        steps -= steps.min()
        if (int(keys.max()) + 1) * (int(steps.max()) + 1) >= 2**63:
            keys = distinct(keys)[1]
        keys = keys * (steps.max() + 1) + steps
    return keys


def voxel_members(
    pos: np.ndarray, size: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Group points by voxel: voxel v holds `members[starts[v]:starts[v + 1]]`, in random order."""
    shuffled = rng.permutation(len(pos))
    order, starts = grouped(voxel_keys(pos - bounds(pos)[0], size)[shuffled])
    return shuffled[order], starts


def grouped(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stable order of whole numbers, and where each run of equal ones starts, then its end."""
    bits = len(keys).bit_length()
    if len(keys) and int(keys.max()) - int(least := keys.min()) < 2 ** (63 - bits):
        # Sorting each key with its row in one number is ten times as fast as a stable argsort.
        packed = np.sort((keys.astype(np.int64) - least) << bits | np.arange(len(keys)))
        order, ordered = packed & (2**bits - 1), packed >> bits
    else:
        ordered = keys[order := np.argsort(keys, kind="stable")]
    return order, np.r_[0, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, len(keys)]


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct ones (M,) of N > 0 whole numbers, each one's place (N,), and their counts."""
    order, starts = grouped(keys)
    places, sizes = np.empty(len(keys), np.int64), np.diff(starts)
    places[order] = np.arange(len(sizes)).repeat(sizes)
    return keys[order[starts[:-1]]], places, sizes


def grid_keys(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """x * ROW + y, for the cells of a grid. Coordinates are rounded down, and none is below 0."""
    return x.astype(np.int64) * ROW + y.astype(np.int64)


def grid_cells(keys: np.ndarray) -> np.ndarray:
    """(M, 2) the x and y of the cells with these `grid_keys`."""
    return np.stack(np.divmod(keys, ROW), 1)


def ranges(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Every `arange(start, stop)`, end to end."""
    sizes = stops - starts
    return np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())
