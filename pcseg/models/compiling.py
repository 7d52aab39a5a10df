"""Compile a function of a model and a batch once, for batches of all sizes."""

from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.utils import _pytree as pytree

from pcseg.structures import PointBatch


def compile_for_batches(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """`torch.compile` of `function(model, batch)`, told that only the numbers of rows will vary.

    Left to itself, it would compile for the first sizes, and again when they change. With
    `dynamic=True` it would tie sizes that happen to be equal, such as 3 clouds and 3 axes.
    """
    compiled = torch.compile(function, **options)
    # By default the backward pass is traced under the forward's autocast, which would round the
    # gradients of what `ops.full_precision` protects. Older torch has no such setting.
    settings, name = torch._functorch.config, "backward_pass_autocast"
    exact_backward = {name: "off"} if hasattr(settings, name) else {}

    def run(model: nn.Module, batch: PointBatch) -> Any:
        if torch.compiler.is_compiling():  # as a part of something larger
            return function(model, batch)
        if isinstance(batch, PointBatch) and options.get("dynamic") is not False:
            for tensor in pytree.tree_leaves(batch):
                torch._dynamo.maybe_mark_dynamic(tensor, 0)
        with settings.patch(exact_backward):
            return compiled(model, batch)

    return run
