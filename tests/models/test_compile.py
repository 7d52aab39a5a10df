"""Compiled models give eager's values from one graph, whatever the sizes of their clouds."""

import copy

import pytest
import torch
from torch._dynamo.testing import CompileCounterWithBackend

from pcseg import PointBatch, ops
from pcseg.errors import PcsegError
from pcseg.models.compiling import compile_for_batches
from pcseg.registry import MODELS
from pcseg.structures import Origin
from tests.models.building import ragged, relative_error, scramble_norms, surfaces

SAMPLER = dict(type="FarthestPointSampler", num_points=24)
STAGE = dict(sampler=SAMPLER, grouper=dict(type="BallQuery", radius=0.4, k=4), widths=(8, 8))


def segmentor(steps, **parts):
    head = dict(type="PropagationHead", widths=[(8,)] * steps, final_widths=(), dropout=0)
    return dict(type="Segmentor", head=head) | parts


# Each has every kind of layer that its shipped config has, once.
CONFIGS = dict(
    srn=segmentor(
        1,
        backbone=dict(type="PointNet2", stages=[STAGE]),
        neck=dict(type="SRN", stages=0, partners=4),
        parts=[[0, 1], [2, 3], [4], [5]],
    ),
    interpcnn=segmentor(
        1,
        backbone=dict(
            type="InterpCNN", stem_widths=(8,), sampler=SAMPLER, kernel_lengths=0.2, widths=(8,)
        ),
    ),
    dela=segmentor(
        1,
        backbone=dict(
            type="DeLA", widths=(8, 8), depths=(1, 0), use_spread=True, cell=0.15, k=4, reach=2
        ),
        loss=[dict(type="CrossEntropy"), dict(type="Lovasz")],
    ),
)
LINEAR = dict(
    type="Classifier",
    backbone=dict(type="PointNet", widths=[(4,)]),
    head=dict(type="ClassificationHead", widths=(4,), dropout=0),
)


def model_of(config):
    torch.compiler.reset()
    torch.manual_seed(0)
    return scramble_norms(MODELS.build(dict(config, in_channels=2, num_classes=6)))


def labelled(sizes):
    origins = tuple(Origin(f"{size}.ply") for size in sizes)
    return ragged(sizes, 2).replace(label=torch.arange(sum(sizes)) % 7 - 1, origins=origins)


def assert_same_step(compiled, eager, batch):
    """The loss, the gradients and the running statistics agree."""
    results = []
    for model in (compiled, eager):
        torch.manual_seed(0)
        loss = model(batch, mode="loss")["loss"]
        grads = torch.autograd.grad(loss, list(model.parameters()))
        flat = [torch.cat([x.flatten() for x in some]) for some in (grads, model.buffers())]
        results.append([loss, *flat])
    assert max(map(relative_error, *results)) < 1e-4


@pytest.mark.parametrize("name", CONFIGS)
def test_one_graph_trains_on_all_sizes(name):
    model, backend = model_of(CONFIGS[name]), CompileCounterWithBackend("aot_eager")
    eager = copy.deepcopy(model)
    model.compile(backend=backend)  # without fullgraph, torch breaks more readily
    for sizes in ([50, 31, 40], [33, 3], [20, 45, 35, 30]):
        assert_same_step(model, eager, labelled(sizes))
    assert backend.frame_count == 1
    batch = labelled([20, 30])
    with pytest.raises(PcsegError, match=r"Labels run from 0 to 5, .* got 0 to 6"):
        model(batch.replace(label=batch.label + 1), mode="loss")


def test_a_lone_row_takes_the_running_statistics_in_a_full_graph():
    eager = model_of(LINEAR)
    compiled = torch.compile(copy.deepcopy(eager), backend="aot_eager", fullgraph=True)
    assert_same_step(compiled, eager, ragged([9], 2).replace(label=torch.tensor([3])))


def test_a_schedule_of_the_momentum_needs_one_more_graph():
    model, backend = model_of(LINEAR), CompileCounterWithBackend("aot_eager")
    eager = copy.deepcopy(model)
    model.compile(backend=backend)
    for momentum in (0.5, 0.4, 0.3, 0.2):
        for module in (*model.modules(), *eager.modules()):
            module.momentum = momentum
        assert_same_step(model, eager, ragged([9, 5], 2).replace(label=torch.tensor([3, 1])))
    assert backend.frame_count == 2


def test_a_copy_of_a_compiled_model_is_eager_and_bad_input_is_named():
    model, backend = model_of(LINEAR).eval(), CompileCounterWithBackend("eager")
    model.compile(backend=backend)
    copy.deepcopy(model)(ragged([9, 5], 2))
    assert backend.frame_count == 0
    with pytest.raises(PcsegError, match="takes 2 features per point"):
        model(ragged([9, 5], 1))


def test_autocast_leaves_the_gradients_of_full_precision_alone():
    def square(layer, batch):
        with ops.full_precision(batch.pos):
            return layer(batch.pos).square().sum()

    layer, batch = torch.nn.Linear(3, 4), ragged([9])
    with torch.autocast("cpu"):
        losses = [
            f(layer, batch) for f in (square, compile_for_batches(square, backend="aot_eager"))
        ]
    torch.testing.assert_close(*(torch.autograd.grad(loss, layer.weight) for loss in losses))


class OnDense(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, pos, feat):
        return self.model(PointBatch.from_dense(pos, feat))


def test_an_exported_model_takes_other_sizes():
    model, free = OnDense(model_of(CONFIGS["interpcnn"])).eval(), torch.export.Dim.DYNAMIC
    example = surfaces(3, 50), torch.randn(3, 50, 2)
    program = torch.export.export(model, example, dynamic_shapes=[{0: free, 1: free}] * 2)
    inputs = surfaces(4, 70), torch.randn(4, 70, 2)
    torch.testing.assert_close(program.module()(*inputs), model(*inputs))
