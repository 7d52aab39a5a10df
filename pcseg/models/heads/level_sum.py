"""DeLA's segmentation head: each point sums what the levels say of its place."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.models.heads.global_context import one_hot
from pcseg.models.layers.bricks import GELU, NORM_ONLY, Bricks
from pcseg.models.layers.dense import Dense, Norm, checked_share
from pcseg.registry import MODELS
from pcseg.structures import PointBatch

CATEGORY_WIDTH = 64


@MODELS.register_module()
class LevelSumHead(nn.Module):
    """Classify each point of the first level from its nearest in every level (Chen et al. 2023).

        logits_i = Linear(gelu(BatchNorm(sum over levels of  W BatchNorm(x_nearest(i)))))

    Args:
        level_channels: The widths of the input and of each level. The model supplies them.
        num_classes: The model supplies it.
        width: Of the sum.
        drop_level: The share of points for which training drops the last level. It rises from 0.
        num_categories: If any, a code of each shape's category joins the sum.
    """

    def __init__(
        self,
        level_channels: Sequence[int],
        num_classes: int,
        width: int = 256,
        drop_level: float = 0.15,
        num_categories: int = 0,
    ) -> None:
        super().__init__()
        channels, self.num_categories = level_channels[1:], num_categories
        self.drop_level = checked_share(drop_level)
        norms = [Norm(size, NORM_ONLY) for size in channels]
        for layer in norms:
            nn.init.constant_(layer.norm.weight, (channels[0] / layer.out_channels) ** 0.5)
        self.norms = nn.ModuleList(norms)
        self.linears: Any = nn.ModuleList(nn.Linear(size, width, bias=False) for size in channels)
        if num_categories:
            self.category = nn.Sequential(
                Dense(num_categories, CATEGORY_WIDTH, NORM_ONLY),
                nn.Linear(CATEGORY_WIDTH, width, bias=False),
            )
        self.final = Norm(width, Bricks(act_cfg=GELU))
        self.classifier = nn.Linear(width, num_classes)

    def forward(self, levels: Sequence[PointBatch]) -> Tensor:
        """The input and the backbone's levels to logits (N, num_classes)."""
        batch, fine, *coarse = levels
        x, *terms = (
            ops.linear(norm(level.feat), linear.weight)
            for norm, linear, level in zip(self.norms, self.linears, levels[1:], strict=True)
        )
        rows = [ops.knn(c.pos, c.offsets, fine.pos, fine.offsets, 1).rows for c in coarse]
        keep = [1 - self.drop_level * (i + 1) / len(coarse) for i in range(len(coarse))]
        if self.num_categories:
            terms.append(self.category(one_hot(batch, self.num_categories)))
            rows.append(fine.cloud_of_point[:, None])
            keep.append(1)
        if terms:  # one pass gathers from all of them
            starts = itertools.accumulate((term.shape[0] for term in terms), initial=0)
            slots = torch.cat([own + start for own, start in zip(rows, starts, strict=False)], 1)
            weight = torch.stack([fine.pos.new_full((), share) for share in keep]).expand_as(slots)
            weight = weight.bernoulli() / weight if self.training else torch.ones_like(weight)
            x = x.add_(ops.interpolate(torch.cat(terms), slots, weight))
        return ops.linear(self.final(x), self.classifier.weight, self.classifier.bias)
