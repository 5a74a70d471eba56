from functools import partial

import numpy as np
import pytest

import kviz
from kviz.methods.lloyd.centres import centres_of
from kviz.trace import METRICS

MEAN, MEDIAN = METRICS["euclidean"], METRICS["manhattan"]


def cloud(seed, n=60, d=2):
    return np.random.default_rng(seed).normal(size=(n, d)) * 3 + 5


MEANS = partial(centres_of, MEAN)


def loop(points, start, assign=MEAN.nearest, update=MEANS, steps=200):
    """Somebody's own k-means, with a part that may be wrong."""
    history = [np.array(start, dtype=float)]
    for _ in range(steps):
        centres = update(points, assign(points, history[-1]), len(start))
        history.append(np.where(np.isnan(centres), history[-1], centres))
        if np.array_equal(*history[-2:]):
            break
    return np.array(history)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("decimals", [1, 2, 4, 17])
def test_right_runs_follow_however_they_are_rounded_and_numbered(metric, decimals):
    for seed in range(8):
        points, rng = cloud(seed, 80, 2 + seed % 2), np.random.default_rng(seed)
        run = kviz.record(points, 2 + seed % 3, seed=seed, metric=metric, init="partition")
        history = [rng.permutation(state) for state in run.centroids.round(decimals)]
        verdict = kviz.check(points, history, metric=metric)
        too_coarse = decimals == 1 or (decimals == 2 and metric == "cosine")
        assert verdict or (too_coarse and verdict.status == "undecided"), verdict
        assert (verdict.iteration, verdict.expected, verdict.given) == (None, None, None)


def test_the_first_wrong_iteration_is_reported_with_both_values():
    verdict = kviz.check([0, 2, 3, 10], [[0, 2], [0, 5], [1, 7], [9, 9]])
    assert not verdict and not verdict.ok
    assert verdict.iteration == 2
    assert verdict.expected.tolist() == [[1], [6.5]]
    assert verdict.given.tolist() == [[1], [7]]
    assert "Centroid 2: expected (6.5), given (7)" in str(verdict)


@pytest.mark.parametrize("decimals", [1, 2, 17])
def test_a_small_error_is_found_in_whichever_iteration_it_is(decimals):
    points = cloud(1)
    right = loop(points, points[:3]).round(decimals)
    for iteration in range(1, len(right)):
        history = right.copy()
        history[iteration, 1, 0] += {1: 0.57, 2: 0.05, 17: 1e-5}[decimals]
        assert kviz.check(points, history).iteration == iteration


def test_expected_values_are_in_the_order_of_renumbered_given_ones():
    verdict = kviz.check([0, 1, 10, 12, 30], [[0, 10, 30], [30, 0.5, 14]])
    assert verdict.expected.ravel().tolist() == [30, 0.5, 11]


def test_only_the_last_iteration_may_be_missing():
    points = cloud(1)
    history = loop(points, points[:3])
    assert kviz.check(points, history[:-1])
    early = kviz.check(points, history[:-2])
    assert early.iteration == len(history) - 2
    assert "before it converged" in early.mistake
    assert np.allclose(early.expected, history[-2])
    assert kviz.check(points, history[:-2], partial=True)


@pytest.mark.parametrize("sides", [(0, 0, 0), (1, 1, 1), (0, 1, 0), (1, 0, 1)])
def test_tied_points_may_go_different_ways(sides):
    points = np.array([[0, 0], [4, 0], [2, 1], [2, 5], [2, -3]], dtype=float)
    after = centres_of(MEAN, points, [0, 1, *sides], 2)
    assert kviz.check(points, [points[:2], after], partial=True)


def test_a_tied_point_may_not_be_in_both_clusters():
    assert kviz.check([0, 2, 4], [[0, 4], [1, 3]]).iteration == 1


