"""The check before writing forgives rounding in a search among features, and nothing else."""

import pytest
import torch

import pcseg
from pcseg.errors import PcsegError
from pcseg.inference import Checkpoint
from pcseg.inference.checkpoint import save_checkpoint
from pcseg.inference.export.checking import largest_difference, random_inputs
from pcseg.inference.export.tracing import DenseModel, trace
from tests.export.checkpoints import MODELS, write_checkpoint


def traced(name, folder):
    model = write_checkpoint(folder / "m.pth", *MODELS[name])
    dense = DenseModel(model, Checkpoint(folder / "m.pth").metainfo).requires_grad_(False)
    trace(dense, random_inputs(dense, None, 2, 50), keep_ops=True)
    return dense


def wrong_at_first(model, calls):
    errors = iter([0.5] * calls)
    return lambda *inputs: model(*inputs) + next(errors, 0)


def test_a_file_that_is_wrong_on_one_cloud_fails(tmp_path):
    model = traced("pointnet_cls", tmp_path)
    with pytest.raises(PcsegError, match=r"is off by 0\.5 "):
        largest_difference(wrong_at_first(model, 1), model, None)


def test_a_search_among_features_gets_five_attempts(tmp_path):
    model = traced("dgcnn_cls", tmp_path)
    assert largest_difference(wrong_at_first(model, 4), model, None) == 0
    with pytest.raises(PcsegError, match=r"is off by 0\.5 "):
        largest_difference(wrong_at_first(model, 5), model, None)


def test_a_diverged_model_is_not_blamed_on_the_export(tmp_path):
    write_checkpoint(path := tmp_path / "m.pth", *MODELS["pointnet_cls"])
    content = Checkpoint(path).content
    list(content["state_dict"].values())[-1].fill_(torch.nan)
    save_checkpoint(path, content)
    with pytest.raises(PcsegError, match="logits that are not finite"):
        pcseg.export(path, tmp_path / "m.onnx")
