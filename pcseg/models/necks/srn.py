"""Structural Relation Network (Duan, Zheng, Lu, Zhou and Tian, CVPR 2019)."""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError, check_choice
from pcseg.models.layers.pair_layer import PairLayer, Partners
from pcseg.ops.library import custom_op, unknown_size
from pcseg.registry import MODELS
from pcseg.structures import PointBatch
from pcseg.structures.devices import offsets_on, to_device
from pcseg.structures.point_batch import offsets_of

RELATIONS = ("geometry", "location")


@MODELS.register_module()
class SRN(nn.Module):
    """Relate each region to the others of its cloud (Duan, Zheng, Lu, Zhou and Tian, CVPR 2019).

        y_i = f(pool over j of h([g_u(u_i, u_j), g_v(v_i, v_j)]))        out_i = [u_i + y_i, v_i]

    Args:
        in_channels: d, the width of a region's features u. Its position is v.
        partners: How many regions j each one is related to. None means all.
        random_partners: Draw them anew in each training step. Otherwise, and in evaluation, they
            are the first in sampling order.
        relations: 'geometry' (g_u), 'location' (g_v) or both.
        fuse: 'residual' as above, or 'concat' for [y, u, v].
        pool: 'mean' or 'sum'.
        block: 'paper', where each g has BatchNorm and h is linear, so that no pair is stored; or
            the authors' 'released' one, with g_u on u_i + u_j, no BatchNorm and a ReLU after h.
        position: v is the centre of the 'region', or the 'point' itself.
    """

    per_stage = ("partners",)

    def __init__(
        self,
        in_channels: int,
        partners: int | None = None,
        random_partners: bool = True,
        relations: str | Sequence[str] = RELATIONS,
        fuse: str = "residual",
        pool: str = "mean",
        block: str = "paper",
        position: str = "region",
    ) -> None:
        super().__init__()
        relations = [relations] if isinstance(relations, str) else relations
        for relation in relations or [""]:
            check_choice("SRN relation", relation, RELATIONS)
        check_choice("SRN fuse", fuse, ["residual", "concat"])
        check_choice("SRN pool", pool, ["mean", "sum"])
        check_choice("SRN block", block, ["paper", "released"])
        check_choice("SRN position", position, ["region", "point"])
        if partners is not None and (not isinstance(partners, int) or partners < 1):
            raise PcsegError(f"SRN's partners must be None or at least 1, not {partners!r}.")
        self.partners, self.random_partners = partners, random_partners
        self.fuse, self.pool, self.position = fuse, pool, position
        self.is_released = block == "released"

        d, has_norm = in_channels, not self.is_released
        self.g_u = (
            PairLayer(d, 2 * d, has_norm, self.is_released) if "geometry" in relations else None
        )
        self.g_v = PairLayer(3, 2 * d, has_norm) if "location" in relations else None
        self.h = nn.Linear(2 * d * len(set(relations)), d)
        self.f = nn.Linear(d, d)
        self.out_channels = (2 * d if fuse == "concat" else d) + 3

    def forward(self, level: PointBatch) -> PointBatch:
        """The same G regions, with `feat` (G, d + 3), or (G, 2 d + 3) for fuse='concat'."""
        u, v = self._inputs(level)
        partners = self._choose_partners(level)
        halves = self._halves(level, partners)
        if self.is_released:
            p, q = (ops.concatenate(side) for side in zip(*halves, strict=True))
            h = self.h.weight, self.h.bias
            pooled = ops.pair_layer_pool(p, level.offsets, q, partners.offsets, *h)
        else:  # a linear h commutes with the mean
            means = [ops.pair_pool(p, level.offsets, q, partners.offsets) for p, q in halves]
            pooled = ops.linear(ops.concatenate(means), self.h.weight, self.h.bias)
        if self.pool == "sum":
            counts = offsets_on(partners.offsets, u.device).diff()
            pooled = pooled * counts[level.cloud_of_point, None]
        y = ops.linear(pooled, self.f.weight, self.f.bias, relu=True)
        parts = [y, u, v] if self.fuse == "concat" else [u + y, v]
        return level.replace(feat=ops.concatenate(parts))

    def relations(self, level: PointBatch) -> Tensor:
        """(G, P, d) h of each pair in a level of one cloud, which `forward` never stores."""
        halves = self._halves(level, self._choose_partners(level))
        pairs = self.h(torch.cat([(p[:, None] + q).relu() for p, q in halves], 2))
        return pairs.relu() if self.is_released else pairs

    def _inputs(self, level: PointBatch) -> tuple[Tensor, Tensor]:
        return level.feat, level.region_centre if self.position == "region" else level.pos

    def _halves(self, level: PointBatch, partners: Partners) -> list[tuple[Tensor, Tensor]]:
        layers = zip((self.g_u, self.g_v), self._inputs(level), strict=True)
        return [g(x, level.offsets, partners) for g, x in layers if g is not None]

    def _choose_partners(self, level: PointBatch) -> Partners:
        if self.partners is None:
            return Partners(
                torch.arange(level.pos.shape[0], device=level.pos.device), level.offsets
            )
        is_random = self.training and self.random_partners
        rows = _partner_rows(level.offsets, self.partners, is_random)
        offsets = offsets_of(level.sizes.clamp_max(self.partners))
        return Partners(to_device(rows, level.pos.device), offsets)


@custom_op(lambda offsets, **_: offsets.new_empty(unknown_size()), random=True)
def _partner_rows(offsets: Tensor, count: int, is_random: bool) -> Tensor:
    """(P,) `count` rows of each cloud, or all that it has: random ones, or the first."""
    order = torch.randperm if is_random else torch.arange
    spans = itertools.pairwise(offsets.tolist())
    return torch.cat([order(stop - first, device="cpu")[:count] + first for first, stop in spans])
