"""Time what surrounds the model: start-up, and loading data.

python benchmarks/overheads.py [--shapes FOLDER]
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

PCSEG = Path(sys.executable).with_name("pcseg")


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def table(shapes: str | None) -> Iterator[str]:
    """The lines of a Markdown table."""
    yield "| What | Measured |"
    yield "|---|--:|"
    helps = [seconds(PCSEG, "--help") for _ in range(5)]
    yield f"| `pcseg --help` | {statistics.median(helps):.2f} s |"
    with TemporaryDirectory() as scratch:
        run, cloud = Path(scratch, "run"), Path(scratch, "cloud.npy")
        config = ["pcseg::srn/srn_pn2_demo.py"]
        if shapes:
            config = ["pcseg::pointnet2/pn2_ssg_shapenet.py", "--data-root", shapes]
        seconds(PCSEG, "train", *config, "--recipe", "fast", "--epochs", "2", "--work-dir", run)
        records = map(json.loads, next(run.rglob("scalars.json")).read_text().splitlines())
        last = [record for record in records if "data_time" in record][-1]
        yield f"| Loading and augmenting, of a step | {last['data_time'] / last['time']:.1%} |"

        np.save(cloud, np.random.default_rng(0).normal(size=(2048, 3)))
        predict = [PCSEG, "predict", run, cloud, "--category", "Table"]
        added = [
            seconds(*predict, "--out", Path(scratch, str(i)))
            - seconds(sys.executable, "-c", "import torch")
            for i in range(5)
        ]
        extra = statistics.median(added)
        yield f"| `predict` on 2048 points, beyond `import torch` | {extra:.1f} s |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shapes", help="a ShapeNet Part folder (default: generated shapes)")
    for line in table(parser.parse_args().shapes):
        print(line, flush=True)
