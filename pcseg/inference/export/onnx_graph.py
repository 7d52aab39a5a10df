"""Translate a traced model to ONNX's standard operators.

Translating is slow. So each op's portable form is translated once, and copied to all its calls.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import onnx_ir as ir
import onnxscript.optimizer
import torch
from onnx.defs import OpSchema
from onnx_ir.passes import common as passes
from torch import Tensor, nn
from torch.export import Dim, ExportedProgram
from torch.utils import _pytree as pytree

from pcseg.inference.export.portable import FORMS
from pcseg.inference.export.portable.loops import as_size
from pcseg.inference.export.tracing import DenseModel, refusal

OPSET = 18
_DOMAIN = "pcseg"
_NUMBERS = {int: torch.long, float: torch.float64}
_TYPES = {
    ir.DataType.FLOAT: torch.float32,
    ir.DataType.DOUBLE: torch.float64,
    ir.DataType.INT64: torch.long,
}


class _Call(NamedTuple):
    """A form, and its arguments as a flat tree with a `_Slot` for each tensor."""

    form: Callable[..., Any]
    leaves: tuple[Any, ...]
    layout: pytree.TreeSpec


class _Slot(NamedTuple):
    """A tensor's type and shape. A size of None is free."""

    dtype: torch.dtype
    shape: tuple[int | None, ...]

    @classmethod
    def of(cls, value: Any) -> "_Slot":
        # Only axes and the like are fixed, so that one translation serves layers of any width.
        sizes = (size if isinstance(size, int) and size <= 3 else None for size in value.shape)
        return cls(_TYPES[value.dtype], tuple(sizes))


def to_onnx(dense: DenseModel, program: ExportedProgram) -> ir.Model:
    """The ONNX model of a program in which each op of pcseg is still one node."""
    names: dict[_Call, str] = {}
    table = {op: _placeholder(form, len(op._schema.returns), names) for op, form in FORMS.items()}
    ends = dict(input_names=dense.inputs, output_names=["logits"])
    try:
        model = _translate(program, custom_translation_table=table, **ends)
    except torch.onnx.OnnxExporterError as error:
        raise refusal(dense, _untranslated_part(program, error), error) from error
    for call, name in names.items():
        function = ir.Function(_DOMAIN, name, graph=_graph_of(call).clone(), attributes=())
        model.functions[function.identifier()] = function
    passes.InlinePass()(model)
    _forget_inner_shapes(model.graph)
    for value in (*model.graph.inputs, *model.graph.outputs):
        sizes = list(value.shape or ())
        free = ("B", "N")[: max(1, len(sizes) - 1)]
        value.shape = ir.Shape([*free, *sizes[len(free) :]])
    for tidy in (passes.RemoveUnusedNodesPass, passes.RemoveUnusedOpsetsPass, passes.NameFixPass):
        tidy()(model)
    passes.ClearMetadataAndDocStringPass()(model)  # stack traces, with this machine's paths
    return model


def _untranslated_part(program: ExportedProgram, error: Exception) -> str:
    """The path of the module whose node the exporter's message names."""
    message = str(error.__cause__)
    for node in program.graph.nodes:
        if f"target=torch.ops.{node.target}]" in message:
            paths = [path for path, _ in node.meta["nn_module_stack"].values()]
            return paths[-1].removeprefix("dense.")
    return "model"


def _placeholder(
    form: Callable[..., Any], results: int, names: dict[_Call, str]
) -> Callable[..., Any]:
    """A translation that leaves one node, and notes in `names` what that node stands for."""

    def translate(*args: Any, **kwargs: Any) -> Any:
        leaves, layout = pytree.tree_flatten((args, kwargs))
        leaves = [_constant(leaf) if type(leaf) in _NUMBERS else leaf for leaf in leaves]
        inputs = [leaf for leaf in leaves if isinstance(leaf, ir.Value)]
        slots = tuple(_Slot.of(leaf) if isinstance(leaf, ir.Value) else leaf for leaf in leaves)
        name = names.setdefault(_Call(form, slots, layout), f"{form.__name__}_{len(names)}")
        formal = [f"x{i}" for i in range(len(inputs) + results)]
        parameters = [OpSchema.FormalParameter(x, x) for x in formal]
        schema = OpSchema(
            name,
            _DOMAIN,
            1,
            inputs=parameters[:-results],
            outputs=parameters[-results:],
            type_constraints=[
                (x, [f"tensor({t.name.lower()})" for t in _TYPES], "") for x in formal
            ],
        )
        return onnxscript.values.Op(onnxscript.values.Opset(_DOMAIN, 1), name, schema)(*inputs)

    return translate


def _constant(number: float) -> ir.Value:
    """A k or a radius as an input, so that one translation serves any."""
    tensor: Any = ir.tensor(torch.tensor(number, dtype=_NUMBERS[type(number)]).numpy())
    value: Any = onnxscript.opset18.Constant(value=tensor)
    value.dtype, value.shape = tensor.dtype, tensor.shape
    return value


class _Form(nn.Module):
    def __init__(self, call: _Call) -> None:
        super().__init__()
        self.call = call

    def forward(self, tensors: list[Tensor]) -> Any:
        given = (as_size(x) if x.dtype == torch.long and not x.ndim else x for x in tensors)
        leaves = [next(given) if isinstance(x, _Slot) else x for x in self.call.leaves]
        args, kwargs = pytree.tree_unflatten(leaves, self.call.layout)
        return self.call.form(*args, **kwargs)


@functools.cache
def _graph_of(call: _Call) -> ir.Graph:
    slots = [leaf for leaf in call.leaves if isinstance(leaf, _Slot)]
    # The trace reads no value. Any free size does, if it makes several pieces.
    examples = [
        torch.empty([600 if n is None else n for n in s.shape], dtype=s.dtype) for s in slots
    ]
    free = [[Dim.DYNAMIC if n is None else Dim.STATIC for n in slot.shape] for slot in slots]
    model = _translate(_Form(call).eval(), (examples,), dynamic_shapes=(free,))
    graph = model.graph
    for name in list(graph.initializers):  # a function cannot have any
        value = graph.initializers.pop(name)
        constant = ir.node("Constant", [], {"value": value.const_value}, outputs=[value])
        graph.insert_before(graph[0], constant)
    return graph


def _translate(*source: Any, **options: Any) -> ir.Model:
    options |= dict(dynamo=True, opset_version=OPSET, optimize=False, verbose=False)
    model = torch.onnx.export(*source, **options).model  # type: ignore[union-attr]
    # The full optimiser is slow, and a runtime fuses for itself.
    passes.InlinePass()(model)
    onnxscript.optimizer.fold_constants(model)
    passes.RemoveUnusedNodesPass()(model)
    return model


def _forget_inner_shapes(graph: ir.Graph) -> None:
    """Each copy of a form has the same names for other sizes, which a runtime would believe."""
    for node in graph.all_nodes():
        for value in node.outputs:
            if value not in graph.outputs:
                value.shape = None
    for body in graph.subgraphs():
        for value in body.inputs:
            value.shape = None
