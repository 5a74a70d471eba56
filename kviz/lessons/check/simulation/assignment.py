"""The assign step of a program under test, and the points that it could have put elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kviz.methods import Space
from kviz.methods.lloyd.bounds import Assigner
from kviz.methods.lloyd.centres import Centres, track_centres
from kviz.methods.lloyd.float32 import filter_for
from kviz.trace import Metric
from kviz.trace.arrays import Floats, Indices, Labels, blocks

Lengths = Callable[[Floats, Floats], Floats]  # (b, d) points, (k, d) centroids -> (b, k)

BLOCK = 1 << 17  # values; no table of points by centroids is larger


def lengths_by(metric: Metric) -> Lengths:
    return lambda points, before: metric.length(metric.costs(points, before))


class Clusters(NamedTuple):
    """Some ways to assign the points, with the right centres of each."""

    labels: Labels  # (ways, n)
    centres: Floats  # (ways, k, d), with NaN for an empty cluster
    sizes: Floats  # (ways, k, 1)
    before: Floats  # (k, d) the centroids that the points were assigned to

    @classmethod
    def of(
        cls, space: Space, labels: Labels, before: Floats, tracker: Centres | None = None
    ) -> Clusters:
        tracker = tracker or track_centres(space, labels, len(before))
        return cls(labels, tracker.locate(labels), tracker.sizes[..., None].copy(), before)


class Assignment:
    """Each point joins the centroid at the least of any `lengths`."""

    def __init__(self, space: Space, lengths: Lengths) -> None:
        self.space, self._lengths = space, lengths

    def lengths(self, which: slice | Indices, before: Floats) -> Floats:
        """(b, k) from `which` points to each centroid."""
        return self._lengths(self.space.points[which], before)

    def clusters(self, before: Floats) -> Clusters:
        """With ties to the lowest index."""
        labels = np.empty((1, self.space.n), dtype=np.uint8)
        for rows in blocks(self.space.n, before.size, BLOCK):
            labels[0, rows] = self.lengths(rows, before).argmin(axis=1)
        return Clusters.of(self.space, labels, before)

    def close_calls(self, before: Floats, margin: Callable[[Floats, Floats], Floats]) -> Indices:
        """At least the points whose runner-up is within `margin(points, their least lengths)`."""
        return np.arange(self.space.n)


class NearestAssignment(Assignment):
    """The right assignment, through the engine, which looks only at points that may switch."""

    def __init__(self, space: Space) -> None:
        super().__init__(space, lengths_by(space.metric))
        self._last: Clusters | None = None

    def clusters(self, before: Floats) -> Clusters:
        last = self._last
        if last is not None and np.array_equal(before, last.before):
            return last
        if last is None or before.shape != last.before.shape:
            self._assigner = Assigner(self.space, before[None])
            self._tracker = track_centres(self.space, self._assigner.labels, len(before))
        else:
            self._tracker.switch(self._assigner.assign(before[None]))
        self._last = Clusters.of(self.space, self._assigner.labels.copy(), before, self._tracker)
        return self._last

    def close_calls(self, before: Floats, margin: Callable[[Floats, Floats], Floats]) -> Indices:
        space, metric = self.space, self.space.metric
        if (
            space.n * before.size <= BLOCK
            or (factors := filter_for(space).factors(before[None])) is None
        ):
            return super().close_calls(before, margin)
        close = np.empty(space.n, dtype=bool)
        for rows in blocks(space.n, space.d, BLOCK):
            (labels,), (gaps,) = filter_for(space).guess(factors, rows)
            points = space.embedded[rows]
            least = metric.length(metric.between(before[labels], points))
            close[rows] = gaps <= margin(points, least) * filter_for(space).scale
        return np.flatnonzero(close)
