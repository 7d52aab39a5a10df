"""Time a training step with and without torch.compile, and the first compiled step.

python benchmarks/compiled.py [CASE ...]
"""

import argparse
import statistics
import timeit

from models import load_shapes
from steps import CASES, steps

ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=["srn", "dela"], help=", ".join(CASES))
    shapes, lines = load_shapes(None), []
    for case in parser.parse_args().cases:
        sides = [steps(case, shapes, compiled=compiled)["training"] for compiled in (False, True)]
        first, *rounds = [
            [timeit.timeit(step, number=1) for step in sides] for _ in range(1 + ROUNDS)
        ]
        eager, compiled = map(statistics.median, zip(*rounds, strict=True))
        lines.append(f"| {case} | {eager:.2f} | {compiled:.2f} | {first[1]:.0f} |")
    print(
        "| Case | Eager, s | Compiled, s | First compiled step, s |",
        "|---|--:|--:|--:|",
        *lines,
        sep="\n",
    )


if __name__ == "__main__":
    main()
