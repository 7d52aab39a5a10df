"""What a training step asks of a GPU stays small. `benchmarks/gpu_counts.py` has the method."""

import pytest
import torch

pytest.importorskip("triton")

from benchmarks.gpu_counts import META, count_step, counting
from pcseg.structures.devices import offsets_on

# In bytes, with every group's activations stored.
UNFUSED = {"SRN-PointNet++": 2.0e9, "PointNet++ MSG": 11.6e9}


@pytest.mark.parametrize("name", UNFUSED)
def test_a_step_copies_little_never_waits_and_saves_a_quarter(name):
    counts = count_step(name)
    assert counts.copies.total() <= 8, counts.copies
    assert not counts.waits
    assert counts.saved <= counts.peak <= UNFUSED[name] / 4


def test_stored_groups_are_counted():
    saved = count_step("SRN-PointNet++", unfused=True).saved
    assert saved == pytest.approx(UNFUSED["SRN-PointNet++"], rel=0.05)


@pytest.mark.parametrize(
    ("work", "copies", "waits"),
    [
        (lambda x: x.sum() * torch.tensor(2), 0, 0),
        (lambda x: torch.ones(3).to(META, non_blocking=True), 1, 0),
        (lambda x: torch.ones(3).to(META), 1, 1),
        (lambda x: x.new_tensor([1, 2]), 1, 1),
        (lambda x: x[torch.tensor([0, 1])], 1, 1),
        (lambda x: bool(x.sum()), 0, 1),
        (lambda x: x.cpu(), 0, 1),
        (lambda x: x.nonzero(), 0, 1),
        (lambda x: x[x > 0], 0, 1),
    ],
)
def test_each_kind_of_copy_and_wait_is_counted(work, copies, waits):
    with counting() as counts:
        work(torch.ones(3, device=META))
    assert (counts.copies.total(), counts.waits.total()) == (copies, waits)


def test_offsets_are_sent_once_for_each_value():
    offsets = torch.tensor([0, 7, 1234])
    with counting() as counts:
        with torch.inference_mode():
            first = offsets_on(offsets, META)
        assert offsets_on(offsets.clone(), META) is first and not first.is_inference()
        offsets[1] = 8
        assert offsets_on(offsets, META) is not first
    assert counts.copies.total() == 2


def test_the_compiler_sees_no_copy_of_offsets():
    """Inductor would pin their memory, and put the next level's there while the GPU still reads."""
    graphs = []

    def backend(graph, inputs):
        graphs.append([str(node.target) for node in graph.graph.nodes])
        return graph

    send = torch.compile(lambda x: offsets_on(x, META), backend=backend, fullgraph=True)
    sent = send(torch.tensor([0, 3, 5]))
    assert (sent.device, sent.shape, sent.dtype) == (META, (3,), torch.long)
    assert "pcseg.to_device.default" in graphs[0] and "to" not in graphs[0]
