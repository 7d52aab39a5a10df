"""Compare each point with its neighbours."""

from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.ops.checks import check_index, wide_type
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op


@custom_op(lambda feat, rows: feat.new_empty(rows.shape[0], feat.shape[-1]), differentiable=True)
def edge_max(feat: Tensor, rows: Tensor) -> Tensor:
    """The largest difference between a neighbour's features and the centre's, per channel.

        out_i = max over j of feat[rows[i, j]] - feat[rows[i, 0]]

    Args:
        feat: (N, C).
        rows: (M, k) int64. The first slot holds the centre itself, as from `knn` within a level.

    Returns:
        (M, C). Of equal neighbours, the first gets the gradient.
    """
    if feat.ndim != 2 or rows.ndim != 2 or not rows.shape[1]:
        shapes = f"{tuple(feat.shape)} and {tuple(rows.shape)}"
        raise PcsegError(f"Expected features (N, C) and rows (M, k >= 1), not {shapes}.")
    check_index(rows, len(feat))
    return kernel("edge_max", feat)(feat, rows)


@custom_op(lambda pos, rows: pos.new_empty(6, rows.shape[0], dtype=wide_type(pos)))
def group_covariance(pos: Tensor, rows: Tensor) -> Tensor:
    """The covariance of the positions in each group. It gets no gradient.

    Args:
        pos: (N, 3).
        rows: (M, k) int64. A spare slot counts like any other.

    Returns:
        (6, M) its entries xx, yy, zz, xy, xz and yz.
    """
    if pos.shape[1:] != (3,) or rows.ndim != 2 or not rows.shape[1]:
        shapes = f"{tuple(pos.shape)} and {tuple(rows.shape)}"
        raise PcsegError(f"Expected positions (N, 3) and rows (M, k >= 1), not {shapes}.")
    check_index(rows, len(pos))
    return kernel("group_covariance", pos)(pos.detach().to(wide_type(pos)), rows)
