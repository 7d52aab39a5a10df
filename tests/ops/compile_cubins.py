"""Compile the Triton kernels without a GPU: `python -m tests.ops.compile_cubins 90 bfloat16`.

The ops are called as usual, but a launch stops after compiling. So the kernels get the very types
and specialisations that they would get on a GPU. Prints what was compiled, as JSON.
"""

import json
import sys
from types import SimpleNamespace

import torch
import triton
from triton.backends.compiler import GPUTarget
from triton.runtime.jit import JITFunction

from pcseg import ops
from pcseg.ops import dispatch, selfcheck
from tests.ops.clouds import make_case

compiled = {}


def compile_only(kernel, grid):
    def launch(out, *args, **options):
        binary = kernel.warmup(out, *args, grid=grid, **options)
        compiled[binary.hash] = dict(
            name=binary.name,
            is_elf=binary.asm["cubin"].startswith(b"\x7fELF"),
            target=binary.asm["ptx"].split(".target")[1].split()[0],
            fuses="fma.rn.f32" in binary.asm["ptx"],
        )
        out.fill_(kernel.__name__ == "_find_entries")  # valid indices, and entries to be written

    return launch


def run_ops(sizes, dtypes):
    case = make_case("ragged", sizes)
    for op, example in selfcheck.examples(case.pos, case.offsets, width=16).items():
        if ops.backend_of(op, case.pos) == "cuda":
            for dtype in dtypes:
                inputs = [tensor.to(dtype) for tensor in example.inputs[:1]]
                selfcheck.Example(example.call, *inputs, *example.inputs[1:]).run()
    for shape in ("trilinear", "box"):
        ops.tap_matrix(*case, torch.eye(3), shape, 0.1)
    ops.knn(*case, 3)


if __name__ == "__main__":
    driver = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda device: 0,
        get_current_target=lambda: GPUTarget("cuda", int(sys.argv[1]), 32),
    )
    triton.runtime.driver.set_active(driver)
    JITFunction.__getitem__ = compile_only
    dispatch.choose_backend = lambda device: ("cuda", "to compile it")
    run_ops([50, 7], [torch.float32, getattr(torch, sys.argv[2])])
    ops.farthest_point_sample(torch.zeros(5000, 3), torch.tensor([0, 5000]), torch.tensor([0, 2]))
    before = len(compiled)
    for sizes in ([1], [64] * 16, [1100, 3, 333]):
        run_ops(sizes, [torch.float32])
    print(json.dumps(dict(kernels=list(compiled.values()), recompiled=len(compiled) - before)))
