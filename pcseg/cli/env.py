"""Print versions, devices and each op's backend, and check each op against its reference."""

import os
import platform
from argparse import ArgumentParser, Namespace

PACKAGES = (
    "pcseg",
    "torch",
    "numpy",
    "numba",
    "llvmlite",
    "triton",
    "mmengine",
    "mmcv",
    "mmcv-lite",
)
VARIABLES = ("PCSEG_", "NUMBA_", "TRITON_", "OMP_", "CUDA_VISIBLE_DEVICES")
CHECKED_CLOUDS, TIMED_CLOUDS = [300, 1, 75], [2048] * 16


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--device", help="cpu, cuda, cuda:1, ... (default: a GPU if there is one)")
    add(
        "--time",
        action="store_true",
        help="also time each op and its reference on 16 x 2048 points",
    )


def run(args: Namespace) -> int:
    import torch

    from pcseg import ops
    from pcseg.inference.building import choose_device
    from pcseg.ops import selfcheck
    from pcseg.structures.point_batch import offsets_of

    _print_machine()
    device = choose_device(args.device)
    offsets = offsets_of(TIMED_CLOUDS if args.time else CHECKED_CLOUDS)
    pos = torch.randn(int(offsets[-1]), 3, generator=torch.Generator().manual_seed(0))
    pos = torch.nn.functional.normalize(pos).to(device)  # on a sphere, as scans are surfaces
    examples = selfcheck.examples(pos, offsets)
    if ops.choose_backend(device)[0] == "cuda":
        examples |= selfcheck.cuda_variants(pos, offsets)
    # Before the table, since the first of these calls logs a line.
    backends = {op: ops.backend_of(op.partition(":")[0], pos) for op in examples}

    times = f"{'kernel, ms':>12}{'reference, ms':>15}{'ratio':>8}" if args.time else ""
    print(f"\n{'op on ' + str(device):<24}{'backend':<11}{'check':<20}{times}".rstrip())
    failed = []
    for op, example in examples.items():
        backend, times = backends[op], ""
        try:
            error = example.disagreement()
            verdict = "ok" if error <= selfcheck.TOLERANCE else f"MISMATCH ({error:.0e})"
        except Exception as fault:  # a bug report needs the other ops too
            verdict = f"FAILED: {fault!r}"
        if verdict != "ok":
            failed.append(op)
        elif args.time:
            with ops.reference_ops():
                reference = example.seconds()
            own = reference if backend == "reference" else example.seconds()
            times = f"{own * 1e3:>12.2f}{reference * 1e3:>15.2f}{reference / own:>8.1f}"
        print(f"{op:<24}{backend:<11}{verdict:<20}{times}".rstrip(), flush=True)
    if failed:
        print(f"\nWrong here: {', '.join(failed)}. PCSEG_OPS=reference avoids the kernels.")
    return 1 if failed else 0


def _print_machine() -> None:
    from importlib import metadata

    import torch

    facts = {"system": platform.platform(), "python": platform.python_version()}
    for package in PACKAGES:
        try:
            facts[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            facts[package] = "not installed"
    facts["cpu"] = f"{torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads"
    facts["cuda"] = torch.version.cuda or "not in this build of torch"
    for i in range(torch.cuda.device_count()):
        gpu = torch.cuda.get_device_properties(i)
        facts[f"cuda:{i}"] = f"{gpu.name}, sm_{gpu.major}{gpu.minor}, {gpu.total_memory >> 30} GiB"
    facts |= {name: value for name, value in os.environ.items() if name.startswith(VARIABLES)}
    for name, value in facts.items():
        print(f"{name:<23} {value}")
