"""The arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TypeVar

Flags = TypeVar("Flags")


def add_config_arguments(parser: ArgumentParser) -> None:
    """CONFIG, and the ways to change it."""
    parser.add_argument("config", metavar="CONFIG", help="a file, or pcseg::srn/srn_pn2_demo.py")
    parser.add_argument("--data-root", metavar="D", help="the dataset's folder")
    parser.add_argument(
        "--cfg-options",
        nargs="+",
        action="extend",
        default=[],
        metavar="K=V",
        help="such as optim_wrapper.optimizer.lr=0.01; dataset.K=V sets K in every split",
    )


def add_model_arguments(parser: ArgumentParser, workers: str = "processes that load data") -> None:
    """For every command that runs a model."""
    parser.add_argument("--device", help="cpu, cuda, cuda:1, ... (default: a GPU if there is one)")
    parser.add_argument("--workers", type=int, metavar="N", help=workers)
    add_import_argument(parser)


def add_import_argument(parser: ArgumentParser) -> None:
    """For every command that builds a checkpoint's model."""
    parser.add_argument(
        "--import",
        dest="imports",
        action="append",
        default=[],
        metavar="MODULE",
        help="import a plug-in that a checkpoint needs",
    )


def add_reading_arguments(parser: ArgumentParser, axes: Sequence[str] = ("x", "y", "z")) -> None:
    """What a user's files may not say of themselves."""
    parser.add_argument(
        "--columns",
        type=comma_list,
        metavar="NAMES",
        help="for files that name none, such as x,y,z,intensity,red,green,blue,label",
    )
    parser.add_argument("--up-axis", type=str.lower, choices=axes, help="where up is")


def comma_list(text: str) -> list[str]:
    """The words of 'a, b,c'."""
    return [word.strip() for word in text.split(",") if word.strip()]


def add_launcher_argument(parser: ArgumentParser) -> None:
    """For commands that run on several processes."""
    parser.add_argument(
        "--launcher",
        choices=["none", "pytorch", "slurm", "mpi"],
        help="what started the processes (default: pytorch under torchrun, else none)",
    )


def flags_of(kind: type[Flags], args: Namespace) -> Flags:
    """A run's flags: the arguments that `kind` has fields for, and `--cfg-options` parsed."""
    from pcseg.engine.overrides import parse_options

    given = {name: value for name, value in vars(args).items() if name in kind.__annotations__}
    return kind(**given | {"options": parse_options(args.cfg_options)})
