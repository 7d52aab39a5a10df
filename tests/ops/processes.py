"""Run Python afresh, for what a process settles once: imports, caches and Triton's mode."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python(*arguments, cwd=ROOT, **variables):
    """The output of a run that must succeed. A variable set to None is removed."""
    merged = {**os.environ, "PCSEG_OPS": None, "TRITON_INTERPRET": None, **variables}
    env = {name: str(value) for name, value in merged.items() if value is not None}
    command = [sys.executable, *map(str, arguments)]
    run = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stdout[-5000:] + run.stderr[-5000:]
    return run.stdout
