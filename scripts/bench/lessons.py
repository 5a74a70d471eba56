"""The elbow sweep and colour quantization, beside scikit-learn."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from bench.inputs import photo
from bench.measure import Result, allocated, best_time
from kviz import data
from kviz.lessons.quantize.palette import find_palette, nearest_colour
from kviz.lessons.sweep import sweep

COLOURS = 16


def run() -> Iterator[Result]:
    yield _elbow(data.read("iris").points)
    yield _elbow(make_blobs(100_000, centers=5, cluster_std=1.5, random_state=1)[0])
    yield _quantize(photo(2_000_000).reshape(-1, 3))
    large = photo(12_000_000).reshape(-1, 3)
    yield Result(
        f"palette and indices, 12 megapixels, k={COLOURS}",
        best_time(lambda: _recolour(large), 1),
        note=f"{allocated(lambda: _recolour(large)):.0f} MB allocated",
    )


def _elbow(points: np.ndarray) -> Result:
    ours, theirs = sweep(data.read(points)), {}

    def loop() -> None:
        for k in ours.ks:
            # Like the sweep, this needs only one start for k=1.
            model = KMeans(k, n_init=ours.n_init if k > 1 else 1, random_state=0).fit(points)
            theirs[k] = model.inertia_
            if k > 1:
                sample = ours.silhouette_sample
                silhouette_score(points, model.labels_, sample_size=sample, random_state=0)

    seconds, peer_seconds = best_time(lambda: sweep(data.read(points)), 2), best_time(loop, 1)
    worst = (ours.sse / list(theirs.values())).max() - 1
    return Result(
        f"elbow, {len(points):,} points, {ours.n_init} starts for each k",
        seconds,
        "scikit-learn loop",
        peer_seconds,
        target=2,
        note=f"ε at worst {worst:+.2%}",
    )


def _quantize(pixels: np.ndarray) -> Result:
    points, model = pixels.astype(np.float64), KMeans(COLOURS, random_state=0)
    seconds = best_time(lambda: _recolour(pixels), 2)
    peer_seconds = best_time(lambda: model.fit(points), 1)
    palette, indices = _recolour(pixels)
    error = np.square(points - palette[indices]).sum()
    return Result(
        f"palette and indices, 2 megapixels, k={COLOURS}",
        seconds,
        "scikit-learn",
        peer_seconds,
        target=2,
        note=f"error {error / model.inertia_ - 1:+.2%}",
    )


def _recolour(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    palette = find_palette(pixels, COLOURS).centroids[-1]
    return palette, nearest_colour(pixels, palette)
