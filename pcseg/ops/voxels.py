"""Put points into the voxels of a grid, and pool their features there."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.ops.checks import check_index, in_cells
from pcseg.ops.curves import curve_keys, inverse_order, order_in_clouds
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op, unknown_size
from pcseg.structures.devices import offsets_on


class Voxels(NamedTuple):
    """The M voxels that N points occupy, cloud by cloud and in Morton order.

    Attributes:
        cells: (M, 3) each voxel's place on the grid, as whole numbers in float32.
        keys: (M,) their Morton keys.
        offsets: (B + 1,) the packing of the voxels.
        inverse: (N,) the voxel of each point.
        members: (N,) the rows of the points, voxel by voxel and rising within each.
        starts: (M + 1,) where each voxel's points start in `members`.
    """

    cells: Tensor
    keys: Tensor
    offsets: Tensor
    inverse: Tensor
    members: Tensor
    starts: Tensor


def _fake_voxels(pos: Tensor, offsets: Tensor, **_: Any) -> Voxels:
    count, rows = unknown_size(), pos.new_empty(pos.shape[0], dtype=torch.long)
    cells, keys = pos.new_empty(count, 3, dtype=torch.float32), rows.new_empty(count)
    return Voxels(cells, keys, offsets.clone(), rows, rows.clone(), rows.new_empty(count + 1))


@custom_op(_fake_voxels)
def voxelise(pos: Tensor, offsets: Tensor, size: float) -> Voxels:
    """Find the occupied cells of a grid that has a corner at the origin.

    Args:
        pos: (N, 3), packed by `offsets` (B + 1,). The `cells` of other voxels give a coarser grid.
        size: The side of a cell.

    Returns:
        The voxels, and which points lie in each.
    """
    cells = in_cells(pos, offsets, size).floor().float()
    keys, bounds = curve_keys(cells), offsets_on(offsets, pos.device)
    members = order_in_clouds(keys, offsets)
    keys = keys.index_select(0, members)
    is_first = torch.ones(len(keys) + 1, dtype=torch.bool, device=pos.device)
    is_first[1:-1] = keys[1:] != keys[:-1]
    is_first[bounds] = True
    starts, voxel = is_first.nonzero()[:, 0], is_first.cumsum(0) - 1
    return Voxels(
        cells=cells.index_select(0, members.index_select(0, starts[:-1])),
        keys=keys.index_select(0, starts[:-1]),
        offsets=voxel[bounds].cpu(),
        inverse=voxel.index_select(0, inverse_order(members)),
        members=members,
        starts=starts,
    )


@custom_op(
    lambda feat, voxels, **_: feat.new_empty(voxels.cells.shape[0], feat.shape[-1]),
    differentiable=True,
)
def grid_pool(feat: Tensor, voxels: Voxels, reduce: str = "max") -> Tensor:
    """Reduce the features of the points in each voxel. NaN is kept.

    Args:
        feat: (N, C).
        voxels: M of them, from `voxelise`.
        reduce: 'max', 'mean' or 'sum'. A maximum's gradient goes to the lowest row that has it.

    Returns:
        (M, C).

    Example:
        >>> pos = torch.tensor([[0.1, 0, 0], [1.5, 0, 0], [0.7, 0, 0]])
        >>> voxels = voxelise(pos, torch.tensor([0, 3]), size=1)
        >>> grid_pool(torch.tensor([[1.0], [5.0], [3.0]]), voxels, "mean").tolist()
        [[2.0], [5.0]]
    """
    check_choice("reduction", reduce, ["max", "mean", "sum"])
    if feat.ndim != 2 or len(feat) != len(voxels.members):
        raise PcsegError(f"Expected ({len(voxels.members)}, C) features, not {tuple(feat.shape)}.")
    check_index(voxels.members, len(feat))
    check_index(voxels.starts, len(feat) + 1)
    return kernel("grid_pool", feat)(feat, voxels, reduce)
