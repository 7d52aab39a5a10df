"""PointNet on each group: an MLP on [offset from the centre, features], then the maximum."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.layers import batch_norm
from pcseg.models.layers.bricks import STANDARD, Bricks
from pcseg.models.layers.dense import MLP, Dense, Moments, weighted_sum
from pcseg.ops.library import autocast_type


class GroupMLP(MLP):
    """The PointNet of a set abstraction (Qi, Yi, Su and Guibas, NeurIPS 2017).

        x_i = max over j in group(i) of  MLP([p_j - p_i, f_j])

    With BatchNorm and an activation that `ops.group_mlp` has, it stores no (M, k, C) tensor. The
    mean and variance of a linear layer's output follow from the moments of its input, as W m and
    diag(W S W^T), so each norm is folded into its layer's weights before that layer runs.

    Args:
        in_channels: The width of f. It may be 0.
        widths: Of the MLP.
        bricks: The norm and the activation after each linear layer.
        last: Those after the last one, if they differ.
    """

    def __init__(
        self,
        in_channels: int,
        widths: Sequence[int],
        bricks: Bricks = STANDARD,
        last: Bricks | None = None,
    ) -> None:
        if not widths:
            raise PcsegError("A group's MLP needs at least one width.")
        super().__init__(3 + in_channels, widths, bricks)
        if last is not None:
            self.layers[-1] = Dense(self.layers[-1].linear.in_features, widths[-1], last)

    def forward(self, feat: Tensor, groups: ops.Groups) -> Tensor:  # type: ignore[override]
        """Pool each group.

        Args:
            feat: (N, in_channels).
            groups: M groups among those N points.

        Returns:
            (M, widths[-1]).
        """
        weight = self.layers[0].linear.weight
        if self._is_fusable and not groups.pos.requires_grad and _has_kernel(groups.pos, weight):
            dtype = autocast_type(feat.device)
            with ops.full_precision(feat):
                per_point, first = _first_layer(self.layers[0], feat.to(weight.dtype), groups)
                return pool_layers(self.layers, groups, dtype, first, per_point)

        # A linear layer commutes with gathering, so the features pass it once per point.
        delta = ops.group(groups.pos, groups.rows) - groups.centres[:, None]
        x = ops.linear(delta.flatten(0, 1).to(weight.dtype), weight[:, :3])
        if feat.shape[1]:
            x = x + ops.group(ops.linear(feat, weight[:, 3:]), groups.rows).flatten(0, 1)
        return self.after_first_linear(x).unflatten(0, groups.rows.shape).max(1).values

    @property
    def _is_fusable(self) -> bool:
        *hidden, last = self.layers
        if not hidden or not all(
            batch_norm.can_fold(layer.norm) and layer.activation for layer in hidden
        ):
            return False
        rises = last.activation in ("relu", "leaky_relu") or type(last.act) is nn.Identity
        return rises and (batch_norm.can_fold(last.norm) or type(last.norm) is nn.Identity)


def pool_layers(
    layers: Sequence[Dense],
    groups: ops.Groups,
    dtype: torch.dtype | None,
    first: tuple[Tensor, Tensor],
    per_point: Tensor | None,
    per_centre: Tensor | None = None,
) -> Tensor:
    """Fold each BatchNorm into its layer, with one pass over the groups for its statistics.

    Args:
        layers: At least two. The last one's activation must rise.
        groups: M groups among N points.
        dtype: That of autocast, which the caller has suspended for the statistics.
        first: The first layer's weight (C, 3) on the offsets, and its bias (C,), both folded.
        per_point: (N, C) its share from each point.
        per_centre: (M, C) its share from each centre.

    Returns:
        The maximum (M, D) of the last layer in each group.
    """
    _, *middle, last = layers
    rows, folded, activation = groups.rows.numel(), [first], str(layers[0].activation)

    def run(wants_moments: bool, final: Tensor | None = None) -> tuple[Moments | None, Tensor]:
        total, gram, maximum = ops.group_mlp(
            groups, per_point, folded, final, wants_moments, per_centre, activation, dtype
        )
        return Moments.from_sums(total, gram, rows) if wants_moments else None, maximum

    for layer in middle:
        folded.append(layer.folded(run(True)[0] if layer.needs_moments(rows) else None))
    if type(last.norm) is nn.Identity:
        maximum, bias = run(False, last.linear.weight)[1], last.linear.bias
        return last.activate(maximum if bias is None else maximum + bias)
    sign = last.direction
    inputs, maximum = run(last.needs_moments(rows), last.linear.weight * sign[:, None])
    scale, shift = last.scale_and_shift(inputs)
    return last.rescale(maximum, scale * sign, shift)


def _has_kernel(pos: Tensor, weight: Tensor) -> bool:
    """Compiled code picks its kernels when it runs, so it is given the op in any case."""
    return torch.compiler.is_compiling() or ops.backend_of("group_mlp", pos, weight) != "reference"


def _first_layer(
    layer: Dense, feat: Tensor, groups: ops.Groups
) -> tuple[Tensor | None, tuple[Tensor, Tensor]]:
    """With its norm folded in: each point's share (N, C), and the offsets' weight and bias."""
    rows, has_features = groups.rows.numel(), feat.shape[1] > 0
    if not layer.needs_moments(rows):
        weight, bias = layer.folded()
        return ops.linear(feat, weight[:, 3:]) if has_features else None, (weight[:, :3], bias)

    # A slot's output is its point's share plus its offset's, so their moments are sums per point.
    slots, offsets, offset_gram = ops.group_moments(groups)
    of_offsets = Moments.from_sums(offsets.sum(0), offset_gram, rows)
    weight, per_point = layer.linear.weight[:, :3], None
    mean, variance = weight @ of_offsets.mean, (weight @ of_offsets.covariance * weight).sum(1)
    if has_features:
        per_point = ops.linear(feat, layer.linear.weight[:, 3:])
        usual = weighted_sum(slots, per_point) / rows
        centred = per_point - usual
        together = (offsets.T @ centred * weight.T).sum(0)
        variance = variance + (weighted_sum(slots, centred.square()) + 2 * together) / rows
        mean = mean + usual
    scale, shift = batch_norm.scale_and_shift(layer.norm, (mean, variance.clamp_min(0)), rows)
    return None if per_point is None else per_point * scale, (weight * scale[:, None], shift)
