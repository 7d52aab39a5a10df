"""PointNet on whole clouds: an MLP on each point and then the maximum, and the T-net on top."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.models.layers.bricks import STANDARD, Bricks
from pcseg.models.layers.dense import MLP, Moments
from pcseg.ops.library import custom_op


class CloudMLP(MLP):
    """out = max over a cloud's points i of  MLP(x_i), with BatchNorm and a rising activation.

    The last layer, which is the widest, is never stored. Its statistics follow from the moments
    of its input, and its norm and activation follow the maximum.
    """

    def forward(self, x: Tensor, offsets: Tensor) -> Tensor:  # type: ignore[override]
        """From x (N, in_channels), packed by offsets (B + 1,), to (B, out_channels)."""
        if not self.layers:
            return ops.segment_pool(x, offsets)
        *hidden, last = self.layers
        for layer in hidden:
            x = layer(x)
        with ops.full_precision(x):
            x, sign = x.to(last.linear.weight.dtype), last.direction
            scale, shift = last.scale_and_shift(
                Moments.of(x) if last.needs_moments(x.shape[0]) else None
            )
            maximum = ops.linear_max(x, last.linear.weight * sign[:, None], offsets)
            return last.rescale(maximum, scale * sign, shift)


class TNet(nn.Module):
    """A matrix for each cloud, which starts as the identity (Qi et al., CVPR 2017, Section 4.2).

        A = Linear(MLP(max over i of  MLP(x_i)))

    Args:
        in_channels: The width of x.
        size: K, the side of the matrix.
        point_widths: Of the MLP before the maximum.
        cloud_widths: Of the MLP after it.
        bricks: The norm and the activation after each of their layers.
    """

    def __init__(
        self,
        in_channels: int,
        size: int,
        point_widths: Sequence[int],
        cloud_widths: Sequence[int],
        bricks: Bricks = STANDARD,
    ) -> None:
        super().__init__()
        self.size, self.points = size, CloudMLP(in_channels, point_widths, bricks)
        self.clouds = MLP(self.points.out_channels, cloud_widths, bricks)
        self.change = nn.Linear(self.clouds.out_channels, size * size)
        nn.init.zeros_(self.change.weight)
        nn.init.zeros_(self.change.bias)

    def forward(self, x: Tensor, offsets: Tensor) -> Tensor:
        """From x (N, in_channels), packed by offsets (B + 1,), to (B, K, K)."""
        change = self.change(self.clouds(self.points(x, offsets))).view(-1, self.size, self.size)
        return change + torch.eye(self.size, device=x.device)


@custom_op(lambda x, **_: x.new_empty(x.shape), differentiable=True)
def align(x: Tensor, offsets: Tensor, matrices: Tensor) -> Tensor:
    """Multiply the first K channels of x (N, C) by their cloud's matrix, of (B, K, K)."""
    size = matrices.shape[1]
    clouds = zip(x[:, :size].split(offsets.diff().tolist()), matrices, strict=True)
    aligned = torch.cat([rows.to(matrix.dtype) @ matrix for rows, matrix in clouds])
    return aligned if size == x.shape[1] else torch.cat([aligned, x[:, size:]], 1)
