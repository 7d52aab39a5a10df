import os
import shutil
import sys

import pytest
import torch

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.ops import dispatch
from pcseg.registry import OPS
from tests.ops.clouds import make_case, noise
from tests.ops.processes import ROOT, python

EVERYWHERE = ["farthest_point_sample", "ball_query", "knn", "group", "interpolate"]
EVERYWHERE += ["segment_pool", "pair_pool", "tap_matrix", "interp_conv", "sparse_conv"]
EVERYWHERE += ["group_mlp", "group_moments", "group_max", "edge_max", "curve_keys", "grid_sample"]
GPU = torch.device("cuda")


@pytest.fixture
def fresh(monkeypatch):
    """The dispatcher as a new process finds it. Gives the lines that it logs."""
    lines = []
    monkeypatch.delenv("PCSEG_OPS", raising=False)
    monkeypatch.setattr(dispatch, "print_log", lambda line, logger: lines.append(line))
    caches = dispatch._load, dispatch._triton_obstacle
    for cache in caches:
        cache.cache_clear()
    yield lines
    for cache in caches:
        cache.cache_clear()


@pytest.mark.parametrize("op", EVERYWHERE)
def test_kernel_under_test_is_not_the_reference(op, device):
    backend = os.environ.get("PCSEG_OPS", device.type)
    kernel = dispatch.kernel(op, noise(2, 3).to(device))
    assert kernel.__module__.startswith(f"pcseg.ops.{backend}.")


def test_the_backend_is_logged_once(fresh):
    for _ in range(2):
        ops.knn(*make_case("tiny"), 2)
        ops.ball_query(*make_case("tiny"), 1, 2)
    assert len(fresh) == 1 and "'cpu' backend: Numba" in fresh[0]


def test_the_environment_can_ask_for_the_reference(fresh, monkeypatch):
    monkeypatch.setenv("PCSEG_OPS", "reference")
    assert dispatch.kernel("knn", noise(2, 3)).__module__ == "pcseg.ops.reference.neighbours"
    assert "PCSEG_OPS asks for it" in fresh[0]


@pytest.mark.parametrize(
    ("value", "message"), [("refrence", "Did you mean 'reference'"), ("cuda", "TRITON_INTERPRET")]
)
def test_bad_environment(value, message, monkeypatch):
    monkeypatch.delenv("TRITON_INTERPRET", raising=False)
    monkeypatch.setenv("PCSEG_OPS", value)
    with pytest.raises(PcsegError, match=message):
        ops.knn(*make_case("tiny"), 2)


def test_what_the_kernels_do_not_cover_takes_the_reference(fresh):
    pos = noise(2, 3)
    assert ops.backend_of("knn", pos.double()) == "reference"
    assert ops.backend_of("knn", pos.to("meta")) == "reference"
    with ops.reference_ops():
        assert ops.backend_of("knn", pos) == "reference"
    assert ops.backend_of("knn", pos) == "cpu"


def test_a_gpu_without_triton_takes_the_reference(fresh, monkeypatch):
    monkeypatch.setitem(sys.modules, "triton.runtime", None)
    assert ops.choose_backend(GPU) == ("reference", "Triton is not installed")


def test_a_gpu_without_a_compiler_takes_the_reference(fresh, monkeypatch):
    def fail(_):
        raise RuntimeError("Failed to find C compiler")

    monkeypatch.setattr(
        type(pytest.importorskip("triton").runtime.driver), "active", property(fail)
    )
    backend, reason = ops.choose_backend(GPU)
    assert backend == "reference" and "Failed to find C compiler" in reason


def test_deterministic_mode_avoids_atomic_sums(fresh, monkeypatch):
    pytest.importorskip("triton")
    monkeypatch.setattr(dispatch, "choose_backend", lambda device: ("cuda", ""))
    assert ops.backend_of("group", noise(2, 3)) == "cuda"
    monkeypatch.setattr(torch, "are_deterministic_algorithms_enabled", lambda: True)
    assert [ops.backend_of(op, noise(2, 3)) for op in ("group", "knn")] == ["reference", "cuda"]


