"""Exported files give their models' logits, and a file that would not is never written."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import onnx
import onnxruntime
import pytest
import torch

import pcseg
from pcseg import PointBatch
from pcseg.cli.main import main
from pcseg.errors import PcsegError
from pcseg.inference import Checkpoint
from pcseg.inference.export.formats import format_of
from pcseg.inference.export.portable import FORMS
from pcseg.registry import MODELS as REGISTERED
from tests.export.checkpoints import CLASSES, CODES, MODELS, PARTS, write_checkpoint
from tests.models.building import surfaces

RELEASED = Path(__file__).parents[1] / "compat/v0_1_0"
WITHOUT_PCSEG = """
import json, sys, torch
sys.modules["pcseg"] = None
metadata = {"pcseg.json": ""}
module = torch.export.load("m.pt2", extra_files=metadata).module()
for inputs, expected in torch.load("cases.pth"):
    torch.testing.assert_close(module(*inputs), expected, rtol=0, atol=1e-3)
print(json.loads(metadata["pcseg.json"])["codes"])
"""


def cases(model, has_ties=True, scale=1):
    """Inputs by name, and the model's logits. On a lattice, many distances are equal."""
    clouds = [surfaces(1, 1), surfaces(1, 5), surfaces(4, 70), surfaces(2, 900 if has_ties else 40)]
    if has_ties:
        clouds.append((surfaces(2, 300) * 8).round() / 8)
    for pos in clouds:
        inputs = {"pos": pos * scale}
        if model.in_channels:
            inputs["feat"] = pos.sin().repeat(1, 1, 3)[..., : model.in_channels].contiguous()
        if model.parts:
            inputs["category"] = torch.arange(1, len(pos) + 1) % 2
        with torch.no_grad():
            logits = model(PointBatch.from_dense(**inputs))
        per_point = type(model).__name__ == "Segmentor"
        yield inputs, logits.unflatten(0, pos.shape[:2]) if per_point else logits


def assert_gives_logits(path, model, **options):
    session = onnxruntime.InferenceSession(path)
    for inputs, expected in cases(model, **options):
        assert [x.name for x in session.get_inputs()] == list(inputs)
        (logits,) = session.run(["logits"], {name: x.numpy() for name, x in inputs.items()})
        torch.testing.assert_close(torch.from_numpy(logits), expected, rtol=0, atol=1e-3)
    assert expected.flatten(0, -2).std(0).max() > 5e-3, "the logits must depend on the points"


def assert_is_an_export_without_paths(path):
    assert format_of(path).is_export(path)
    content = path.read_bytes()
    for folder in (Path(pcseg.__file__).parent, Path(torch.__file__).parent, path.parent):
        assert str(folder).encode() not in content


