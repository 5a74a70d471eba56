"""How much nearer points are to their own cluster than to the next one."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from kviz.trace import METRICS
from kviz.trace.arrays import HUGE_BLOCK, Floats, blocks

_MOST_POINTS = 5_000
_FEWEST_POINTS = 1_000
_MOST_TERMS = 10 * _MOST_POINTS**2  # pairs × columns
_MOST_MEMBERSHIPS = 1 << 23  # points × clusters in one table of 0 and 1, which is 64 MB
_SHORT_ROW = 8  # with fewer columns, distances are summed column by column


def sample_size(n: int, d: int) -> int | None:
    """How many points stand in for all, since every pair is measured; None if all take part."""
    affordable = math.isqrt(_MOST_TERMS // d) // 100 * 100  # in round hundreds
    most = max(_FEWEST_POINTS, min(_MOST_POINTS, affordable))
    return most if n > most else None


def silhouettes(
    points: Floats, labellings: Sequence[np.ndarray], metric: str = "euclidean", seed: int = 0
) -> Floats:
    """The mean silhouette of each (n,) labelling, on one sample of `sample_size` points.

    A point alone in its cluster scores 0. A labelling with one cluster has no silhouette: NaN.
    """
    if size := sample_size(*points.shape):
        sample = np.random.default_rng(seed).choice(len(points), size, replace=False)
        points, labellings = points[sample], [labels[sample] for labels in labellings]
    n, measure = len(points), METRICS[metric]
    points = np.asfortranarray(points) if points.shape[1] < _SHORT_ROW else points
    clusters = [np.unique(labels, return_inverse=True)[1] for labels in labellings]
    members = [(labels[:, None] == np.arange(labels.max() + 1)) for labels in clusters]
    sizes = [member.sum(axis=0) for member in members]
    totals = np.zeros(len(clusters))
    # The distances are the costly part, so many labellings share them.
    for group in blocks(len(clusters), n * max(map(len, sizes)), _MOST_MEMBERSHIPS):
        table = np.hstack(members[group], dtype=np.float64)
        ends = np.cumsum([len(size) for size in sizes[group]])
        for rows in blocks(n, n, HUGE_BLOCK):
            sums = np.split(measure.distances(points[rows], points) @ table, ends[:-1], axis=1)
            for i, part in enumerate(sums, group.start):
                totals[i] += _scores(part, clusters[i][rows], sizes[i]).sum()
    return totals / n


def _scores(sums: Floats, labels: np.ndarray, sizes: np.ndarray) -> Floats:
    """(m, k) sums of the distances from some points to each cluster -> (m,)."""
    if len(sizes) == 1:
        return np.full(len(labels), np.nan)
    own, others = (np.arange(len(labels)), labels), sizes[labels] - 1
    within = sums[own] / np.maximum(others, 1)
    means = sums / sizes
    means[own] = np.inf
    beside = means.min(axis=1)
    larger = np.maximum(within, beside)
    return np.where(others > 0, (beside - within) / np.where(larger > 0, larger, 1), 0.0)
