"""Parse the command line, and turn bad input into one short message."""

import argparse
import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

from pcseg.errors import PcsegError

# Each is a module here with `add_arguments(parser)` and `run(args)`; its docstring is its help.
# It imports what is slow inside `run`, which may return an exit status.
COMMANDS = (
    "init",
    "train",
    "test",
    "predict",
    "score",
    "export",
    "view",
    "browse",
    "transfer",
    "sixfold",
    "reproduce",
    "analyze",
    "env",
)


def build_parser() -> argparse.ArgumentParser:
    """The parser of all commands."""
    parser = argparse.ArgumentParser(prog="pcseg", description="Deep learning on point clouds.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"pcseg.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    args = build_parser().parse_args(argv)
    # The imports make a great many lasting objects. Sweeping them for garbage, again and again
    # and once more at exit, would take a third of a short command's time.
    gc.set_threshold(20_000, 10, 100)
    atexit.register(gc.freeze)
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # a terminal may lack the letters of a user's names
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return args.run(args) or 0
    except (PcsegError, OSError) as error:
        # torch puts a traceback before the message of an error in a loader's worker.
        message = str(error).rpartition("PcsegError: ")[2].strip()
        print(f"pcseg {args.command}: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"pcseg {args.command}: interrupted.", file=sys.stderr)
        return 130
