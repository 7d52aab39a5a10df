"""Layers on single points."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pcseg.ops.dispatch import register_kernel


@register_kernel("linear", "reference")
def linear(feat: Tensor, weight: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
    out = torch.nn.functional.linear(feat, weight, bias)
    return out.relu_() if relu else out


@register_kernel("linear_add", "reference")
def linear_add(feat: Tensor, weight: Tensor, bias: Tensor, trunk: Tensor, relu: bool) -> Tensor:
    out = trunk + torch.nn.functional.linear(feat, weight, bias)
    return out.relu_() if relu else out


@register_kernel("batch_norm_relu", "reference")
def batch_norm_relu(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    out, mean, variance = _batch_norm(feat, weight, bias, eps)
    return out.relu_(), mean, variance


@register_kernel("batch_norm_leaky", "reference")
def batch_norm_leaky(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float, leak: float
) -> tuple[Tensor, Tensor, Tensor]:
    out, mean, variance = _batch_norm(feat, weight, bias, eps)
    return out if leak == 1 else torch.nn.functional.leaky_relu_(out, leak), mean, variance


@register_kernel("batch_norm_add", "reference")
def batch_norm_add(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float, trunk: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    out, mean, variance = _batch_norm(feat, weight, bias, eps)
    return out + trunk, mean, variance


def _batch_norm(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    # With a momentum of 1, the running statistics come back as the batch's own.
    mean, unbiased = torch.zeros_like(weight), torch.ones_like(weight)
    out = torch.nn.functional.batch_norm(feat, mean, unbiased, weight, bias, True, 1.0, eps)
    return out, mean, unbiased * (1 - 1 / len(feat))


@register_kernel("scale_shift", "reference")
def scale_shift(feat: Tensor, scale: Tensor, shift: Tensor, trunk: Tensor | None) -> Tensor:
    if trunk is None:
        return torch.addcmul(shift, feat, scale).to(feat.dtype).relu_()
    return trunk.addcmul(feat, scale).add_(shift)


@register_kernel("gelu", "reference")
def gelu(feat: Tensor) -> Tensor:
    return torch.nn.functional.gelu(feat)


@register_kernel("concatenate", "reference")
def concatenate(feats: Sequence[Tensor]) -> Tensor:
    return torch.cat(list(feats), 1)


@register_kernel("dropout", "reference")
def dropout(feat: Tensor, share: float) -> Tensor:
    return torch.nn.functional.dropout(feat, share)
