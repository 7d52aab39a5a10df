"""A slim DeLA ("Decoupled Local Aggregation for Point Cloud Learning", Chen et al. 2023).

Positions enter once per level, as a code of each point's neighbourhood. All other layers compare
features of neighbours. Unlike the paper's, it uses ReLU, and has no auxiliary loss or stochastic
depth.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.backbones.base import Backbone, stage_from_config
from pcseg.models.layers.dense import Dense
from pcseg.models.layers.edge_pool import EdgePool, ResidualMLP
from pcseg.models.layers.group_mlp import GroupMLP
from pcseg.registry import MODELS
from pcseg.structures import PointBatch


@MODELS.register_module()
class DeLA(Backbone):
    """Stages on voxel grids that double in size. It sees relative positions only.

    The first stage keeps all points, which should be about `cell` apart.

    Args:
        widths: The channels of each stage.
        depths: The edge pools of each stage.
        cell: The cell of the first stage.
        k: The neighbours of each point, itself included.
        reach: In cells of their level: neighbours farther away are ignored.
        use_spread: Also tell each stage how each point's neighbours are spread. A model would
            learn that from many labels, but not from few.
        code_width: The hidden channels of the code of positions, which runs on every edge.
    """

    def __init__(
        self,
        widths: Sequence[int],
        depths: Sequence[int],
        cell: float = 1,
        k: int = 16,
        reach: float = 8,
        use_spread: bool = False,
        code_width: int = 32,
    ) -> None:
        if len(widths) != len(depths):
            raise PcsegError(f"DeLA has {len(widths)} widths, but {len(depths)} depths.")
        stages = [
            dict(width=width, depth=depth, cell=cell * 2**level, is_first=level == 0)
            for level, (width, depth) in enumerate(zip(widths, depths, strict=True))
        ]
        shared = dict(k=k, reach=reach, use_spread=use_spread, code_width=code_width)
        super().__init__([stage_from_config(stage, type="DeLAStage", **shared) for stage in stages])


@MODELS.register_module()
class DeLAStage(nn.Module):
    """Keep one point per cell, encode where its neighbours lie, and pool their features.

        x = Dense(x') + EdgePool(x') + PointNet(p_j - p_i),  from the finer level's x'
        x = PointNet([p_j - p_i, f_j]),                      in the first stage, from the input's f

    `depth` edge pools follow, with an MLP before them and after each second one.
    """

    def __init__(
        self,
        in_channels: int,
        width: int,
        depth: int,
        cell: float,
        k: int = 16,
        reach: float = 8,
        use_spread: bool = False,
        is_first: bool = False,
        code_width: int = 32,
    ) -> None:
        super().__init__()
        self.out_channels, self.cell, self.reach, self.is_first = width, cell, reach, is_first
        self.sampler, self.grouper = ops.GridSampler(cell), ops.KNN(k)
        self.use_spread, extra = use_spread, 3 if use_spread else 0
        if is_first:
            self.code = GroupMLP(extra + in_channels, (code_width, width))
        else:
            self.code = GroupMLP(0, (code_width, 32))
            self.entry = Dense(32 + extra + in_channels, width)
            self.entry_pool = EdgePool(in_channels, width, gain=0.5)
        self.pools = nn.ModuleList(EdgePool(width, width, gain=0.1) for _ in range(depth))
        self.mlps = nn.ModuleList(ResidualMLP(width, gain=0.2) for _ in range(depth // 2 + 1))

    def forward(self, points: PointBatch) -> PointBatch:
        if self.is_first:
            level = points
            groups = self._groups(level)
            x = self.code(ops.concatenate([*self._spread(groups), points.feat]), groups)
        else:
            rows, offsets = self.sampler(points)
            level = points.take(rows, offsets)
            groups = self._groups(level)
            code, kept = self.code(level.feat, groups), ops.group(points.feat, rows[:, None])[:, 0]
            x = self.entry(ops.concatenate([code, *self._spread(groups), kept]))
            x = self.entry_pool(points.feat, self._finer_neighbours(points, level, rows), x)
        x = self.mlps[0](x)
        for count, pool in enumerate(self.pools, 1):
            x = pool(x, groups.rows, x)
            if count % 2 == 0:
                x = self.mlps[count // 2](x)
        return level.replace(feat=x, neighbours=groups.rows)

    def _spread(self, groups: ops.Groups) -> list[Tensor]:
        """If it is used: (N, 3) how far each group fills a volume, a plane and the vertical.

        These follow from the covariance's determinant, minors and trace, and need no eigenvalues.
        """
        if not self.use_spread:
            return []
        covariance = ops.group_covariance(groups.pos, groups.rows)
        xx, yy, zz, xy, xz, yz = covariance / covariance[:3].sum(0).clamp_min(1e-6)
        minors = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz
        determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - 2 * xz * yz) - yy * xz * xz
        shares = torch.stack([27 * determinant, 3 * minors, zz], 1)  # each from 0 to 1
        return [4 * shares.clamp_min(1e-4).sqrt() - 2]

    def _finer_neighbours(self, points: PointBatch, level: PointBatch, rows: Tensor) -> Tensor:
        if points.neighbours is None:  # a neck or another kind of stage came before
            return self.grouper(points, level).rows
        return points.neighbours.index_select(0, rows)

    @torch.no_grad()
    def _groups(self, level: PointBatch) -> ops.Groups:
        """Each point's neighbours within reach, with positions in cells.

        A few far neighbours would dominate BatchNorm's statistics, so they count as spare slots.
        """
        pos = level.pos.detach() / self.cell
        rows, found = self.grouper(level, level)
        wide: Tensor | slice = slice(None)
        # Neighbours come nearest first, so few groups need a closer look. But a GPU would have to
        # be waited for to list those, and compiled code looks at all without storing them.
        if pos.is_cpu and not torch.compiler.is_compiling():
            last = rows.gather(1, found[:, None] - 1)[:, 0]
            wide = ((pos.index_select(0, last) - pos).norm(dim=1) > self.reach).nonzero()[:, 0]
        is_near = (pos[rows[wide]] - pos[wide, None]).norm(dim=2) <= self.reach
        rows[wide] = rows[wide].where(is_near, rows[wide, :1])
        found[wide] = ((~is_near).cumsum(1) == 0).sum(1)
        return ops.Groups(pos, pos, level.offsets, rows, found)
