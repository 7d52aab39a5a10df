import numpy as np

from pcseg.visualization.sparsity import draw_sparsity


def test_each_model_has_its_mean_and_spread_at_each_size(tmp_path, figures):
    curves = dict(one={1024: [90, 92], 128: [40, 50]}, other={1024: [88]})
    draw_sparsity(tmp_path / "plot.png", "Title", curves)
    [axes] = figures[0].axes
    (line, _, [bars]), (single, *_) = axes.containers
    assert line.get_xydata().tolist() == [[1024, 91], [128, 45]]
    assert single.get_xydata().tolist() == [[1024, 88]]
    np.testing.assert_allclose(bars.get_segments()[0][:, 1], [91 - 2**0.5, 91 + 2**0.5])
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["one", "other"]
