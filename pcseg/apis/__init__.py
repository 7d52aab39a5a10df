"""What a Python program calls."""

from pcseg.apis.model import init_model

__all__ = ["init_model"]
