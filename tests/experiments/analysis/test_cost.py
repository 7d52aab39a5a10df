import pytest
import torch
from torch import nn

from pcseg import PointBatch, init_model, ops
from pcseg.engine import load_config
from pcseg.experiments.analysis.cost import count_multiply_adds
from pcseg.registry import MODELS
from tests.engine.toys import pcseg, refusal, toy_config


def clouds(count, points):
    pos = torch.rand(count, points, 3, generator=torch.Generator().manual_seed(0))
    return PointBatch.from_dense(pos, category=torch.zeros(count, dtype=torch.long))


def interpcnn_by_hand(s, m, n):
    """With the stem and the modules at 1 / s of their width, and m and then n centres."""
    stem = 1024 * (3 * 64 // s + 64 * 256 // s**2)
    first = 1024 * 256 * 128 + m * (27 * 128 * 128 + 128 * 512)
    second = m * 1536 * 256 + n * (27 * 256 * 256 + 256 * 1024)
    last = n * 3072 * 1024 // s + 1024 * 512 + 512 * 256 + 256 * 40
    return stem + 3 * (first + second) // s**2 + last


@pytest.mark.parametrize(
    ("name", "sizes", "gmac"), [("", (1, 512, 256), "3.9"), ("_s", (4, 192, 64), "0.12")]
)
def test_the_interpcnn_classifiers(name, sizes, gmac):
    model = init_model(f"pcseg::interpcnn/interpcnn{name}_modelnet40.py")
    assert count_multiply_adds(model, clouds(1, 1024)) == (interpcnn_by_hand(*sizes), [])
    assert f"{interpcnn_by_hand(*sizes) / 1e9:.2g}" == gmac


# The toy part model on 40 points, with 2 categories, 4 classes and SRN after its first stage.
BY_HAND = sum(
    [
        12 * 8 * (3 * 16 + 16 * 16),  # groups x slots
        12 * 5 * (32 * 32 + 6 * 32 + 64 * 16) + 12 * 16 * 16,  # g_u, g_v, h per pair; f
        12 * (3 + 19) * 16,  # the global stage
        12 * (16 + 19) * 16 + 40 * (16 + 3 + 2) * 16,  # propagation
        40 * (16 * 16 + 16 * 4),
    ]
)


@pytest.fixture
def config(tmp_path):
    return toy_config(tmp_path / "a.py", model=dict(neck=dict(type="SRN", stages=0, partners=5)))


def test_groups_pairs_and_propagation_count_alike_on_every_path(config):
    model = init_model(config)
    assert count_multiply_adds(model, clouds(3, 40)) == (3 * BY_HAND, [])
    with ops.reference_ops():
        assert count_multiply_adds(model, clouds(3, 40)) == (3 * BY_HAND, [])


def test_a_decoder_and_its_head_count_alike_and_an_auxiliary_head_does_not_count(config):
    settings = load_config(config)
    joined = settings["model"]["head"]
    settings["model"] |= dict(
        decoder=dict(type="PropagationDecoder", widths=joined["widths"]),
        head=dict(type="SegmentationHead", widths=joined["final_widths"]),
        auxiliary_head=dict(type="SegmentationHead"),
    )
    assert count_multiply_adds(init_model(settings), clouds(3, 40)) == (3 * BY_HAND, [])


@MODELS.register_module()
class PartlyKnownNeck(nn.Module):
    def __init__(self, in_channels):
        super().__init__()
        self.out_channels, self.mix = in_channels, nn.Parameter(torch.eye(in_channels))
        self.linear = nn.Linear(in_channels, in_channels)
        self.conv = nn.Conv1d(in_channels, in_channels, 3, padding=1, groups=2)

    def forward(self, level):
        feat = self.linear(self.linear(level.feat)) @ self.mix
        return level.replace(feat=self.conv(feat.T).T)


def test_a_plugins_layers_are_counted_and_its_other_weights_are_named(tmp_path):
    neck = dict(neck=dict(type="PartlyKnownNeck", stages=0))
    (plain, _), (total, unknown) = (
        count_multiply_adds(init_model(toy_config(tmp_path / "a.py", model=model)), clouds(1, 40))
        for model in ({}, neck)
    )
    assert total - plain == 12 * (2 * 16 * 16 + 16 * 8 * 3)
    assert unknown == ["necks.0.0.mix"]


def test_the_command_needs_no_data(config, capsys):
    scenes = "pcseg::pointnet2/pn2_ssg_s3dis.py"
    pcseg("analyze", "cost", config, scenes, "--num-points", 40, "--batch-size", 2, "--repeats", 1)
    printed = capsys.readouterr().out
    assert f"{BY_HAND:,} multiply-adds" in printed
    for name in (config, scenes):
        assert f"{sum(p.numel() for p in init_model(name).parameters()):,} parameters" in printed
    pcseg("analyze", "cost", config)
    assert "shapes of 32 points" in capsys.readouterr().out
    assert "batch_size" in refusal(capsys, "analyze", "cost", config, "--batch-size", 0)
