import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pcseg.errors import PcsegError
from pcseg.io import read, unnamed_columns, write
from tests.io.clouds import add_prediction, assert_same, saved

TABLE = np.arange(25, dtype=np.float32).reshape(5, 5) / 4


@pytest.mark.parametrize("table", [TABLE, np.asfortranarray(TABLE), TABLE.astype(">f4")])
def test_a_plain_array_comes_back_structured(tmp_path, table):
    np.save(tmp_path / "a.npy", table)
    cloud = read(tmp_path / "a.npy")
    assert unnamed_columns(cloud) == ["column_4", "column_5"]
    write(tmp_path / "b.npy", add_prediction(cloud))
    back = np.load(tmp_path / "b.npy")
    assert back.dtype.names == ("x", "y", "z", "column_4", "column_5", "prediction", "confidence")
    assert back["x"].dtype == np.float32
    assert_array_equal(np.array(back.tolist())[:, :6], np.c_[TABLE, cloud.fields["prediction"]])


@pytest.mark.parametrize(
    "arrays",
    [
        dict(Label=np.arange(5), points=TABLE[:, :3], normals=TABLE[:, 2:], crs=np.array("EPSG:1")),
        dict(scan=TABLE, pose=np.arange(7)),
        dict(z=TABLE[:, 2], X=TABLE[:, 0], Y=TABLE[:, 1], file_ids=np.arange(5)),
        dict(cloud=np.rec.fromarrays(TABLE.T, names="x,y,z,a,b")),
        dict(data=np.rec.fromarrays([TABLE[:, :3]], [("xyz", "f4", 3)])),
    ],
)
def test_an_archive_keeps_its_arrays(tmp_path, arrays):
    np.savez_compressed(tmp_path / "a.npz", **arrays)
    cloud = read(tmp_path / "a.npz")
    assert_array_equal(cloud.pos, TABLE[:, :3])
    write(tmp_path / "b.npz", add_prediction(cloud))
    assert_same(read(tmp_path / "b.npz"), cloud)
    with np.load(tmp_path / "b.npz") as back:
        assert set(back) == {*arrays, "prediction", "confidence"}
        for name in arrays.keys() - {"data"}:
            assert_array_equal(back[name], arrays[name], strict=True)


@pytest.mark.parametrize("shape", [(9, 2), (27,), (2, 9, 3), (3, 2048)])
def test_a_wrong_shape_is_named(tmp_path, shape):
    np.save(tmp_path / "a.npy", np.zeros(shape))
    with pytest.raises(PcsegError, match=rf"\(points, 3 or more\), but found \({shape[0]},"):
        read(tmp_path / "a.npy")


def test_pickles_lying_headers_and_ambiguous_archives_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}]))
    with pytest.raises(PcsegError, match="pickled"):
        read(tmp_path / "a.npy")
    np.save(tmp_path / "a.npy", TABLE)
    lie = (tmp_path / "a.npy").read_bytes().replace(b"(5, 5), }" + b" " * 9, b"(5000000000, 5), }")
    with pytest.raises(PcsegError, match="claims 100,000,000,000 bytes"):
        read(saved(tmp_path, "a.npy", lie))
    np.savez(tmp_path / "a.npz", a=TABLE, b=TABLE)
    with pytest.raises(PcsegError, match=r"named 'pos', but found a \(5, 5\), b"):
        read(tmp_path / "a.npz")
