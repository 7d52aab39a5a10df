"""What a Python program calls."""

from pcseg.apis.browse import browse
from pcseg.apis.init import init_config
from pcseg.apis.model import init_model
from pcseg.apis.predict import predict
from pcseg.apis.predictor import Labels, Predictor

__all__ = ["Labels", "Predictor", "browse", "init_config", "init_model", "predict"]
