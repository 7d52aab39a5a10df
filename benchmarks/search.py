"""Time sampling and neighbour search beside fpsample and SciPy, as ratios within one run.

    python benchmarks/search.py [SCAN ...]

The scans are laid out in rows, like the rooms of a floor; without any, rooms are generated. A cloud
is the points nearest to some place, so the density is the same at every size. A time is the mean
over several places, since one small cloud may be a bare wall. Each peer is timed in the fastest of
several settings.
"""

import argparse
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import fpsample
import numpy as np
import torch
from scipy.spatial import cKDTree

from pcseg import ops
from pcseg.io import read

SIZES = (2_000, 10_000, 100_000, 1_000_000)
SHARE = 0.25  # of the points are sampled, and serve as centres
KNN_K, BALL_K = 16, 32
PLACES, ROUNDS = 8, 5
Call = Callable[[], object]


def generated_rooms(count: int) -> Iterator[np.ndarray]:
    """Rooms of about 60,000 points, on the faces of one large box and a few small ones."""
    random = np.random.default_rng(0)
    for _ in range(count):
        boxes = []
        for size in [np.array([4.0, 5.0, 3.0]), *random.uniform(0.4, 1.5, (8, 3))]:
            unit = random.random((int(900 * size @ np.roll(size, 1)), 3))
            unit[np.arange(len(unit)), random.integers(3, size=len(unit))] //= 0.5
            boxes.append(unit * size + random.random(3) * ([4, 5, 3] - size) * [1, 1, 0])
        room = np.concatenate(boxes)
        yield room + random.normal(0, 0.003, room.shape)


def side_by_side(scans: Iterable[np.ndarray]) -> np.ndarray:
    """(N, 3) float32, with the scans in about as many rows as each row has scans."""
    placed = [scan - scan.min(0) for scan in scans]
    per_row, y = math.ceil(math.sqrt(len(placed))), 0.0
    for first in range(0, len(placed), per_row):
        row, x = placed[first : first + per_row], 0.0
        for scan in row:
            scan += [x, y, 0]
            x = scan[:, 0].max()
        y = max(scan[:, 1].max() for scan in row)
    return np.concatenate(placed).astype(np.float32)


def clouds_of(scene: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """The `size` points around each of some evenly spread places, in the order of the scans."""
    count = min(PLACES, len(scene) // size)
    for place in scene[len(scene) // (2 * count) :: len(scene) // count][:count]:
        nearest = np.square(scene - place).sum(1).argpartition(size - 1)[:size]
        yield scene[np.sort(nearest)]


def seconds(calls: Sequence[Call], budget: float = 0.2) -> float:
    """The mean time of the calls, in the best of as many passes as fill `budget` seconds."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        for call in calls:
            call()
        times.append(time.perf_counter() - start)
    return min(times) / len(calls)


def contests(pos: np.ndarray) -> dict[str, list[Call]]:
    """For each op, our call and then the peer's calls. Trees are built inside the calls."""
    count, workers = int(len(pos) * SHARE), torch.get_num_threads()
    points = torch.from_numpy(pos), torch.tensor([0, len(pos)])
    sample = partial(ops.farthest_point_sample, *points, torch.tensor([0, count]))
    centres = pos[sample().numpy()]
    search = *points, torch.from_numpy(centres), torch.tensor([0, count])
    radius = float(np.median(cKDTree(pos).query(centres[:: count // 500 + 1], BALL_K)[0][:, -1]))

    def with_tree(method: str, *args: float, **options: float) -> list[Call]:
        def call(tidy: bool, leaf: int) -> object:
            tree = cKDTree(pos, leaf, balanced_tree=tidy, compact_nodes=tidy)
            return getattr(tree, method)(centres, *args, workers=workers, **options)

        return [partial(call, *setting) for setting in [(True, 16), (False, 16), (False, 48)]]

    height = round(math.log2(len(pos)) / 2)
    buckets = partial(fpsample.bucket_fps_kdline_sampling, pos, count, start_idx=0)
    samplers: list[Call] = [partial(buckets, h) for h in range(height - 2, height + 2)]
    samplers.append(partial(fpsample.bucket_fps_kdtree_sampling, pos, count, start_idx=0))
    if len(pos) <= 10_000:
        samplers.append(partial(fpsample.fps_sampling, pos, count, start_idx=0))
    return {
        "FPS, against fpsample": [sample, *samplers],
        "kNN, against cKDTree": [partial(ops.knn, *search, KNN_K), *with_tree("query", KNN_K)],
        "Ball query, against cKDTree": [
            partial(ops.ball_query, *search, radius, BALL_K),
            *with_tree("query_ball_point", radius),
            *with_tree("query", BALL_K, distance_upper_bound=radius),
        ],
    }


def on_one_thread(calls: Sequence[Call]) -> float:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return seconds(calls)
    finally:
        torch.set_num_threads(threads)


def table(scene: np.ndarray, sizes: Iterable[int]) -> Iterator[str]:
    """The lines of a Markdown table. Growth is our time's factor per tenfold rise in points."""
    yield "| Op | Points | pcseg, ms | Peer, ms | Speed-up | Growth | Growth on one thread |"
    yield "|---|--:|--:|--:|--:|--:|--:|"
    cases = {size: list(map(contests, clouds_of(scene, size))) for size in sorted(sizes)}
    for op in cases[min(cases)][0]:
        timers = {}
        for size, places in cases.items():
            ours, *peers = zip(*(place[op] for place in places), strict=True)
            peer = min(peers, key=lambda calls: seconds(calls, 0.02))
            timers[size] = [(seconds, ours), (on_one_thread, ours), (seconds, peer)]
        # All take turns, so that a busy spell slows them alike.
        rounds = [
            [[timer(calls) for timer, calls in timers[size]] for size in cases]
            for _ in range(ROUNDS)
        ]
        best = dict(zip(cases, np.min(rounds, axis=0) * 1e3, strict=True))
        for smaller, size in itertools.pairwise([0, *cases]):
            own, _, theirs = best[size]
            growth = " | "
            if smaller:
                factors = (best[size] / best[smaller]) ** (1 / math.log10(size / smaller))
                growth = f"{factors[0]:.1f} | {factors[1]:.1f}"
            yield f"| {op} | {size:,} | {own:.2f} | {theirs:.2f} | {theirs / own:.1f} | {growth} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scans", nargs="*", help="point-cloud files, in any format pcseg reads")
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="points per test")
    args = parser.parse_args()
    if args.scans:
        scene = side_by_side(read(path).pos for path in args.scans)
    else:
        scene = side_by_side(generated_rooms(max(args.sizes) // 40_000 + 1))
    if len(scene) < max(args.sizes):
        parser.error(f"the scans hold {len(scene):,} points; give more, or smaller --sizes")
    ops.backend_of("knn", torch.ones(1))  # logs the backend, before the table begins
    print(f"{len(scene):,} points, {torch.get_num_threads()} threads")
    for line in table(scene, set(args.sizes)):
        print(line, flush=True)


if __name__ == "__main__":
    main()
