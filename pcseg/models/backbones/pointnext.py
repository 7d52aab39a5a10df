"""PointNeXt ("Revisiting PointNet++ with Improved Training and Scaling", Qian et al. 2022).

    x_i = max over j in ball(i) of  MLP([(p_j - p_i) / radius, x'_j])      from the finer level
    x_i <- relu(x_i + MLP(max over j in ball(i) of  Dense([(p_j - p_i) / radius, x_j])))

The second line is an inverted block, of which a stage has any number.
"""

import functools
from collections.abc import Sequence

from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.backbones.base import Backbone, stage_from_config
from pcseg.models.layers.bricks import NORM_ONLY
from pcseg.models.layers.dense import Dense
from pcseg.models.layers.edge_mlp import GroupLayer
from pcseg.models.layers.edge_pool import Branch
from pcseg.models.layers.group_mlp import GroupMLP
from pcseg.registry import MODELS
from pcseg.structures import PointBatch
from pcseg.structures.devices import offsets_on

EXPANSION = 4  # of the width, inside an inverted block


@MODELS.register_module()
class PointNeXt(Backbone):
    """PointNeXt (Qian et al., NeurIPS 2022): a linear stem, then stages that double the width.

    The stem is stage 0. Positions enter as offsets only, unless the dataset has the feature `xyz`.

    Args:
        width: Of the stem.
        blocks: The inverted blocks of each further stage.
        stride: Each of those stages keeps one of so many points, by farthest point sampling.
        radius: Of the balls through which the first of them reads the stem.
        growth: Of the radius, from there to that stage's blocks, and from stage to stage.
        k: The most points in a ball.
        layers: Of the MLP through which a stage reads the finer level. With more than one, as in
            PointNeXt-S, a linear layer of the centre's own features is added before the last ReLU.
        global_widths: Of a last `GlobalAbstraction`, if there is to be one.
    """

    def __init__(
        self,
        width: int = 32,
        blocks: Sequence[int] = (1, 2, 1, 1),
        stride: int = 4,
        radius: float = 0.1,
        growth: float = 2,
        k: int = 32,
        layers: int = 1,
        global_widths: Sequence[int] | None = None,
    ) -> None:
        if min(width, stride, layers) < 1:
            raise PcsegError(
                f"PointNeXt's width, stride and layers are at least 1, not {width}, {stride} and "
                f"{layers}."
            )
        balls = [ops.BallQuery(radius * growth**level, k) for level in range(len(blocks) + 1)]
        stages = [
            functools.partial(_Stage, width * 2 ** (i + 1), count, stride, balls[i : i + 2], layers)
            for i, count in enumerate(blocks)
        ]
        whole = dict(type="GlobalAbstraction", widths=global_widths)
        last = [stage_from_config(whole)] if global_widths else []
        super().__init__([functools.partial(_Stem, width), *stages, *last])


class _Stem(nn.Module):
    def __init__(self, width: int, in_channels: int) -> None:
        super().__init__()
        if not in_channels:
            raise PcsegError('PointNeXt needs an input. Give the dataset features=["xyz"].')
        self.linear, self.out_channels = nn.Linear(in_channels, width), width

    def forward(self, points: PointBatch) -> PointBatch:
        return points.replace(feat=ops.linear(points.feat, self.linear.weight, self.linear.bias))


class _Stage(nn.Module):
    def __init__(
        self,
        width: int,
        blocks: int,
        stride: int,
        balls: Sequence[ops.BallQuery],
        layers: int,
        in_channels: int,
    ) -> None:
        super().__init__()
        self.out_channels, self.sampler = width, ops.FarthestPointSampler(ratio=1 / stride)
        self.entry_ball, self.ball = balls
        self.entry: nn.Module
        if layers == 1:
            self.entry, self.skip = GroupLayer(in_channels, width), None
        else:
            widths = [width // 2] * (layers - 1) + [width]
            self.entry = GroupMLP(in_channels, widths, last=NORM_ONLY)
            self.skip = nn.Linear(in_channels, width)
        self.blocks = nn.ModuleList(_InvertedBlock(width) for _ in range(blocks))

    def forward(self, points: PointBatch) -> PointBatch:
        rows, offsets = self.sampler(points)
        level = points.take(rows, offsets)
        x = self.entry(points.feat, _groups(self.entry_ball, points, level))
        if self.skip is not None:
            own = ops.group(points.feat, rows[:, None])[:, 0]
            x = (x + ops.linear(own, self.skip.weight, self.skip.bias)).relu_()
        if self.blocks:
            groups = _groups(self.ball, level, level)
            for block in self.blocks:
                x = block(x, groups)
        return level.replace(feat=x)


class _InvertedBlock(Branch):
    def __init__(self, width: int) -> None:
        super().__init__(width, gain=1)
        self.pool, self.expand = GroupLayer(width, width), Dense(width, EXPANSION * width)
        self.reduce = nn.Linear(EXPANSION * width, width, bias=False)

    def forward(self, x: Tensor, groups: ops.Groups) -> Tensor:
        hidden = self.expand(self.pool(x, groups))
        return self.join_linear(hidden, self.reduce.weight, x).relu_()


def _groups(ball: ops.BallQuery, points: PointBatch, centres: PointBatch) -> ops.Groups:
    """Balls with positions in radii, counted from a point of the cloud so that they stay small."""
    origins = points.pos[offsets_on(points.offsets, points.pos.device)[:-1]]
    pos, middles = ((x.pos - origins[x.cloud_of_point]) / ball.radius for x in (points, centres))
    return ops.Groups(pos, middles, centres.offsets, *ball(points, centres))
