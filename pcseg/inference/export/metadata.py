"""What an exported file says of its classes and its inputs."""

import dataclasses
from typing import Any

from pcseg.datasets import PointDataset
from pcseg.inference.checkpoint import Checkpoint
from pcseg.inference.labelling import Labelling, read_labelling
from pcseg.preprocessing import Preprocessor, ScenePreprocessor, ShapePreprocessor
from pcseg.registry import DATASETS


def stored_labelling(trained: Checkpoint) -> Labelling | None:
    """The checkpoint's preprocessor and codes, or None if its dataset prepares its own clouds."""
    if not trained.content.get("labelling"):
        dataset = DATASETS.find(trained.scoring_dataset()["type"])
        if not issubclass(dataset, PointDataset):
            return None
    return read_labelling(trained)


def describe(trained: Checkpoint, labelling: Labelling | None) -> dict[str, Any]:
    """The metadata, as values that JSON can hold."""
    names = ("task", "classes", "categories", "parts")
    return {
        **{name: trained.metainfo[name] for name in names},
        "codes": labelling.codes if labelling else None,
        "channels": labelling.preprocessor.channels if labelling else None,
        "preprocessing": _preprocessing(labelling.preprocessor) if labelling else None,
    }


def _preprocessing(preprocessor: Preprocessor) -> dict[str, Any]:
    """Its options, and what follows from them but takes pcseg to work out."""
    options = preprocessor.config | {"to_model": preprocessor.to_model.tolist()}
    del options["augment"]
    if isinstance(preprocessor, ShapePreprocessor):
        options["votes"] = [vote.tolist() for vote in preprocessor.votes()]
    if isinstance(preprocessor, ScenePreprocessor):
        crop = preprocessor.cropping
        if dataclasses.is_dataclass(crop) and not isinstance(crop, type):  # with its defaults
            options["crop"] = {"type": type(crop).__name__, **dataclasses.asdict(crop)}
    return options
