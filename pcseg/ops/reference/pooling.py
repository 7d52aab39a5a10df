"""Pooling over segments and over pairs."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import Runs, batches, pieces


@register_kernel("segment_pool", "reference")
def segment_pool(feat: Tensor, offsets: Tensor, reduce: str) -> Tensor:
    def pool(clouds: Runs) -> Tensor:
        rows = clouds.take(feat)
        if reduce == "max":
            return rows.max(1).values
        return clouds.mean(rows) if reduce == "mean" else clouds.fill_padding(rows, 0).sum(1)

    return torch.cat([pool(clouds) for clouds in batches(offsets, feat.device, feat.shape[1])])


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
    def pool(some_p: Tensor, cloud_q: Tensor, partners: Runs) -> Tensor:
        return partners.mean(then((some_p[:, None] + cloud_q[:, :, None]).relu()))

    # Pairs are made again in the backward pass, so that memory stays bounded.
    pooled = [
        some.pack(checkpoint(pool, some.take(p), partners.take(q), partners, use_reentrant=False))
        for some, partners in pieces(offsets, partner_offsets, p.device, p.shape[1])
    ]
    return torch.cat(pooled)
