"""The ops as `torch.library` sees them."""

import contextlib
from unittest import mock

import pytest
import torch
from torch.utils._pytree import tree_map_only

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.ops.selfcheck import Example, examples
from pcseg.registry import OPS
from tests.ops.clouds import make_case, noise

CASE = make_case("ragged", [30, 17])
TRACED_THROUGH = ("linear", "batch_norm", "scale_shift", "gelu", "concatenate", "dropout")
EXAMPLES = {
    name: example
    for name, example in examples(CASE.pos, CASE.offsets, width=5, k=4).items()
    if name == "linear_max" or not name.startswith(TRACED_THROUGH)
}
EXAMPLES["voxelise"] = Example(lambda: ops.voxelise(CASE.pos, CASE.offsets, 0.3))


class Calls(torch.overrides.TorchFunctionMode):
    """Notes the first call of each of pcseg's ops."""

    def __init__(self):
        self.first = {}

    def __torch_function__(self, func, types, args=(), kwargs=None):
        if getattr(func, "namespace", None) == "pcseg":
            self.first.setdefault(func, (args, kwargs))
        return func(*args, **(kwargs or {}))


def through_dispatcher():
    return mock.patch.object(torch.compiler, "is_compiling", lambda: True)


def leaf(tensor):
    return tensor.detach().requires_grad_(tensor.requires_grad)


@pytest.mark.parametrize("name", EXAMPLES)
def test_opcheck(name):
    with through_dispatcher(), Calls() as calls:
        EXAMPLES[name].run()
    op = getattr(torch.ops.pcseg, name).default
    results = torch.library.opcheck(op, *tree_map_only(torch.Tensor, leaf, calls.first[op]))
    assert set(results.values()) == {"SUCCESS"}
    assert torch.Tag.cudagraph_unsafe in op.tags


@pytest.mark.parametrize("backend", [contextlib.nullcontext, ops.reference_ops])
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_dispatcher_gives_the_same_values_and_gradients(name, backend):
    with backend():
        expected = EXAMPLES[name].run()
        with through_dispatcher():
            torch.testing.assert_close(EXAMPLES[name].run(), expected)


def test_eager_calls_spare_the_dispatcher():
    with Calls() as calls:
        EXAMPLES["group"].run()
    assert not calls.first


def compiled(function):
    torch.compiler.reset()
    return torch.compile(function, backend="aot_eager", fullgraph=True)


def test_a_plug_in_kernel_is_compiled_with_its_gradient(monkeypatch):
    monkeypatch.setitem(OPS.module_dict, "segment_pool:cpu", None)  # to be put back
    ops.register_kernel("segment_pool", "cpu")(lambda feat, offsets, reduce: feat[:1] ** 3)
    feat = noise(2, 3).requires_grad_()
    compiled(ops.segment_pool)(feat, offsets=torch.tensor([0, 2])).sum().backward()
    torch.testing.assert_close(feat.grad, 3 * feat**2 * torch.tensor([[1], [0]]))


def test_autocast_reaches_the_kernel():
    feat, weight = noise(6, 4).bfloat16(), noise(3, 4).requires_grad_()
    results = []
    for pool in (ops.linear_max, compiled(ops.linear_max)):
        with ops.reference_ops():
            with torch.autocast("cpu"):
                out = pool(feat, weight, torch.tensor([0, 6]))
            results.append((out, *torch.autograd.grad(out.sum(), weight)))
    torch.testing.assert_close(*results)


def test_bad_values_raise_when_compiled_code_runs():
    group = compiled(ops.group)
    assert group(torch.eye(3), torch.tensor([[2]])).tolist() == [[[0, 0, 1]]]
    with pytest.raises(PcsegError, match="from 3 to 3 over 3 rows"):
        group(torch.eye(3), torch.tensor([[3]]))
