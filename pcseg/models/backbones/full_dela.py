"""DeLA as published ("Decoupled Local Aggregation for Point Cloud Learning", Chen et al. 2023).

    x = PointNet([p_j - p_i, f_j])                              in the first stage
    x = Dense(x') + EdgePool(x') + Dense(PointNet(p_j - p_i))   from the finer level's x'

Edge pools and MLPs follow, which see no position. In training, a small head must tell a
neighbour's offset from x_j - x_i, so that the features keep the geometry.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmengine.logging import MessageHub
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.backbones.base import Backbone, StageMaker
from pcseg.models.backbones.pointwise import cloud_level
from pcseg.models.layers.bricks import GELU, NORM_ONLY, Bricks, Config
from pcseg.models.layers.dense import Dense, Norm, NormAct, checked_share
from pcseg.models.layers.edge_pool import EdgePool, ResidualMLP
from pcseg.models.layers.group_mlp import GroupMLP
from pcseg.models.losses.combining import add_loss
from pcseg.registry import MODELS, OPS
from pcseg.structures import PointBatch

SMOOTH = Bricks(act_cfg=GELU)
OFFSET_WIDTH = 32  # of the heads that tell offsets
OFFSET_DECAY = 0.003  # of their loss's weight, over a run


@MODELS.register_module()
class FullDeLA(Backbone):
    """DeLA (Chen, Xia, Zang, Wang and Li 2023) as published. It sees relative positions only.

    Args:
        widths: The channels of each stage.
        depths: The edge pools of each stage.
        samplers: From the `OPS` registry, for each stage but the first, which keeps all points.
        spreads: For each stage, the usual offset of a neighbour along an axis, after `scale`.
        scale: Positions are multiplied by it.
        k: The neighbours of each point, itself included.
        code_width: The widest hidden layer of the position codes.
        drop_path: The share of clouds for which training skips the last branch. It rises from 0.
        offset_weight: Of the auxiliary loss at the start of a run. 0 leaves its heads out.
        global_width: Of a last stage with one point per cloud, if there is to be one.
    """

    def __init__(
        self,
        widths: Sequence[int],
        depths: Sequence[int],
        samplers: Sequence[Config],
        spreads: Sequence[float],
        scale: float = 1,
        k: int = 24,
        code_width: int = 32,
        drop_path: float = 0.1,
        offset_weight: float = 0.25,
        global_width: int | None = None,
    ) -> None:
        if not len(widths) == len(depths) == len(spreads) == len(samplers) + 1 or min(depths) < 1:
            raise PcsegError(
                f"FullDeLA's {len(widths)} widths need as many depths of at least 1, as many "
                f"spreads, and one sampler fewer. It got the depths {depths}, {len(spreads)} "
                f"spreads and {len(samplers)} samplers."
            )
        rates = iter(np.linspace(0, checked_share(drop_path), sum(depths)).tolist())
        drop_rates = [list(itertools.islice(rates, depth)) for depth in depths]
        shared = scale, k, code_width, offset_weight
        stages: list[StageMaker] = [
            functools.partial(_Stage, *own, *shared)
            for own in zip(widths, drop_rates, [None, *samplers], spreads, strict=True)
        ]
        last = [functools.partial(_GlobalStage, global_width)] if global_width else []
        super().__init__([*stages, *last])


class _Stage(nn.Module):
    def __init__(
        self,
        width: int,
        drop_rates: Sequence[float],
        sampler: Config | None,
        spread: float,
        scale: float,
        k: int,
        code_width: int,
        offset_weight: float,
        in_channels: int,
    ) -> None:
        super().__init__()
        self.out_channels, self.drop_rates, self.scale = width, drop_rates, scale
        self.sampler, self.grouper = sampler and OPS.build(dict(sampler)), ops.KNN(k)
        if sampler is None:
            self.code = _position_code(in_channels, (code_width // 2, code_width, width))
            self.code_end = _with_gain(Norm(width, NORM_ONLY), 0.8)
        else:
            self.code = _position_code(0, (code_width // 4, code_width // 2, code_width))
            self.code_end = _with_gain(Dense(code_width, width, NORM_ONLY), 0.2)
            self.entry = _with_gain(Dense(in_channels, width, NORM_ONLY), 0.3)
            self.entry_pool = EdgePool(in_channels, width, gain=0.3)
        self.pools = nn.ModuleList(EdgePool(width, width) for _ in drop_rates)
        gains = [0.2] + [0.0] * (len(drop_rates) // 2)
        self.mlps = nn.ModuleList(ResidualMLP(width, gain, use_gelu=True) for gain in gains)
        self.offset_head = _OffsetHead(width, spread, offset_weight) if offset_weight else None

    def forward(self, points: PointBatch) -> PointBatch:
        level = points.take(*self.sampler(points)) if self.sampler else points
        pos = level.pos.detach() * self.scale
        groups = ops.Groups(pos, pos, level.offsets, *self.grouper(level, level))
        x = self.code_end(self.code(level.feat, groups))
        if self.sampler:
            x = x + self._enter(points, level)
        x = self._drop_path(x, self.mlps[0](x), self.drop_rates[0], level)
        for count, (pool, rate) in enumerate(zip(self.pools, self.drop_rates, strict=True), 1):
            x = self._drop_path(x, pool(x, groups.rows, x), rate, level)
            if count % 2 == 0:
                x = self._drop_path(x, self.mlps[count // 2](x), rate, level)
        if self.training and self.offset_head is not None:
            add_loss("offsets", self.offset_head(x, groups))
        return level.replace(feat=x, neighbours=groups.rows)

    def _enter(self, points: PointBatch, level: PointBatch) -> Tensor:
        """What the points of `level` take over from the finer one."""
        x, kept, neighbours = points.feat, level.parent_rows, points.neighbours
        assert kept is not None
        if neighbours is None:  # a neck has dropped them
            neighbours = self.grouper(points, points).rows
        if self.entry.norm.training:  # the statistics are those of all the finer points
            return self.entry_pool(x, neighbours, self.entry(x)).index_select(0, kept)
        return self.entry_pool(x, neighbours[kept], self.entry(x.index_select(0, kept)))

    def _drop_path(self, before: Tensor, after: Tensor, rate: float, level: PointBatch) -> Tensor:
        """Stochastic depth: undo a branch for some clouds, and amplify it for the rest."""
        if not (self.training and rate):
            return after
        share = after.new_empty(level.num_clouds, 1).bernoulli_(1 - rate) / (1 - rate)
        return before.to(after.dtype).lerp(after, share[level.cloud_of_point])


class _OffsetHead(nn.Module):
    """The loss of telling a random neighbour's offset, in spreads, from x_j - x_i."""

    def __init__(self, width: int, spread: float, weight: float) -> None:
        super().__init__()
        self.spread, self.weight = spread, weight
        self.hidden = Dense(width, OFFSET_WIDTH, SMOOTH)
        self.out = nn.Linear(OFFSET_WIDTH, 3, bias=False)

    def forward(self, x: Tensor, groups: ops.Groups) -> Tensor:
        slot = torch.randint(groups.rows.shape[1], (x.shape[0], 1), device=x.device)
        drawn = groups.rows.gather(1, slot)
        product = ops.linear(x, self.hidden.linear.weight)
        guess = self.out(self.hidden.finish(ops.group(product, drawn)[:, 0] - product))
        error = guess - (groups.pos[drawn[:, 0]] - groups.pos) / self.spread
        run = MessageHub.get_current_instance()  # empty in a loop of the user's own
        progress = run.get_info("iter", 0) / run.get_info("max_iters", 1)
        return self.weight * OFFSET_DECAY**progress * error.square().mean()


class _GlobalStage(nn.Module):
    """x = max over i of  gelu(W BatchNorm(x_i) + b)"""

    def __init__(self, width: int, in_channels: int) -> None:
        super().__init__()
        self.norm = Norm(in_channels, NORM_ONLY)
        self.linear, self.out_channels = nn.Linear(in_channels, width), width

    def forward(self, points: PointBatch) -> PointBatch:
        x = ops.gelu(ops.linear(self.norm(points.feat), self.linear.weight, self.linear.bias))
        return cloud_level(points, ops.segment_pool(x, points.offsets))


def _position_code(in_channels: int, widths: Sequence[int]) -> GroupMLP:
    code = GroupMLP(in_channels, widths, SMOOTH, last=Bricks(None, None))
    code.layers[-1].linear.bias = None  # a BatchNorm follows the maximum
    return code


def _with_gain(layer: NormAct, gain: float) -> Any:
    nn.init.constant_(layer.norm.weight, gain)
    return layer