def test_a_tie_that_floats_break_is_still_a_tie():
    for after in ([0.15, 0.3], [0.1, 0.25]):
        assert kviz.check([0.1, 0.2, 0.3], [[0.1, 0.3], after])


@pytest.mark.parametrize("metric", [MEAN, MEDIAN])
def test_thousands_of_ties_may_be_broken_at_random(metric):
    rng = np.random.default_rng(0)
    points = rng.integers(0, 9, (20_000, 2)).astype(float)

    def assign(points, centroids):
        costs = metric.costs(points, centroids)
        return (costs + 1e-9 * rng.random(costs.shape)).argmin(axis=1)

    history = loop(points, [[2, 4], [6, 4]], assign, partial(centres_of, metric), steps=3)
    assert kviz.check(points, history, metric=metric.name, partial=True)
    history[1, 0, 1] += 3
    assert kviz.check(points, history, metric=metric.name).iteration == 1


def test_a_point_that_rounding_flips_may_go_either_way():
    points, start = [0, 0, 1, 2.166, 4], [0.33, 4]  # the border is 2.165, or 2.167 from 1/3
    assert kviz.check(points, [start, [0.33, 3.08]])
    assert kviz.check(points, [start, [0.79, 4]], partial=True)


def test_significant_digits_and_mixed_decimals_count_as_rounding():
    points = cloud(2) * [1, 300]
    history = np.vectorize(lambda value: float(f"{value:.4g}"))(loop(points, points[:3]))
    assert kviz.check(points, history)
    assert kviz.check([0, 0, 1, 9, 10, 10], [[0, 10], [0.33, 9.667]])


def test_whole_numbers_are_taken_as_rounded_only_on_wide_data_or_when_told():
    points, history = [0, 0, 2, 10, 10, 12], [[0, 10], [1, 11]]
    unsure = kviz.check(points, history)
    assert unsure.status == "undecided" and "decimals=0" in str(unsure)
    assert kviz.check(points, history, decimals=0)
    assert kviz.check([0, 0, 2, 200, 200, 202], [[0, 200], [1, 201]])


def test_rounded_means_that_are_also_the_medians_are_undecided():
    verdict = kviz.check([0, 1, 3, 10, 11, 13], [[0, 10], [1, 11]], decimals=0)
    assert verdict.status == "undecided" and "median" in str(verdict)
    assert not verdict and not verdict.ok
    assert (verdict.iteration, verdict.expected, verdict.mistake) == (None, None, None)


def test_data_far_from_the_origin_is_judged_as_finely():
    points = 1.7e9 + np.array([0, 1, 10, 11])
    assert kviz.check(points, 1.7e9 + np.array([[0, 10], [0.5, 10.5]]))
    assert not kviz.check(points, 1.7e9 + np.array([[0, 10], [0.5, 10.6]]))


def test_a_large_run_in_single_precision_follows():
    points = cloud(0, 100_000).astype(np.float32)

    def update(points, labels, k):
        return np.array([points[labels == j].mean(axis=0) for j in range(k)])

    history = loop(points, points[:4], update=update, steps=6)
    assert kviz.check(points, history, partial=True)
    assert kviz.check(points, history.round(2), partial=True)
    history[4, 0, 0] += 0.01
    assert kviz.check(points, history).iteration == 4


@pytest.mark.parametrize(
    "after",
    [[0.5, 11, 100], [0.5, 11, 12], [0.5, 11, 1], [0.5, 11, 6.2], [0.5, 10, 12]],
    ids=["stays", "farthest", "random point", "random place", "takes the point along"],
)
def test_an_empty_cluster_may_be_treated_in_the_usual_ways(after):
    assert kviz.check([0, 1, 10, 12], [[0, 10, 100], after], partial=True)


def test_an_empty_cluster_may_not_fall_to_the_origin():
    verdict = kviz.check([-3, -2, 10, 12], [[-3, 10, 100], [-2.5, 11, 0]])
    assert verdict.iteration == 1 and "empty cluster" in verdict.mistake


