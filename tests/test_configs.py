"""Every shipped config trains and is scored, on generated files in its dataset's layout."""

import json

import pytest
import torch
from mmengine.hooks import Hook

from pcseg import init_model
from pcseg.engine import TrainFlags, load_config, run_training
from pcseg.engine.checks import check_config
from pcseg.engine.config import SHIPPED
from pcseg.engine.flags import new_run
from pcseg.engine.overrides import differences
from pcseg.models import InterpConv
from pcseg.registry import DATASETS, HOOKS
from tests.datasets import benchmarks, layouts

CONFIGS = sorted(
    path.relative_to(SHIPPED).as_posix().removesuffix(".py")
    for path in SHIPPED.rglob("*.py")
    if "_base_" not in path.relative_to(SHIPPED).parts
)
SMALL = {
    "ModelNet40": dict(points=32, shapes=3),
    "ShapeNetPart": dict(points=32),
    "ScanNetObjects": dict(points=32),
    "S3DIS": dict(points=200),
    **{kind: {} for kind in benchmarks.WRITERS},
}
CROPPED = ("S3DIS", "ScanNet", "ScanNet200", "DALES", "Pointcept")
OPTIONS = {
    "DemoShapes": {"dataset.num_shapes": 3, "dataset.shape_points": 32},
    **{kind: {"dataset.blocks_per_epoch": 2} for kind in CROPPED},
}
MAIN_SCORE = {
    **dict.fromkeys([*CROPPED, "SemanticKITTI"], "miou"),
    **dict.fromkeys(["ShapeNetPart", "DemoShapes"], "instance_miou"),
}


def shipped(name):
    return f"pcseg::{name}.py"


@pytest.fixture(scope="module")
def roots(tmp_path_factory):
    roots = {kind: tmp_path_factory.mktemp(kind) for kind in SMALL}
    for kind, root in roots.items():
        (layouts.WRITERS | benchmarks.WRITERS)[kind][0](root, **SMALL[kind])
    return roots


@HOOKS.register_module()
class BothEndsLearn(Hook):
    def before_train(self, runner):
        weights = [p for p in runner.model.parameters() if p.ndim > 1]
        self.ends = [(p, p.detach().clone()) for p in (weights[0], weights[-1])]

    def after_train(self, runner):
        assert runner.iter == 1
        assert all(now.isfinite().all() and not now.equal(old) for now, old in self.ends)


