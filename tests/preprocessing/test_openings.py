import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from pcseg.preprocessing.geometry import grid_keys
from pcseg.preprocessing.openings import openings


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
    is_empty, windows = rng.random(z.shape) < 0.1, (3, 7, 19, 41, 161)
    expected = []
    for window in windows:
        eroded = over_windows(np.where(is_empty, np.inf, z), window, np.min, np.inf)
        expected.append(over_windows(np.where(is_empty, -np.inf, eroded), window, np.max, -np.inf))

    x, y = (~is_empty).nonzero()
    keys = grid_keys(x + 840, y + 810)  # so that the second patch lies on four sheets
    is_asked = (abs(x - corner[0] - 15) < 15) & (abs(y - corner[1] - 25) < 25)
    opened = openings(keys, z[x, y], keys[is_asked], windows)
    np.testing.assert_array_equal(opened, np.array(expected)[:, x[is_asked], y[is_asked]])
