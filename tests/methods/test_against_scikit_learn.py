import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from tests.methods.naive import blobs, record


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def assert_same_as_scikit_learn(trace):
    def fit(max_iter):
        model = KMeans(trace.k, init=trace.centroids[0].copy(), n_init=1, tol=0, max_iter=max_iter)
        return model.fit(trace.points.copy())

    final = fit(300)
    assert trace.n_iter == final.n_iter_
    assert trace.epsilon[-1] == pytest.approx(final.inertia_, rel=1e-9)
    for i in range(1, trace.n_iter):
        model = fit(i)
        assert (trace.labels[i] == model.labels_).all()
        assert trace.assign_epsilon[i] == pytest.approx(model.inertia_, rel=1e-9)
        np.testing.assert_allclose(trace.centroids[i], model.cluster_centers_, atol=1e-10)


@pytest.mark.parametrize("seed", range(40))
def test_every_iteration_equals_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    n, d, k = rng.integers(100, 1500), rng.choice([1, 2, 3, 5, 9, 32]), rng.integers(2, 9)
    trace = record(blobs(seed, n, d, k), k, seed=seed, init="k-means++")
    assert not trace.empty_clusters
    assert_same_as_scikit_learn(trace)


@pytest.mark.parametrize("seed", range(3))
def test_blobs_of_unequal_variance_equal_scikit_learns(seed):
    points, _ = make_blobs(2000, cluster_std=[1.0, 2.5, 0.5], random_state=150)
    assert_same_as_scikit_learn(record(points, 5, seed=seed))


def test_standardizing_equals_standard_scaler_with_constant_columns():
    points = np.column_stack([blobs(0, 70, 2, 3) * [1e-6, 1e6], np.full(70, 0.1), np.zeros(70)])
    trace, scaler = record(points, 3, standardize=True), StandardScaler().fit(points)
    np.testing.assert_allclose(trace.points, scaler.transform(points), atol=1e-13)
    np.testing.assert_allclose(trace.scale, scaler.scale_, rtol=1e-13)
    np.testing.assert_allclose(trace.to_data_units(trace.points), points, rtol=1e-11)
