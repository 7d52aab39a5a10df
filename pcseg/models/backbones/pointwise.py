"""Stages that need no neighbours."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.models.layers.bricks import STANDARD, Bricks
from pcseg.models.layers.dense import MLP
from pcseg.registry import MODELS
from pcseg.structures import PointBatch


@MODELS.register_module()
class Pointwise(nn.Module):
    """A stage that treats each point alone, as PointNet does (Qi, Su, Mo and Guibas, CVPR 2017).

        x_i = MLP([p_i, f_i])

    Args:
        in_channels: The width of the input's features.
        widths: Of the MLP.
        use_xyz: False leaves the position p out.
        bricks: The norm and the activation after each linear layer.
    """

    def __init__(
        self,
        in_channels: int,
        widths: Sequence[int],
        use_xyz: bool = True,
        bricks: Bricks = STANDARD,
    ) -> None:
        super().__init__()
        self.use_xyz = use_xyz
        self.mlp = MLP(3 * use_xyz + in_channels, widths, bricks)
        self.out_channels = self.mlp.out_channels

    def forward(self, points: PointBatch) -> PointBatch:
        """The same N points, with `feat` (N, out_channels)."""
        feat = ops.concatenate([points.pos, points.feat]) if self.use_xyz else points.feat
        return points.replace(feat=self.mlp(feat), parent_rows=None, inverse=None)


@MODELS.register_module()
class GlobalAbstraction(Pointwise):
    """`Pointwise`, with the same options, and then the maximum over each cloud.

    x = max over i of  MLP([p_i, f_i])
    """

    def forward(self, points: PointBatch) -> PointBatch:
        """One point per cloud, at the origin, with `feat` (B, out_channels)."""
        return cloud_level(points, ops.segment_pool(super().forward(points).feat, points.offsets))


def cloud_level(points: PointBatch, feat: Tensor) -> PointBatch:
    """A level with one point for each cloud of `points`, at the origin, with feat (B, C)."""
    pos = points.pos.new_zeros(points.num_clouds, 3)
    return PointBatch(pos, feat, torch.arange(points.num_clouds + 1), category=points.category)
