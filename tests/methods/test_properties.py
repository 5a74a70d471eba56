import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from kviz.data import read
from kviz.methods import STARTS, Plan, RunOptions, Space
from kviz.methods.lloyd import grid
from kviz.methods.lloyd.centres import centres_of
from kviz.trace import METRICS
from tests.methods import naive
from tests.methods.naive import assert_every_label_is_the_nearest, assert_same_run, blobs, record

SHAPES = [(40, 2, 6), (700, 3, 4), (1500, 2, 17), (400, 12, 5), (60, 300, 3), (900, 2, 256)]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("n", "d", "k"), SHAPES)
@pytest.mark.parametrize("init", ["random", "partition"])
def test_each_step_is_the_true_one_and_epsilon_never_rises(metric, n, d, k, init):
    points = blobs(n, n, d, 4)
    trace = record(points, k, metric=metric, init=init, max_iter=12)
    assert_every_label_is_the_nearest(trace)
    for step in trace.steps[1:]:
        own = naive.costs(points, step.centroids, metric)[np.arange(n), step.labels]
        assert step.epsilon == pytest.approx(own.sum(), rel=1e-10)
        if step.kind == "update":
            held = np.unique(step.labels)
            centres = [naive.centre(points[step.labels == j], metric) for j in held]
            np.testing.assert_allclose(step.centroids[held], centres, atol=1e-12)
    assert (np.diff([step.epsilon for step in trace.steps[1:]]) <= 0).all()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("seed", range(15))
def test_on_grids_full_of_ties_the_run_is_the_naive_one_to_the_bit(metric, seed):
    rng = np.random.default_rng(seed)
    d, k = seed % 3 + 1, rng.integers(2, 9)
    points = rng.integers(0, 12, (rng.integers(50, 1200), d)).astype(float)
    start = rng.integers(0, 12, (k, d)).astype(float)
    trace = record(points, init=start, metric=metric)
    labels, centroids = zip(*naive.lloyd(points, start, metric))
    assert np.array_equal(trace.labels, labels)
    assert np.array_equal(trace.centroids[1:], centroids)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("d", [1, 2, 3])
def test_labels_taken_from_whole_cells_are_the_nearest_too(metric, d, monkeypatch):
    monkeypatch.setitem(grid._FEWEST_POINTS, d, 0)
    points = np.random.default_rng(d).integers(1, 60, (20_000, d)).astype(float)
    if metric == "cosine":
        points = blobs(d, 20_000, d, 3)
    guesses, guess = [], grid.Grid.guess
    monkeypatch.setattr(grid.Grid, "guess", lambda *args: guesses.append(1) or guess(*args))
    trace = record(points, 2 if d == 1 else 3, metric=metric, max_iter=8)
    assert guesses
    assert_every_label_is_the_nearest(trace)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("gap", [1e3, 1e6, 1e12, 1e100])
def test_an_outlier_or_a_distant_group_blurs_nothing(metric, gap):
    points = blobs(1, 1500, 2, 3)
    points[0], points[1:400] = -gap, points[1:400] + min(gap, 1e12)
    trace = record(points, init=points[[0, 1, 2, 500, 501, 502]], metric=metric)
    assert trace.converged
    assert_every_label_is_the_nearest(trace)
    for step in trace.steps[1:]:
        own = naive.costs(points, step.centroids, metric)[np.arange(1500), step.labels]
        assert step.epsilon == pytest.approx(own.sum(), rel=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1, 1e-130])
def test_a_start_far_beyond_the_data_is_followed_exactly(scale):
    trace = record(blobs(2, 500, 2, 3) * scale, init=[[0, 0], [scale, 0], [1e130, 0]])
    assert trace.empty_clusters and trace.converged
    assert_every_label_is_the_nearest(trace)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize(
    ("scale", "shift"), [(1e-9, 0), (1e9, 0), (1e-130, 0), (1e130, 0), (1, 1e7), (1e3, -1.7e12)]
)
def test_scaling_or_shifting_changes_no_label(init, scale, shift):
    points = blobs(3, 1200, 2, 4)
    plain, changed = record(points, 5, init=init), record(points * scale + shift, 5, init=init)
    assert np.array_equal(plain.labels, changed.labels)
    np.testing.assert_allclose(changed.epsilon, plain.epsilon * scale**2, rtol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_standardizing_works_at_any_scale(scale):
    points = blobs(4, 200, 2, 3)
    plain, scaled = (record(data, 3, standardize=True) for data in (points, points * scale))
    assert np.array_equal(plain.labels, scaled.labels)


def test_a_partition_has_the_same_centres_by_whatever_road_it_was_reached():
    points = blobs(5, 3000, 2, 4, spread=1) * [1e-7, 1e5]
    trace = record(points, 6)
    assert trace.n_iter > 20
    direct = centres_of(METRICS["euclidean"], points, trace.labels[-1], 6)
    assert np.array_equal(trace.centroids[-1], direct)


def test_the_thread_count_changes_nothing():
    points = blobs(6, 20_000, 32, 5, spread=0.5)
    with threadpool_limits(1):
        alone = record(points, 8, max_iter=5)
    with threadpool_limits(2):
        assert_same_run(alone, record(points, 8, max_iter=5))


@pytest.mark.parametrize("metric", METRICS)
def test_a_weight_counts_as_that_many_copies(metric):
    points, weights = blobs(7, 1200, 2, 3), np.random.default_rng(7).integers(1, 5, 1200)
    weighted = Plan(
        Space(read(points), metric, weights=weights), RunOptions(init=points[:4])
    ).best()
    copied = record(points.repeat(weights, axis=0), init=points[:4], metric=metric)
    np.testing.assert_allclose(weighted.centroids, copied.centroids, atol=1e-13)
    np.testing.assert_allclose(weighted.epsilon, copied.epsilon, rtol=1e-10)
    np.testing.assert_allclose(weighted.cluster_epsilon(), copied.cluster_epsilon())
    assert np.array_equal(weighted.sizes, copied.sizes)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("d", [2, 3])
def test_no_switch_is_missed_in_the_long_tail_of_a_large_run(metric, d):
    trace = record(blobs(8, 25_000, d, 2), 4, metric=metric, max_iter=60)
    assert trace.n_iter > 15 and trace.switched[-2] < 100
    assert_every_label_is_the_nearest(trace)
