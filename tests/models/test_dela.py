import copy

import pytest
import torch

from pcseg import PointBatch, ops
from pcseg.models import DeLAStage
from pcseg.registry import MODELS


def model_of(**changes):
    torch.manual_seed(0)
    config = dict(
        type="Segmentor",
        backbone=dict(type="DeLA", widths=(8, 16, 24), depths=(1, 2, 1), k=8, use_spread=True),
        head=dict(type="PropagationHead", widths=[(8,), (8,), (8,)], use_xyz=False, dropout=0),
    )
    return MODELS.build(config | changes, default_args=dict(in_channels=2, num_classes=3))


def ground(count, side):
    """Positions in 64ths, so that moving them rounds nothing."""
    pos = (torch.rand(1, count, 3) * torch.tensor([side, side, 2]) * 64).round() / 64
    return PointBatch.from_dense(pos, torch.randn(1, count, 2), torch.randint(3, (1, count)))


@pytest.mark.parametrize("training", [False, True])
def test_a_stage_is_its_dense_formula(training):
    torch.manual_seed(0)
    stage, points = DeLAStage(2, 8, depth=1, cell=2, k=4, reach=1.5, is_first=True), ground(60, 20)
    for norm in (m for m in stage.modules() if isinstance(m, torch.nn.BatchNorm1d)):
        for values in (norm.weight, norm.bias, norm.running_mean):
            values.data.normal_()
    twin = copy.deepcopy(stage.train(training))

    distance, rows = torch.cdist(points.pos, points.pos).topk(4, largest=False)
    assert 0.1 < (distance > 3).float().mean() < 0.9
    rows = rows.where(distance <= 3, rows[:, :1])
    x = torch.cat([(points.pos[rows] - points.pos[:, None]) / 2, points.feat[rows]], 2)
    x = x.flatten(0, 1)
    for layer in twin.code.layers:
        x = layer.norm(layer.linear(x)).relu()
    x, (mlp,), (pool,) = x.view(60, 4, 8).amax(1), twin.mlps, twin.pools
    x = x + mlp.norm(mlp.reduce(mlp.expand(x).relu()))
    x = x + pool.norm(pool.linear(x[rows] - x[:, None]).amax(1))

    torch.testing.assert_close(stage(points).feat, x, atol=1e-3, rtol=1e-4)
    torch.testing.assert_close(stage.state_dict(), twin.state_dict(), atol=1e-4, rtol=1e-4)


def test_kernels_give_the_references_loss_and_gradients():
    model = model_of()
    twin, batch = (
        copy.deepcopy(model),
        PointBatch.cat([ground(400, 16), ground(1, 1), ground(5, 9)]),
    )
    loss = model(batch, mode="loss")["loss"]
    with ops.reference_ops():
        expected = twin(batch, mode="loss")["loss"]
    (loss + expected).backward()
    torch.testing.assert_close(loss, expected)
    for own, other in zip(model.parameters(), twin.parameters(), strict=True):
        torch.testing.assert_close(own.grad, other.grad, atol=2e-4, rtol=1e-2)


def test_logits_depend_on_neither_the_place_nor_a_far_cut():
    model, scene = model_of().eval(), ground(12_000, 100)
    x = scene.pos[:, 0]
    moved = scene.pos[x < 70] + torch.tensor([-64, 128, 64])
    part = model(PointBatch.from_dense(moved[None], scene.feat[x < 70][None]))
    whole = model(scene)[x < 70]
    torch.testing.assert_close(part[x[x < 70] < 40], whole[x[x < 70] < 40])
    assert not torch.allclose(part, whole, atol=1e-4)  # at the cut, they do differ


def test_srn_fits_between_the_stages_and_gets_gradients():
    model = model_of(neck=dict(type="SRN", stages=(1, 2), partners=8))
    model(ground(300, 16), mode="loss")["loss"].backward()
    assert all(p.grad is not None for p in model.parameters())
    assert model.necks[1][0].f.weight.grad.abs().sum() > 0
