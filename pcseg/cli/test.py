"""Score a checkpoint on a config's test data."""

from argparse import ArgumentParser, Namespace

from pcseg.cli.arguments import (
    add_config_arguments,
    add_launcher_argument,
    add_model_arguments,
    flags_of,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_config_arguments(parser)
    add = parser.add_argument
    add("checkpoint", metavar="CHECKPOINT", help="a file, or a work folder for its last checkpoint")
    add(
        "--eval", dest="only", type=str.lower, choices=["miou", "accuracy"], help="print only these"
    )
    add("--work-dir", metavar="W", help="for metrics.json (default: the checkpoint's folder)")
    add("--split", metavar="S", help="a split of the dataset, or holdout for what --holdout kept")
    add("--num-points", type=int, metavar="N", help="the points that the model is fed at once")
    add("--tta", action="store_true", help="vote over more views of each sample")
    add("--show-dir", metavar="P", help="write a picture and coloured PLY files of each sample")
    add_model_arguments(parser)
    add_launcher_argument(parser)


def run(args: Namespace) -> None:
    from pcseg.engine import ScoreFlags, import_plugins, run_test

    import_plugins(args.imports)
    run_test(args.config, args.checkpoint, flags_of(ScoreFlags, args))
