import math

import pytest
import torch

from pcseg.engine import TrainFlags, load_config
from pcseg.engine.config import SHIPPED, read_config
from pcseg.engine.flags import new_run
from tests.engine.toys import SEEN, pcseg, toy_config


def trace(tmp_path, what, *flags, **changes):
    """The rate or momentum of each step. An epoch has two steps of four samples."""
    pcseg(
        "train", toy_config(tmp_path / "a.py", custom_hooks=[dict(type="Spy")], **changes), *flags
    )
    return [step[what] for step in SEEN]


@pytest.mark.parametrize("epochs", [8, 4, 3])
def test_pointnet2s_rules_count_samples_and_are_compressed(tmp_path, epochs):
    rates = trace(
        tmp_path,
        "lr",
        *("--epochs", epochs),
        train_cfg=dict(max_epochs=8),
        param_scheduler=[dict(type="SampleDecayLR", samples=10, gamma=0.7, floor=0.004)],
        bn_momentum=dict(start=0.5, samples=10, gamma=0.5, floor=0.04),
    )
    seen = [4 * (step * 8 // epochs) for step in range(2 * epochs)]
    assert rates == pytest.approx([max(0.02 * 0.7 ** (n // 10), 0.004) for n in seen])
    momenta = [step["momentum"] for step in SEEN]
    assert momenta == pytest.approx([max(0.5 * 0.5 ** (n // 10), 0.04) for n in seen])


def test_interpcnns_480_epochs_fit_into_three(tmp_path):
    schedule = read_config("pcseg::_base_/schedules/interpcnn_cls.py")
    rates = trace(tmp_path, "lr", "--epochs", 3, **schedule)
    assert rates == pytest.approx([1e-3 * 0.7**decays for decays in range(6)])


def test_mmengines_schedulers_chain_as_they_do_there(tmp_path):
    schedulers = [
        dict(type="LinearLR", start_factor=0.25, by_epoch=False, begin=0, end=4),
        dict(type="MultiStepLR", milestones=[3], gamma=0.1),
        dict(type="StepLR", step_size=1, gamma=0.5, begin=2, convert_to_iter_based=True, end=4),
    ]
    rates = trace(tmp_path, "lr", param_scheduler=schedulers, train_cfg=dict(max_epochs=4))
    assert rates == pytest.approx([0.005, 0.01, 0.015, 0.02, 0.02, 0.02, 0.001, 0.001])


def test_one_cycle_peaks_at_the_scaled_rate(tmp_path):
    flags = ["--epochs", 10, "--auto-scale-lr", "--cfg-options", "train_dataloader.batch_size=8"]
    rates = trace(tmp_path, "lr", *flags, train_cfg=dict(max_epochs=30))
    fall = [0.04 * (1 + math.cos(math.pi * step / 9)) / 2 for step in range(9)]
    assert rates == pytest.approx([0.04 / 25, *fall])


def test_the_fast_recipe_is_the_same_for_every_model():
    names = ["pointnet2/pn2_ssg", "pointnet2/pn2_msg", "srn/srn_pn2"]
    configs = [load_config(f"pcseg::{name}_shapenet.py") for name in names]
    papers = [new_run(cfg, TrainFlags()) for cfg in configs]
    lengths = [(c["train_cfg"]["max_epochs"], c["train_dataloader"]["batch_size"]) for c in papers]
    assert lengths == [(201, 32), (201, 32), (250, 16)]
    fast = [new_run(cfg, TrainFlags(recipe="fast")) | {"model": None} for cfg in configs]
    assert fast[0] == fast[1] == fast[2]
    assert fast[0]["optim_wrapper"]["optimizer"]["lr"] == 5e-3
    assert fast[0]["train_dataloader"]["batch_size"] == 16
    assert "bn_momentum" not in fast[0]


@pytest.mark.parametrize(
    "path", sorted(SHIPPED.glob("_base_/schedules/*.py")), ids=lambda p: p.stem
)
def test_each_shipped_schedule_trains(tmp_path, path):
    schedule = read_config(path)
    flags = ["--recipe", "fast"] if "recipes" in schedule else []
    config = toy_config(
        tmp_path / "a.py", "classification", custom_hooks=[dict(type="Spy")], **schedule
    )
    pcseg("train", config, "--epochs", 2, *flags)
    rates = torch.tensor([step["lr"] for step in SEEN])
    run = new_run(read_config(config), TrainFlags(recipe=flags[-1] if flags else None))
    peak = run["optim_wrapper"]["optimizer"]["lr"]
    assert ((rates > 0) & (rates <= 1.001 * peak)).all() and rates.max() > peak / 10


def test_a_holdout_is_cut_as_the_test_split_is():
    cfg = new_run(load_config("pcseg::spunet/spunet_s3dis.py"), TrainFlags(holdout=0.3))
    train, val, test = (cfg[f"{m}_dataloader"]["dataset"]["crop"] for m in ("train", "val", "test"))
    assert val == test != train
