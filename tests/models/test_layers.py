"""The fused layers against plain loops over groups and pairs, on ragged batches."""

import copy

import pytest
import torch
from torch import nn

from pcseg import ops
from pcseg.models import SRN, PropagationDecoder
from pcseg.models.layers.bricks import Bricks
from pcseg.models.layers.group_mlp import GroupMLP
from tests.models.building import ragged, relative_error, scramble_norms


def plainly(layer, x):
    """A `Dense` through torch's own modules."""
    return layer.act(layer.norm(layer.linear(x)))


def assert_same_step(module, run, oracle, feat):
    """`run(module, feat)` in float32 equals `oracle` in float64: values, gradients, statistics."""
    twin = copy.deepcopy(module).double()
    feat, exact_feat = feat.clone().requires_grad_(), feat.double().requires_grad_()
    actual, expected = run(module, feat), oracle(twin, exact_feat)
    direction = torch.randn(actual.shape)
    actual.backward(direction)
    expected.backward(direction.double())
    pairs = [(actual, expected), *zip(module.buffers(), twin.buffers(), strict=True)]
    pairs += [(a.grad, b.grad) for a, b in zip(module.parameters(), twin.parameters(), strict=True)]
    pairs += [(feat.grad, exact_feat.grad)] * bool(feat.numel())
    assert max(relative_error(a.double(), b.double()) for a, b in pairs) < 1e-4


def check_group_mlp(mlp, channels, k):
    points = ragged([40, 1, 17, 300], channels)
    centres = points.take(*ops.FarthestPointSampler(9)(points))
    centres = centres.replace(
        pos=centres.pos + 9 * (torch.arange(len(centres.pos)) == 2)[:, None] / 5
    )
    neighbours = ops.BallQuery(0.5 if k < 100 else 1.0, k)(points, centres)
    assert neighbours.found.min() == 0

    def oracle(twin, feat):
        delta = points.pos[neighbours.rows] - centres.pos[:, None]
        x = torch.cat([delta, feat[neighbours.rows]], -1).flatten(0, 1)
        for layer in twin.layers:
            x = plainly(layer, x)
        return x.unflatten(0, (-1, k)).max(1).values

    groups = ops.Groups(points.pos, centres.pos, centres.offsets, *neighbours)
    assert_same_step(mlp, lambda mlp, feat: mlp(feat, groups), oracle, points.feat)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize(
    ("channels", "widths", "k"),
    [
        (0, (8, 8, 16), 6),
        (5, (33, 70, 9), 12),
        (3, (16, 40), 1),
        (2, (7, 64, 5, 6), 270),
        (4, (6,), 5),
    ],
)
def test_group_mlp(channels, widths, k, training):
    torch.manual_seed(1)
    check_group_mlp(scramble_norms(GroupMLP(channels, widths)).train(training), channels, k)


def test_group_mlp_with_a_frozen_norm_and_a_cumulative_one():
    torch.manual_seed(0)
    mlp = scramble_norms(GroupMLP(2, (8, 8, 8)))
    mlp.layers[1].norm.eval()
    mlp.layers[2].norm.momentum = None
    mlp.layers[2].norm.num_batches_tracked += 3
    check_group_mlp(mlp, 2, 7)


@pytest.mark.parametrize(
    "bricks",
    [
        Bricks(norm_cfg=None),
        Bricks(act_cfg=None),
        Bricks(act_cfg=dict(type="LeakyReLU", negative_slope=0.2)),
        Bricks(norm_cfg=dict(type="LN")),
        Bricks(norm_cfg=dict(type="GN", num_groups=2), act_cfg=dict(type="Swish")),
    ],
)
def test_group_mlp_with_other_bricks_including_mmcvs(bricks):
    torch.manual_seed(0)
    mlp = GroupMLP(2, (8, 8), bricks)
    if bricks.act_cfg is None:  # the first shift then has no gradient to compare
        mlp.layers[0].act = nn.Tanh()
    assert not mlp.layers[1].is_fusable
    check_group_mlp(mlp, 2, 7)


def srn_by_pairs(srn, u, v, offsets):
    """Eq. 1 of the paper, over a list of all pairs."""
    pairs = [
        (i, j)
        for start, stop in offsets.unfold(0, 2, 1).tolist()
        for i in range(start, stop)
        for j in range(start, stop)[: srn.partners]
    ]
    i, j = torch.tensor(pairs).T
    relations = []
    if srn.g_u is not None:
        both = u[i] + u[j] if srn.is_released else torch.cat([u[i], u[j]], 1)
        relations.append(plainly(srn.g_u, both))
    if srn.g_v is not None:
        relations.append(plainly(srn.g_v, torch.cat([v[i], v[j]], 1)))
    h = srn.h(torch.cat(relations, 1))
    h = h.relu() if srn.is_released else h
    pooled = torch.stack([getattr(h[i == row], srn.pool)(0) for row in range(len(u))])
    y = srn.f(pooled).relu()
    return torch.cat([y, u, v] if srn.fuse == "concat" else [u + y, v], 1)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize(
    "options",
    [
        {},
        dict(partners=4, random_partners=False),
        dict(block="released"),
        dict(block="released", partners=3, random_partners=False, pool="sum"),
        dict(relations="geometry", fuse="concat"),
        dict(relations=["location"], position="point"),
        dict(pool="sum"),
    ],
)
def test_srn(options, training):
    torch.manual_seed(0)
    srn = scramble_norms(SRN(5, **options)).train(training)
    level = ragged([7, 1, 70, 3], 5)
    level = level.replace(group_mean=level.pos + 0.1 * torch.randn_like(level.pos))
    v = level.pos if options.get("position") == "point" else level.group_mean
    assert srn(level).feat.shape[1] == srn.out_channels
    assert_same_step(
        srn,
        lambda srn, u: srn(level.replace(feat=u)).feat,
        lambda twin, u: srn_by_pairs(twin, u, v.double(), level.offsets),
        level.feat,
    )


def test_srn_draws_partners_anew_from_the_own_cloud_in_training_only():
    srn, level = SRN(2, partners=4), ragged([50, 3], 2)
    first, second = (srn._choose_partners(level).rows for _ in range(2))
    assert not first.equal(second)
    assert len(first[:4].unique()) == 4 and first[:4].max() < 50
    assert sorted(first[4:].tolist()) == [50, 51, 52]
    assert srn.eval()._choose_partners(level).rows.tolist() == [0, 1, 2, 3, 50, 51, 52]


@pytest.mark.parametrize("training", [False, True])
def test_a_decoder_is_its_formula_also_between_levels_with_the_same_points(training):
    torch.manual_seed(0)
    points = ragged([90], 2)
    coarse = points.take(torch.arange(20), torch.tensor([0, 20])).replace(feat=torch.randn(20, 6))
    levels = [points, points.replace(feat=torch.randn(90, 4)), coarse]
    decoder = scramble_norms(PropagationDecoder([2, 4, 6], [(8, 5), (7,)], use_xyz=False))
    twin, x = copy.deepcopy(decoder.train(training)), coarse.feat
    for step, above, below in zip(twin.steps, levels[::-1], levels[-2::-1], strict=False):
        squared, rows = (below.pos[:, None] - above.pos).square().sum(2).topk(3, largest=False)
        weight = 1 / squared.clamp_min(1e-10)[..., None]
        x = torch.cat([(x[rows] * weight).sum(1) / weight.sum(1), below.feat], 1)
        for layer in step.layers:
            x = layer.norm(layer.linear(x)).relu()
    assert relative_error(decoder(levels)[-1].feat, x) < 1e-4
