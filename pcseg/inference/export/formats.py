"""The two kinds of file: how each is made, run and recognised."""

import importlib
import io
import json
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.inference.export.tracing import DenseModel, trace

_PRODUCER = "pcseg"
_METADATA_FILE = "pcseg.json"
_SYMBOLS = (torch.SymInt, torch.SymBool)


class Onnx:
    """Standard operators only, with each entry of the metadata as JSON in `metadata_props`."""

    def __init__(self) -> None:
        try:
            for module in ("onnx", "onnxruntime", "onnxscript"):
                importlib.import_module(module)
        except ImportError:
            raise PcsegError("ONNX needs an extra: pip install 'pcseg[export]'") from None

    def encode(
        self, model: DenseModel, inputs: Sequence[Tensor], metadata: Mapping[str, Any]
    ) -> bytes:
        """The file's content."""
        import onnx_ir

        from pcseg.inference.export.onnx_graph import to_onnx

        result = to_onnx(model, trace(model, inputs, keep_ops=True))
        result.producer_name, result.producer_version = _PRODUCER, None
        result.metadata_props.update({key: json.dumps(value) for key, value in metadata.items()})
        return onnx_ir.to_proto(result).SerializeToString()

    def load(self, path: Path) -> Callable[..., Tensor]:
        """A function from the inputs to the logits."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])

        def run(*inputs: Tensor) -> Tensor:
            named = zip(session.get_inputs(), inputs, strict=True)
            return torch.from_numpy(session.run(None, {i.name: x.numpy() for i, x in named})[0])

        return run

    def is_export(self, path: Path) -> bool:
        """Whether `encode` made this file."""
        import onnx
        from google.protobuf.message import DecodeError

        try:
            return onnx.load(path, "protobuf", load_external_data=False).producer_name == _PRODUCER
        except DecodeError:
            return False


class TorchProgram:
    """PyTorch's own operators only, with the metadata as an extra file."""

    def encode(
        self, model: DenseModel, inputs: Sequence[Tensor], metadata: Mapping[str, Any]
    ) -> bytes:
        """The file's content."""
        program, content = trace(model, inputs, keep_ops=False), io.BytesIO()
        for part in program.graph_module.modules():
            _tidy(cast(torch.fx.GraphModule, part))
        torch.export.save(program, content, extra_files={_METADATA_FILE: json.dumps(metadata)})
        return content.getvalue()

    def load(self, path: Path) -> Callable[..., Tensor]:
        """A function from the inputs to the logits."""
        return torch.export.load(io.BytesIO(path.read_bytes())).module()

    def is_export(self, path: Path) -> bool:
        """Whether `encode` made this file."""
        try:
            with zipfile.ZipFile(path) as archive:
                return any(name.endswith(f"/{_METADATA_FILE}") for name in archive.namelist())
        except zipfile.BadZipFile:
            return False


def _tidy(module: torch.fx.GraphModule) -> None:
    """Drop the stack traces, which hold paths, and the tracer's notes on sizes.

    The latter are implied by the graph, and torch cannot save all of them.
    """
    for node in list(module.graph.nodes):
        node.meta.pop("stack_trace", None)
        if node.target is torch.ops.aten._assert_scalar.default:
            module.graph.erase_node(node)
    module.graph.eliminate_dead_code(
        lambda node: node.op != "call_function" or not isinstance(node.meta.get("val"), _SYMBOLS)
    )
    module.recompile()


def format_of(path: Path) -> Onnx | TorchProgram:
    """The format that a file's suffix names."""
    if path.suffix.lower() == ".onnx":
        return Onnx()
    if path.suffix.lower() == ".pt2":
        return TorchProgram()
    raise PcsegError(f"--out must end in .onnx or .pt2, but is {path}.")