def test_a_plug_in_replaces_a_kernel_that_is_loaded(fresh, monkeypatch):
    ours = dispatch.kernel("segment_pool", noise(2, 3))
    monkeypatch.setitem(OPS.module_dict, "segment_pool:cpu", ours)  # to be put back
    ops.register_kernel("segment_pool", "cpu")(lambda feat, offsets, reduce: f"their {reduce}")
    assert ops.segment_pool(noise(2, 3), torch.tensor([0, 2])) == "their max"


def test_a_plug_in_replaces_a_kernel_before_ours_is_loaded():
    script = """
import sys, torch
from pcseg import ops
ops.register_kernel("segment_pool", "cpu")(lambda feat, offsets, reduce: f"their {reduce}")
assert "pcseg.ops.cpu" not in sys.modules
print(ops.segment_pool(torch.ones(2, 3), torch.tensor([0, 2])))
"""
    assert python("-c", script).splitlines()[-1] == "their max"


STEP = """
import torch
from pcseg import PointBatch, init_model
torch.set_num_threads(2)
model, pos = init_model("pcseg::srn/srn_pn2_demo.py", device="cpu").eval(), torch.rand(2, 300, 3)
def step(_=None):
    batch = PointBatch.from_dense(pos, category=torch.zeros(2, dtype=torch.long))
    logits = model(batch, mode="tensor")
    return torch.autograd.grad(logits.square().sum(), next(model.parameters()))[0]
expected = step()
"""


def test_a_model_works_in_a_forked_worker():
    script = """
options = dict(num_workers=1, multiprocessing_context="fork", collate_fn=step, timeout=200)
actual = next(iter(torch.utils.data.DataLoader([0], **options)))
print(float((actual - expected).norm() / expected.norm()) < 1e-4)
"""
    assert python("-c", STEP + script).splitlines()[-1] == "True"


@pytest.mark.parametrize("layer", ["workqueue", "default"])
def test_python_threads_may_run_models_at_once(layer):
    script = """
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(3) as pool:
    print(all(torch.equal(actual, expected) for actual in pool.map(step, range(24))))
"""
    output = python("-c", STEP + script, NUMBA_THREADING_LAYER=layer, NUMBA_NUM_THREADS=2)
    assert output.splitlines()[-1] == "True"


@pytest.mark.skipif(sys.platform != "linux", reason="Numba follows XDG_CACHE_HOME on Linux only")
def test_a_read_only_install_keeps_its_kernels_in_the_user_cache(tmp_path):
    shutil.copytree(
        ROOT / "pcseg", tmp_path / "pcseg", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in the place of the folder stops even root from writing there.
    (tmp_path / "pcseg/ops/cpu/__pycache__").touch()
    script = """
import torch
from pcseg import ops
from pcseg.ops.cpu import dropout
assert ops.dropout(torch.ones(9, 9), 0.5).unique().tolist() == [0, 2]
print(dropout._drop.dispatcher.stats.cache_path, len(dropout._drop.dispatcher.stats.cache_hits))
"""

    def run(cache):
        variables = dict(XDG_CACHE_HOME=cache, NUMBA_CACHE_DIR=None, OMP_NUM_THREADS=1)
        return python("-c", script, cwd=tmp_path, **variables).split()[-2:]

    (folder, first), (_, second) = run(tmp_path / "cache"), run(tmp_path / "cache")
    assert folder.startswith(str(tmp_path / "cache")) and (first, second) == ("0", "1")
    with (tmp_path / "pcseg/ops/cpu/tiles.py").open("a") as other_file:
        other_file.write("# An upgrade may change what a kernel calls, and not its own file.\n")
    assert run(tmp_path / "cache") == [folder, "0"]
    assert run(tmp_path / "pcseg/errors.py") == ["None", "0"]  # nowhere to write: it still runs
