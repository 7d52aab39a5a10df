"""Layers that treat each point alone."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.layers import batch_norm
from pcseg.models.layers.bricks import STANDARD, Bricks
from pcseg.ops.group_layers import LEAK


class Moments(NamedTuple):
    """The mean (C,) and biased covariance (C, C) of some rows, and their number."""

    mean: Tensor
    covariance: Tensor
    rows: int | Tensor

    @classmethod
    def from_sums(cls, total: Tensor, gram: Tensor, rows: int) -> "Moments":
        """From the sum of the rows (C,) and of their outer products (C, C)."""
        mean = total / rows
        return cls(mean, gram / rows - mean.outer(mean), rows)

    @classmethod
    def of(cls, x: Tensor) -> "Moments":
        """Those of the rows x (N, C)."""
        mean = x.mean(0)
        centred = x - mean
        return cls(mean, centred.T @ centred / x.shape[0], x.shape[0])


def weighted_sum(weights: Tensor, x: Tensor) -> Tensor:
    """(C,) weights (N,) @ x (N, C)."""
    # Written so, no stride depends on N. Inductor fails on one that does, if the points decide N.
    return (weights[:, None].T @ x).squeeze(0)


class NormAct(nn.Module):
    """The base of a layer that ends in a norm and an activation."""

    def __init__(self, out_channels: int, bricks: Bricks) -> None:
        super().__init__()
        self.out_channels = out_channels
        self.norm: Any = bricks.norm(out_channels)
        self.act = bricks.activation()

    @property
    def is_fusable(self) -> bool:
        """Whether it ends in the BatchNorm and ReLU that the fused paths know."""
        return batch_norm.can_fold(self.norm) and type(self.act) is nn.ReLU

    @property
    def activation(self) -> str | None:
        """The name of the activation in `ops.group_mlp`, or None if it has no such one."""
        act = self.act
        if type(act) is nn.LeakyReLU and act.negative_slope == LEAK:
            return "leaky_relu"
        if type(act) is nn.GELU and act.approximate == "none":
            return "gelu"
        return "relu" if type(act) is nn.ReLU else None

    @property
    def direction(self) -> Tensor:
        """(C,) 1 where the BatchNorm rises, and -1 where it falls.

        Times this, a channel's maximum can be taken before the norm.
        """
        return torch.where(self.norm.weight < 0, -1.0, 1.0).to(self.norm.weight.dtype)

    def finish(self, x: Tensor) -> Tensor:
        """Apply the norm and the activation to x (N, C)."""
        norm, statistics = self.norm, None
        if not batch_norm.can_fold(norm):
            return self.activate(norm(x))
        if batch_norm.needs_statistics(norm, x.shape[0]):
            if batch_norm.is_direct(norm):
                return self._normalise_batch(x)
            statistics = batch_norm.statistics(x)
        return self.rescale(x, *batch_norm.scale_and_shift(norm, statistics, x.shape[0]))

    def rescale(self, x: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
        """`finish` with the norm as a known scale (C,) and shift (C,)."""
        if self.activation == "relu":
            return ops.scale_shift(x, scale, shift)
        return self.activate(torch.addcmul(shift, x, scale).to(x.dtype))

    def activate(self, x: Tensor) -> Tensor:
        """Apply the activation alone."""
        return ops.gelu(x) if self.activation == "gelu" else self.act(x)

    def _normalise_batch(self, x: Tensor) -> Tensor:
        norm, is_leaky = self.norm, self.activation == "leaky_relu"
        inputs = x, norm.weight, norm.bias, norm.eps
        if self.activation == "relu":
            x, mean, variance = ops.batch_norm_relu(*inputs)
        else:
            x, mean, variance = ops.batch_norm_leaky(*inputs, leak=LEAK if is_leaky else 1)
            x = x if is_leaky else self.activate(x)
        batch_norm.track(norm, mean, variance, x.shape[0])
        return x


class Norm(NormAct):
    """Norm and activation alone: (N, C) to (N, C)."""

    def forward(self, x: Tensor) -> Tensor:
        return self.finish(x)


class Dense(NormAct):
    """Linear, norm, activation: (N, in_channels) to (N, out_channels)."""

    def __init__(self, in_channels: int, out_channels: int, bricks: Bricks = STANDARD) -> None:
        if in_channels < 1 or out_channels < 1:
            raise PcsegError(f"A layer cannot go from {in_channels} to {out_channels} channels.")
        super().__init__(out_channels, bricks)
        self.linear = nn.Linear(in_channels, out_channels, bias=bricks.norm_cfg is None)

    def forward(self, x: Tensor) -> Tensor:
        if batch_norm.can_fold(self.norm) and not self.needs_moments(x.shape[0]):
            out = ops.linear(x, *self.folded(), relu=self.is_fusable)
            return out if self.is_fusable else self.activate(out)
        return self.finish(ops.linear(x, self.linear.weight, self.linear.bias))

    def needs_moments(self, rows: int) -> bool:
        """Whether `folded` must be told the moments of an input of so many rows."""
        return batch_norm.needs_statistics(self.norm, rows)

    def scale_and_shift(self, inputs: Moments | None = None) -> tuple[Tensor, Tensor]:
        """The norm's effect on the linear layer's output, given the moments of its input."""
        if inputs is None:
            return batch_norm.scale_and_shift(self.norm)
        weight = self.linear.weight
        variance = (weight @ inputs.covariance * weight).sum(1).clamp_min(0)
        return batch_norm.scale_and_shift(self.norm, (weight @ inputs.mean, variance), inputs.rows)

    def folded(self, inputs: Moments | None = None) -> tuple[Tensor, Tensor]:
        """One weight (out, in) and bias (out,) that do the linear layer and the norm."""
        scale, shift = self.scale_and_shift(inputs)
        return self.linear.weight * scale[:, None], shift


class MLP(nn.Module):
    """`Dense` layers in a row. With no widths it changes nothing."""

    def __init__(self, in_channels: int, widths: Sequence[int], bricks: Bricks = STANDARD) -> None:
        super().__init__()
        if not isinstance(widths, Sequence) or not all(isinstance(w, int) for w in widths):
            raise PcsegError(f"Widths are whole numbers, such as (64, 64, 128), not {widths!r}.")
        sizes = [in_channels, *widths]
        self.out_channels = sizes[-1]
        self.layers: Any = nn.ModuleList(Dense(a, b, bricks) for a, b in itertools.pairwise(sizes))

    def forward(self, x: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x)
        return x

    def after_first_linear(self, x: Tensor) -> Tensor:
        """The rest of the MLP, for a caller with a cheaper way to the first product."""
        first = self.layers[0]
        x = x if first.linear.bias is None else x + first.linear.bias
        return self.after_first_layer(first.finish(x))

    def after_first_layer(self, x: Tensor) -> Tensor:
        """The rest of the MLP, for a caller that has applied the first norm and activation too."""
        _, *others = self.layers
        for layer in others:
            x = layer(x)
        return x


def checked_share(dropout: float) -> float:
    """`dropout`, if it is a share that leaves something."""
    if not 0 <= dropout < 1:
        raise PcsegError(f"dropout must be from 0 to below 1, not {dropout}.")
    return dropout


def shares_per_layer(dropout: float | Sequence[float], layers: int) -> list[float]:
    """The dropout after each of some layers, from one share for all or one for each."""
    shares = list(dropout) if isinstance(dropout, Sequence) else [dropout] * layers
    if len(shares) != layers:
        raise PcsegError(f"dropout has {len(shares)} shares for {layers} layers.")
    return [checked_share(share) for share in shares]


class Dropout(nn.Dropout):
    """Dropout that is quick on many points."""

    def __init__(self, share: float) -> None:
        super().__init__(checked_share(share))

    def forward(self, x: Tensor) -> Tensor:
        return ops.dropout(x, self.p) if self.training else x
