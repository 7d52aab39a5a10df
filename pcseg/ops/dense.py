"""Layers on single points. They are ops so that a backend can spare passes over long tensors."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import autocast_type
from pcseg.ops.reference import dense as plain


def linear(feat: Tensor, weight: Tensor, bias: Tensor | None = None, relu: bool = False) -> Tensor:
    """feat (N, C) times the transpose of weight (D, C), plus bias (D,), then ReLU if asked."""
    _check_linear(feat, weight, bias)
    return _kernel("linear", feat, weight)(feat, weight, bias, relu)


def linear_add(
    feat: Tensor, weight: Tensor, bias: Tensor, trunk: Tensor, relu: bool = False
) -> Tensor:
    """`linear`, with trunk (N, D) added before the ReLU."""
    _check_linear(feat, weight, bias)
    if trunk.shape != (wanted := (feat.shape[0], weight.shape[0])):
        raise PcsegError(f"trunk {tuple(trunk.shape)} does not fit the product {wanted}.")
    return _kernel("linear_add", feat, weight, trunk)(feat, weight, bias, trunk, relu)


def batch_norm_relu(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    """Training-mode BatchNorm of feat (N, C), then ReLU.

    Returns:
        The result (N, C), and the batch's mean (C,) and biased variance (C,) with no gradient.
    """
    _check_norm(feat, weight, bias)
    return _kernel("batch_norm_relu", feat)(feat, weight, bias, eps)


def batch_norm_leaky(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float, leak: float
) -> tuple[Tensor, Tensor, Tensor]:
    """`batch_norm_relu` with the slope `leak` below zero. A leak of 1 leaves BatchNorm alone."""
    _check_norm(feat, weight, bias)
    if not 0 <= leak <= 1:
        raise PcsegError(f"A leak must be from 0 to 1, not {leak}.")
    return _kernel("batch_norm_leaky", feat)(feat, weight, bias, eps, leak)


def batch_norm_add(
    feat: Tensor, weight: Tensor, bias: Tensor, eps: float, trunk: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Training-mode BatchNorm of feat (N, C), added to trunk (N, C): the end of a residual branch.

    Returns:
        The sum (N, C), and the batch's mean (C,) and biased variance (C,) with no gradient.
    """
    _check_norm(feat, weight, bias, trunk)
    return _kernel("batch_norm_add", feat)(feat, weight, bias, eps, trunk)


def scale_shift(feat: Tensor, scale: Tensor, shift: Tensor, trunk: Tensor | None = None) -> Tensor:
    """BatchNorm with known statistics: feat (N, C) times scale (C,), plus shift (C,).

    Returns:
        (N, C) that added to trunk (N, C) or, without a trunk, its ReLU.
    """
    _check_channels(feat, scale, shift, trunk)
    return _kernel("scale_shift", feat, scale)(feat, scale, shift, trunk)


def gelu(feat: Tensor) -> Tensor:
    """The exact GELU of feat (N, C): each value times the normal distribution's share below it."""
    return _kernel("gelu", feat)(feat)


def concatenate(feats: Sequence[Tensor]) -> Tensor:
    """Features (N, C_i) side by side, as (N, sum of C_i). A lone one is not copied."""
    if not feats or any(feat.ndim != 2 or feat.shape[0] != feats[0].shape[0] for feat in feats):
        shapes = [tuple(feat.shape) for feat in feats]
        raise PcsegError(f"Expected features (N, C) of the same N, not {shapes}.")
    return _kernel("concatenate", *feats)(feats) if len(feats) > 1 else feats[0]


def dropout(feat: Tensor, share: float) -> Tensor:
    """Zero a random `share` of feat (N, C), and scale the rest up. It follows torch's seed."""
    if not 0 <= share < 1:
        raise PcsegError(f"dropout must be from 0 to below 1, not {share}.")
    if feat.ndim != 2:
        raise PcsegError(f"Expected (N, C) features, not {tuple(feat.shape)}.")
    return _kernel("dropout", feat)(feat, share) if share else feat


def full_precision(like: Tensor) -> contextlib.AbstractContextManager:
    """Suspend autocast on the device of `like`, for geometry and statistics."""
    if autocast_type(like.device) is None:
        return contextlib.nullcontext()
    return torch.autocast(like.device.type, enabled=False)


def _kernel(op: str, *tensors: Tensor) -> Callable[..., Any]:
    """The compiler gets PyTorch's own layers, which it can fuse with those around them."""
    return getattr(plain, op) if torch.compiler.is_compiling() else kernel(op, *tensors)


def _check_linear(feat: Tensor, weight: Tensor, bias: Tensor | None) -> None:
    if feat.ndim != 2 or feat.shape[1] != weight.shape[1]:
        raise PcsegError(f"Expected (N, {weight.shape[1]}) features, not {tuple(feat.shape)}.")
    if bias is not None and bias.shape != weight.shape[:1]:
        raise PcsegError(f"bias {tuple(bias.shape)} does not fit weight {tuple(weight.shape)}.")


def _check_channels(feat: Tensor, weight: Tensor, bias: Tensor, trunk: Tensor | None) -> None:
    if feat.ndim != 2 or not feat.shape[1:] == weight.shape == bias.shape:
        raise PcsegError(f"Expected (N, {len(weight)}) features, not {tuple(feat.shape)}.")
    if trunk is not None and trunk.shape != feat.shape:
        raise PcsegError(f"trunk {tuple(trunk.shape)} does not fit feat {tuple(feat.shape)}.")


def _check_norm(feat: Tensor, weight: Tensor, bias: Tensor, trunk: Tensor | None = None) -> None:
    _check_channels(feat, weight, bias, trunk)
    if len(feat) < 2:
        raise PcsegError(f"A batch's statistics need at least 2 rows, not {len(feat)}.")
