import pytest
from mmengine import Config

from pcseg.engine import TrainFlags, load_config
from pcseg.engine.flags import new_run
from pcseg.settings import lookup
from tests.engine.toys import pcseg, toy_config

BASE = "pcseg::pointnet2/pn2_ssg_modelnet40.py"


def with_recipe(tmp_path, text, recipe="fast"):
    (tmp_path / "my.py").write_text(f"_base_ = {BASE!r}\n{text}")
    return new_run(load_config(tmp_path / "my.py"), TrainFlags(recipe=recipe))


def test_what_the_users_files_state_stays(tmp_path):
    (tmp_path / "parent.py").write_text(
        f"_base_ = {BASE!r}\n"
        "model = dict(loss=dict(type='CrossEntropy'))\n"
        "optim_wrapper = dict(paramwise_cfg=dict(norm_decay_mult=0))\n"
    )
    (tmp_path / "my.py").write_text(
        "_base_ = 'parent.py'\ntrain_dataloader = dict(dataset=dict(augment=[]))"
    )
    cfg = new_run(load_config(tmp_path / "my.py"), TrainFlags(recipe="fast"))
    assert cfg["model"]["loss"] == dict(type="CrossEntropy")
    assert cfg["train_dataloader"]["dataset"]["augment"] == []
    assert cfg["optim_wrapper"] == dict(
        optimizer=dict(type="MuonAdamW", lr=3e-3, weight_decay=0.05),
        clip_grad=dict(max_norm=10),
        paramwise_cfg=dict(norm_decay_mult=0),
    )
    assert cfg["train_dataloader"]["batch_size"] == 32 and "bn_momentum" not in cfg


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        (
            "train_dataloader = dict(batch_size=16)",
            "train_dataloader.batch_size",
            16,
        ),  # as the base
        ("_base_.train_cfg.max_epochs = 7", "train_cfg.max_epochs", 7),
        ("optim_wrapper = dict(clip_grad=None)", "optim_wrapper.clip_grad", None),
        ("bn_momentum = dict(start=0.2)", "bn_momentum.floor", 0.01),
        (
            "optim_wrapper = dict(optimizer=dict(_delete_=True, type='RMSprop', lr=0.1))",
            "optim_wrapper.optimizer",
            dict(type="RMSprop", lr=0.1),
        ),
    ],
)
def test_each_way_to_state_a_value(tmp_path, text, key, value):
    cfg = with_recipe(tmp_path, text)
    assert lookup(cfg, key) == value
    assert cfg["param_scheduler"][0]["type"] == "WarmCosineLR"


def test_a_users_own_recipe_changes_what_it_sets(tmp_path):
    text = "train_cfg = dict(max_epochs=5, val_interval=2)\n"
    text += "optim_wrapper = dict(optimizer=dict(type='SGD', momentum=0.9))\n"
    text += "recipes = dict(long=dict(schedule='pcseg::_base_/schedules/one_cycle.py'))"
    cfg = with_recipe(tmp_path, text, "long")
    assert cfg["train_cfg"] == dict(max_epochs=30, val_interval=2)
    assert cfg["optim_wrapper"]["optimizer"]["type"] == "AdamW"
    assert "momentum" not in cfg["optim_wrapper"]["optimizer"]


@pytest.mark.parametrize("read", [Config.fromfile, load_config])
def test_a_value_set_in_python_stays(read):
    cfg = read(BASE)
    cfg["optim_wrapper"]["optimizer"]["lr"] = 0.5
    optimizer = new_run(load_config(cfg), TrainFlags(recipe="fast"))["optim_wrapper"]["optimizer"]
    assert (optimizer["type"], optimizer["lr"]) == ("MuonAdamW", 0.5)


def test_the_log_lists_what_changed_and_what_stayed(tmp_path, capsys):
    config = toy_config(tmp_path / "run.py")
    config.write_text(f"_base_ = 'pcseg::_base_/schedules/fast_seg.py'\n{config.read_text()}")
    pcseg("train", config, "--recipe", "fast")
    log = capsys.readouterr().out
    assert "'fast' changes optim_wrapper.clip_grad from unset to {'max_norm': 10}." in log
    assert "train_dataloader.batch_size stays 4 as the config has it." in log
    assert "[3][2/2]" in log
