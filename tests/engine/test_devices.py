"""What a run does on a GPU, shown with stand-ins for one."""

import os

import pytest
import torch
from mmengine import MessageHub, MMLogger

from pcseg.engine import Runner
from pcseg.errors import PcsegError
from pcseg.models.tasks.base import PointModel
from tests.engine.toys import toy_config

READS = []  # the step in which each scalar was read


class OnDevice(torch.Tensor):
    """A tensor that claims to lie elsewhere, and notes when its value is asked for."""

    is_cpu = False

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        if func.__name__ in ("item", "__bool__", "__float__"):
            READS.append(MessageHub.get_current_instance().get_info("iter"))
        return super().__torch_function__(func, types, args, kwargs)


@pytest.fixture
def scalars_on_device(monkeypatch):
    step, clip = PointModel.train_step, torch.nn.utils.clip_grad_norm_

    def train_step(*args, **kwargs):
        return {key: value.as_subclass(OnDevice) for key, value in step(*args, **kwargs).items()}

    READS.clear()
    monkeypatch.setattr(PointModel, "train_step", train_step)
    monkeypatch.setattr(
        torch.nn.utils, "clip_grad_norm_", lambda *a, **k: clip(*a, **k).as_subclass(OnDevice)
    )


def runner_of(path, **changes):
    changes = dict(train_cfg=dict(max_epochs=2), train_dataloader=dict(batch_size=2)) | changes
    return Runner.from_cfg(toy_config(path, **changes))


def history(path):
    runner = runner_of(path, optim_wrapper=dict(clip_grad=dict(max_norm=1)))
    runner.train()
    scalars = map(runner.message_hub.get_scalar, ("train/loss", "train/grad_norm"))
    return [scalar.data[0].tolist() for scalar in scalars]


def test_only_a_step_that_logs_waits_and_it_logs_the_same(tmp_path, request):
    expected = history(tmp_path / "cpu.py")
    request.getfixturevalue("scalars_on_device")
    assert history(tmp_path / "device.py") == expected
    assert list(map(len, expected)) == [8, 8] and set(READS) == {3, 7}


@pytest.mark.parametrize("length", [dict(max_epochs=1), dict(max_epochs=None, max_iters=4)])
def test_a_loss_that_is_read_late_still_names_its_files(
    tmp_path, scalars_on_device, length, monkeypatch
):
    monkeypatch.setenv("TOY_ACCIDENT", "nan 1 0")
    runner = runner_of(tmp_path / "a.py", train_cfg=length)
    with pytest.raises(PcsegError, match=r"The loss is nan in epoch 1, step 1, on train\d\.ply"):
        runner.train()


def test_more_ranks_than_gpus_can_log(monkeypatch, capsys):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setenv("LOCAL_RANK", "1")
    MMLogger("second_rank").info("Started.")
    assert "Started." in capsys.readouterr().out


def test_a_deterministic_run_prepares_cublas(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if "CUBLAS" not in k})
    monkeypatch.setattr(torch, "use_deterministic_algorithms", lambda _: None)
    runner_of(tmp_path / "a.py", randomness=dict(deterministic=True))
    assert os.environ["CUBLAS_WORKSPACE_CONFIG"] == ":4096:8"
