"""Trace a model with B and N free, and name the part that stands in the way."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.export import Dim, ExportedProgram
from torch.fx.experimental import _config as fx_config
from torch.fx.experimental.symbolic_shapes import is_concrete_int
from torch.overrides import TorchFunctionMode

from pcseg.errors import PcsegError
from pcseg.inference.export.portable import FORMS
from pcseg.inference.export.portable.loops import cloud_of_row
from pcseg.structures import PointBatch, get_task
from pcseg.structures.point_batch import offsets_of

_FIXED_SIZE = "it fixes B or N. Use x.shape[0] and batch.num_clouds in place of len"
# These are cheaper to trace in place than to translate apart.
_SHORT = ("group", "group_covariance", "align", "partner_rows")


class DenseModel(nn.Module):
    """A model on B clouds of N points each, with tensors for its inputs.

    Attributes:
        inputs: The names of those that it takes, in order.
        channels, categories: How many it has. Either may be 0.
        name: For messages.
        used_ops: The names of pcseg's ops that `trace` has met.
    """

    def __init__(self, model: nn.Module, metainfo: Mapping[str, Any]) -> None:
        super().__init__()
        self.model, self.name = model, type(model).__name__
        self.per_point = get_task(metainfo["task"]).per_point
        self.channels, self.categories = metainfo["in_channels"], len(metainfo["parts"] or ())
        taken = dict(pos=True, feat=self.channels, category=self.categories)
        self.inputs = [name for name, is_taken in taken.items() if is_taken]
        self.used_ops: set[str] = set()

    def forward(self, *inputs: Tensor) -> Tensor:
        """The logits, (B, K) or (B, N, K)."""
        named: dict[str, Any] = dict(zip(self.inputs, inputs, strict=True))
        logits = self.model(PointBatch.from_dense(**named))
        if not isinstance(logits, Tensor):
            raise PcsegError(f"Cannot export a head that gives a {type(logits).__name__}.")
        return logits.unflatten(0, inputs[0].shape[:2]) if self.per_point else logits


@torch.no_grad()
def trace(model: DenseModel, inputs: Sequence[Tensor], keep_ops: bool) -> ExportedProgram:
    """The graph of a model for any B and N.

    Args:
        model: In evaluation mode.
        inputs: An example.
        keep_ops: Whether ops of pcseg may stay single nodes. Otherwise their forms are traced.
    """
    free = [dict.fromkeys(range(min(x.ndim, 2)), Dim.DYNAMIC) for x in inputs]
    try:
        # Otherwise the graph would refuse a size of 1.
        with fx_config.patch(backed_size_oblivious=True):  # type: ignore[attr-defined]
            return torch.export.export(
                _Traced(model, keep_ops), tuple(inputs), dynamic_shapes=(tuple(free),), strict=False
            )
    except Exception as error:  # a trace can fail in any way that Python can
        raise refusal(model, _failed_part(model, error), error) from error


def refusal(model: DenseModel, path: str, error: BaseException) -> PcsegError:
    """The error that names the part at `path` of the model, and the first cause of `error`."""
    while error.__cause__:
        error = error.__cause__
    kind = type(model.get_submodule(path)).__name__
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    if "data-dependent" in cause:
        cause = "its Python code depends on a tensor's values"
    return PcsegError(f"Cannot export {path} ({kind}): {cause.rstrip('.')}.")


class _Traced(nn.Module):
    def __init__(self, model: DenseModel, keep_ops: bool) -> None:
        super().__init__()
        self.dense, self.keep_ops = model, keep_ops

    def forward(self, *inputs: Tensor) -> Tensor:
        def check_sizes(module: nn.Module, *_: Any) -> None:
            # torch would report this at the end, when the part is no longer known.
            if any(map(is_concrete_int, inputs[0].shape[:2])):
                raise PcsegError(_FIXED_SIZE)

        hooks = [part.register_forward_hook(check_sizes) for part in self.dense.modules()]
        try:
            with _PortableOps(self.keep_ops, self.dense.used_ops):
                return self.dense(*inputs)
        finally:
            for hook in hooks:
                hook.remove()


class _PortableOps(TorchFunctionMode):
    """Lets only those custom ops into a graph that can run without pcseg."""

    def __init__(self, keep_ops: bool, used: set[str]) -> None:
        super().__init__()
        self.keep_ops, self.used = keep_ops, used

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        op: Any = function
        kwargs = kwargs or {}
        if isinstance(op, torch._ops.OpOverload) and op.namespace not in ("aten", "prims"):
            if op.namespace == "pcseg" and not op._schema.returns:
                return None  # a check of values
            if op not in FORMS:
                raise PcsegError(f"it uses the op '{op._opname}', which has no portable form")
            self.used.add(op._opname)
            function = op if self.keep_ops and op._opname not in _SHORT else FORMS[op]
        elif function is Tensor.__len__ and not is_concrete_int(args[0].shape[0]):
            raise PcsegError(_FIXED_SIZE)
        elif function is torch.repeat_interleave and len(args) == 1 and "output_size" in kwargs:
            # Its translation to ONNX would compare every row with every segment.
            return cloud_of_row(offsets_of(args[0]), kwargs["output_size"])
        return function(*args, **kwargs)


def _failed_part(model: DenseModel, error: Exception) -> str:
    """The path of the innermost module that was running."""
    paths = {id(part): path for path, part in model.named_modules() if path}
    owners = (id(frame.f_locals.get("self")) for frame, _ in traceback.walk_tb(error.__traceback__))
    return ["model", *(paths[owner] for owner in owners if owner in paths)][-1]
