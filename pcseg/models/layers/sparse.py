"""Layers on the occupied voxels of a grid."""

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.models.layers.bricks import Bricks
from pcseg.models.layers.edge_pool import Branch

NORM_EPS = 1e-3


class Grid:
    """One level's voxels. Each of its maps is made once, for all the layers that use it.

    Args:
        voxels: Those of this level.
        finer: The level that they were pooled from, if any.
    """

    def __init__(self, voxels: ops.Voxels, finer: "Grid | None" = None) -> None:
        self.voxels, self.finer = voxels, finer
        self._near: ops.KernelMap | None = None

    def coarsened(self) -> "Grid":
        """The next level, whose cells are twice as long."""
        return type(self)(ops.voxelise(self.voxels.cells, self.voxels.offsets, 2), self)

    def cube(self, kernel_size: int) -> ops.KernelMap:
        """From each voxel's neighbours to it. Only a stem uses another size than 3, and once."""
        return self.near if kernel_size == 3 else ops.submanifold_map(self.voxels, kernel_size)

    @property
    def near(self) -> ops.KernelMap:
        """From the 3 x 3 x 3 cells around each voxel to it."""
        if self._near is None:  # the lock of a cached_property would break a compiled graph
            self._near = ops.submanifold_map(self.voxels, 3)
        return self._near

    def down(self) -> ops.KernelMap:
        """From the finer level to this one."""
        assert self.finer is not None
        return ops.down_map(self.finer.voxels, self.voxels)

    def up(self) -> ops.KernelMap:
        """From this level to the finer one."""
        assert self.finer is not None
        return ops.up_map(self.finer.voxels, self.voxels)


class SparseConv(nn.Module):
    """out_m = sum over the taps t of x[the voxel at tap t of m] W_t, with no bias.

    Args:
        in_channels: C.
        out_channels: D.
        kernel_size: The side of the cube of taps. The weight is (kernel_size^3, C, D).
        deviation: Of the first weights. By default they are drawn as those of `nn.Conv3d`.
    """

    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: int, deviation: float | None = None
    ) -> None:
        super().__init__()
        weight = torch.empty(kernel_size**3, in_channels, out_channels)
        bound = (kernel_size**3 * in_channels) ** -0.5
        drawn = weight.normal_(0, deviation) if deviation else weight.uniform_(-bound, bound)
        self.kernel_size, self.weight = kernel_size, nn.Parameter(drawn)

    def forward(self, x: Tensor, kernel_map: ops.KernelMap) -> Tensor:
        """(N, C) to (M, D)."""
        return ops.sparse_conv(x, kernel_map, self.weight)


class VoxelLinear(nn.Linear):
    """A linear layer that is quick on many rows."""

    def forward(self, x: Tensor) -> Tensor:
        """(N, C) to (N, D)."""
        return ops.linear(x, self.weight, self.bias)


class ResidualNorm(Branch):
    """out = trunk + BatchNorm(x)."""

    def __init__(self, channels: int, momentum: float) -> None:
        super().__init__(channels, gain=1)
        self.norm.eps, self.norm.momentum = NORM_EPS, momentum

    def forward(self, x: Tensor, trunk: Tensor) -> Tensor:
        """All (N, C)."""
        return self.join(x, trunk)


def voxel_bricks(momentum: float, activation: str | None) -> Bricks:
    """The BatchNorm of the networks on voxels, and the activation of this type after it."""
    norm = dict(type="BN1d", eps=NORM_EPS, momentum=momentum)
    return Bricks(norm, dict(type=activation) if activation else None)


def take_rows(x: Tensor, rows: Tensor) -> Tensor:
    """x[rows], from x (N, C) and rows (M,), with a quick backward pass."""
    return ops.group(x, rows[:, None]).flatten(1)
