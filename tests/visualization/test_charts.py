import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from pcseg.errors import PcsegError
from pcseg.visualization import draw_confusion, draw_curves


def test_confusion_shows_shares_of_each_true_class(tmp_path, figures):
    matrix = [[3000, 0, 1000, 0], [0, 0, 0, 0], [0, 0, 5, 5], [0, 0, 0, 0]]
    draw_confusion(tmp_path / "a.png", matrix, ["$a^$", "unused", "_b", "never true"])
    axes = figures[0].axes[0]
    assert_array_equal(axes.images[0].get_array().filled(-1), [[75, 25, 0], [0, 50, 50], [-1] * 3])
    labels = [text.get_text() for text in axes.get_yticklabels()]
    assert labels == ["$a^$ (4,000)", "_b (10)", "never true (0)"]
    assert [(t.get_position(), t.get_text()) for t in axes.texts][1] == ((1, 0), "25")
    assert Image.open(tmp_path / "a.png").format == "PNG"
    with pytest.raises(PcsegError, match="has 2 names"):
        draw_confusion(tmp_path / "a.png", np.eye(3), ["a", "b"])


def test_curves_show_the_later_of_two_records_of_a_step(tmp_path, figures):
    records = [
        dict(step=10, loss=2.0, lr=0.1, time=3.0),
        dict(step=20, loss=9.0, lr=0.1),
        {"step": 20, "epoch": 1, "miou": 40.0, "iou/loss": 3.0, "iou/oa": 1.0},
        dict(step=20, loss=1.0, lr=0.05),
    ]
    draw_curves(tmp_path / "a.png", records)
    drawn = [[line.get_xydata().tolist() for line in axes.lines] for axes in figures[0].axes]
    assert drawn == [[[[10, 2], [20, 1]]], [[[1, 40]]], [[[10, 0.1], [20, 0.05]]]]


def test_an_empty_log_gives_an_empty_chart(tmp_path, figures):
    draw_curves(tmp_path / "a.png", [])
    assert [len(axes.lines) for axes in figures[0].axes] == [0]
