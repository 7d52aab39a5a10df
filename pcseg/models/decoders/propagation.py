"""PointNet++'s decoder: carry features from coarse to fine."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.layers.bricks import BATCH_NORM, RELU, Bricks, Config
from pcseg.models.layers.dense import MLP
from pcseg.ops.library import value_check
from pcseg.registry import MODELS, OPS
from pcseg.structures import PointBatch

THREE_NN: Config = dict(type="ThreeNN")


@MODELS.register_module()
class PropagationDecoder(nn.Module):
    """Feature propagation (Qi, Yi, Su and Guibas, NeurIPS 2017, Eq. 2), from the last level back.

        x_i = MLP([sum over coarse points j of w_ij x_j, f_i])

    f is the finer level's own features. The steps must end at a level with all the input's points.

    Args:
        level_channels: The widths of the input and of each level. The model supplies them.
        widths: Those of each step's MLP.
        num_categories: If any, the last step also sees each shape's category, one-hot.
        use_category: False leaves the category out.
        use_xyz: Whether the last step also sees the positions.
        interpolation: From the `OPS` registry. It gives the weights w.
        norm_cfg: The norm after each linear layer, or None.
        act_cfg: The activation after each norm, or None.
    """

    def __init__(
        self,
        level_channels: Sequence[int],
        widths: Sequence[Sequence[int]],
        num_categories: int = 0,
        use_category: bool = True,
        use_xyz: bool = True,
        interpolation: Config = THREE_NN,
        norm_cfg: Config | None = BATCH_NORM,
        act_cfg: Config | None = RELU,
    ) -> None:
        super().__init__()
        if not 0 < len(widths) < len(level_channels) or not all(widths):
            raise PcsegError(
                f"{type(self).__name__} needs 1 to {len(level_channels) - 1} steps, one per stage, "
                f"each with at least one width, not {widths!r}."
            )
        self.use_xyz, self.interpolation = use_xyz, OPS.build(dict(interpolation))
        self.out_channels = [step_widths[-1] for step_widths in widths]
        bricks, channels = Bricks(norm_cfg, act_cfg), level_channels[-1]
        skips = list(level_channels[-2::-1][: len(widths)])
        skips[-1] += 3 * use_xyz
        self.steps: Any = nn.ModuleList()
        for skip, step_widths in zip(skips, widths, strict=True):
            fan_in = channels + skip
            self.steps.append(MLP(fan_in, step_widths, bricks))
            channels = step_widths[-1]

        # The one-hot's share of the last step's first layer. It stands apart, so that a model can
        # be fine-tuned on other categories.
        self.category = None
        if use_category and num_categories:
            width, bound = widths[-1][0], (fan_in + num_categories) ** -0.5
            self.category = nn.Parameter(torch.empty(num_categories, width).uniform_(-bound, bound))

    def forward(self, levels: Sequence[PointBatch]) -> list[PointBatch]:
        """The input and the backbone's levels to one level per step, from coarse to fine."""
        finer = levels[-2::-1]
        decoded = zip(finer, self.propagate(levels), strict=False)
        return [level.replace(feat=feat) for level, feat in decoded]

    def propagate(self, levels: Sequence[PointBatch]) -> Iterator[Tensor]:
        """The features (points of its level, its last width) after each step."""
        coarse, *finer = levels[::-1][: len(self.steps) + 1]
        if finer[-1].offsets is not levels[0].offsets:
            _check_end(finer[-1].offsets, levels[0].offsets, type(self).__name__)
        feat = coarse.feat
        for step, fine in zip(self.steps, finer, strict=True):
            coarse, feat = fine, self._step(step, feat, coarse, fine)
            yield feat

    def _step(self, step: MLP, feat: Tensor, coarse: PointBatch, fine: PointBatch) -> Tensor:
        """From `feat` at the coarse points to the features of the fine ones."""
        first = step.layers[0]
        skip, weight = fine.feat, first.linear.weight
        if step is self.steps[-1]:
            skip, weight = self._last_skip(fine, weight)
        shift = None
        if first.is_fusable and not first.needs_moments(skip.shape[0]):
            scale, shift = first.scale_and_shift()
            weight = weight * scale[:, None]  # `folded` would leave out the category's columns
        x = self._carried(feat, weight[:, : feat.shape[1]], coarse, fine)
        skip_weight = weight[:, feat.shape[1] :]
        if shift is not None:
            return step.after_first_layer(ops.linear_add(skip, skip_weight, shift, x, relu=True))
        if skip.shape[1]:
            x = x.add_(ops.linear(skip, skip_weight))
        return step.after_first_linear(x)

    def _carried(
        self, feat: Tensor, weight: Tensor, coarse: PointBatch, fine: PointBatch
    ) -> Tensor:
        """A linear layer commutes with interpolation, so it runs on the fewer, coarse points."""
        x = ops.linear(feat, weight)
        if fine.pos is coarse.pos and type(self.interpolation) is ops.ThreeNN:
            return x  # each point is its own nearest, and would take all the weight
        return ops.interpolate(x, *self.interpolation(coarse, fine))

    def _last_skip(self, level: PointBatch, weight: Tensor) -> tuple[Tensor, Tensor]:
        """[position, features, category] as far as they are used, and `weight` with the last."""
        parts = [level.pos, level.feat] if self.use_xyz else [level.feat]
        if self.category is not None:
            assert level.category is not None, "the model checks it"
            one_hot = torch.eye(len(self.category), device=weight.device)[level.category]
            parts.append(one_hot.index_select(0, level.cloud_of_point))
            weight = torch.cat([weight, self.category.T], 1)
        return torch.cat(parts, 1), weight


@value_check
def _check_end(offsets: Tensor, input_offsets: Tensor, name: str) -> None:
    if not offsets.equal(input_offsets):
        raise PcsegError(f"{name} ends before the input's points: add a step to widths.")
