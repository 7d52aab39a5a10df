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
    if options.get("dynamic") is False:
        return compiled

    def run(model: nn.Module, batch: PointBatch) -> Any:
        if isinstance(batch, PointBatch) and not torch.compiler.is_compiling():
            for tensor in pytree.tree_leaves(batch):
                torch._dynamo.maybe_mark_dynamic(tensor, 0)
        return compiled(model, batch)

    return run
