import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from pcseg.preprocessing.geometry import grid_keys
from pcseg.preprocessing.heights import Columns, Surface, heights


def over_windows(raster, window, reduce, outside):
    for _ in "xy":
        padded = np.pad(raster, [(window // 2,) * 2, (0, 0)], constant_values=outside)
        raster = reduce(sliding_window_view(padded, window, 0), -1).T
    return raster


@pytest.mark.parametrize("corner", [(0, 0), (170, 200), (390, 10)])
def test_a_patch_gets_the_openings_of_the_whole_surface(corner):
    rng = np.random.default_rng(0)
    z = sum(
        np.kron(rng.uniform(0, side, (420 // side,) * 2), np.ones((side, side)))
        for side in (3, 12, 30, 70, 140)
    )
    is_empty, is_isolated = rng.random((2, *z.shape)) < 0.05
    raster, opened = np.where(is_empty | is_isolated, np.inf, z), []
    for window in (7, 19, 41, 81, 161):
        eroded = np.where(np.isinf(raster), -np.inf, over_windows(raster, window, np.min, np.inf))
        opened.append(np.where(is_isolated, z, over_windows(eroded, window, np.max, -np.inf)))
    ground = opened[0]
    for window, narrower, wider in zip((19, 41, 81, 161), opened, opened[1:], strict=False):
        ground = np.where(narrower - wider > 0.2 * window, wider, ground)

    x, y = (~is_empty).nonzero()
    shift = 840  # so that the second patch lies on four sheets
    surface = Surface(grid_keys(x + shift, y + shift - 30), z[x, y], is_isolated[x, y])
    is_asked = (abs(x - corner[0] - 15) < 15) & (abs(y - corner[1] - 25) < 25)
    x, y = x[is_asked], y[is_asked]
    pos = np.c_[4 * (x + shift) + 1, 4 * (y + shift - 30) + 1, np.full(len(x), 300.0)]
    expected = 300 - np.stack([z, opened[0], ground], -1)[x, y]
    np.testing.assert_allclose(heights(pos, surface, Columns(4, 8)), expected, atol=1e-4)
