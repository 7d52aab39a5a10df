"""A layer on pairs of rows that never forms a pair."""

from typing import NamedTuple

import torch
from torch import Tensor

from pcseg import ops
from pcseg.models.layers.bricks import STANDARD, Bricks
from pcseg.models.layers.dense import Dense, Moments, weighted_sum
from pcseg.ops.checks import wide_type
from pcseg.structures.devices import offsets_on
from pcseg.structures.point_batch import segment_of_row


class Partners(NamedTuple):
    """The rows (P,) that all rows of their cloud are paired with, packed by `offsets` (B + 1,)."""

    rows: Tensor
    offsets: Tensor


class PairLayer(Dense):
    """A relation function g of SRN (Duan et al., CVPR 2019), as one term per row and per partner.

        g(x_i, x_j) = ReLU(BatchNorm(W [x_i, x_j])) = ReLU(p_i + q_j)

    The statistics over all pairs follow from sums over each cloud, so no pair is formed.

    Args:
        in_channels: The width of x.
        out_channels: The width of g.
        has_norm: False puts a bias in the place of BatchNorm.
        symmetric: Whether g reads x_i + x_j in place of [x_i, x_j].
    """

    def __init__(
        self, in_channels: int, out_channels: int, has_norm: bool, symmetric: bool = False
    ) -> None:
        bricks = STANDARD if has_norm else Bricks(norm_cfg=None)
        super().__init__(in_channels * (1 if symmetric else 2), out_channels, bricks)
        self.has_norm, self.symmetric = has_norm, symmetric

    def forward(  # type: ignore[override]
        self, x: Tensor, offsets: Tensor, partners: Partners
    ) -> tuple[Tensor, Tensor]:
        """Split the layer into its two terms.

        Args:
            x: (N, in_channels).
            offsets: (B + 1,) the packing of `x`.
            partners: P of its rows.

        Returns:
            p (N, out_channels) and q (P, out_channels).
        """
        weight: Tensor = self.linear.weight
        bias: Tensor = self.linear.bias
        x = x.to(weight.dtype)
        others = x.index_select(0, partners.rows)
        # Full precision, since p_i + q_j is often a small difference of two positions.
        with ops.full_precision(x):
            if self.has_norm:
                moments = None
                if self.needs_moments(x.shape[0]):
                    moments = _pair_moments(x, offsets, others, partners.offsets)
                weight, bias = self.folded(moments)
            own_weight, other_weight = (weight, weight) if self.symmetric else weight.chunk(2, 1)
            return ops.linear(x, own_weight, bias), ops.linear(others, other_weight)


def _pair_moments(x: Tensor, offsets: Tensor, others: Tensor, other_offsets: Tensor) -> Moments:
    """The moments of [x_i, others_j] over all pairs within a cloud, from sums per cloud."""
    sizes, other_sizes = (offsets_on(own, x.device).diff() for own in (offsets, other_offsets))
    pairs = (sizes * other_sizes).sum().to(wide_type(x))

    def side(rows: Tensor, own: Tensor, paired: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        share = (paired / pairs).to(rows.dtype)  # of the pairs, per row
        share = share[segment_of_row(own, rows.device, rows.shape[0])]
        mean = weighted_sum(share, rows)
        centred = rows - mean
        return mean, centred.T @ (centred * share[:, None]), ops.segment_pool(centred, own, "sum")

    mean, covariance, sums = side(x, offsets, other_sizes)
    other_mean, other_covariance, other_sums = side(others, other_offsets, sizes)
    cross = sums.T @ other_sums / pairs
    blocks = torch.cat([covariance, cross], 1), torch.cat([cross.T, other_covariance], 1)
    return Moments(torch.cat([mean, other_mean]), torch.cat(blocks), pairs)
