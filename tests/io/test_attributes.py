import numpy as np
import pytest
from numpy.testing import assert_allclose

from pcseg.io import colour_fields, colours, normals, read, write
from pcseg.structures import PointCloud
from tests.io.clouds import saved

RGB = np.array([[255, 0, 51], [130, 128, 1]])
PACKED = (RGB @ [2**16, 2**8, 1]).astype(np.uint32)
OPAQUE = PACKED | 0xFF000000


def channels(values, names=("red", "green", "blue")):
    return dict(zip(names, values.T, strict=True))


STORED = {
    "8 bits": channels(RGB.astype(np.uint8)),
    "8 bits in 16": channels(RGB.astype(np.uint16)),
    "16 bits by 256": channels((RGB * 256).astype(np.uint16)),
    "16 bits by 257": channels((RGB * 257).astype(np.uint16)),
    "floats to 255": channels(RGB.astype(float), "rgb"),
    "floats to 1": channels(RGB / 255, "rgb"),
    "one array": {"colors": RGB.astype(np.uint8)},
    "packed integers": {"rgba": OPAQUE},
    "packed floats": {"rgb": PACKED.view(np.float32)},
    "packed floats that are NaN": {"rgb": OPAQUE.view(np.float32)},
}


@pytest.mark.parametrize("suffix", [".ply", ".pcd", ".las", ".npz", ".csv"])
@pytest.mark.parametrize("form", STORED)
def test_the_same_colours_give_the_same_values(tmp_path, form, suffix):
    cloud = PointCloud(np.eye(3)[:2], STORED[form])
    assert colour_fields(cloud) == tuple(STORED[form])
    write(tmp_path / f"a{suffix}", cloud)
    for found in (colours(cloud), colours(read(tmp_path / f"a{suffix}"))):
        assert found.dtype == np.float32
        assert_allclose(found, RGB / 255, atol=1e-7)


@pytest.mark.parametrize(
    ("cell", "expected"), [("4.2108e+06", [128, 128, 224]), ("4294901811", [255, 0, 51])]
)
def test_packed_colours_in_ascii_pcd(tmp_path, cell, expected):
    cloud = read(saved(tmp_path, "a.pcd", f"FIELDS x y z rgb\nPOINTS 1\nDATA ascii\n0 0 0 {cell}"))
    assert_allclose(colours(cloud) * 255, [expected], atol=1e-4)


@pytest.mark.parametrize("names", [("nx", "ny", "nz"), ("normal_x", "normal_y", "normal_z")])
def test_normals_are_unit_or_zero_and_the_fields_stay_as_they_were(names):
    values = np.float32([[0, 3, 4], [np.nan] * 3])
    cloud = PointCloud(np.zeros((2, 3)), channels(values, names))
    assert_allclose(normals(cloud), [[0, 0.6, 0.8], [0, 0, 0]])
    assert values[0, 1] == 3
    assert colours(cloud) is None
    assert normals(PointCloud(cloud.pos)) is None