def test_scikit_learn_follows_when_it_refills_a_cluster():
    from sklearn.cluster import KMeans

    points = cloud(3)
    start = np.vstack([points[:2], [[90, 90], [-90, 90]]])
    fits = (KMeans(4, init=start, n_init=1, max_iter=i, tol=0).fit(points) for i in (1, 2, 3))
    assert kviz.check(points, [start, *(fit.cluster_centers_ for fit in fits)], partial=True)


def sums(points, labels, k):
    return centres_of(MEAN, points, labels, k) * np.bincount(labels, minlength=k)[:, None]


def swap_row_7(points, centroids):
    labels = MEAN.nearest(points, centroids)
    labels[6] = (labels[6] + 1) % 3
    return labels


@pytest.mark.parametrize(
    ("part", "named"),
    [
        ({"update": partial(centres_of, MEDIAN)}, "median in place of the mean"),
        ({"assign": MEDIAN.nearest}, "Manhattan distance in place of Euclidean"),
        ({"assign": MEDIAN.nearest, "update": partial(centres_of, MEDIAN)}, "metric='manhattan'"),
        ({"assign": lambda p, c: MEAN.costs(p, c).argmax(axis=1)}, "farthest"),
        ({"assign": lambda p, c: MEAN.nearest(p[:, :1], c[:, :1])}, "only the column 'x'"),
        ({"assign": swap_row_7}, "row 7 is put in cluster"),
        ({"update": sums}, "not divided"),
        ({"update": lambda p, a, k: sums(p, a, k) / len(p)}, "all points"),
        ({"update": lambda p, a, k: centres_of(MEAN, p, a, k).astype(int)}, "integer array"),
        ({"update": lambda p, a, k: centres_of(MEAN, p[:-1], a[:-1], k)}, "row 200 is left out"),
        ({"update": lambda p, a, k: centres_of(MEAN, p, a, k)[:, ::-1]}, "opposite order"),
        ({"update": lambda p, a, k: p[:3]}, "did not move"),
    ],
)
def test_common_mistakes_are_named(part, named):
    points = cloud(4, 200)
    verdict = kviz.check(points, loop(points, points[:3], **part, steps=1))
    assert verdict.iteration == 1
    assert named in verdict.mistake


def test_a_skipped_iteration_and_standardized_units_are_named():
    points = cloud(4)
    assert "missing" in kviz.check(points, loop(points, points[:3])[::2]).mistake
    history = kviz.record(points, 3, standardize=True).centroids
    assert "standardize=True" in kviz.check(points, history).mistake
    assert kviz.check(points, history, standardize=True)


def test_a_trace_brings_its_own_metric_and_units():
    run = kviz.record(cloud(0), 3, metric="manhattan", standardize=True)
    assert kviz.check(run, run.centroids)
    assert kviz.check(cloud(0), run)


def test_the_verdicts_trace_keeps_each_cluster_under_one_number():
    points = cloud(1)
    right = loop(points, points[:3])
    verdict = kviz.check(points, [np.roll(state, i, axis=0) for i, state in enumerate(right)])
    assert np.array_equal(verdict.trace.centroids, right)


@pytest.mark.parametrize(
    ("history", "message"),
    [
        ([[0, 0], [1, 1]], "shape"),
        ([[[0, 0], [1, 1]]], "m of 2 or more"),
        ([[[0, 0, 0]], [[1, 1, 1]]], "3 coordinates"),
        ([[[0, 0], [1, 1]], [[0, 0]]], "regular array"),
        ([[[0, 0], [9, 9]], [[0, 0], [np.nan] * 2]], "Centroid 2 is NaN after iteration 1"),
        (None, "regular array"),
    ],
)
def test_a_history_of_the_wrong_shape_is_refused(history, message):
    with pytest.raises(kviz.KvizError, match=message):
        kviz.check(cloud(0), history)
