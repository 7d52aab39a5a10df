import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from pcseg.errors import PcsegError
from pcseg.io import colours, faces, output_name, read, sample_surface, write
from tests.io.clouds import add_prediction, saved, survey

FORMATS = [("off", "off"), ("obj", "obj"), ("stl", "stl"), ("stl", "stl_ascii"), ("glb", "glb")]


@pytest.mark.parametrize(("suffix", "kind"), FORMATS)
def test_a_mesh_keeps_its_triangles_and_comes_back_as_ply(tmp_path, suffix, kind):
    box = trimesh.creation.box([1, 2, 4])
    path = saved(tmp_path, f"a.{suffix}", box.export(file_type=kind))
    cloud = read(path)
    assert_array_equal(cloud.pos[faces(cloud)], box.triangles)
    write(tmp_path / output_name(path), add_prediction(cloud))
    back = trimesh.load(tmp_path / "a.ply", process=False)
    assert_array_equal(back.vertices, cloud.pos)
    assert_array_equal(back.triangles, box.triangles)


@pytest.mark.parametrize(("suffix", "kind"), FORMATS)
def test_a_truncated_mesh_is_refused(tmp_path, suffix, kind):
    content = trimesh.creation.box().export(file_type=kind)
    with pytest.raises(PcsegError, match="truncated"):
        read(saved(tmp_path, f"a.{suffix}", content.rstrip()[: -12 if "ascii" in kind else -5]))


def test_the_parts_of_a_glb_scene_stand_where_it_puts_them(tmp_path):
    box, scene = trimesh.creation.box(), trimesh.Scene()
    box.visual.vertex_colors = [255, 0, 51, 255]
    for x in (0, 8):
        scene.add_geometry(box, transform=trimesh.transformations.translation_matrix([x, 0, 0]))
    cloud = read(saved(tmp_path, "a.glb", scene.export(file_type="glb")))
    centres = np.sort(cloud.pos[faces(cloud)].reshape(2, -1, 3)[..., 0].max(1))
    assert centres.tolist() == [0.5, 8.5]
    assert_allclose(colours(cloud), [[1, 0, 0.2]] * 16)


def test_off_with_a_run_on_header_comments_colours_and_polygons(tmp_path):
    points = "".join(f"{i} {i * i} 0 255 0 51 255 # a point\n" for i in range(4))
    cloud = read(saved(tmp_path, "a.off", f"COFF4 2 0\n\n{points}4 0 1 2 3\n3 3 1 0 .5 .5 .5\n"))
    assert cloud.pos[:, 1].tolist() == [0, 1, 4, 9]
    assert_allclose(colours(cloud), [[1, 0, 0.2]] * 4)
    assert faces(cloud).tolist() == [[0, 1, 2], [0, 2, 3], [3, 1, 0]]
    write(tmp_path / "a.ply", cloud)
    assert read(tmp_path / "a.ply").source.polygons.sizes.tolist() == [4, 3]


def test_obj_keeps_unused_vertices_and_counts_negative_corners_from_the_face(tmp_path):
    content = "mtllib a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf -3/1 -2/1 -1/1\n"
    cloud = read(saved(tmp_path, "a.obj", content + "v 9 9 9\nv 0 0 1\nf 1//1 2//1 \\\n -1//1\n"))
    assert cloud.pos[:, 0].tolist() == [0, 1, 0, 9, 0]
    assert faces(cloud).tolist() == [[0, 1, 2], [0, 1, 4]]


def test_sampling_is_even_by_area_seeded_and_carries_fields(tmp_path):
    content = "OFF\n6 2 0\n0 0 0\n1 0 0\n0 1 0\n0 0 5\n0 1 5\n3 0 5\n3 0 1 2\n3 3 4 5\n"
    mesh = read(saved(tmp_path, "a.off", content))
    mesh.fields["corner"] = np.arange(6)
    points = sample_surface(mesh, 8000, seed=1)
    upper = points.pos[:, 2] > 1
    assert upper.mean() == pytest.approx(0.75, abs=0.02)
    assert_allclose(points.pos[~upper].mean(0), [1 / 3, 1 / 3, 0], atol=0.02)
    assert_allclose(points.pos[~upper, 0].var(), 1 / 18, rtol=0.1)
    assert_array_equal(points.fields["nz"], np.where(upper, -1, 1))
    nearest = np.linalg.norm(points.pos[:, None] - mesh.pos, axis=2).argmin(1)
    assert_array_equal(points.fields["corner"], nearest)
    assert_array_equal(sample_surface(mesh, 8000, np.random.default_rng(1)).pos, points.pos)
    assert (sample_surface(mesh, 8000, seed=2).pos != points.pos).any()


def test_sampling_needs_faces_with_area(tmp_path):
    with pytest.raises(PcsegError, match="no faces"):
        sample_surface(survey(), 5)
    with pytest.raises(PcsegError, match="no area"):
        sample_surface(read(saved(tmp_path, "a.obj", "v 0 0 0\nf 1 1 1\n")), 5)
