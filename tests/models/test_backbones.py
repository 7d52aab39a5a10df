"""PointNet, DGCNN, PointNeXt and the published DeLA."""

import copy
import functools

import pytest
import torch
from mmengine import Config
from mmengine.logging import MessageHub

from benchmarks.plain_backbones import Twin
from pcseg import PointBatch, ops
from pcseg.engine import load_config
from pcseg.errors import PcsegError
from pcseg.registry import DATASETS, MODELS
from tests.models.building import BASES, PARTS, ragged, relative_error, scramble_norms, surfaces

# Config: the input's features, the classes, and the parameters of the authors' network.
PUBLISHED = {
    "pointnet/pointnet_modelnet40": (0, 40, 3_480_049),
    "pointnet/pointnet_shapenet": (0, 50, 7_979_451),
    "pointnet/pointnet_s3dis": (6, 13, 1_174_669),
    "dgcnn/dgcnn_modelnet40": (0, 40, 1_809_576),
    "dgcnn/dgcnn_shapenet": (0, 50, 1_460_361),
    "dgcnn/dgcnn_s3dis": (6, 13, 983_552),
    "pointnext/pointnext_s_modelnet40": (3, 40, 1_373_512),
    "pointnext/pointnext_s_scanobjectnn": (4, 15, 1_367_119),
    "pointnext/pointnext_s_shapenet": (7, 50, 981_842),
    "pointnext/pointnext_s_s3dis": (4, 13, 792_237),
    "pointnext/pointnext_b_s3dis": (4, 13, 3_827_853),
    "pointnext/pointnext_l_s3dis": (4, 13, 7_125_069),
    "pointnext/pointnext_xl_s3dis": (4, 13, 41_576_461),
    "dela/dela_modelnet40": (1, 40, 5_337_424),
    "dela/dela_scanobjectnn": (1, 15, 5_330_999),
    "dela/dela_shapenet": (4, 50, 7_581_454),
    "dela/dela_s3dis": (4, 13, 7_046_325),
    "dela/dela_scannet": (7, 20, 8_010_132),
}

T_NET = [(8, 20), (12,)]
POINTNEXT = dict(width=8, blocks=(0, 0), stride=2, radius=0.25, growth=1.5, k=8)
DELA = dict(widths=(16, 20, 24), depths=(2, 1, 3), spreads=(3, 5, 9), k=6, code_width=16)
DELA["samplers"] = [dict(type="FarthestPointSampler", num_points=n) for n in (32, 12)]
STEPS = dict(widths=[(16, 16), (20, 20)])
# Each base at small widths: the changes to its backbone and to its head.
SMALL = {
    "pointnet_cls": (dict(widths=[(8, 8), (8,)], global_widths=(12, 24), t_nets=[T_NET] * 2), {}),
    "pointnet_part": (dict(widths=[(16,), (12,), (24,)], t_nets=[T_NET, None, T_NET]), {}),
    "pointnet_scene": (dict(widths=[(8, 20)], cloud_widths=(12,)), {}),
    "dgcnn_cls": (dict(widths=[(8,), (20,)], global_width=24, k=6), {}),
    "dgcnn_part": (dict(widths=[(16, 20), (8,)], global_width=24, k=6, t_net=[(8, 8), *T_NET]), {}),
    "dgcnn_scene": (dict(widths=[(8, 8), (20, 8, 8)], global_width=24, k=6), {}),
    "pointnext_s_cls": (dict(POINTNEXT, global_widths=(24,)), {}),
    "pointnext_s_part": (POINTNEXT, dict(STEPS, context_widths=(4, 6))),
    "pointnext_b_scene": (dict(POINTNEXT, blocks=(1, 2)), STEPS),
    "dela_cls": (dict(DELA, global_width=24), {}),
    "dela_part": (DELA, dict(width=20)),
}


def small(base, **changes):
    """The config of a small model with no dropout."""
    config = Config.fromfile(BASES / f"{base}.py").to_dict()["model"]
    backbone, head = SMALL[base]
    if config["head"]["type"] != "LevelSumHead":
        head = dict(widths=(24, 16), dropout=0) | head
    return (
        config | dict(backbone=config["backbone"] | backbone, head=config["head"] | head) | changes
    )


def build(config, in_channels=6, num_classes=50, parts=None):
    torch.manual_seed(0)
    return MODELS.build(config, dict(in_channels=in_channels, num_classes=num_classes, parts=parts))


def parts_of(name):
    return PARTS if name.endswith(("_part", "_shapenet")) else None


@pytest.fixture(autouse=True)
def run_state():
    """What a running training would tell DeLA of its progress."""
    return MessageHub.get_instance(f"backbones{len(MessageHub._instance_dict)}")


@pytest.mark.parametrize("name", PUBLISHED)
def test_it_has_the_authors_number_of_parameters(name):
    channels, classes, published = PUBLISHED[name]
    config = load_config(f"pcseg::{name}.py")["model"]
    with torch.device("meta"):
        model = build(config, channels, classes, parts_of(name))
    assert sum(p.numel() for p in model.parameters()) == pytest.approx(published, rel=0.003)


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("base", SMALL)
def test_it_equals_its_dense_twin(base, training):
    model = scramble_norms(build(small(base), parts=parts_of(base))).train(training)
    for name, weight in model.named_parameters():
        if "change" in name:  # a fresh T-net does nothing
            weight.data.normal_(0, 0.05)
    twin = Twin(copy.deepcopy(model), small(base))
    pos, feat, category = surfaces(6, 64), torch.randn(6, 64, 6), torch.arange(6)
    batch = PointBatch.from_dense(pos, feat, category=category)
    label = torch.randint(50, (model.num_targets(batch),))
    if not training:
        with torch.no_grad():
            assert relative_error(model(batch), twin(pos, feat, category)) < 1e-4

    torch.manual_seed(1)  # both draw the same branches, levels and neighbours
    loss = model(batch.replace(label=label), mode="loss")["loss"]
    torch.manual_seed(1)
    expected = twin.model.loss(twin(pos, feat, category), label)
    expected = expected + training * sum(twin.losses)
    torch.testing.assert_close(loss, expected, rtol=1e-4, atol=0)
    torch.testing.assert_close(model.state_dict(), twin.model.state_dict(), rtol=1e-3, atol=1e-4)
    slopes = [
        torch.autograd.grad(end, list(net.parameters()), materialize_grads=True)
        for end, net in ((loss, model), (expected, twin.model))
    ]
    largest = max(slope.norm() for slope in slopes[1])
    for (name, _), own, other in zip(model.named_parameters(), *slopes, strict=True):
        assert (own - other).norm() <= 2e-3 * other.norm() + 1e-5 * largest, name


