import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from pcseg import PointBatch, init_model
from pcseg.engine import load_config
from pcseg.engine.config import read_config, write_config
from pcseg.engine.overrides import apply_options, parse_options
from pcseg.errors import PcsegError
from tests.engine.toys import ROOT, pcseg, refusal, toy_config, weights


@pytest.mark.parametrize(
    ("option", "hint"),
    [
        ("modle.type=Segmentor", "'model'"),
        ("model.type=Segmenter", "'Segmentor'"),
        ("model.type=torch.nn.Linear", "Unknown model type"),
        ("model.bakbone.widths=3", "'backbone'"),
        ("model.backbone.stages.0.grouper.radus=0.1", "'radius'"),
        ("model.backbone.stages.3.widths=3", "index below 1"),
        ("model.num_classes=7", "the dataset has 4"),
        ("model.backbone.frozen_stages=3", "from 0 to 2"),
        ("frozen=[backbon]", "'backbone'"),
        ("frozen=[backbone,head]", "nothing to train"),
        ("load_only=backbone", "pass --load-from too"),
        ("train_dataloader.sampler.type=InfiniteSampler", "Unknown train_dataloader option"),
        ("train_dataloader.batch_size=2.5", "a whole number"),
        ("train_cfg={'max_iters':5,'by_epoch':True}", "also says to train by epochs"),
        ("default_hooks.checkpoint.by_epoch=False", "counts epochs"),
        ("resume=ture", "True or False"),
        ("train_dataloader.batchsize=2", "'batch_size'"),
        ("train_dataloader.batch_size=0", "or equal to 1"),
        ("train_dataloader.batch_size.x=0", "has no keys"),
        ("train_dataloader.dataset.augment.0.type=Jiter", "'Jitter'"),
        ("test_dataloader.dataset.cout=3", "'count'"),
        ("test_dataloader.dataset.test_mode=False", "test_mode=True"),
        ("test_evaluator.type=PartMetrik", "'PartMetric'"),
        ("train_cfg.max_epoch=2", "'max_epochs'"),
        ("train_cfg.by_epoch=False", "sets no train_cfg.max_iters"),
        ("optim_wrapper.optimizer.type=Adamw", "'AdamW'"),
        ("optim_wrapper.optimizer.weight_dekay=0.1", "'weight_decay'"),
        ("optim_wrapper.clip_grads.max_norm=1", "'clip_grad'"),
        ("optim_wrapper.clip_grad.max_nrm=1", "'max_norm'"),
        ("optim_wrapper.paramwise_cfg.norm_decay=0", "'norm_decay_mult'"),
        ("optim_wrapper.constructor=os.getcwd", "Unknown optimizer constructor"),
        ("param_scheduler.0.type=CosineAnealingLR", "'CosineAnnealingLR'"),
        ("param_scheduler=[{'type':'StepLR','step_size':2,'gama':0.5}]", "'gamma'"),
        ("param_scheduler.0.type=ReduceOnPlateauLR", "follows scores"),
        ("param_scheduler=[dict(type='StepLR')]", "write a dict as"),
        ("bn_momentum.start=0.5", "sets no bn_momentum.gamma"),
        ("default_hooks.chekpoint.interval=2", "'checkpoint'"),
        ("default_hooks.logger.intervall=2", "'interval'"),
        ("custom_hooks.0.type=EmptyCachHook", "'EmptyCacheHook'"),
        ("custom_hooks=[{'type':'EmptyCacheHook','after_itr':True}]", "'after_iter'"),
        ("custom_hooks=[{'type':'EMAHook','momentun':0.1}]", "'momentum'"),
        ("custom_hooks=[{'type':'EMAHook','ema_type':'os.getcwd'}]", "Unknown model type"),
        ("visualizer.vis_backends=[{'type':'TensorBoardBackend'}]", "'TensorboardVisBackend'"),
        ("randomness.sed=1", "'seed'"),
        ("amp=flase", "True or False"),
        ("recipe=fast", "--recipe"),
        ("amp", "KEY=VALUE"),
        ("model.backbone.stages.0.grouper.radius=0,1", "radius must be a number, not (0, 1)"),
        ("model.backbone.stages.0.grouper=KNN", "must be a dict or [a dict, ...], not 'KNN'"),
        ("model.backbone.norm_cfg=BN1d", "norm_cfg must be a dict or None"),
        ("model.neck=[SRN]", "neck must be a dict"),
        ("model.head.widths=[128]", "widths must be [[a number, ...], ...]"),
        ("model.head.use_xyz=flase", "use_xyz must be True or False"),
        ("model.head.dropout=50", "from 0 to below 1"),
        ("default_hooks.checkpoint.max_keep_ckpts=None", "max_keep_ckpts must be a number"),
        ("default_hooks.logger.interval=0", "or equal to 1"),
        ("default_hooks=None", "sets no default_hooks"),
        ("optim_wrapper.clip_grad.max_norm=0", "clip_grad=None turns it off"),
        ("env_cfg.mp_cfg.mp_start_method=spwan", "'spawn'"),
        ("custom_imports=my_plugin", "must be a dict"),
        ("custom_imports.imports=[no_such_plugin]", "Cannot import 'no_such_plugin'"),
    ],
)
def test_a_mistake_gets_one_line_before_anything_is_written(tmp_path, capsys, option, hint):
    config = toy_config(tmp_path / "run.py")
    assert hint in refusal(capsys, "train", config, "--cfg-options", option)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        (["--recipe", "fsat"], "'fast'"),
        (["--epochs", 0], "or equal to 1"),
        (["--cfg-options", "param_scheduler.0.type=StepLR"], "'step_size'"),
        (["--cfg-options", "optim_wrapper.optimizer.lr=-1"], "Invalid learning rate"),
        (["--seed", -1], "or equal to 0"),
        (["--seed", 2**32], "less than 4294967296"),
        (["--holdout", 1.5], "between 0 and 1"),
        (["--device", "gpu"], "Cannot use the device 'gpu'"),
        (["--device", "cuda:99"], "Cannot use the device"),
        (["--launcher", "slurm"], "SLURM_PROCID"),
        (["--import", "no_such_plugin"], "no_such_plugin"),
    ],
)
def test_a_bad_flag_gets_one_line(tmp_path, capsys, flags, hint):
    config = toy_config(tmp_path / "run.py", recipes=dict(fast={}))
    assert hint in refusal(capsys, "train", config, *flags)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("model = dict(", "SyntaxError"),
        ("\nmodel = nothing", "line 2: NameError"),
        ("_base_ = 'gone.py'", "gone.py"),
        ("_base_ = 'pcseg::srn/srn_demo.py'", "'srn/srn_pn2_demo.py'"),
        ("optim_wraper = dict()", "'optim_wrapper'"),
        ("model = dict(act=lambda x: x)", "plain values"),
        ("efficient_conv_bn_eval = True", "does not support"),
        ("custom_imports = ['my_plugin']", "dict(imports=[...])"),
        ("", "sets no model"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, capsys, text, hint):
    (tmp_path / "bad.py").write_text(text)
    assert hint in refusal(capsys, "train", tmp_path / "bad.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_users_config_builds_on_a_shipped_one(tmp_path, encoding):
    text = "_base_ = ['pcseg::srn/srn_pn2_demo.py']\r\n"
    text += "pool = 'sum' # é\r\nmodel = dict(neck=dict(pool=pool))"
    (tmp_path / "my.py").write_bytes(text.encode(encoding))
    cfg = load_config(tmp_path / "my.py")
    assert cfg["model"]["neck"] == dict(type="SRN", stages=(0, 1), partners=(32, None), pool="sum")
    with pytest.raises(PcsegError, match="Unknown config key 'pool'"):
        apply_options(cfg, {"pool": "mean"})  # it would change nothing that was built from it


def test_a_base_may_have_a_byte_order_mark_too(tmp_path):
    (tmp_path / "base.py").write_text("work_dir = 'Straße'", encoding="utf-8-sig")
    (tmp_path / "my.py").write_text("_base_ = ['base.py']", encoding="utf-8-sig")
    assert read_config(tmp_path / "my.py") == dict(work_dir="Straße")


def test_names_stay_text_in_a_written_config(tmp_path):
    names = ["{{ fileDirname }}", "{{$HOME:x}}", "{{{_base_.x}}}", "a'b\"\n\\", "Straße", "1"]
    cfg = dict(model=dict(names=names, by_name=dict.fromkeys(names, (1, None))))
    write_config(cfg, tmp_path / "a.py")
    assert read_config(tmp_path / "a.py") == cfg


def test_values_become_plain():
    cfg = load_config(dict(model=dict(a=np.arange(2), b=Path("x"), c=(np.float32(0.5), range(2)))))
    assert repr(cfg["model"]) == "{'a': [0, 1], 'b': 'x', 'c': (0.5, [0, 1])}"


def test_option_values():
    pairs = ["a=1e-3", "b=(32,None)", "c=[rgb,normal]", "d=true", "e=/my data/x", "f='7'", "g=a=b"]
    values = [1e-3, (32, None), ["rgb", "normal"], True, "/my data/x", "7", "a=b"]
    assert list(parse_options(pairs).values()) == values


def test_the_example_plugin_trains_and_its_checkpoint_asks_for_it(tmp_path, monkeypatch):
    from pcseg.registry import MODELS

    monkeypatch.setattr(sys, "path", list(sys.path))
    config = ROOT / "examples/gated_neck_demo.py"
    small = ["--cfg-options", "dataset.num_shapes=4", "dataset.shape_points=64"]
    small += ["default_hooks.checkpoint.interval=1", "visualizer.vis_backends=[]"]
    pcseg("train", config, "--work-dir", tmp_path, "--epochs", 2, *small)
    gates = [weights(tmp_path / f"epoch_{n}.pth")["necks.1.0.gate.0.weight"] for n in (1, 2)]
    assert gates[0].shape == (16, 256) and not gates[0].equal(gates[1])

    monkeypatch.delitem(MODELS.module_dict, "GatedNeck")
    monkeypatch.delitem(sys.modules, "gated_neck")
    with pytest.raises(PcsegError, match="--import gated_neck"):
        init_model(None, tmp_path)


def test_mmcvs_bricks_train_and_load(tmp_path):
    from mmcv.cnn import Swish

    head = dict(norm_cfg=dict(type="GN", num_groups=2), act_cfg=dict(type="Swish"))
    pcseg("train", toy_config(tmp_path / "run.py", model=dict(head=head)), "--epochs", 1)
    model = init_model(None, tmp_path / "run")
    assert {Swish, torch.nn.GroupNorm} <= {type(module) for module in model.head.modules()}
    batch = PointBatch.from_dense(torch.rand(1, 20, 3), category=torch.tensor([0]))
    assert model(batch).isfinite().all()
