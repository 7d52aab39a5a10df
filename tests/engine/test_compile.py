"""The config's `compile`."""

import pytest
import torch

from pcseg.engine import Runner
from pcseg.errors import PcsegError
from tests.engine.toys import pcseg, toy_config, weights

GRAPHS = []


@torch._dynamo.register_backend
def noting(graph, inputs):
    GRAPHS.append(graph)
    return graph.forward


def config(path, **changes):
    backbone = dict(_delete_=True, type="PointNet", widths=[(8,)], global_widths=(8,))
    return toy_config(
        path,
        "classification",
        model=dict(backbone=backbone),
        optim_wrapper=dict(optimizer=dict(type="SGD")),
        bn_momentum=dict(start=0.5, gamma=0.5, samples=4, floor=0.01),
        **changes,
    )


def test_a_compiled_run_trains_tests_and_resumes_as_an_eager_one(tmp_path, monkeypatch):
    torch.compiler.reset()
    eager = config(tmp_path / "eager.py")
    compiled = config(tmp_path / "compiled.py", compile=dict(backend="noting", fullgraph=True))
    pcseg("train", eager)
    monkeypatch.setenv("TOY_ACCIDENT", "interrupt 2 0")
    with pytest.raises(KeyboardInterrupt):
        Runner.from_cfg(compiled).train()
    monkeypatch.delenv("TOY_ACCIDENT")
    pcseg("train", compiled, "--resume")
    in_training = len(GRAPHS)
    assert 1 <= in_training <= 2  # the second takes the momentum as a variable

    trained = tmp_path / "compiled/epoch_3.pth"
    torch.testing.assert_close(weights(trained), weights(tmp_path / "eager/epoch_3.pth"))
    runners = [Runner.from_cfg(path) for path in (eager, compiled)]
    for runner in runners:
        runner.load_checkpoint(trained)
    assert runners[0].test() == runners[1].test() and len(GRAPHS) > in_training


@pytest.mark.parametrize(
    ("value", "message"),
    [("yes", "compile must be"), (dict(ful=True), "'ful'"), (dict(mode="fast"), "mode=fast")],
)
def test_bad_options(tmp_path, value, message):
    with pytest.raises(PcsegError, match=message):
        Runner.from_cfg(config(tmp_path / "a.py", compile=value))
