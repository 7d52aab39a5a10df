"""A picture of shapes as points in a plane."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pcseg.visualization.figures import png_figure, shortened
from pcseg.visualization.palette import class_colours


def draw_embedding(
    path: str | Path, title: str, xy: np.ndarray, kinds: np.ndarray, names: Sequence[str]
) -> None:
    """Write a PNG of (N, 2) points, coloured by `kinds` (N,), with each name on its class."""
    from matplotlib.patheffects import withStroke

    colours = class_colours(len(names))[kinds] / 255
    with png_figure(path, 10, 10) as figure:
        axes = figure.add_subplot(title=title, xticks=[], yticks=[])
        axes.scatter(
            xy[:, 0], xy[:, 1], s=np.clip(30_000 / len(xy), 6, 70), c=colours, linewidths=0
        )
        axes.margins(0.1)  # room for the names
        outline = [withStroke(linewidth=3, foreground="white")]
        for kind in np.unique(kinds):
            own = xy[kinds == kind]
            # On a member: the middle of a class in two clusters lies in neither.
            anchor = own[np.linalg.norm(own - np.median(own, 0), axis=1).argmin()]
            name = shortened(names[kind])
            axes.annotate(name, anchor, (4, 4), textcoords="offset points", path_effects=outline)
