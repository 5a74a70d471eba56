"""Lloyd's algorithm as a textbook gives it, and data to hold the engine against it."""

import numpy as np

from kviz.data import read
from kviz.methods import run


def record(data, k=None, **options):
    return run(read(data), k, **options)


def costs(points, centroids, metric="euclidean"):
    if metric == "cosine":
        return 1 - directions(points) @ directions(centroids).T
    gaps = np.abs(points[:, None] - centroids)
    return (gaps if metric == "manhattan" else gaps**2).sum(axis=2)


def centre(points, metric="euclidean"):
    if metric == "cosine":
        return directions(directions(points).mean(axis=0))
    return np.median(points, axis=0) if metric == "manhattan" else points.mean(axis=0)


def directions(points):
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def lloyd(points, centroids, metric="euclidean"):
    """Yields each iteration's labels and new centroids."""
    while True:
        table = costs(points, centroids, metric)
        labels, moved = table.argmin(axis=1), centroids.copy()
        far = iter(dict.fromkeys(map(tuple, points[np.argsort(-table.min(axis=1), kind="stable")])))
        for j in range(len(centroids)):
            moved[j] = centre(points[labels == j], metric) if j in labels else next(far)
        yield labels, moved
        if (moved == centroids).all():
            return
        centroids = moved


def blobs(seed, n, d, k, spread=4.0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) + rng.normal(0, spread, (k, d))[rng.integers(k, size=n)]


def assert_every_label_is_the_nearest(trace):
    for centroids, labels in zip(trace.centroids, trace.labels):
        assert (costs(trace.points, centroids, trace.metric).argmin(axis=1) == labels).all()


def assert_same_run(a, b):
    for name in ("centroids", "labels", "epsilon", "assign_epsilon", "picks", "start_labels"):
        assert np.array_equal(getattr(a, name), getattr(b, name)), name
    for name in ("seed", "stop_reason", "converged_at", "empty_clusters"):
        assert getattr(a, name) == getattr(b, name), name
