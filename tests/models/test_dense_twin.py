"""The fused models against the same networks written densely from their equations."""

import pytest
import torch
from torch import nn

from benchmarks import plain_torch as plain
from pcseg import PointBatch
from tests.models.building import PARTS, SRN, build, relative_error, scramble_norms, surfaces

FIXED_SRN = dict(SRN, position="point", random_partners=False)
CASES = {
    "ssg": (lambda: build("pn2_ssg_part", parts=PARTS), plain.PartSegmenter),
    "msg": (lambda: build("pn2_msg_part", parts=PARTS), lambda: plain.PartSegmenter(plain.MSG)),
    "srn": (
        lambda: build("pn2_ssg_part", parts=PARTS, neck=FIXED_SRN),
        lambda: plain.PartSegmenter(srn=True),
    ),
    "classifier": (lambda: build("pn2_msg_cls", num_classes=40), plain.Classifier),
}


def of_kind(modules, kind):
    return [layer for module in modules for layer in module.modules() if isinstance(layer, kind)]


def counterparts(model, twin, read):
    """`read(tensor)` for each of our parameters and buffers, paired with the twin's."""
    ours = [*model.backbone[:2], model.necks, model.backbone[2], model.head]
    for kind in (nn.Linear, nn.BatchNorm1d):
        for layer, other in zip(of_kind(ours, kind), of_kind([twin], kind), strict=True):
            for name, theirs in [*other.named_parameters(), *other.named_buffers()]:
                mine, theirs = read(getattr(layer, name)), read(theirs)
                if mine is None:
                    continue
                if mine.shape == theirs.shape:
                    yield mine, theirs
                else:  # the twin's last step reads [128 interpolated, 16 one-hot, 3 xyz]
                    yield mine[:, :128], theirs[:, :128]
                    yield read(model.head.category).T, theirs[:, 128:144]
                    yield mine[:, 128:], theirs[:, 144:]


def pair(case, dtype):
    torch.manual_seed(0)
    model, twin = CASES[case][0]().to(dtype), scramble_norms(CASES[case][1]()).double()
    for mine, theirs in counterparts(model, twin, lambda tensor: tensor.data):
        mine.copy_(theirs)
    for dropout in of_kind([model, twin], nn.Dropout):
        dropout.p = 0
    return model, twin


def compare(case, dtype, training):
    """The relative errors of the logits, of each gradient, and of each running statistic."""
    model, twin = (net.train(training) for net in pair(case, dtype))
    clouds = 4 if case == "classifier" else 2
    pos, category = surfaces(clouds, 600), torch.arange(clouds) + 3
    logits = model(PointBatch.from_dense(pos.to(dtype), category=category), mode="tensor")
    expected = twin(*[pos.double(), category][: 1 if case == "classifier" else 2]).flatten(0, -2)
    label = torch.randint(40, logits.shape[:1])
    for result in (logits, expected):
        nn.functional.cross_entropy(result, label).backward()

    gradients = list(counterparts(model, twin, lambda tensor: tensor.grad))
    # A shift that the next BatchNorm removes has a true gradient of 0.
    floor = 1e-3 * max(theirs.norm() for _, theirs in gradients)
    return (
        relative_error(logits, expected),
        max(float((a - b).norm() / b.norm().clamp_min(floor)) for a, b in gradients),
        max(relative_error(a, b.double()) for a, b in counterparts(model, twin, lambda t: t.data)),
    )


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("case", CASES)
def test_fused_float32_matches_the_twin_in_float64(case, training):
    logits, gradients, statistics = compare(case, torch.float32, training)
    assert logits < 2e-4
    assert statistics < 1e-5
    # Rounding flips a few ReLUs and maxima, each of which moves a gradient by a whole term: the
    # twin's own float32 gradients are 0.1 off. test_layers.py holds the fused gradients to 1e-4,
    # on inputs small enough to have no flip.
    assert gradients < 5e-2


@pytest.mark.parametrize("case", ["ssg", "srn"])
def test_unfused_float64_matches_the_twin_exactly(case):
    assert max(compare(case, torch.float64, training=True)) < 1e-7
