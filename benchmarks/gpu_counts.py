"""What a training step asks of a GPU, counted without one.

    python benchmarks/gpu_counts.py [--unfused] [--places]

The model runs on PyTorch's meta device, which has shapes and no values, through the Triton backend
with each launch counted and skipped. A step is the batch's copy, the loss and the backward pass, in
float32. The second is counted, on a new batch. Nothing is timed.
"""

import argparse
import contextlib
import traceback
import weakref
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from triton.runtime.jit import JITFunction

import pcseg
from pcseg import PointBatch, init_model, ops
from pcseg.engine import load_config
from pcseg.models.tasks.classifier import Classifier
from pcseg.ops import dispatch
from pcseg.registry import OPS

CASES = {  # a config, and the points of a cloud
    "SRN-PointNet++": ("srn/srn_pn2_shapenet.py", 2048),
    "PointNet++ MSG": ("pointnet2/pn2_msg_shapenet.py", 2048),
    "InterpCNN": ("interpcnn/interpcnn_modelnet40.py", 1024),
    "Slim DeLA": ("dela/dela_slim_s3dis.py", 30_000),
}
SIZED_BY_VALUES = ("InterpCNN", "Slim DeLA")
FUSED = ("group_mlp", "group_moments", "group_max", "edge_max")
PACKAGE, META, aten = Path(pcseg.__file__).parent, torch.device("meta"), torch.ops.aten
# What the device would answer, in order: to `int(x)`, to `x[mask]` and to `x.cpu()`.
Answers = dict[str, deque[Any]]


class Counts(TorchDispatchMode):
    """Counts the work for the meta device, and answers for it where the host would wait.

    Attributes:
        ops: ATen ops on the device, without views and empty allocations.
        launches: Of Triton kernels.
        copies, waits: Copies to the device and waits for it, by their place in the source.
        held, peak: The bytes of the tensors that were made here and are alive, and their most.
        saved: `held` between the loss and the backward pass.
    """

    def __init__(self, answers: Answers) -> None:
        super().__init__()
        self.answers, self.copies, self.waits = answers, Counter[str](), Counter[str]()
        self.ops = self.launches = self.held = self.peak = self.saved = 0

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        inputs = _tensors((args, kwargs))
        reads_device = any(x.is_meta for x in inputs)
        if not reads_device and kwargs.get("device") != META:
            return op(*args, **kwargs)
        self.ops += not (op.is_view or "empty" in op.__name__)
        if op is aten._local_scalar_dense.default:
            return self._wait("number", 1)
        if op is aten._to_copy.default and kwargs.get("device") == torch.device("cpu"):
            return self._wait("tensor", torch.ones(args[0].shape, dtype=args[0].dtype))
        if any(x.is_cpu and x.ndim and x.numel() for x in inputs) and "new_" not in op.__name__:
            # `to_device` does not wait on CUDA, though it asks for that on no other device.
            self.copy(waits=not (kwargs.get("non_blocking") or _is_within("to_device")))
        if op is aten.nonzero.default:
            result = args[0].new_empty(self._wait("count", 1), args[0].ndim, dtype=torch.long)
        elif op is aten.index.Tensor and any(x.dtype == torch.bool for x in inputs[1:]):
            result = args[0].new_empty(self._wait("count", 1), *args[0].shape[inputs[1].ndim :])
        else:
            result = op(*args, **kwargs)
        self._track(_tensors(result), inputs)
        return result

    def copy(self, waits: bool) -> None:
        self.copies[_place()] += 1
        if waits:
            self.waits[_place()] += 1

    def _wait(self, kind: str, default: Any) -> Any:
        self.waits[_place()] += 1
        return self.answers[kind].popleft() if self.answers[kind] else default

    def _track(self, results: list[Tensor], inputs: list[Tensor]) -> None:
        known = {id(x.untyped_storage()) for x in inputs}
        for storage in (x.untyped_storage() for x in results if x.is_meta):
            if id(storage) not in known:
                known.add(id(storage))
                self._hold(storage.nbytes())
                weakref.finalize(storage, self._hold, -storage.nbytes())

    def _hold(self, size: int) -> None:
        self.held += size
        self.peak = max(self.peak, self.held)


