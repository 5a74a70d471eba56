"""The worked examples of the first iteration, chosen so that they are easy to read."""

from __future__ import annotations

import numpy as np

from kviz.data.dataset import Points
from kviz.story.marks import LABEL_ALONG, Indices
from kviz.story.overlays.explanations import Distances, Guides, Spokes
from kviz.story.view.view import View
from kviz.trace import METRICS, Trace
from kviz.words import distinct_numbers

_CANDIDATES = 150  # points, of which the clearest is measured
_CLEAR_ON_LINE, _CLEAR = 0.15, 0.13  # shares of the plot; a wider gap is no clearer
_PLAINLY_NEARER = 0.85  # the nearest distance over the next
_WRITTEN = 5  # distances; more would hide the points
_MOST_SPOKES, _CROWD = 90, 1000  # half as many among more points, where they would only thicken it
_MOST_GUIDED = 8  # clusters
_GUIDE_SAMPLE = 5000  # points; enough to tell how wide a cluster is


def first_distances(trace: Trace, view: View) -> tuple[Distances, bool]:
    """One point's distances to the starting centroids, and whether the nearest two tie."""
    rows = np.unique(np.linspace(0, len(view.xy) - 1, _CANDIDATES).astype(int))
    distances = METRICS[trace.metric].distances(trace.points[rows], trace.centroids[0])
    written = np.argsort(distances, axis=1, kind="stable")[:, : _WRITTEN if trace.k <= 12 else 3]
    best = int(_clarity(view, rows, distances, written).argmax())
    point, shown = int(rows[best]), written[best]

    starts = np.tile(view.xy[point], (trace.k, 1))
    if view.kind == "line":
        # Along a number line the lines would lie on one another, so they are stacked, from
        # nine tenths of the height downwards.
        rank = np.argsort(np.argsort(distances[best], kind="stable"))
        starts[:, 1] = view.bounds.top * (0.9 - 0.6 * rank / max(trace.k, _WRITTEN))
    ends = view.reach(starts, view.track[0])
    texts = dict(zip(shown.tolist(), distinct_numbers(distances[best, shown])))
    overlay = Distances(
        view.xy[[point]],
        view.track[0],
        starts,
        ends,
        texts=tuple(texts.get(cluster, "") for cluster in range(trace.k)),
        nearest=int(trace.labels[0][point]),
    )
    return overlay, bool(distances[best, shown[0]] == distances[best, shown[1]])


def _clarity(view: View, rows: Indices, distances: Points, written: Indices) -> Points:
    """For each candidate, the least gap between the point, its centroids and its texts."""
    point = view.in_unit_square(view.xy[rows])[:, None]
    centroids = view.in_unit_square(view.track[0])[written]
    if view.kind == "line":
        gap = np.abs(point - centroids)[..., 0].min(axis=1).clip(max=_CLEAR_ON_LINE)
    else:
        texts = point + (centroids - point) * LABEL_ALONG[0]
        everything = np.concatenate([texts, centroids, point], axis=1)
        gaps = np.linalg.norm(texts[:, :, None] - everything[:, None], axis=3)
        own = np.arange(written.shape[1])
        gaps[:, own, own] = np.inf
        gap = gaps.min(axis=(1, 2)).clip(max=_CLEAR)
        gap *= 1 - 0.5 * np.abs(point[:, 0] - 0.5).max(axis=1)  # the middle is best
    nearest, second = np.take_along_axis(distances, written[:, :2], axis=1).T
    # The nearest must be plainly so, on the page as well as in the numbers.
    seen = np.linalg.norm((view.xy[rows, None] - view.track[0][written]) / view.scale, axis=2)
    plain = (nearest < _PLAINLY_NEARER * second) & (
        (seen.argmin(axis=1) == 0) | (view.kind == "line")
    )
    return gap * np.where(plain, 1, 0.3)


def first_spokes(trace: Trace, view: View, state: int) -> Spokes:
    """From a sample of the points to their centroids, as those go from the start to `state`."""
    n = len(view.xy)
    most = min(n, _MOST_SPOKES if n <= _CROWD else _MOST_SPOKES // 2)
    points = np.sort(np.random.default_rng(0).choice(n, most, replace=False))
    return Spokes(view.xy[points], trace.labels[0][points], view.track[0], view.track[state])


def first_guides(trace: Trace, view: View) -> Guides | None:
    """Lines that cross at each first centre, as wide as its cluster."""
    # On a PCA plane the mean still lies where its guides cross, but a median does not.
    crossing = trace.metric == "euclidean" or (trace.metric == "manhattan" and view.columns)
    if not crossing or trace.k > _MOST_GUIDED:
        return None
    sample = slice(None, None, 1 + len(view.xy) // _GUIDE_SAMPLE)
    labels, xy = trace.labels[0][sample], view.xy[sample]
    overhang = 0.04 * np.ptp(np.reshape(view.bounds, (2, 2)), axis=1)
    lines, clusters = [], list[int]()
    for cluster in np.unique(labels).tolist():
        (x, y), own = view.track[1, cluster], xy[labels == cluster]
        (left, bottom), (right, top) = own.min(axis=0) - overhang, own.max(axis=0) + overhang
        if view.kind == "line":
            lines += [[(x, 0), (x, view.bounds.top)]]
        else:
            lines += [[(x, bottom), (x, top)], [(left, y), (right, y)]]
        clusters += [cluster] * (len(lines) - len(clusters))
    ends = np.array(lines)
    return Guides(ends[:, 0], ends[:, 1], np.array(clusters))
