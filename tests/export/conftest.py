import functools

import pytest

import pcseg
from tests.export.checkpoints import MODELS, write_checkpoint


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """From a name in `MODELS` to that model and its .onnx file, beside which its .pth lies."""
    folder = tmp_path_factory.mktemp("exported")

    @functools.cache
    def export(name):
        path, has_parts = folder / f"{name}.pth", name.endswith("part")
        inputs = dict(features=["xyz"], signals=["normal"], tta=True) if has_parts else {}
        model = write_checkpoint(path, *MODELS[name], has_parts, **inputs)
        pcseg.export(path, path.with_suffix(".onnx"))
        return model, path.with_suffix(".onnx")

    return export