class Literals(TorchFunctionMode):
    """Counts tensors made from Python's values, whose copy the meta device leaves out."""

    def __init__(self, counts: Counts) -> None:
        super().__init__()
        self.counts = counts

    def __torch_function__(self, call: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = call(*args, **(kwargs or {}))
        is_literal = call in (torch.tensor, torch.as_tensor, Tensor.new_tensor)
        if is_literal and not isinstance(args[-1], Tensor) and result.is_meta:
            self.counts.copy(waits=True)
        return result


@contextlib.contextmanager
def counting(answers: Answers | None = None, unfused: bool = False) -> Iterator[Counts]:
    """Count what this block asks of the meta device, as if that were a GPU."""
    counts = Counts(defaultdict(deque, answers or {}))

    def launch(*args: Any, **options: Any) -> None:
        counts.launches += 1

    with (
        mock.patch.object(dispatch, "choose_backend", lambda device: ("cuda", "to count it")),
        mock.patch.object(JITFunction, "run", launch),
    ):
        ops.backend_of("group", torch.empty(0))  # registers the kernels
        with mock.patch.dict(OPS.module_dict), Literals(counts), counts:
            for op in FUSED if unfused else ():
                del OPS.module_dict[f"{op}:cuda"]
            yield counts


def count_step(name: str, unfused: bool = False) -> Counts:
    """The counts of the second training step of one of the `CASES`, at its config's batch size."""
    path, points = CASES[name]
    config = load_config(f"pcseg::{path}")
    model = init_model(config)
    torch.manual_seed(0)
    batches = [_batch(model, config["train_dataloader"]["batch_size"], points) for _ in range(2)]
    answers = [_answers(model, batch) if name in SIZED_BY_VALUES else {} for batch in batches]
    model.to(META).train()
    for batch, known in zip(batches, answers, strict=True):
        model.zero_grad()
        with counting(known, unfused) as counts:
            loss = model(batch.to(META, non_blocking=True), mode="loss")["loss"]
            counts.saved = counts.held
            loss.backward()
    return counts


def _batch(model: Any, clouds: int, points: int) -> PointBatch:
    """Points on spheres: unit ones for shapes, and for scenes with a point to a square voxel."""
    radius = (points / (4 * torch.pi)) ** 0.5 if points > 2048 else 1
    pos = radius * torch.nn.functional.normalize(torch.randn(clouds, points, 3), dim=2)
    label = torch.zeros(clouds, 1 if isinstance(model, Classifier) else points, dtype=torch.long)
    category = label[:, 0] if model.parts else None
    return PointBatch.from_dense(
        pos, torch.ones(clouds, points, model.in_channels), label, category
    )


def _answers(model: Any, batch: PointBatch) -> Answers:
    """The sizes that depend on the points, from inference on the CPU."""
    answers: Answers = defaultdict(deque)

    def watching(op: str, note: Callable[..., None]) -> Any:
        kernel = dispatch.kernel(op, batch.pos)

        def run(*args: Any) -> Any:
            note(result := kernel(*args), args[1])
            return result

        return mock.patch.dict(OPS.module_dict, {f"{op}:cpu": run})

    def sampled(rows: Tensor, offsets: Tensor) -> None:
        answers["count"].append(len(rows))
        answers["tensor"].append(torch.searchsorted(rows, offsets))

    def weighed(matrix: tuple[Tensor, ...], offsets: Tensor) -> None:
        answers["number"].append(len(matrix[1]))

    with torch.no_grad(), watching("grid_sample", sampled), watching("tap_matrix", weighed):
        model(batch)
    return answers


def _tensors(tree: Any) -> list[Tensor]:
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, Tensor)]


def _is_within(function: str) -> bool:
    return any(frame.f_code.co_name == function for frame, _ in traceback.walk_stack(None))


def _place() -> str:
    """The innermost line of pcseg that is running, apart from those that only pass a copy on."""
    for frame, line in traceback.walk_stack(None):
        path = Path(frame.f_code.co_filename)
        if path.is_relative_to(PACKAGE) and path.name not in ("devices.py", "launch.py"):
            return f"{path.relative_to(PACKAGE)}:{line}"
    return "outside pcseg"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--unfused", action="store_true", help=f"without {', '.join(FUSED)}")
    parser.add_argument("--places", action="store_true", help="list each copy and wait")
    args = parser.parse_args()
    rows = {name: count_step(name, args.unfused) for name in args.cases}
    print("| Model | ATen ops | Triton launches | Copies | Waits | Saved, GB | Peak, GB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, counts in rows.items():
        work = counts.ops, counts.launches, counts.copies.total(), counts.waits.total()
        memory = f"{counts.saved / 1e9:.2f}", f"{counts.peak / 1e9:.2f}"
        print("|", " | ".join(map(str, (name, *work, *memory))), "|")
    for name, counts in rows.items() if args.places else ():
        print(f"\n{name}\n  copies: {dict(counts.copies)}\n  waits: {dict(counts.waits)}")


if __name__ == "__main__":
    main()
