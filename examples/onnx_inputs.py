"""From raw points to the inputs of an exported model, in NumPy alone.

It does what pcseg does for the default models of `pcseg init`. `options` is the entry
`preprocessing` of the model's metadata, and `fields` holds (N,) arrays by name.
"""

import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIGNAL_FIELDS = {
    "colour": ("red", "green", "blue"),
    "normal": ("nx", "ny", "nz"),
    "returns": ("return_number", "number_of_returns"),
    **{name: (name,) for name in ("intensity", "nir", "curvature")},
}
# Features that pcseg makes itself. Any other is a field of the scan.
MADE_FEATURES = ("xyz", "height", "heights", "scene_xyz", "colour", "normal")


def require(**is_known):
    """Stop at options that this example does not follow, since its labels would be wrong."""
    if unknown := [option for option, known in is_known.items() if not known]:
        raise ValueError(
            "This example serves the default models of `pcseg init`. This model differs from them "
            f"in: {', '.join(unknown)}."
        )


def scene_inputs(fields, options):
    """pos (M, 3) and feat (M, C) of one point per voxel, and each point's voxel (N,)."""
    require(type=options["type"] == "ScenePreprocessor")
    crop, size = options["crop"], options["voxel_size"]
    require(
        crop=crop["type"] == "NearestPoints" and crop["tile_points"],
        voxel_size=size,
        **{name: not options[name] for name in ("pipeline", "shuffle", "tta", "num_points")},
    )
    pos = positions(fields, options)
    pos = (pos - pos.min(0)).round(5)
    cells = (pos / size + 1.234e-5).astype(np.int64)  # nudged off the voxels' walls
    keys = np.ravel_multi_index(cells.T, cells.max(0) + 1)
    _, voxel_of, counts = np.unique(keys, return_inverse=True, return_counts=True)
    priority = pos @ (np.pi, 17**0.5, np.e) / size % 1  # looks random, whatever the points' order
    kept = np.lexsort((priority, keys))[counts.cumsum() - counts]
    pos = pos[kept]

    height = heights(pos / size, counts).clip(-8, 128)
    made = {"heights": 0.5 * np.arcsinh(height / (0.25, 0.5, 2)) - 1}
    feat = channels(fields, options, kept, made)
    # Near the origin for float32's sake, and by a multiple of the model's coarsest grid. With
    # pcseg's own origin and order, ties between equal distances fall as they do there.
    squares = (pos[:, :2] / 32).astype(np.int64)
    order = np.lexsort(squares.T[::-1])
    middle = np.r_[(squares.max(0) + 1) * 16, np.median(pos[order[:: len(pos) // 1000 + 1], 2])]
    return pos[order] - middle // 64 * 64, feat[order], order.argsort()[voxel_of]


def shape_views(fields, options, cover):
    """The rows (M,), pos (M, 3) and feat (M, C) of each view. With `cover`, they hold all rows."""
    require(
        type=options["type"] in ("ShapePreprocessor", "PartPreprocessor"),
        pipeline=[step["type"] for step in options["pipeline"]] == ["UnitBall", "SamplePoints"],
        shuffle=options["shuffle"],
    )
    ball, sampling = options["pipeline"]
    pos = positions(fields, options)
    pos -= pos.mean(0)
    pos *= ball.get("radius", 1) / (np.linalg.norm(pos, axis=1).max() or 1)
    rng = np.random.default_rng(0)
    length = min(options["num_points"] or sampling.get("num_points") or len(pos), len(pos))
    count = -(-len(pos) // length) if cover else 1
    for vote in np.array(options["votes"]):
        order = rng.permutation(len(pos))
        for view in range(count):
            rows = order[view * (len(pos) - length) // max(count - 1, 1) :][:length]
            seen = pos[rows] @ vote.T
            yield rows, seen, channels(fields, options, rows, {"xyz": seen}, vote)


def positions(fields, options):
    """(N, 3) in the model's units and axes."""
    pos = np.column_stack([needed(axis, fields) for axis in "xyz"])
    return pos @ np.transpose(options["to_model"])


def needed(name, fields):
    """(N,) a field that every point must have."""
    if (values := find(name, fields)) is None:
        raise ValueError(f"The model needs '{name}', but the scan has: {', '.join(fields)}.")
    if not np.isfinite(values).all():
        raise ValueError(f"Leave out the points whose '{name}' is not a finite number.")
    return values


def find(name, fields):
    """(N,) a field in any spelling, such as ReturnNumber for return_number, or None."""
    plain = {field.lower().replace("_", ""): values for field, values in fields.items()}
    return fields.get(name, plain.get(name.lower().replace("_", "")))


def channels(fields, options, rows, made, turn=None):
    """(M, C) the features and signals of some rows. `made` holds those made from positions."""
    require(
        features=all(name in made or name not in MADE_FEATURES for name in options["features"]),
        signals=set(options["signals"]) <= set(SIGNAL_FIELDS),
    )
    columns = [np.empty((len(rows), 0))]
    rules = {name: rule for name, *rule in options["standardise"]}
    for name in options["features"]:
        values = made[name] if name in made else needed(name, fields)[rows, None]
        if name in rules:
            values = ((values - rules[name][0]) / rules[name][1]).clip(-8, 8)
        columns.append(values)
    for name in options["signals"]:
        values = signal(name, fields)[rows]
        if name == "normal":
            values = values @ np.linalg.inv(options["to_model"])
            values = values if turn is None else values @ np.linalg.inv(turn)
            values /= np.linalg.norm(values, axis=1, keepdims=True)
        is_known = ~np.isnan(values[:, :1])
        columns += [np.where(is_known, values, 0), is_known]
    return np.hstack(columns, dtype=np.float32)


def signal(name, fields):
    """(N, 1 or 3) from about -1 to 1, and NaN where it is unknown."""
    names = SIGNAL_FIELDS[name]
    unknown = np.full((len(find("x", fields)), 3 if len(names) > 1 else 1), np.nan)
    found = [find(field, fields) for field in names]
    if any(values is None for values in found):
        warnings.warn(f"Without {', '.join(names)}, the labels may be worse.", stacklevel=1)
        return unknown
    values = np.column_stack(found).astype(float)
    if name == "normal":
        return np.where(values.any(1, keepdims=True), values, np.nan)
    if not (np.fmin.reduce(values) < np.fmax.reduce(values)).any():
        return unknown
    if name == "colour":  # as fractions, or of 8 or 16 bits
        most = np.nanmax(values)
        shares = values if most <= 1 else (values if most <= 255 else values // 256) / 255
        return np.where(shares.any(1, keepdims=True), 2 * shares - 1, np.nan)
    if name == "returns":
        scaled = np.c_[values.clip(1, 5) / 2 - 1, values[:, 0] >= values[:, 1]]
        return np.where((values > 0).all(1, keepdims=True), scaled, np.nan)
    # Its rank among the scan's values, with ties counting half.
    ordered = np.sort(values[np.isfinite(values)])
    quantiles = ordered[((np.arange(1024) + 0.5) / 1024 * len(ordered)).astype(int)]
    twice = quantiles.searchsorted(values, "left") + quantiles.searchsorted(values, "right")
    return np.where(np.isfinite(values), twice / 1024 - 1, np.nan)


def heights(pos, counts):
    """(M, 3) above the lowest surface, a smoother one and the ground, for voxels of (M,) points."""
    for side in (4, 8, 16, 32, 64):  # of a column: the least that holds a few voxels
        x, y, layer = (pos / side).astype(np.int64).T
        shape, z = (x.max() + 1, y.max() + 1), pos[:, 2]
        column = x * shape[1] + y
        if (np.bincount(column)[column] >= 3).mean() >= 0.5:
            break

    def lowest(values):
        raster = np.full(shape, np.inf)
        np.minimum.at(raster, (x, y), values)
        return raster

    # A cube with few points beside a full one is noise.
    cube = np.unique(column * (layer.max() + 1) + layer, return_inverse=True)[1]
    most = 8 * min(np.sort(counts)[(len(counts) - 1) // 2], 1024)
    filling = np.bincount(cube, counts.clip(max=most))[cube]
    is_noise = filling <= -0.1 * eroded(lowest(-filling), 3)[x, y]
    own = lowest(np.where(is_noise, np.inf, z))[x, y]
    own = np.where(np.isfinite(own), own, -lowest(-z)[x, y])
    # Ranks among the 3 x 3 columns around fill pits. An isolated column gets infinity.
    level = ranked(lowest(own), 4)[x, y]
    level = np.maximum(level, ranked(lowest(level), 2)[x, y])
    surface, raster = np.where(np.isinf(level), own, level), lowest(level)

    def opened(window):
        floor = np.where(np.isinf(raster), -np.inf, eroded(raster, window))
        return np.where(np.isinf(level), surface, -eroded(-floor, window)[x, y])

    # How far the surface rises across each column, along x and y: the lesser of its two sides.
    around = np.full((shape[0] + 2, shape[1] + 2), np.nan)
    around[x + 1, y + 1] = surface
    behind = surface - [around[x, y + 1], around[x + 1, y]]
    ahead = [around[x + 2, y + 1], around[x + 1, y + 2]] - surface
    rise = np.nan_to_num(np.median([behind, ahead, 0 * ahead], 0)).clip(-1.5 * side, 1.5 * side)

    # A widening window sinks steadily on a hill, and drops at once off an object.
    windows = np.r_[7:44:4, 49, 55, 61, 69, 77, 87, 99, 113, 129, 145, 161]
    floors, run = np.array([opened(window) for window in windows]), np.diff(windows)[:, None] / 2
    drop = floors[:-1] - floors[1:]
    rate = np.pad(drop / run, [(1, 1), (0, 0)], "reflect")
    steady = np.maximum(np.minimum(rate[:-2], rate[2:]), abs(rise).sum(0)).clip(max=1.5 * side)
    ground = np.where(drop - steady * run > 0.12 * windows[1:, None], floors[1:], floors[0]).min(0)
    tilt = (rise * (pos.T[:2] / side % 1 - 0.5) + 0.4 * abs(rise)).sum(0)
    return (z - tilt)[:, None] - np.c_[surface, floors[0], ground]


def eroded(raster, window):
    """The minimum in a square around each pixel."""
    raster = np.pad(raster, window // 2, constant_values=np.inf)
    for axis in (0, 1):
        raster = sliding_window_view(raster, window, axis).min(-1)
    return raster


def ranked(raster, rank):
    """The value of this rank, from 0, among the 3 x 3 around each pixel."""
    around = sliding_window_view(np.pad(raster, 1, constant_values=np.inf), (3, 3))
    return np.sort(around.reshape(*raster.shape, 9))[..., rank]
