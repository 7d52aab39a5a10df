"""Write a trained model as ONNX or for torch.export, to run without pcseg."""

from argparse import ArgumentParser, Namespace

from pcseg.cli.arguments import add_import_argument


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoint", metavar="CHECKPOINT", help="a file, or a work folder for its last checkpoint")
    add("--out", required=True, metavar="FILE", help="M.onnx or M.pt2")
    add_import_argument(parser)


def run(args: Namespace) -> None:
    from pcseg.engine import import_plugins
    from pcseg.inference.export import export

    import_plugins(args.imports)
    print("Tracing the model and checking the result. This can take a minute.", flush=True)
    difference = export(args.checkpoint, args.out)
    print(f"Wrote {args.out}. On random clouds its logits are within {difference:.1g} of pcseg's.")
