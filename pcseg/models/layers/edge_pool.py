"""DeLA's residual branches: a maximum over edges, and an MLP on each point."""

from torch import Tensor, nn

from pcseg import ops
from pcseg.models.layers import batch_norm


class Branch(nn.Module):
    """The base of a branch that ends in a BatchNorm, whose scale starts at `gain`."""

    def __init__(self, out_channels: int, gain: float) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(out_channels)
        nn.init.constant_(self.norm.weight, gain)

    def join(self, x: Tensor, trunk: Tensor) -> Tensor:
        """trunk + BatchNorm(x), all (N, C)."""
        norm, statistics = self.norm, None
        if batch_norm.needs_statistics(norm, x.shape[0]):
            if batch_norm.is_direct(norm):
                out, mean, variance = ops.batch_norm_add(x, norm.weight, norm.bias, norm.eps, trunk)
                batch_norm.track(norm, mean, variance, x.shape[0])
                return out
            statistics = batch_norm.statistics(x)
        return ops.scale_shift(x, *batch_norm.scale_and_shift(norm, statistics, x.shape[0]), trunk)

    def join_linear(self, x: Tensor, weight: Tensor, trunk: Tensor) -> Tensor:
        """`join` of x (N, D) times the transpose of weight (C, D)."""
        # Under autocast, `join` also widens the sum.
        if batch_norm.needs_statistics(self.norm, x.shape[0]) or x.dtype != weight.dtype:
            return self.join(ops.linear(x, weight), trunk)
        scale, shift = batch_norm.scale_and_shift(self.norm)
        return ops.linear_add(x, weight * scale[:, None], shift, trunk)


class EdgePool(Branch):
    """Edge pooling (Chen, Xia, Zang, Wang and Li 2023). The product runs once per point.

    out_i = trunk_i + BatchNorm(max over neighbours j of W x_j - W x_i)
    """

    def __init__(self, in_channels: int, out_channels: int, gain: float = 0) -> None:
        super().__init__(out_channels, gain)
        self.linear = nn.Linear(in_channels, out_channels, bias=False)

    def forward(self, x: Tensor, neighbours: Tensor, trunk: Tensor) -> Tensor:
        """From x (N, in_channels), rows of it (M, k) and trunk, to (M, out_channels)."""
        return self.join(ops.edge_max(ops.linear(x, self.linear.weight), neighbours), trunk)


class ResidualMLP(Branch):
    """out = x + BatchNorm(W2 act(W1 x + b)), through twice the width. act is ReLU or GELU."""

    def __init__(self, channels: int, gain: float = 0, use_gelu: bool = False) -> None:
        super().__init__(channels, gain)
        self.use_gelu = use_gelu
        self.expand = nn.Linear(channels, 2 * channels)
        self.reduce = nn.Linear(2 * channels, channels, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        """(N, C) to (N, C)."""
        hidden = ops.linear(x, self.expand.weight, self.expand.bias, relu=not self.use_gelu)
        hidden = ops.gelu(hidden) if self.use_gelu else hidden
        return self.join_linear(hidden, self.reduce.weight, x)
