"""A config-driven toolbox for deep learning on point clouds."""

import importlib
from typing import Any

# Imported on first use, so that `pcseg --help` does not wait for torch.
_HOME_OF = {
    "PointBatch": "pcseg.structures.point_batch",
    "PointCloud": "pcseg.structures.point_cloud",
    "Predictor": "pcseg.inference",
    "export": "pcseg.inference.export",
    "init_config": "pcseg.autoconfig",
    "init_model": "pcseg.engine",
    "predict": "pcseg.inference.predict",
}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'pcseg' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOME_OF[name]), name)
