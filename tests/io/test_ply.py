import struct

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_array_equal

from pcseg.errors import PcsegError
from pcseg.io import faces, read, write
from tests.io.clouds import add_prediction, assert_same, saved, survey

HEADER = """ply
format {} 1.0
comment made by a test
element camera 1
property float focal
element vertex 4
property uchar Label
property float x
property float y
property float z
element face 2
property char flag
property list uchar int vertex_indices
end_header
"""
POINTS = [(7, 0, 0, 0), (8, 1, 0, 0), (9, 1, 1.5, 0), (200, 0, 1, -2)]
ASCII = HEADER.format("ascii") + "35\n" + "".join("{} {} {} {}\n".format(*p) for p in POINTS)
ASCII_FACES = "-1 3 0 1 2\n5 4 3 2 1 0\n"


def mesh_file(encoding):
    """The file, and the bytes of its faces."""
    if encoding == "ascii":
        return (ASCII + ASCII_FACES).encode(), ASCII_FACES.encode()
    order = "<" if "little" in encoding else ">"
    points = b"".join(struct.pack(order + "B3f", *point) for point in POINTS)
    tail = struct.pack(order + "bB3ibB4i", -1, 3, 0, 1, 2, 5, 4, 3, 2, 1, 0)
    return HEADER.format(encoding).encode() + struct.pack(order + "f", 35) + points + tail, tail


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_a_mesh_is_read_and_written_with_its_header_and_other_elements(tmp_path, encoding):
    content, tail = mesh_file(encoding)
    cloud = read(saved(tmp_path, "a.ply", content))
    assert_array_equal(cloud.pos, np.array(POINTS)[:, 1:])
    assert cloud.fields["label"].tolist() == [7, 8, 9, 200]
    assert faces(cloud).tolist() == [[0, 1, 2], [3, 2, 1], [3, 1, 0]]

    write(tmp_path / "b.ply", add_prediction(cloud))
    added = "z\nproperty int prediction\nproperty float confidence\n"
    written = (tmp_path / "b.ply").read_bytes()
    assert written.startswith(HEADER.format(encoding).replace(" z\n", " " + added).encode())
    assert written.endswith(tail)
    assert_same(read(tmp_path / "b.ply"), cloud)
    with pytest.raises(PcsegError, match="claims 2 whole face rows, but holds at most 1"):
        read(saved(tmp_path, "cut.ply", content[:-3]))


def test_trimesh_reads_what_we_write(tmp_path):
    cloud = survey()
    cloud.fields |= {"wide": np.arange(50), "flag": np.arange(50) > 9}
    write(tmp_path / "a.ply", cloud)
    loaded = trimesh.load(tmp_path / "a.ply", process=False)
    assert_array_equal(loaded.vertices, cloud.pos)
    for name, values in cloud.fields.items():
        assert_array_equal(loaded.metadata["_ply_raw"]["vertex"]["data"][name], values)


def test_ascii_keeps_digits_beyond_float32_and_takes_whole_floats_as_integers(tmp_path):
    content = "\ufeff" + (ASCII + ASCII_FACES).replace("7 0 0 0", "\n7.0\t5000000.123 0 0 ")
    cloud = read(saved(tmp_path, "a.ply", content.replace("\n", "\r\n")))
    assert (cloud.pos[0, 0], cloud.fields["label"][0]) == (5000000.123, 7)


def test_undeclared_values_after_a_face_do_not_shift_the_next(tmp_path):
    cloud = read(saved(tmp_path, "a.ply", ASCII + "0 3 0 1 2 9 9\n0 3 1 2 3 9 9\n"))
    assert faces(cloud).tolist() == [[0, 1, 2], [1, 2, 3]]


def test_moved_points_get_doubles(tmp_path):
    cloud = read(saved(tmp_path, "a.ply", mesh_file("binary_little_endian")[0]))
    cloud.pos += 5000000.123
    write(tmp_path / "b.ply", cloud)
    assert_array_equal(read(tmp_path / "b.ply").pos, cloud.pos)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("vertex 4", "vertex 4000000000000", "claims 4,000,000,000,000 points"),
        ("vertex 4", "vertex -4", "'-4' where a count belongs"),
        ("vertex 4", "vertex 0", "no points"),
        ("face 2", "face 3", "claims 3 face rows"),
        ("8 1 0 0", "8 1 0", "point 2 has 3 values, not 4"),
        ("200 0", "300 0", "column 1 has values that are not uint8"),
        ("3 0 1 2", "3 0 1 4", "uses vertex 4"),
        ("float z", "float w", "named x, y and z"),
        ("uchar Label", "list uchar int views", "'views' is a list"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, old, new, message):
    with pytest.raises(PcsegError, match=message):
        read(saved(tmp_path, "a.ply", (ASCII + ASCII_FACES).replace(old, new)))
