import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from kviz.lessons.silhouette import sample_size, silhouettes
from kviz.trace import METRICS
from tests.methods.naive import blobs


def test_two_pairs_score_as_by_hand():
    points = np.array([[0.0], [1], [10], [11]])
    assert silhouettes(points, [np.array([0, 0, 1, 1])]) == pytest.approx([0.899749], abs=1e-6)


def test_one_cluster_has_no_score_and_lone_points_score_zero():
    scores = silhouettes(np.array([[0.0], [1], [5]]), [np.zeros(3, int), np.arange(3)])
    np.testing.assert_equal(scores, [np.nan, 0])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("d", [2, 9])
def test_scores_equal_scikit_learns(metric, d):
    points = blobs(0, 1100, d, 4)
    labelings = [3 * METRICS[metric].nearest(points, points[:k]) for k in (2, 5, 40)]
    expected = [silhouette_score(points, labels, metric=metric) for labels in labelings]
    assert silhouettes(points, labelings, metric) == pytest.approx(expected, abs=1e-7)


def test_many_points_are_sampled_in_bounded_memory():
    labels = np.arange(50_000) % 2
    points = (np.random.default_rng(0).random(50_000) + 10 * labels)[:, None]
    tracemalloc.start()
    (score,) = silhouettes(points, [labels])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (sample_size(5_000, 1), sample_size(50_000, 1)) == (None, 5_000)
    assert score == pytest.approx(1 - 1 / 30, abs=0.002)
    assert peak < 40e6
