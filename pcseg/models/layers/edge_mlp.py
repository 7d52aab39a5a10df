"""MLPs on edges whose first layer splits into a product per point and a product per centre."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.layers import batch_norm
from pcseg.models.layers.bricks import LEAKY_RELU, Bricks
from pcseg.models.layers.dense import MLP
from pcseg.models.layers.group_mlp import pool_layers
from pcseg.ops.library import autocast_type


class EdgeMLP(MLP):
    """The base of such an MLP, which ends in the maximum over each group. It stores no edge."""

    def split(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        """From the first layer's weight, those on a group's members and on its centre."""
        raise NotImplementedError

    def pool(self, members: Tensor, centres: Tensor, groups: ops.Groups) -> Tensor:
        """From the inputs of N points (N, C) and of M centres (M, C'), to (M, out_channels)."""
        first, rows = self.layers[0], groups.rows.numel()
        weight, dtype = first.linear.weight, autocast_type(members.device)

        def products(weight: Tensor, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
            on_members, on_centres = self.split(weight)
            per_point = ops.linear(members.to(weight.dtype), on_members)
            return per_point, ops.linear(centres.to(weight.dtype), on_centres, bias)

        # The two products partly cancel, which half precision could not follow.
        with ops.full_precision(members):
            if first.needs_moments(rows):
                sign = first.direction
                per_point, per_centre = products(weight * sign[:, None])
                maximum, mean, variance = ops.group_max(groups, per_point, per_centre, True)
                scale, shift = batch_norm.scale_and_shift(first.norm, (mean * sign, variance), rows)
                scale = scale * sign
                if len(self.layers) == 1:
                    return first.rescale(maximum, scale, shift)
                per_point, per_centre = per_point * scale, torch.addcmul(shift, per_centre, scale)
            else:
                per_point, per_centre = products(*first.folded())
                if len(self.layers) == 1:
                    return first.activate(ops.group_max(groups, per_point, per_centre).maximum)
            on_offsets = weight.new_zeros(len(weight), 3), weight.new_zeros(len(weight))
            return pool_layers(self.layers, groups, dtype, on_offsets, per_point, per_centre)


class EdgeConv(EdgeMLP):
    """EdgeConv (Wang et al., TOG 2019, Eq. 8), with BatchNorm and a leaky ReLU.

    out_i = max over j in group(i) of  MLP([x_j - x_i, x_i])
    """

    def __init__(self, in_channels: int, widths: Sequence[int]) -> None:
        if not widths:
            raise PcsegError("An EdgeConv needs at least one width.")
        super().__init__(2 * in_channels, widths, Bricks(act_cfg=LEAKY_RELU))

    def split(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        on_difference, on_centre = weight.chunk(2, 1)
        return on_difference, on_centre - on_difference

    def forward(self, x: Tensor, groups: ops.Groups) -> Tensor:  # type: ignore[override]
        """From x (N, in_channels), and a group around each point, to (N, widths[-1])."""
        return self.pool(x, x, groups)


class GroupLayer(EdgeMLP):
    """A `GroupMLP` of one layer, which so needs no product on an edge.

    out_i = max over j in group(i) of  Dense([p_j - p_i, f_j])
    """

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(3 + in_channels, [out_channels])

    def split(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return weight, -weight[:, :3]

    def forward(self, feat: Tensor, groups: ops.Groups) -> Tensor:  # type: ignore[override]
        """From feat (N, in_channels), and M groups near the origin, to (M, out_channels)."""
        return self.pool(ops.concatenate([groups.pos, feat]), groups.centres, groups)
