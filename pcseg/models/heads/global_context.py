"""PointNet's and DGCNN's segmentation head: each point is joined to its cloud's features."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.layers.bricks import BATCH_NORM, RELU, Bricks, Config
from pcseg.models.layers.dense import MLP, Dropout, shares_per_layer
from pcseg.registry import MODELS
from pcseg.structures import PointBatch


@MODELS.register_module()
class GlobalContextHead(nn.Module):
    """Classify each point from its own features and its cloud's (Qi et al., CVPR 2017).

        logits_i = Linear(MLP([x, category, x_i of the first level, x_i of the second, ...]))

    x is the last level, which has one point per cloud. The backbone's others have all points.

    Args:
        level_channels: The widths of the input and of each level. The model supplies them.
        num_classes: The model supplies it.
        widths: Of the MLP.
        dropout: The share of features that training drops after each of its layers, or a share
            for each.
        num_categories: If any, the MLP also sees each shape's category, one-hot.
        category_widths: Of an MLP that the category passes first.
        norm_cfg: The norm after each linear layer, or None.
        act_cfg: The activation after each norm, or None.
    """

    def __init__(
        self,
        level_channels: Sequence[int],
        num_classes: int,
        widths: Sequence[int] = (512, 256),
        dropout: float | Sequence[float] = 0.0,
        num_categories: int = 0,
        category_widths: Sequence[int] = (),
        norm_cfg: Config | None = BATCH_NORM,
        act_cfg: Config | None = RELU,
    ) -> None:
        super().__init__()
        if not widths or len(level_channels) < 3:
            raise PcsegError("GlobalContextHead needs a width, and a backbone of several levels.")
        bricks, self.num_categories = Bricks(norm_cfg, act_cfg), num_categories
        self.category = MLP(num_categories, category_widths if num_categories else (), bricks)
        self.hidden = MLP(sum(level_channels[1:]) + self.category.out_channels, widths, bricks)
        self.dropouts = nn.ModuleList(map(Dropout, shares_per_layer(dropout, len(widths))))
        self.classifier = nn.Linear(widths[-1], num_classes)

    def forward(self, levels: Sequence[PointBatch]) -> Tensor:
        """The input and the backbone's levels to logits (N, num_classes)."""
        batch, *local, whole = levels
        if whole.pos.shape[0] != batch.num_clouds or any(
            x.pos.shape[0] != batch.pos.shape[0] for x in local
        ):
            raise PcsegError(
                "GlobalContextHead needs levels of all points and a last one with a point per "
                "cloud, as PointNet and DGCNN give."
            )
        context = whole.feat
        if self.num_categories:
            context = torch.cat([context, self.category(one_hot(batch, self.num_categories))], 1)
        # The context's share of the first layer is the same for all points of a cloud.
        (first, *others), width = self.hidden.layers, context.shape[1]
        weight = first.linear.weight
        per_cloud = ops.linear(context, weight[:, :width], first.linear.bias)
        x = ops.linear(ops.concatenate([level.feat for level in local]), weight[:, width:])
        x = x.add_(ops.group(per_cloud, batch.cloud_of_point[:, None])[:, 0])
        for layer, dropout in zip([first.finish, *others], self.dropouts, strict=True):
            x = dropout(layer(x))
        return ops.linear(x, self.classifier.weight, self.classifier.bias)


def one_hot(batch: PointBatch, num_categories: int) -> Tensor:
    """(B, num_categories) each shape's category."""
    assert batch.category is not None, "the model checks it"
    return nn.functional.one_hot(batch.category, num_categories).to(batch.pos.dtype)
