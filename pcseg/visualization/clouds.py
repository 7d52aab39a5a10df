"""A cloud with its truth and prediction, as coloured PLY files and one picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pcseg.errors import PcsegError, check_choice
from pcseg.io import colours, write
from pcseg.io.columns import AXES, Source, source_of
from pcseg.structures.point_cloud import PointCloud
from pcseg.visualization.figures import DPI, file_stem, png_figure, shortened
from pcseg.visualization.palette import RIGHT, UNLABELLED, WRONG, class_colours
from pcseg.visualization.projection import look_at

_MOST_IN_LEGEND = 40
_SHAPE_POINTS = 5000  # a cloud with no more is taken for an object, and never cut open


@dataclass(frozen=True, eq=False)
class _Layer:
    """One colouring: point i has the colour `palette[labels[i]]`."""

    title: str
    labels: np.ndarray
    palette: np.ndarray


def draw_cloud(
    folder: str | Path,
    name: str,
    cloud: PointCloud,
    truth: np.ndarray | int | None = None,
    prediction: np.ndarray | int | None = None,
    classes: Sequence[str] = (),
    up_axis: str = "z",
) -> list[Path]:
    """Write `<name>.png`, and `<name>_{input,truth,prediction,errors}.ply` as far as they apply.

    Args:
        folder: Where the files go. No `name` can lead out of it.
        name: The cloud's name.
        cloud: N points. Those without colours are coloured by height.
        truth: (N,) places in `classes`, with -1 for none, or one class for the whole cloud.
        prediction: Like `truth`.
        classes: The names of the classes.
        up_axis: 'x', 'y' or 'z'.

    Returns:
        The files written, the picture first.
    """
    check_choice("up axis", up_axis, AXES)
    up = AXES.index(up_axis)
    given = dict(truth=truth, prediction=prediction)
    labels = {k: _checked(k, v, len(cloud), classes) for k, v in given.items() if v is not None}
    layers = _layers({k: v for k, v in labels.items() if v.ndim}, len(classes))
    notes = [f"{k}: {shortened([*classes, 'none'][v])}" for k, v in labels.items() if not v.ndim]
    rgb = colours(cloud)
    # LAS files often have colour fields that were never filled.
    rgb = np.rint(255 * rgb).astype(np.uint8) if rgb is not None and np.ptp(rgb, 0).any() else None

    view = look_at(cloud.pos, up, may_open=len(cloud) > _SHAPE_POINTS)
    rgb_title = "Input" if rgb is not None else "Input, by height"
    rgb = _by_height(cloud.pos[:, up]) if rgb is None else rgb
    images = {rgb_title: view.paint(rgb[view.rows])}
    images |= {v.title: view.paint(v.palette[v.labels[view.rows]]) for v in layers.values()}
    notes = [shortened(name, 60), f"{len(cloud):,} points", *notes]
    notes += ["ceiling and near walls hidden"] * view.opened
    paths = [Path(folder) / f"{file_stem(name)}.png"]
    _draw_panels(paths[0], "  ·  ".join(notes), images, _legend(layers, classes))

    for kind in ("input", *layers):
        layer = layers.get(kind)
        shown = layer.palette[layer.labels] if layer else rgb
        fields = dict(zip(("red", "green", "blue"), shown.T, strict=True))
        if layer and kind in labels:
            fields["label"] = layer.labels.astype(np.int32)
        paths.append(paths[0].with_name(f"{paths[0].stem}_{kind}.ply"))
        write(paths[-1], PointCloud(cloud.pos, fields, Source(polygons=source_of(cloud).polygons)))
    return paths


def _checked(
    kind: str, labels: np.ndarray | int, points: int, classes: Sequence[str]
) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.shape not in ((), (points,)):
        raise PcsegError(f"The {kind} has shape {labels.shape} for {points:,} points.")
    if labels.dtype.kind not in "iu" or (labels < -1).any() or (labels >= len(classes)).any():
        raise PcsegError(f"The {kind} must be whole numbers from -1 to {len(classes) - 1}.")
    return labels


def _layers(labels: dict[str, np.ndarray], class_count: int) -> dict[str, _Layer]:
    palette = class_colours(class_count)
    layers = {kind: _Layer(kind.capitalize(), values, palette) for kind, values in labels.items()}
    if len(labels) == 2:
        wrong = (labels["truth"] != labels["prediction"]).astype(np.int8)
        wrong[labels["truth"] < 0] = -1
        scored = wrong[wrong >= 0]
        title = f"Errors: {scored.mean():.1%} of labelled points" if len(scored) else "Errors"
        layers["errors"] = _Layer(title, wrong, np.array([RIGHT, WRONG, UNLABELLED], np.uint8))
    return layers


def _by_height(heights: np.ndarray) -> np.ndarray:
    """(N, 3) uint8."""
    from matplotlib import colormaps

    finite = heights[np.isfinite(heights)]
    low, high = np.quantile(finite[:: len(finite) // 50_000 + 1], [0.01, 0.99])
    levels = np.nan_to_num(np.clip((heights - low) / (high - low or 1), 0, 1))
    ramp = colormaps["viridis"](np.linspace(0.15, 1, 256), bytes=True)[:, :3]
    return ramp[(255 * levels).astype(np.uint8)]


def _legend(layers: dict[str, _Layer], classes: Sequence[str]) -> list[tuple[str, np.ndarray]]:
    """The names and colours of the classes that occur: the largest, if there are too many."""
    counts = np.zeros(len(classes) + 1, np.int64)
    for kind in layers.keys() - {"errors"}:
        counts += np.roll(
            np.bincount(layers[kind].labels.astype(int) + 1, minlength=len(counts)), -1
        )
    largest = np.argsort(-counts, kind="stable")[:_MOST_IN_LEGEND]
    names, palette = [*classes, "unlabelled"], class_colours(len(classes))
    entries = [(shortened(names[i]), palette[i]) for i in sorted(largest) if counts[i]]
    if (more := np.count_nonzero(counts) - len(entries)) > 0:
        entries.append((f"and {more} more", np.full(3, 255)))
    if "errors" in layers:
        entries += zip(("right", "wrong"), layers["errors"].palette, strict=False)
    return entries


def _draw_panels(
    path: Path, title: str, images: dict[str, np.ndarray], legend: list[tuple[str, np.ndarray]]
) -> None:
    from matplotlib.patches import Patch

    height, width = np.array(next(iter(images.values())).shape[:2]) / DPI
    rows, columns = (2, 2) if len(images) == 4 and width > 0.75 * height else (1, len(images))
    width = max(columns * (width + 0.1), 0.11 * len(title), 6)
    entry_width = 0.75 + 0.1 * max((len(name) for name, _ in legend), default=0)
    legend_rows = -(-len(legend) // int(width // entry_width))
    with png_figure(path, width, rows * (height + 0.4) + 0.5 + 0.27 * legend_rows) as figure:
        figure.suptitle(title, fontsize=13)
        for place, (heading, image) in enumerate(images.items(), 1):
            axes = figure.add_subplot(rows, columns, place)
            axes.imshow(image)
            axes.set_title(heading, fontsize=12)
            axes.set_axis_off()
        if legend:
            patches = [Patch(color=colour / 255) for _, colour in legend]
            box = figure.legend(
                patches,
                ["-"] * len(legend),
                loc="outside lower center",
                ncols=-(-len(legend) // legend_rows),
                frameon=False,
                fontsize=11,
                handlelength=1.2,
            )
            # Set afterwards, since a legend drops the labels that start with an underscore.
            for text, (name, _) in zip(box.get_texts(), legend, strict=True):
                text.set_text(name)