def nodes(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from nodes(attribute.g)


@pytest.mark.parametrize("name", MODELS)
def test_onnx_gives_the_logits_for_any_size(name, exported):
    model, path = exported(name)
    # DGCNN searches by a matrix product, whose rounding decides between equal distances.
    assert_gives_logits(path, model, has_ties="dgcnn" not in name)
    onnx.checker.check_model(content := onnx.load(path), full_check=True)
    assert {node.domain for node in nodes(content.graph)} == {""} and not content.functions


def test_onnx_describes_itself_and_not_the_machine(exported):
    _, path = exported("pointnet2_part")
    session = onnxruntime.InferenceSession(path)
    shapes = [x.shape for x in (*session.get_inputs(), *session.get_outputs())]
    assert shapes == [["B", "N", 3], ["B", "N", 7], ["B"], ["B", "N", 5]]
    meta = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    assert (meta["classes"], meta["codes"], meta["parts"]) == (CLASSES, CODES, PARTS)
    assert meta["preprocessing"]["pipeline"][1] == dict(type="SamplePoints", num_points=100)
    assert_is_an_export_without_paths(path)


def test_a_program_runs_without_pcseg(tmp_path):
    model = write_checkpoint(tmp_path / "m.pth", *MODELS["pointnet2_part"], has_parts=True)
    assert main(["export", str(tmp_path / "m.pth"), "--out", str(tmp_path / "m.pt2")]) == 0
    torch.save([(tuple(x.values()), y) for x, y in cases(model)], tmp_path / "cases.pth")
    command = [sys.executable, "-c", WITHOUT_PCSEG]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.strip() == str(CODES), result.stderr
    assert_is_an_export_without_paths(tmp_path / "m.pt2")


def test_the_srn_classifier_of_release_0_1_0(tmp_path):
    pcseg.export(RELEASED / "classification", tmp_path / "m.onnx")
    model = Checkpoint(RELEASED / "classification").model().eval()
    assert any(type(part).__name__ == "SRN" for part in model.modules())
    assert_gives_logits(tmp_path / "m.onnx", model, scale=10)


@pytest.mark.parametrize("suffix", [".onnx", ".pt2"])
def test_only_an_export_is_replaced(suffix, tmp_path):
    checkpoint, out = tmp_path / "m.pth", tmp_path / f"m{suffix}"
    write_checkpoint(checkpoint, *MODELS["pointnet_cls"])
    other_model = onnx.helper.make_model(onnx.helper.make_graph([], "other", [], []))
    for content in (b"notes", checkpoint.read_bytes(), other_model.SerializeToString()):
        out.write_bytes(content)
        with pytest.raises(PcsegError, match="is not an export of pcseg, and would be lost"):
            pcseg.export(checkpoint, out)
        assert out.read_bytes() == content


def test_a_wrong_graph_leaves_the_earlier_export(tmp_path, monkeypatch):
    changes = MODELS["pointnet_cls"][1] | {"backbone.t_nets": None}
    write_checkpoint(checkpoint := tmp_path / "m.pth", "pointnet_cls", changes)
    (out := tmp_path / "out/m.pt2").parent.mkdir()
    with zipfile.ZipFile(out, "w") as earlier:
        earlier.writestr("archive/extra/pcseg.json", "{}")
    before, op = out.read_bytes(), torch.ops.pcseg.linear_max.default
    monkeypatch.setitem(FORMS, op, lambda *args, form=FORMS[op]: form(*args) + 0.1)
    with pytest.raises(PcsegError, match=r"On 1 x 12 points, the exported Classifier is off by"):
        pcseg.export(checkpoint, out)
    assert list(out.parent.iterdir()) == [out] and out.read_bytes() == before


class Awkward(torch.nn.Module):
    def __init__(self, in_channels, how):
        super().__init__()
        self.out_channels, self.how = in_channels, how

    def forward(self, level):
        if self.how == "length":
            return level.replace(feat=level.feat / len(level.pos))
        if self.how == "values":
            return level if level.feat.sum() > 0 else level.replace(feat=-level.feat)
        return level.replace(feat=level.feat.cummax(1).values)


@pytest.mark.parametrize(
    ("how", "cause"),
    [("length", "fixes B or N"), ("values", "a tensor's values"), ("operator", "cummax")],
)
def test_the_part_that_cannot_be_exported_is_named(how, cause, tmp_path, monkeypatch):
    monkeypatch.setitem(REGISTERED.module_dict, "Awkward", Awkward)
    changes = {"backbone.t_nets": None, "neck": dict(type="Awkward", stages=(0,), how=how)}
    write_checkpoint(tmp_path / "m.pth", "pointnet_cls", MODELS["pointnet_cls"][1] | changes)
    with pytest.raises(PcsegError, match=rf"export model.necks.0.0 \(Awkward\): .*{cause}"):
        pcseg.export(tmp_path / "m.pth", tmp_path / "m.onnx")
    assert [path.name for path in tmp_path.iterdir()] == ["m.pth"]


def test_a_network_on_voxels_is_refused_by_name(tmp_path):
    write_checkpoint(tmp_path / "m.pth", "spunet_slim_scene", {}, True, features=["xyz"])
    with pytest.raises(PcsegError, match=r"model.backbone \(SparseUNet\): .* op 'voxelise'"):
        pcseg.export(tmp_path / "m.pth", tmp_path / "m.pt2")


def test_bad_requests_are_told_what_to_do(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    for name, hint in [("m.onnx", "pip install 'pcseg[export]'"), ("m.pt", ".onnx or .pt2")]:
        assert main(["export", str(RELEASED / "part"), "--out", str(tmp_path / name)]) == 1
        assert hint in capsys.readouterr().err
