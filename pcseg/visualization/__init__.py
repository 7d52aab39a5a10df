"""Pictures and coloured files, made with no display."""

from pcseg.visualization.clouds import draw_cloud
from pcseg.visualization.confusion import draw_confusion
from pcseg.visualization.curves import draw_curves

__all__ = ["draw_cloud", "draw_confusion", "draw_curves"]