@pytest.mark.parametrize("base", SMALL)
def test_each_cloud_of_a_ragged_batch_gets_what_it_would_alone(base):
    model, sizes = scramble_norms(build(small(base), parts=parts_of(base))).eval(), [40, 1, 3, 17]
    batch = ragged(sizes, 6)
    clouds = zip(batch.pos.split(sizes), batch.feat.split(sizes), batch.category, strict=True)
    alone = [PointBatch.from_dense(p[None], f[None], category=c[None]) for p, f, c in clouds]
    with torch.no_grad():
        assert relative_error(model(batch), torch.cat([model(cloud) for cloud in alone])) < 1e-4
        with ops.reference_ops():
            expected = model(batch)
        assert relative_error(model(batch), expected) < 1e-4
    for points in (batch, alone[1]):
        label = torch.zeros(model.num_targets(points), dtype=torch.long)
        model.train()(points.replace(label=label), mode="loss")["loss"].backward()
        assert all(p.grad.isfinite().all() for p in model.parameters())


@pytest.mark.parametrize("base", SMALL)
def test_it_trains_in_mixed_precision(base):
    model, batch = build(small(base), parts=parts_of(base)), ragged([40, 30, 50, 20], 6)
    batch = batch.replace(label=torch.arange(model.num_targets(batch)) % 50)
    losses = []
    for is_mixed in (False, True):
        torch.manual_seed(0)
        with torch.autocast("cpu", enabled=is_mixed):
            losses.append(model(batch, mode="loss")["loss"])
    losses[1].backward()
    torch.testing.assert_close(*losses, rtol=0.05, atol=0)
    assert all(p.grad.isfinite().all() for p in model.parameters())


@functools.cache
def demo(split):
    options = dict(num_shapes=12, shape_points=96, features=["xyz"], split=split)
    shapes = DATASETS.build(dict(options, type="DemoShapes", pipeline=[dict(type="UnitBall")]))
    return PointBatch.cat([shapes[i] for i in range(len(shapes))]), shapes.metainfo


@pytest.mark.parametrize("neck", [None, dict(type="SRN", stages=(1,), partners=8)])
@pytest.mark.parametrize(
    ("base", "backbone", "steps"),
    [(base, {}, 25) for base in SMALL if base.endswith("_part")]
    + [("pointnext_s_part", dict(blocks=(1, 1)), 50)],  # as in PointNeXt-B, -L and -XL
)
def test_it_learns_the_demo_task(base, backbone, steps, neck):
    (seen, metainfo), (unseen, _) = demo("train"), demo("test")
    config = small(base, neck=neck)
    config["backbone"] |= backbone
    model = build(config, 3, len(metainfo["classes"]), metainfo["parts"])
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02, fused=True)
    for norm in model.modules():
        if isinstance(norm, torch.nn.BatchNorm1d):
            norm.momentum = 0.7  # so that the statistics keep up with a short run
    for _ in range(steps):
        optimizer.zero_grad()
        model(seen, mode="loss")["loss"].backward()
        optimizer.step()
    guesses = torch.cat([one.logits for one in model.eval()(unseen, mode="predict")]).argmax(1)
    category = unseen.category[unseen.cloud_of_point]
    commonest = sum(unseen.label[category == one].bincount().max() for one in category.unique())
    mistakes, of_the_commonest_part = (guesses != unseen.label).sum(), len(guesses) - commonest
    assert mistakes < 0.8 * of_the_commonest_part


def test_delas_auxiliary_loss_fades_over_the_run(run_state):
    model, batch = build(small("dela_cls")), ragged([40, 30], 6).replace(label=torch.arange(2))
    terms = []
    for step in (0, 50):
        run_state.update_info_dict(dict(iter=step, max_iters=100))
        torch.manual_seed(0)
        terms.append(model(batch, mode="loss")["loss/offsets"])
    torch.testing.assert_close(terms[1], terms[0] * 0.003**0.5)


@pytest.mark.parametrize(
    ("base", "part", "changes", "message"),
    [
        ("dgcnn_cls", "backbone", dict(widths=[(8,), ()]), "a list for each stage"),
        ("dgcnn_cls", "backbone", dict(search_channels=(7, 8, 9)), "channels 0 to 8"),
        ("pointnet_cls", "backbone", dict(t_nets=[None]), "for each an entry of t_nets"),
        ("pointnet_cls", "head", dict(dropout=(0.1,)), "1 shares for 2 layers"),
        ("pointnext_s_cls", "backbone", dict(stride=0), "at least 1"),
        ("dela_cls", "backbone", dict(spreads=(1,)), "3 widths need as many"),
    ],
)
def test_a_wrong_option_is_named(base, part, changes, message):
    config = small(base)
    config[part] |= changes
    with pytest.raises(PcsegError, match=message):
        build(config)
