"""The Triton kernels without a GPU. With one, the other files run them on it as well."""

import json

import pytest

from tests.ops.processes import python

pytest.importorskip("triton")

PRODUCTS = {"_layer", "_pool", "_layer_backward", "_outer"}
MAY_FUSE = PRODUCTS | {"_first_layer", "_first_layer_backward"}
KERNELS = MAY_FUSE | {"_sample", "_ball_query", "_knn", "_gather", "_scatter", "_find_entries"}
KERNELS |= {"_segment_argmax", "_segment_sum", "_pairs", "_moments", "_curve_keys", "_claim_cells"}
KERNELS |= {"_maximum", "_to_winners", "_to_all_edges", "_cloud_keys", "_bound", "_walk"}
SHARED_BYTES = 48 << 10  # what every GPU gives a program; sm_75 has 64 KB
SPILLED_BYTES = 32  # of a thread


def test_interpreted_kernels_pass_the_same_cases(tmp_path):
    files = ["dispatch", "sampling", "neighbours", "gathering", "pooling", "tap_kernels", "voxels"]
    files.append("cuda_kernels")
    output = python(
        *("-m", "pytest", "-q", "-k", "test_kernel_", "-p", "no:cacheprovider"),
        *("--basetemp", tmp_path, "-W", "ignore::RuntimeWarning"),
        *(f"tests/ops/test_{name}.py" for name in files),
        PCSEG_OPS="cuda",
        TRITON_INTERPRET=1,
        CUDA_VISIBLE_DEVICES="",
    )
    assert " passed" in output and "skipped" not in output


@pytest.mark.parametrize(("arch", "half"), [(75, "float16"), (80, "float16"), (90, "bfloat16")])
def test_each_compiles_once_to_a_cubin_that_fits(arch, half, tmp_path):
    output = python("-m", "tests.ops.compile_cubins", arch, half, TRITON_CACHE_DIR=tmp_path)
    report = json.loads(output.splitlines()[-1])
    assert {kernel["name"] for kernel in report["kernels"]} == KERNELS
    on_tensor_cores = set()
    for kernel in report["kernels"]:
        assert kernel["target"].startswith(f"sm_{arch}"), kernel
        assert kernel["shared"] <= SHARED_BYTES and kernel["spilled"] <= SPILLED_BYTES, kernel
        assert not kernel["fuses"] or kernel["name"] in MAY_FUSE, kernel
        on_tensor_cores |= {(kernel["name"], factors) for factors in kernel["tensor_cores"]}
    factors = half.replace("float", "f")  # and never tf32
    assert on_tensor_cores == {(name, factors) for name in PRODUCTS if arch >= 80}
    assert report["recompiled"] == 0
