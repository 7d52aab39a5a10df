"""Pooling over segments and over pairs."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import pieces, spans


@register_kernel("segment_pool", "reference")
def segment_pool(feat: Tensor, offsets: Tensor, reduce: str) -> Tensor:
    segments = [feat[span] for span in spans(offsets)]
    if reduce == "max":
        return torch.stack([segment.max(0).values for segment in segments])
    return torch.stack([getattr(segment, reduce)(0) for segment in segments])


@register_kernel("pair_pool", "reference")
def pair_pool(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
    return _mean_over_pairs(p, offsets, q, partner_offsets, lambda pairs: pairs).to(p.dtype)


@register_kernel("pair_layer_pool", "reference")
def pair_layer_pool(
    p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor, weight: Tensor, bias: Tensor
) -> Tensor:
    def layer(pairs: Tensor) -> Tensor:
        return torch.nn.functional.linear(pairs, weight, bias).relu()

    return _mean_over_pairs(p, offsets, q, partner_offsets, layer)


def _mean_over_pairs(
    p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor, then: Callable[..., Tensor]
) -> Tensor:
    def pool(some_p: Tensor, cloud_q: Tensor) -> Tensor:
        return then((some_p[:, None] + cloud_q).relu()).mean(1)

    # Pairs are made again in the backward pass, so that memory stays bounded.
    pooled = [
        checkpoint(pool, p[some], q[partners], use_reentrant=False)
        for some, partners in pieces(offsets, partner_offsets, p.shape[1])
    ]
    return torch.cat(pooled)
