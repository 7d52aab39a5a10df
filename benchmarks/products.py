"""Time `ops.linear` beside `torch.mm`, and find each model's share of the machine's peak rate.

python benchmarks/products.py [CASE ...] [--shapes FOLDER]
"""

import argparse
import contextlib
import functools
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from unittest import mock

import numpy as np
import torch
from models import load_shapes
from steps import CASES, steps
from torch.utils.flop_counter import FlopCounterMode

from pcseg import ops
from pcseg.ops.cpu.memory import zeros
from pcseg.ops.cpu.simd import BLOCK, INSTRUCTION_SET, LANES, add_outer, load, store, zero_block
from pcseg.ops.cpu.threads import parallel, threads
from pcseg.registry import OPS

WEIGHTS = [(32, 64), (64, 64), (128, 128), (131, 50), (256, 256), (512, 1024), (1536, 256)]
ROWS = (512, 4096, 32768)


def best_seconds(*functions: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each one's shortest time. They take turns, for so many rounds and at least 0.2 s."""
    best, start = [np.inf] * len(functions), time.perf_counter()
    for done in itertools.count():
        if done >= rounds and time.perf_counter() - start > 0.2:
            break
        for i, function in enumerate(functions):
            before = time.perf_counter()
            function()
            best[i] = min(best[i], time.perf_counter() - before)
    return best


@parallel
def _multiply(part, parts, numbers, count):
    own, sums = numbers[part], zero_block(BLOCK)
    for step in range(count):  # the operands change, or their products would be made only once
        sums = add_outer(sums, own, (step & 7, 0), 1, load(own, (step & 7, 0)))
    for i in range(BLOCK):
        store(own, (i, 0), sums[i])


def peak_rate() -> float:
    """Operations a second of multiply-adds on numbers in the nearest cache, on all threads."""
    count, numbers = 5_000_000, zeros(threads(), 2 * BLOCK, LANES)
    (seconds,) = best_seconds(lambda: _multiply(threads(), numbers, count), rounds=20)
    return 2 * threads() * count * BLOCK * LANES / seconds


def linear_table() -> Iterator[str]:
    """The lines of a Markdown table: GFLOP/s of `ops.linear`, and its speed over `torch.mm`'s."""
    yield "| Weights, in x out | " + " | ".join(f"{rows:,} rows" for rows in ROWS) + " |"
    yield "|---|" + "--:|" * len(ROWS)
    for inputs, outputs in WEIGHTS:
        cells, weight = [], torch.randn(outputs, inputs)
        for rows in ROWS:
            x = torch.randn(rows, inputs)
            ours, theirs = best_seconds(
                functools.partial(ops.linear, x, weight), functools.partial(torch.mm, x, weight.T)
            )
            cells.append(f"{2e-9 * rows * inputs * outputs / ours:.0f} ({theirs / ours:.2f}x)")
        yield f"| {inputs} x {outputs} | {' | '.join(cells)} |"


def _linear_products(feat, weight, *_):
    forward = len(feat) * weight.numel()
    return forward, forward * (1 + feat.requires_grad)


def _group_products(groups, per_point, layers, last, moments, *_):
    """The backward pass runs the layers again, and the last one only where it gave a maximum."""
    rows, width = int(groups.found.clamp_min(1).sum()), last.shape[1]
    hidden, gram = sum(weight.numel() for weight, _ in layers), width**2 if moments else 0
    backward = rows * (3 * hidden + gram) + 2 * len(groups.rows) * last.numel()
    return rows * (hidden + gram / 2 + last.numel()), backward


def _interp_conv_products(feat, matrix, scale, offsets, weight):
    forward = int(matrix.starts.diff().count_nonzero()) * weight[0].numel()
    forward += len(matrix.points) * feat.shape[1]
    return forward, 2 * forward


# The multiply-adds of a kernel's forward and backward pass, without padding.
PRODUCTS = {
    "linear": _linear_products,
    "linear_add": _linear_products,
    "group_mlp": _group_products,
    "interp_conv": _interp_conv_products,
}


def operations(step: Callable[[], None]) -> float:
    """Twice the multiply-adds in a step's matrix products, ours and torch's."""
    total = 0.0

    def counted(count: Callable, kernel: Callable, *arguments: object) -> object:
        nonlocal total
        before, result = by_torch.get_total_flops(), kernel(*arguments)
        if by_torch.get_total_flops() == before:  # else the kernel passed the job on to torch
            total += 2 * sum(count(*arguments)[: 2 if torch.is_grad_enabled() else 1])
        return result

    with contextlib.ExitStack() as stack:
        by_torch = stack.enter_context(FlopCounterMode(display=False))
        for op, count in PRODUCTS.items():
            kernel = functools.partial(counted, count, OPS.module_dict[f"{op}:cpu"])
            stack.enter_context(mock.patch.dict(OPS.module_dict, {f"{op}:cpu": kernel}))
        step()
        return total + by_torch.get_total_flops()


def model_table(cases: Sequence[str], folder: str | None, peak: float) -> Iterator[str]:
    """The lines of a Markdown table. The time is the whole step's, with sampling and search."""
    shapes = load_shapes(folder)
    yield "| Case | Training step, GFLOP | Share of peak | Inference, GFLOP | Share of peak |"
    yield "|---|--:|--:|--:|--:|"
    for case in cases:
        cells = []
        for step in steps(case, shapes).values():
            (seconds,), count = best_seconds(step, rounds=3), operations(step)
            cells += [f"{count / 1e9:.0f}", f"{count / seconds / peak:.0%}"]
        yield f"| {case} | {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=CASES, help=", ".join(CASES))
    parser.add_argument("--shapes", help="a ShapeNet Part folder (default: generated shapes)")
    args, peak = parser.parse_args(), peak_rate()
    print(f"Peak: {peak / 1e9:.0f} GFLOP/s, with {INSTRUCTION_SET} on {threads()} threads\n")
    for line in (*linear_table(), "", *model_table(args.cases, args.shapes, peak)):
        print(line, flush=True)
