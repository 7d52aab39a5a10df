"""Make a function a `torch.library` custom op, so that `torch.compile` and `torch.export` see it.

A kernel is any differentiable function, so its gradient needs no second definition: each op has a
twin, `<op>_backward`, which runs it again with autograd on. Eager calls need neither, and go
straight to the function.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast, get_args

import torch
from torch import Tensor
from torch._library.fake_impl import allocate_size
from torch.utils import _pytree as pytree

Function = TypeVar("Function", bound=Callable[..., Any])
Pairs = Sequence[tuple[Tensor, Tensor]]

_LIBRARY = torch.library.Library("pcseg", "DEF")
# The ops read offsets on the CPU, which the replay of a CUDA graph would not do again. A torch
# without this tag records no graph that has CPU inputs.
_NO_CUDA_GRAPH = [torch.Tag.cudagraph_unsafe] if hasattr(torch.Tag, "cudagraph_unsafe") else []
# Any other argument, a NamedTuple of tensors or `Pairs`, travels as a flat list.
_SCHEMA_TYPES: dict[Any, str] = {
    Tensor: "Tensor",
    Tensor | None: "Tensor?",
    torch.dtype | None: "ScalarType?",
    **{kind: kind.__name__ for kind in (int, float, bool, str)},
}


def custom_op(
    fake: Callable[..., Any], differentiable: bool = False, random: bool = False
) -> Callable[[Function], Function]:
    """Declare a function as `torch.ops.pcseg.<its name>`. Its annotations give the schema.

    The compiler does not look inside. So the function may read values, and its checks raise their
    own errors when the compiled code runs.

    Args:
        fake: From the arguments, by name, to empty tensors like the results.
        differentiable: Whether the results have gradients.
        random: Whether it draws from torch's generator.

    Returns:
        A decorator.
    """

    def declare(function: Function) -> Function:
        op = _Definition(function, fake).register(differentiable, random)
        result_type = inspect.signature(function).return_annotation
        is_named = hasattr(result_type, "_fields")

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if not torch.compiler.is_compiling():
                return function(*args, **kwargs)
            if not differentiable:
                args, kwargs = pytree.tree_map_only(Tensor, Tensor.detach, (args, kwargs))
            elif dtype := autocast_type(_tensors((args, kwargs))[0].device):
                kwargs["autocast"] = dtype  # compiled code runs with autocast off
            result = op(*map(_flat, args), **{name: _flat(x) for name, x in kwargs.items()})
            return result_type(*result) if is_named else result

        return cast(Function, call)

    return declare


def value_check(function: Function) -> Function:
    """Declare a function that reads values and may raise. Compiled code runs it at each call."""
    check = custom_op(lambda **_: None)(function)
    # Nothing uses a result of it, so it would be dropped.
    torch.fx.node.has_side_effect(getattr(torch.ops.pcseg, _name_of(function)).default)
    return check


def unknown_size(least: int = 1) -> int:
    """For a fake: a size that only the values can tell."""
    # The public `new_dynamic_size` breaks the graph unless the user has asked for a full one.
    return allocate_size(torch.library.get_ctx()._shape_env, least)


class _Definition:
    """The kernels that the dispatcher calls for one function. They take flat arguments."""

    def __init__(self, function: Callable[..., Any], fake: Callable[..., Any]) -> None:
        self.function, self.fake_function = function, fake
        self.signature = inspect.signature(function)

    def register(self, differentiable: bool, random: bool) -> Any:
        """Define the op, and its twin if it has gradients, and return the op."""
        name, returned = _name_of(self.function), self.signature.return_annotation
        arguments = ", ".join(map(_schema_of, self.signature.parameters.values()))
        results = ", ".join(["Tensor"] * _count_of(returned))
        if not differentiable:
            tags = [torch.Tag.nondeterministic_seeded] if random else []
            return _define(name, f"({arguments}) -> ({results})", self.run, self.fake, tags)
        arguments += ", *, ScalarType? autocast=None"
        op = _define(name, f"({arguments}) -> ({results})", self.run_as_declared, self.fake)
        schema = f"(Tensor[] grads, int[] wanted, {arguments}) -> Tensor[]"
        self.backward_op = _define(f"{name}_backward", schema, self.gradients, _fake_gradients)
        torch.library.register_autograd(op, self.backward, setup_context=_save, lib=_LIBRARY)
        return op

    def by_name(self, args: Sequence[Any]) -> dict[str, Any]:
        """Flat arguments as the function takes them, with its defaults."""
        parameters = self.signature.parameters
        values = [*args, *(p.default for p in list(parameters.values())[len(args) :])]
        return {
            name: _nested(parameter.annotation, value)
            for (name, parameter), value in zip(parameters.items(), values, strict=True)
        }

    def fake(self, *args: Any, autocast: torch.dtype | None = None) -> Any:
        return self.fake_function(**self.by_name(args))

    def run(self, *args: Any) -> Any:
        return _compact(self.function(**self.by_name(args)), args)

    def run_as_declared(self, *args: Any, autocast: torch.dtype | None = None) -> Any:
        """Under autocast, backends differ in the types that they return. The fake decides."""
        with _autocast(args, autocast):
            results = self.run(*args)
        declared = iter(_tensors(self.fake(*args)))
        return pytree.tree_map(lambda result: result.to(next(declared).dtype), results)

    def gradients(
        self, grads: list[Tensor], wanted: list[int], *args: Any, autocast: Any = None
    ) -> list[Tensor]:
        """The gradients of the leaves of `args` at the places `wanted`."""
        leaves, layout = pytree.tree_flatten(args)
        # The dispatcher has switched autograd off, beyond the reach of `enable_grad`.
        with torch.inference_mode(False):
            leaves = pytree.tree_map_only(Tensor, Tensor.detach, leaves)
            inputs = [leaves[place].requires_grad_() for place in wanted]
            with _autocast(args, autocast):
                results = self.function(**self.by_name(pytree.tree_unflatten(leaves, layout)))
            pairs = zip(_tensors(results), grads, strict=True)
            ends = [(output, slope) for output, slope in pairs if output.requires_grad]
            if not ends:
                return [x.new_zeros(x.shape) for x in inputs]
            outputs, slopes = zip(*ends, strict=True)
            found = torch.autograd.grad(outputs, inputs, slopes, materialize_grads=True)
        return _compact([grad.detach() for grad in found], (grads, args))

    def backward(self, ctx: Any, *grads: Tensor) -> tuple[Any, ...]:
        """Call the twin on the arguments that `_save` has kept."""
        saved = iter(ctx.saved_tensors)
        leaves = [next(saved) if leaf is Tensor else leaf for leaf in ctx.leaves]
        args = pytree.tree_unflatten(leaves, ctx.layout)
        found = self.backward_op(list(grads), ctx.wanted, *args, **ctx.options)
        by_place = dict(zip(ctx.wanted, found, strict=True))
        nested = pytree.tree_unflatten(map(by_place.get, range(len(leaves))), ctx.layout)
        return nested[: len(ctx.needs_input_grad)]  # the dispatcher omits trailing defaults


def _save(ctx: Any, inputs: tuple[Any, ...], keyword_only_inputs: Any, output: Any) -> None:
    leaves, ctx.layout = pytree.tree_flatten(inputs)
    ctx.save_for_backward(*_tensors(leaves))
    ctx.leaves = [Tensor if isinstance(leaf, Tensor) else leaf for leaf in leaves]
    ctx.wanted = [i for i, leaf in enumerate(leaves) if getattr(leaf, "requires_grad", False)]
    ctx.options = keyword_only_inputs


def _fake_gradients(grads: list[Tensor], wanted: list[int], *args: Any, **_: Any) -> list[Tensor]:
    leaves = pytree.tree_leaves(args)
    return [leaves[place].new_empty(leaves[place].shape) for place in wanted]


def _define(name: str, schema: str, run: Any, fake: Any, tags: Sequence[Any] = ()) -> Any:
    _LIBRARY.define(name + schema, tags=(torch.Tag.pt2_compliant_tag, *_NO_CUDA_GRAPH, *tags))
    _LIBRARY.impl(name, run, "CompositeExplicitAutograd")
    op = getattr(torch.ops.pcseg, name).default
    torch.library.register_fake(op, fake, lib=_LIBRARY)
    return op


def _name_of(function: Callable[..., Any]) -> str:
    return function.__name__.lstrip("_")


def _schema_of(parameter: inspect.Parameter) -> str:
    default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
    return f"{_SCHEMA_TYPES.get(parameter.annotation, 'Tensor[]')} {parameter.name}{default}"


def _count_of(returned: Any) -> int:
    """How many tensors an annotation stands for: one, those of a tuple, or none."""
    return 1 if returned is Tensor else len(getattr(returned, "_fields", get_args(returned)))


def _tensors(tree: Any) -> list[Tensor]:
    return [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, Tensor)]


def _flat(argument: Any) -> Any:
    return _tensors(argument) if isinstance(argument, list | tuple) else argument


def _nested(kind: Any, flat: Any) -> Any:
    """The inverse of `_flat`, for an argument of this annotation."""
    if kind in _SCHEMA_TYPES:
        return flat
    return list(zip(flat[::2], flat[1::2], strict=True)) if kind == Pairs else kind(*flat)


def _compact(results: Any, inputs: Any) -> Any:
    """`results` as the compiler assumes them: each contiguous, and alone in its memory."""
    taken = {x.untyped_storage().data_ptr() for x in _tensors(inputs)}

    def compact(x: Tensor) -> Tensor:
        address = x.untyped_storage().data_ptr()
        if address in taken or x.storage_offset() or not x.is_contiguous():
            return x.clone(memory_format=torch.contiguous_format)
        taken.add(address)
        return x

    return pytree.tree_map_only(Tensor, compact, results)


def autocast_type(device: torch.device) -> torch.dtype | None:
    """The type that autocast gives products on `device`, or None if it is off."""
    is_on = torch.amp.is_autocast_available(device.type) and torch.is_autocast_enabled(device.type)
    return torch.get_autocast_dtype(device.type) if is_on else None


def _autocast(args: Sequence[Any], dtype: torch.dtype | None) -> torch.autocast:
    return torch.autocast(_tensors(args)[0].device.type, dtype, enabled=dtype is not None)
