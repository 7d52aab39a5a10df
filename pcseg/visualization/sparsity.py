"""A plot of accuracy against the number of points."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from pcseg.visualization.figures import png_figure
from pcseg.visualization.palette import class_colours


def draw_sparsity(
    path: str | Path, title: str, curves: Mapping[str, Mapping[int, Sequence[float]]]
) -> None:
    """Write a PNG with a line per model, from each seed's accuracy at each number of points."""
    with png_figure(path, 7.5, 4.8) as figure:
        axes = figure.add_subplot(xlabel="Points per test shape", ylabel="Overall accuracy, %")
        axes.set_title(title, size=11)
        axes.set_xscale("log", base=2)
        for (name, curve), colour in zip(curves.items(), class_colours(len(curves)), strict=False):
            means = [np.mean(seeds) for seeds in curve.values()]
            spreads = [np.std(seeds, ddof=int(len(seeds) > 1)) for seeds in curve.values()]
            axes.errorbar(list(curve), means, spreads, marker="o", color=colour / 255, label=name)
        counts = sorted({count for curve in curves.values() for count in curve})
        axes.set_xticks(counts, map(str, counts))
        axes.invert_xaxis()
        axes.grid(alpha=0.3)
        if curves:
            axes.legend(frameon=False)
