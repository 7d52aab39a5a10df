"""Choose the points of the next level."""

from numbers import Integral

import torch
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.ops.checks import check_offsets_type, check_same_clouds, geometry, in_cells
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op, unknown_size
from pcseg.registry import OPS
from pcseg.structures.devices import offsets_on
from pcseg.structures.point_batch import PointBatch, offsets_of


def _some_rows(pos: Tensor) -> Tensor:
    return pos.new_empty(unknown_size(), dtype=torch.long)


@custom_op(lambda pos, **_: _some_rows(pos))
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    """Start at each cloud's first point, then take the point farthest from those taken.

    Ties go to the lowest index. No point is taken twice, even among duplicates.

    Args:
        pos: (N, 3), packed by `offsets` (B + 1,).
        sample_offsets: (B + 1,) the packing of the M samples.

    Returns:
        (M,) rows of `pos`, in the order taken.
    """
    pos = geometry(pos, offsets)
    check_offsets_type(sample_offsets)
    check_same_clouds(offsets, sample_offsets)
    counts = sample_offsets.diff()
    if sample_offsets[0] != 0 or (counts < 1).any() or (counts > offsets.diff()).any():
        raise PcsegError(f"Cannot sample {counts.tolist()} of {offsets.diff().tolist()} points.")
    return kernel("farthest_point_sample", pos)(pos, offsets, sample_offsets)


@custom_op(lambda pos, offsets, **_: (_some_rows(pos), offsets.new_empty(offsets.shape)))
def grid_sample(pos: Tensor, offsets: Tensor, size: float) -> tuple[Tensor, Tensor]:
    """Keep, of each occupied cell of a grid, the point nearest to the cell's middle.

    The grid has a corner at the origin, so the choice does not depend on where a cloud was cut.
    Ties go to the lowest index.

    Args:
        pos: (N, 3) finite positions, packed by `offsets` (B + 1,).
        size: The side of a cell.

    Returns:
        Rows of `pos` (M,), in rising order, and their offsets (B + 1,).
    """
    scaled = in_cells(pos, offsets, size)
    if scaled.is_cpu and not scaled.sum().isfinite():
        raise PcsegError("A grid needs finite positions.")
    rows = kernel("grid_sample", scaled)(scaled, offsets)
    return rows, torch.searchsorted(rows, offsets_on(offsets, rows.device)).cpu()


@OPS.register_module()
class GridSampler:
    """Keep one point of each cell of side `size`."""

    def __init__(self, size: float) -> None:
        self.size = size

    def __call__(self, points: PointBatch) -> tuple[Tensor, Tensor]:
        """The chosen rows (M,) and their offsets (B + 1,)."""
        return grid_sample(points.pos, points.offsets, self.size)


@OPS.register_module()
class FarthestPointSampler:
    """Keep `num_points` of each cloud, or a `ratio` of them, and never more than it has."""

    def __init__(self, num_points: int | None = None, ratio: float | None = None) -> None:
        if (num_points is None) == (ratio is None):
            raise PcsegError("FarthestPointSampler takes either num_points or ratio.")
        if num_points is not None and not (isinstance(num_points, Integral) and num_points >= 1):
            raise PcsegError(f"num_points must be a whole number of at least 1, not {num_points}.")
        if ratio is not None and not 0 < ratio <= 1:
            raise PcsegError(f"ratio must be above 0 and at most 1, not {ratio}.")
        self.num_points, self.ratio = num_points, ratio

    def __call__(self, points: PointBatch) -> tuple[Tensor, Tensor]:
        """The chosen rows (M,) and their offsets (B + 1,)."""
        if self.ratio is None:
            counts = points.sizes.clamp(max=self.num_points)
        else:
            counts = (points.sizes.double() * self.ratio).round().long().clamp_min(1)
        offsets = offsets_of(counts)
        return farthest_point_sample(points.pos, points.offsets, offsets), offsets
