import numpy as np
import pytest
import torch
from scipy.special import softmax

from pcseg import PointBatch, PointCloud
from pcseg.errors import PcsegError
from pcseg.evaluation import score_sample
from pcseg.structures import Origin, Prediction, Sample, task


class Echo(torch.nn.Linear):
    """Its logits are the positions, or as a classifier each cloud's first position."""

    def __init__(self, classifies=False):
        super().__init__(1, 1)
        self.classifies, self.passes = classifies, []

    def forward(self, batch, mode):
        self.passes.append(len(batch.pos))
        clouds = batch.pos.split(batch.sizes.tolist())
        return [Prediction(pos[0] if self.classifies else pos) for pos in clouds]


def view(logits, *way_back):
    batch = PointBatch.from_dense(torch.tensor(np.array([logits]), dtype=torch.float32))
    return batch.replace(origins=(Origin("a.ply", *way_back),))


def sample(views, size=1):
    return Sample("a.ply", PointCloud(np.zeros((size, 3))), views)


def test_points_get_the_weighted_mean_from_passes_of_bounded_size(monkeypatch):
    monkeypatch.setattr(task, "_POINTS_PER_STEP", 7)  # so that a view is added in chunks
    rng, model = np.random.default_rng(0), Echo()
    sums, weights = np.zeros((31, 3)), np.zeros(31)

    def views():
        for made in range(9):
            assert made - sum(model.passes) // 10 <= 2, "views are made only as they are needed"
            logits, points = rng.normal(size=(10, 3)), rng.permutation(30)[:20]
            rows, weight = rng.integers(10, size=20), rng.uniform(0.1, 1, 20)
            for point, row, share in zip(points, rows, weight, strict=True):
                sums[point] += share * softmax(logits[row])
                weights[point] += share
            yield view(logits, points, rows, weight)

    result = score_sample(model, sample(views(), 31), points_per_pass=25)
    expected = sums[:30] / weights[:30, None]
    np.testing.assert_allclose(result.probabilities[:30], expected, atol=1e-6)
    assert result.prediction.tolist() == [*expected.argmax(1), -1]
    np.testing.assert_allclose(result.confidence, [*expected.max(1), 0], atol=1e-6)
    assert model.passes == [20, 20, 20, 20, 10]


def test_a_classifiers_logits_are_summed():
    votes = [[9, 0, 0], [0, 3, 0], [0, 3, 0]]  # the mean probability would choose class 1
    result = score_sample(Echo(classifies=True), sample([view([vote]) for vote in votes]))
    assert np.isscalar(result.confidence) and result.confidence == result.probabilities.max()
    np.testing.assert_allclose(result.probabilities, softmax([9, 6, 0]), rtol=1e-5)
    assert result.prediction == 0


def test_excluded_parts_are_fine_but_nan_and_no_points_are_named():
    first = np.array([0])
    result = score_sample(Echo(), sample([view([[-np.inf, 0, 0]], first, first)]))
    assert result.probabilities.tolist() == [[0, 0.5, 0.5]]
    for views in ([view([[np.nan, 0, 0]], first, first)], []):
        with pytest.raises(PcsegError, match=r"a\.ply"):
            score_sample(Echo(), sample(views))
