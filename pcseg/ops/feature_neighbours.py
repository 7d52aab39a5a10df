"""Find each point's neighbours in the space of its features."""

import torch
from torch import Tensor

from pcseg.ops.checks import check_offsets, wide_type
from pcseg.ops.dense import full_precision
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op
from pcseg.ops.neighbours import Neighbours, check_k, fake_neighbours
from pcseg.structures.devices import offsets_on
from pcseg.structures.point_batch import segment_of_row


@custom_op(lambda feat, k, **_: fake_neighbours(feat, k))
@torch.no_grad()
def feature_knn(feat: Tensor, offsets: Tensor, k: int) -> Neighbours:
    """Find, for each point, the k of its cloud with the nearest features, starting with itself.

    Distances come from a matrix product, so backends may differ where two are almost equal.

    Args:
        feat: (N, C).
        offsets: (B + 1,) the packing of `feat`.
        k: The slots of each group.

    Returns:
        `rows` (N, k), nearest first, and `found` (N,), which is below k only in a cloud of fewer
        points. Spare slots repeat the first.
    """
    check_k(k)
    check_offsets(feat, offsets)
    feat = feat.to(wide_type(feat))
    bounds, cloud = offsets_on(offsets, feat.device), segment_of_row(offsets, feat.device)
    # A product rounds by the size of the features, so what they have in common goes first.
    centred = feat - feat[bounds[:-1]].nan_to_num(0, 0, 0)[cloud]
    with full_precision(feat):
        rows = kernel("feature_knn", centred)(centred, offsets, int(k))
    return Neighbours(rows, bounds.diff().clamp_max(k)[cloud])