@pytest.mark.parametrize("name", CONFIGS)
def test_it_takes_a_step_and_is_scored_without_a_gpu(name, roots, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    kind = load_config(shipped(name))["train_dataloader"]["dataset"]["type"]
    options = OPTIONS.get(kind, {}) | {
        "test_after_training": True,
        "default_hooks.checkpoint": None,  # the largest would take 300 MB
        "visualizer.vis_backends": [],
        "custom_hooks": [dict(type="BothEndsLearn")],
    }
    if name.startswith(("spunet/", "ptv3/")):  # an optimiser's step on 40 million weights is slow
        options |= {"model.backbone.widths": [16] * 5, "model.backbone.decoder_widths": [16] * 4}
    if "pointnext_xl" in name:  # likewise
        options |= {"model.backbone.width": 8, "model.head.widths": [(8,)] * 4}
    flags = TrainFlags(roots.get(kind), tmp_path, epochs=1, options=options, workers=0)
    run_training(shipped(name), flags)
    scores = json.loads((tmp_path / "metrics.json").read_text())
    assert 0 <= scores[MAIN_SCORE.get(kind, "oa")] <= 100


def test_every_augmentation_gives_finite_inputs(roots):
    """A single step misses what goes wrong only when a rare transform is drawn."""
    distinct = {}
    for name in CONFIGS:
        config = load_config(shipped(name))["train_dataloader"]["dataset"]
        distinct[repr(config)] = name, config
    for name, config in distinct.values():
        if (kind := config["type"]) in roots:
            dataset = DATASETS.build(dict(config, data_root=roots[kind]))
            batches = [dataset[0, seed] for seed in range(20)]
            assert all(b.pos.isfinite().all() and b.feat.isfinite().all() for b in batches), name


def test_the_fast_recipe_trains_all_models_of_a_dataset_alike():
    recipes = {}
    for name in CONFIGS:
        cfg = new_run(load_config(shipped(name)), TrainFlags(recipe="fast"))
        check_config(cfg)
        assert [step["type"] for step in cfg["param_scheduler"]] == ["WarmCosineLR"]
        assert cfg["train_cfg"]["max_epochs"] <= 30 and not cfg.get("bn_momentum")
        dataset = cfg["train_dataloader"]["dataset"]
        kind = dataset["type"], "crop" in dataset  # S3DIS is fed in blocks, or by rooms
        recipe = {key: cfg[key] for key in ("optim_wrapper", "train_cfg", "train_dataloader")}
        # What a model is fed, and in which order, is its own.
        steps = dataset.get("pipeline", ())
        dataset["pipeline"] = [step for step in steps if step["type"] == "SamplePoints"]
        dataset.update(features=None, shuffle=None)
        recipe["loss"] = cfg["model"].get("loss")
        assert not list(differences(recipes.setdefault(kind, recipe), recipe)), name
    assert {kind for kind, _ in recipes} == {*SMALL, "DemoShapes"}


@pytest.mark.parametrize(("recipe", "batch"), [(None, 4 * 32), ("fast", 16)])
def test_the_rate_of_interpcnns_segmenter_scales_from_the_batch_that_it_suits(recipe, batch):
    flags = TrainFlags(recipe=recipe, auto_scale_lr=True)
    cfg = new_run(load_config(shipped("interpcnn/interpcnn_shapenet")), flags)
    assert cfg["auto_scale_lr"] == dict(enable=True, base_batch_size=batch)


def kernels(model):
    """The taps, length, interpolation, normalisation and learning of each InterpConv."""
    return [
        dict(
            taps=len(conv.weight),
            length=conv.kernel_length,
            interpolation=type(conv.interpolation).__name__,
            normalize=conv.normalize,
            learned=conv.tap_shift is not None,
        )
        for conv in model.modules()
        if isinstance(conv, InterpConv)
    ]


def relations(model):
    return [
        dict(geometry=srn.g_u is not None, location=srn.g_v is not None, fuse=srn.fuse)
        for necks in model.necks
        for srn in necks
    ]


# What each ablation changes in the built model, layer by layer.
ABLATIONS = {
    "interpcnn/ablations/gaussian_shapenet": dict(interpolation=["Gaussian"] * 4),
    "interpcnn/ablations/trilinear_modelnet40": dict(interpolation=["Trilinear"] * 6),
    "interpcnn/ablations/learned_taps_modelnet40": dict(learned=[True] * 6),
    "interpcnn/ablations/weight_sum_modelnet40": dict(normalize=["weight"] * 6),
    "interpcnn/ablations/length_short_modelnet40": dict(length=[0.05, 0.1, 0.2, 0.1, 0.2, 0.4]),
    "interpcnn/ablations/length_long_modelnet40": dict(length=[0.2, 0.4, 0.8, 0.4, 0.8, 1.6]),
    "interpcnn/ablations/size_1_1_modelnet40": dict(taps=[1] * 6),
    "interpcnn/ablations/size_3_5_modelnet40": dict(taps=[27] * 3 + [125] * 3),
    "interpcnn/ablations/size_5_3_modelnet40": dict(taps=[125] * 3 + [27] * 3),
    "srn/ablations/pn2_modelnet40": dict(geometry=[], location=[], fuse=[]),
    "srn/ablations/pn2_shapenet": dict(geometry=[], location=[], fuse=[]),
    "srn/ablations/srn_geo_res_modelnet40": dict(location=[False] * 2),
    "srn/ablations/srn_loc_res_modelnet40": dict(geometry=[False] * 2),
    "srn/ablations/srn_geo_concat_modelnet40": dict(location=[False] * 2, fuse=["concat"] * 2),
    "srn/ablations/srn_loc_concat_modelnet40": dict(geometry=[False] * 2, fuse=["concat"] * 2),
    "srn/ablations/srn_geo_loc_concat_modelnet40": dict(fuse=["concat"] * 2),
}


@pytest.mark.parametrize("name", [name for name in CONFIGS if "/ablations/" in name])
def test_an_ablation_changes_what_it_says_and_nothing_else(name):
    folder, dataset = name.partition("/")[0], name.rpartition("_")[2]
    model, describe = ("srn_pn2", relations) if folder == "srn" else ("interpcnn", kernels)
    base, ablation = (load_config(shipped(n)) for n in (f"{folder}/{model}_{dataset}", name))
    changed = {".".join(key.split(".")[:2]) for key, *_ in differences(base, ablation)}
    assert changed == {"model.neck" if folder == "srn" else "model.backbone"}

    old, new = describe(init_model(base)), describe(init_model(ablation))
    columns = {key: [[layer[key] for layer in layers] for layers in (old, new)] for key in old[0]}
    assert {key: now for key, (was, now) in columns.items() if was != now} == ABLATIONS[name]


@pytest.mark.parametrize(("name", "count"), [("interpcnn", 12_742_504), ("interpcnn_s", 2_016_376)])
def test_the_parameters_of_the_interpcnn_classifiers(name, count):
    model = init_model(shipped(f"interpcnn/{name}_modelnet40"))
    assert sum(p.numel() for p in model.parameters()) == count
