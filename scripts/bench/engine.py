"""Recording beside scikit-learn's Lloyd from the same start, and the trace file."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from bench.measure import Result, best_time, process
from kviz import Trace, data, load, methods

K = 8
MAX_ITER = 70

RECORD_A_MILLION = f"""
import numpy as np
from kviz import data, methods
points = np.random.default_rng(0).normal(size=(1_000_000, 2))
methods.run(data.read(points), {K}, iterations={MAX_ITER})
"""


def run() -> Iterator[Result]:
    for n, d in ((100_000, 2), (100_000, 3), (1_000_000, 2), (1_000_000, 3), (100_000, 32)):
        blobs = make_blobs(n, d, centers=K, cluster_std=1.5, random_state=1)[0]
        yield _beside_scikit_learn("blobs", blobs)
        yield _beside_scikit_learn("noise", np.random.default_rng(0).random((n, d)))
    yield from _a_million_points()


def _beside_scikit_learn(kind: str, points: np.ndarray) -> Result:
    n, d = points.shape
    start = points[np.random.default_rng(0).choice(n, K, replace=False)]
    model = KMeans(K, init=start, n_init=1, tol=0, max_iter=MAX_ITER)

    def record() -> Trace:
        return methods.run(data.read(points), init=start, max_iter=MAX_ITER)

    repeats = 2 if points.size > 1e6 else 5
    seconds, peer_seconds = (
        best_time(record, repeats),
        best_time(lambda: model.fit(points), repeats),
    )
    trace = record()
    if trace.n_iter != model.n_iter_ or not np.allclose(
        trace.centroids[-1], model.cluster_centers_
    ):
        raise AssertionError(f"The runs on {kind}, {n:,} × {d}, differ.")
    return Result(
        f"record {n:,} × {d}, {kind}, k={K}",
        seconds,
        "scikit-learn",
        peer_seconds,
        target=2 if d <= 3 else 0.7,
        note=f"{trace.n_iter} iterations",
    )


def _a_million_points() -> Iterator[Result]:
    seconds, megabytes = process(["-c", RECORD_A_MILLION], repeats=1)
    work = f"1,000,000 × 2, {MAX_ITER} iterations"
    yield Result(f"record {work}, in a new process", seconds, note=f"peak {megabytes:.0f} MB")
    points = np.random.default_rng(0).normal(size=(1_000_000, 2))
    trace = methods.run(data.read(points), K, iterations=MAX_ITER)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.npz")
        seconds = best_time(lambda: trace.save(path))
        yield Result(f"save {work}", seconds, note=f"{path.stat().st_size / 1e6:.1f} MB file")
        yield Result(f"load {work}", best_time(lambda: load(path)))
