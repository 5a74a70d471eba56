"""The one point whose distances are written out, chosen so that they are easy to read."""

from __future__ import annotations

import numpy as np

from kviz.data.dataset import Points
from kviz.story.panels import Indices, Measure
from kviz.story.view.view import View
from kviz.trace import METRICS
from kviz.words import distinct_numbers

_CANDIDATES = 150
_WRITTEN = 5  # distances; more would hide the points
_ALONG = 0.55  # how far along its line a distance is written


def first_measure(view: View) -> Measure:
    trace = view.trace
    rows = np.unique(np.linspace(0, len(view.xy) - 1, _CANDIDATES).astype(int))
    distances = METRICS[trace.metric].distances(trace.points[rows], trace.centroids[0])
    written = np.argsort(distances, axis=1, kind="stable")[:, : _WRITTEN if trace.k <= 12 else 3]
    best = int(_clarity(view, rows, distances, written).argmax())
    point, shown = int(rows[best]), written[best]

    starts = np.tile(view.xy[point], (trace.k, 1))
    if view.kind == "line":
        # Along a number line the lines would lie on one another, so they are stacked.
        rank = np.argsort(np.argsort(distances[best], kind="stable"))
        starts[:, 1] = view.bounds.top * (0.9 - 0.6 * rank / max(trace.k, _WRITTEN))
    ends = view.reach(starts, view.track[0])
    texts = dict(zip(shown.tolist(), distinct_numbers(distances[best, shown])))
    return Measure(
        point=point,
        nearest=int(trace.labels[0][point]),
        tied=bool(distances[best, shown[0]] == distances[best, shown[1]]),
        starts=starts,
        ends=ends,
        texts=tuple(texts.get(cluster, "") for cluster in range(trace.k)),
    )


def _clarity(view: View, rows: Indices, distances: Points, written: Indices) -> Points:
    """For each candidate, the least gap between the point, its centroids and its texts."""
    point = view.in_unit_square(view.xy[rows])[:, None]
    centroids = view.in_unit_square(view.track[0])[written]
    if view.kind == "line":
        gap = np.abs(point - centroids)[..., 0].min(axis=1).clip(max=0.15)
    else:
        texts = point + (centroids - point) * _ALONG
        everything = np.concatenate([texts, centroids, point], axis=1)
        gaps = np.linalg.norm(texts[:, :, None] - everything[:, None], axis=3)
        own = np.arange(written.shape[1])
        gaps[:, own, own] = np.inf
        gap = gaps.min(axis=(1, 2)).clip(max=0.13)
        gap *= 1 - 0.5 * np.abs(point[:, 0] - 0.5).max(axis=1)
    nearest, second = np.take_along_axis(distances, written[:, :2], axis=1).T
    # The nearest must be plainly so, on the page as well as in the numbers.
    seen = np.linalg.norm((view.xy[rows, None] - view.track[0][written]) / view.scale, axis=2)
    plain = (nearest < 0.85 * second) & ((seen.argmin(axis=1) == 0) | (view.kind == "line"))
    return gap * np.where(plain, 1, 0.3)
