"""From a checkpoint to a checked file."""

import contextlib
import logging
import warnings
from collections.abc import Iterator
from pathlib import Path

from pcseg.errors import PcsegError
from pcseg.inference.checkpoint import Checkpoint
from pcseg.inference.export.checking import finite_logits, largest_difference, random_inputs
from pcseg.inference.export.formats import format_of
from pcseg.inference.export.metadata import describe, stored_labelling
from pcseg.inference.export.tracing import DenseModel, refusal
from pcseg.io.atomic import atomic_path

_TRACED_SIZE = (2, 600)  # clouds and points


def export(checkpoint: str | Path, out: str | Path) -> float:
    """Write a model as ONNX or for `torch.export.load`, if that file gives the model's logits.

    The file takes `pos` (B, N, 3) and, where the model has them, `feat` (B, N, C) and `category`
    (B,), for any B and N. It gives `logits` (B, K) or (B, N, K).

    Args:
        checkpoint: A file, or a work folder for its last checkpoint.
        out: Ends in .onnx or .pt2. A file that is there is replaced only if it is an export.

    Returns:
        The largest difference from the model's logits, on random clouds of several sizes.
    """
    out = Path(out).expanduser()
    file_format = format_of(out)
    if out.exists() and not (out.is_file() and file_format.is_export(out)):
        raise PcsegError(
            f"{out} is not an export of pcseg, and would be lost. Choose another --out."
        )
    trained = Checkpoint(checkpoint)
    labelling = stored_labelling(trained)
    preprocessor = labelling.preprocessor if labelling else None
    model = DenseModel(trained.model(), trained.metainfo).eval().requires_grad_(False)
    inputs = random_inputs(model, preprocessor, *_TRACED_SIZE)
    finite_logits(model, inputs)  # a broken model says so before the slow trace
    with atomic_path(out) as temporary, _quiet():
        temporary.touch()  # so that a folder which cannot be written costs no wait
        try:
            temporary.write_bytes(file_format.encode(model, inputs, describe(trained, labelling)))
            run = file_format.load(temporary)
        except (PcsegError, OSError):
            raise
        except Exception as error:  # of an exporter or a runtime, each of which has its own
            raise refusal(model, "model", error) from error
        return largest_difference(run, model, preprocessor)


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """The exporters log much that a user cannot act on. What matters is raised."""
    level = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
