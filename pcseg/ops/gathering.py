"""Read features at other points: grouping and interpolation."""

import torch
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.ops.checks import check_index
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op
from pcseg.ops.neighbours import knn
from pcseg.registry import OPS
from pcseg.structures import PointBatch


@custom_op(lambda feat, rows: feat.new_empty(*rows.shape, feat.shape[-1]), differentiable=True)
def group(feat: Tensor, rows: Tensor) -> Tensor:
    """Gather the features of each group's members.

    Args:
        feat: (N, C).
        rows: (M, k) int64 rows of `feat`, as a search gives them.

    Returns:
        (M, k, C), where `out[m, s]` is `feat[rows[m, s]]`.
    """
    _check(feat, rows)
    return kernel("group", feat)(feat, rows)


@custom_op(
    lambda feat, rows, **_: feat.new_empty(rows.shape[0], feat.shape[-1]), differentiable=True
)
def interpolate(feat: Tensor, rows: Tensor, weight: Tensor) -> Tensor:
    """Take weighted sums of features, without storing the (M, k, C) terms.

        out[m] = sum over s of  weight[m, s] * feat[rows[m, s]]

    Args:
        feat: (N, C).
        rows: (M, k) int64 rows of `feat`.
        weight: (M, k). It gets a gradient, as `feat` does, so it may be learned.

    Returns:
        (M, C), in the type of `feat`.
    """
    _check(feat, rows)
    if weight.shape != rows.shape:
        raise PcsegError(f"weight {tuple(weight.shape)} does not fit rows {tuple(rows.shape)}.")
    return kernel("interpolate", feat, weight)(feat, rows, weight)


@custom_op(lambda values: values.new_empty(values.shape, dtype=torch.long))
def descending_order(values: Tensor) -> Tensor:
    """Sort each row of a matrix that has no negative entries.

    Args:
        values: (K, N), at least 0.

    Returns:
        (K, N) int64: the columns of each row from its largest value down. Ties keep their order.
    """
    return kernel("descending_order", values)(values.detach())


@OPS.register_module()
class ThreeNN:
    """Weigh the nearest coarse points by the inverse of their squared distance (PointNet++, Eq. 2).

        w_ij = d_ij^-2 / sum over j of d_ij^-2

    Args:
        k: How many coarse points j each fine point i reads.
        power: Of the distance. PointNeXt has 1.
    """

    def __init__(self, k: int = 3, power: float = 2) -> None:
        self.k, self.power = k, power

    @torch.no_grad()
    def __call__(self, coarse: PointBatch, fine: PointBatch) -> tuple[Tensor, Tensor]:
        """Find the weights for `interpolate`. They have no gradient.

        Args:
            coarse: B clouds.
            fine: The same clouds, with N points in all.

        Returns:
            Rows (N, k) of `coarse`, and weights (N, k) that sum to 1.
        """
        rows, found = knn(coarse.pos, coarse.offsets, fine.pos, fine.offsets, self.k)
        # With the points last: on a CPU, torch is several times slower on short rows.
        near = _turned(coarse.pos).index_select(1, _turned(rows).flatten()).view(3, self.k, -1)
        squared = (near - _turned(fine.pos)[:, None]).square().sum(0)
        is_member = torch.arange(self.k, device=rows.device)[:, None] < found
        weight = is_member / (squared ** (self.power / 2)).clamp_min(1e-10)
        return rows, torch.stack((weight / weight.sum(0)).unbind(), 1)


def _turned(x: Tensor) -> Tensor:
    """(N, C) as (C, N). After `.T.contiguous()`, an exported graph would refuse N = 1."""
    return torch.stack(x.unbind(1))


def _check(feat: Tensor, rows: Tensor) -> None:
    if feat.ndim != 2 or rows.ndim != 2:
        shapes = f"{tuple(feat.shape)} and {tuple(rows.shape)}"
        raise PcsegError(f"Expected features (N, C) and rows (M, k), not {shapes}.")
    check_index(rows, len(feat))
