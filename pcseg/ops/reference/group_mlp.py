"""The MLP over groups, with every row stored."""

import functools
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.group_layers import LEAK, Groups

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "leaky_relu": functools.partial(torch.nn.functional.leaky_relu, negative_slope=LEAK),
    "gelu": torch.nn.functional.gelu,
}


def _offsets_from_centres(groups: Groups) -> Tensor:
    return (groups.pos[groups.rows] - groups.centres[:, None]).detach()


@register_kernel("group_moments", "reference")
def group_moments(groups: Groups) -> tuple[Tensor, Tensor, Tensor]:
    delta, rows = _offsets_from_centres(groups).flatten(0, 1), groups.rows.flatten()
    slots = rows.bincount(minlength=len(groups.pos)).to(delta.dtype)
    return slots, torch.zeros_like(groups.pos).index_add(0, rows, delta), delta.T @ delta


@register_kernel("group_mlp", "reference")
def group_mlp(
    groups: Groups,
    per_point: Tensor | None,
    layers: Sequence[tuple[Tensor, Tensor]],
    last: Tensor,
    moments: bool,
    per_centre: Tensor | None,
    activation: str,
    dtype: torch.dtype | None,
) -> tuple[Tensor, Tensor, Tensor]:
    delta = _offsets_from_centres(groups)
    x = hidden_activations(delta, groups.rows, per_point, layers, per_centre, activation)
    summed = x.flatten(0, 1)[:, : None if moments else 0]
    return summed.sum(0), summed.T @ summed, (x @ last.T).max(1).values


def hidden_activations(
    delta: Tensor,
    rows: Tensor,
    per_point: Tensor | None,
    layers: Sequence[tuple[Tensor, Tensor]],
    per_centre: Tensor | None,
    activation: str,
) -> Tensor:
    """(M, k, C) after all `layers`, for slots with offsets `delta` (M, k, 3) and `rows` (M, k)."""
    x = torch.nn.functional.linear(delta, *layers[0])
    x = x if per_point is None else x + per_point[rows]
    x = _ACTIVATIONS[activation](x if per_centre is None else x + per_centre[:, None])
    for layer in layers[1:]:
        x = _ACTIVATIONS[activation](torch.nn.functional.linear(x, *layer))
    return x
