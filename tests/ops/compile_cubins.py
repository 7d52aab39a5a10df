"""Compile the Triton kernels without a GPU: `python -m tests.ops.compile_cubins 90 bfloat16`.

The ops are called as usual, but a launch stops after compiling. So the kernels get the very types
and specialisations that they would get on a GPU. Prints what was compiled, as JSON.
"""

import json
import re
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import torch
import triton
from triton.backends.compiler import GPUTarget
from triton.runtime.jit import JITFunction

from pcseg import ops
from pcseg.ops import dispatch, selfcheck
from pcseg.ops.cuda import group_mlp
from tests.ops.clouds import make_case

compiled = {}


def describe(binary):
    with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
        file.write(binary.asm["cubin"])
        file.flush()
        usage = subprocess.check_output(
            [triton.knobs.nvidia.cuobjdump.path, "--dump-resource-usage", file.name], text=True
        )
    ptx = binary.asm["ptx"]
    return dict(
        name=binary.name,
        target=ptx.split(".target")[1].split()[0],
        fuses="fma.rn.f32" in ptx,
        tensor_cores=sorted(set(re.findall(r"mma\S*?\.f32\.(\w+)", ptx))),
        shared=binary.metadata.shared,
        registers=int(re.search(r"REG:(\d+)", usage)[1]),
        spilled=int(re.search(r"STACK:(\d+)", usage)[1]),
    )


def compile_only(kernel, grid):
    def launch(out, *args, **options):
        binary = kernel.warmup(out, *args, grid=grid, **options)
        if binary.hash not in compiled:
            compiled[binary.hash] = describe(binary)
        out.fill_(kernel.__name__ == "_find_entries")  # valid indices, and entries to be written

    return launch


def run_ops(sizes, dtypes):
    case = make_case("ragged", sizes)
    for op, example in selfcheck.examples(case.pos, case.offsets, width=16).items():
        if ops.backend_of(op, case.pos) == "cuda" and op != "group_mlp":
            for dtype in dtypes:
                inputs = [tensor.to(dtype) for tensor in example.inputs[:1]]
                selfcheck.Example(example.call, *inputs, *example.inputs[1:]).run()
    for shape in ("trilinear", "box"):
        ops.tap_matrix(*case, torch.eye(3), shape, 0.1)
    ops.knn(*case, 3)


def run_mlp(sizes, k, width, dtype, activation):
    """With every input and output, so that each kernel is at its largest for this width."""
    pos, _, centres, offsets = make_case("ragged", sizes)
    rows = torch.zeros(len(centres), k, dtype=torch.long)
    groups = ops.Groups(pos, centres, offsets, rows, rows[:, 0])

    def call(per_point, per_centre, first, weight, bias):
        layers, last = [(first, bias), (weight, bias)], weight[:48]
        return ops.group_mlp(groups, per_point, layers, last, True, per_centre, activation, dtype)

    shapes = (len(pos), width), (len(rows), width), (width, 3), (width, width), (width,)
    selfcheck.Example(call, *map(torch.ones, shapes)).run()


def search_large(size):
    case = make_case("ragged", [size, 3])
    ops.knn(*case, 16)
    ops.ball_query(*case, 0.1, 128)


if __name__ == "__main__":
    driver = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda device: 0,
        get_current_target=lambda: GPUTarget("cuda", int(sys.argv[1]), 32),
    )
    triton.runtime.driver.set_active(driver)
    JITFunction.__getitem__ = compile_only
    dispatch.choose_backend = lambda device: ("cuda", "to compile it")
    group_mlp.has_tensor_cores = lambda device: int(sys.argv[1]) >= 80
    half = getattr(torch, sys.argv[2])
    run_ops([50, 7], [torch.float32, half])
    run_mlp([50, 7], 32, 64, torch.float32, "gelu")
    run_mlp([50, 7], 32, 64, half, "gelu")
    run_mlp([50, 7], 32, 32, half, "relu")  # most models' activation, and the narrow tiles
    search_large(selfcheck.LARGE_CLOUD)
    ops.farthest_point_sample(torch.zeros(5000, 3), torch.tensor([0, 5000]), torch.tensor([0, 2]))
    before = len(compiled)
    for sizes, k, width in ([1], 1, 49), ([64] * 16, 20, 196), ([1100, 3, 333], 128, 96):
        run_ops(sizes, [torch.float32])
        run_mlp(sizes, k, width, half, "gelu")
    search_large(1 << 16)
    print(json.dumps(dict(kernels=list(compiled.values()), recompiled=len(compiled) - before)))
