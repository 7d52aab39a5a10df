"""Write a trained model as one file that runs without pcseg."""

from pcseg.inference.export.exporting import export

__all__ = ["export"]
