from collections import Counter

import numpy as np
import pytest

from kviz.data import read
from kviz.errors import KvizError
from kviz.methods import STARTS, Plan, RunOptions, Space
from kviz.trace import METRICS
from tests.methods.naive import assert_same_run, blobs, costs, record


def picks(data, k, init, runs):
    return STARTS[init](Space(read(data)), k, range(runs)).picks


@pytest.mark.parametrize("init", ["random", "k-means++", "farthest"])
def test_no_start_picks_a_place_twice(init):
    data = np.array([0] * 200 + [5] * 50 + [7])
    assert (np.sort(data[picks(data, 3, init, 40)]) == [0, 5, 7]).all()


def test_a_random_start_picks_every_point_alike():
    assert np.bincount(picks([0, 1, 5, 50], 2, "random", 2000).ravel()) == pytest.approx(
        [1000] * 4, rel=0.08
    )


def test_k_means_plus_plus_picks_in_proportion_to_the_squared_distance():
    seen = Counter(map(tuple, picks([0, 1, 3], 2, "k-means++", 6000).tolist()))
    shares = {(0, 1): 1 / 10, (0, 2): 9 / 10, (1, 0): 1 / 5, (1, 2): 4 / 5}
    shares |= {(2, 0): 9 / 13, (2, 1): 4 / 13}
    assert {pair: n / 2000 for pair, n in seen.items()} == pytest.approx(shares, abs=0.05)


@pytest.mark.parametrize("metric", METRICS)
def test_the_weights_of_a_pick_are_the_costs_to_the_nearest_earlier_pick(metric):
    points = blobs(0, 100, 2, 4)
    trace = record(points, 4, init="farthest", metric=metric)
    for j in range(1, 4):
        expected = costs(points, points[trace.picks[:j]], metric).min(axis=1)
        assert trace.pick_weights(j) == pytest.approx(expected, abs=1e-12)
        assert trace.picks[j] == expected.argmax()


def test_a_start_without_picks_has_no_weights():
    with pytest.raises(KvizError, match="picks no points"):
        record([0, 1, 2], 2, init="partition").pick_weights(1)


def test_a_partition_deals_evenly_and_starts_from_its_means():
    points = blobs(1, 11, 2, 2)
    trace = record(points, 3, init="partition")
    assert np.bincount(trace.start_labels).tolist() == [4, 4, 3]
    means = [points[trace.start_labels == j].mean(axis=0) for j in range(3)]
    np.testing.assert_allclose(trace.centroids[0], means)


def test_a_dealt_hand_whose_directions_cancel_starts_on_one_of_them():
    trace = record([[2, 0], [-3, 0]], 1, init="partition", metric="cosine")
    assert np.abs(trace.centroids[0]).tolist() == [[1, 0]]


def test_given_centroids_set_k_and_are_in_the_datas_own_units():
    trace = record(blobs(2, 50, 2, 3) * 10, init="0,0; 5,5; -9,1e1;", standardize=True)
    assert (trace.k, trace.init) == (3, "given")
    np.testing.assert_allclose(
        trace.to_data_units(trace.centroids[0]), [[0, 0], [5, 5], [-9, 10]], atol=1e-12
    )


@pytest.mark.parametrize("text", ["0;10", "0,10"])
def test_one_column_takes_either_separator(text):
    assert record([0, 1, 10], init=text).centroids[0].tolist() == [[0], [10]]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize(("n", "tol"), [(60, 0), (1100, 0.01)])
def test_each_of_many_starts_is_the_run_that_its_seed_gives_alone(metric, init, n, tol):
    points, options = blobs(3, n, 2, 5).round(1) + 0.05, {"init": init, "tol": tol}
    plan = Plan(Space(read(points), metric), RunOptions(6, seed=10, n_init=7, **options))
    alone = [record(points, 6, seed=seed, metric=metric, **options) for seed in range(10, 17)]
    for attempt, trace in zip(plan.attempts(), alone, strict=True):
        assert_same_run(attempt.trace(), trace)
    best = plan.best()
    assert_same_run(best, min(alone, key=lambda trace: trace.epsilon[-1]))
    assert best.n_init == 7
