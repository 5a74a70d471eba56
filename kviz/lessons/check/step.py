"""One iteration of a history, and whether any right iteration gives it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kviz.kmeans import Space
from kviz.kmeans.arrays import Floats, Indices

Flags = NDArray[np.bool_]

_MOST_WAYS, _MOST_LABELS = 4096, 1 << 22  # to share out tied points, tried one by one


class Step:
    """One iteration of a history: its (2, k, d) centroids, and how far each value may be off."""

    def __init__(self, space: Space, centroids: Floats, allowance: Floats) -> None:
        self.space, self.points, self.k = space, space.embedded, centroids.shape[1]
        self.written, self._as_given = centroids[1], (centroids, allowance)
        if space.metric.angular:
            turn = np.linalg.norm(allowance, axis=2) / np.linalg.norm(centroids, axis=2)
            allowance = np.broadcast_to(1.1 * turn[..., None], allowance.shape)
        self.before, self.given = space.metric.embed(centroids)
        self.doubt, self.allowance = allowance
        self.labels = space.metric.nearest(self.points, self.before)
        self.expected = self.centres(self.labels[None])[0]

    def if_rounded(self, decimals: int) -> Step:
        centroids, allowance = self._as_given
        return Step(self.space, centroids, allowance + 0.5 * 10.0**-decimals)

    def centres(self, labels: np.ndarray) -> Floats:
        """(ways, n) -> (ways, k, d), with NaN for an empty cluster."""
        labels = labels.astype(np.uint8)
        return self.space.centres(labels, self.k).locate(labels)

    def order(self) -> Indices | None:
        """Each cluster's row among the given centroids; None if no right iteration gives them."""
        if (order := pairing(self.agreement(self.expected))) is not None:
            return order
        choices = self._choices()
        torn = np.flatnonzero(choices.sum(axis=1) > 1)
        if not len(torn) or (order := pairing(self._within_reach(choices))) is None:
            return None
        options = [np.flatnonzero(row) for row in choices[torn[:64]]]
        if math.prod(map(len, options)) > min(_MOST_WAYS, _MOST_LABELS // self.points.size):
            return order
        ways = np.array(list(itertools.product(*options)))
        labels = np.tile(self.labels.astype(np.uint8), (len(ways), 1))
        labels[:, torn] = ways
        orders = (pairing(self.agreement(centres)) for centres in self.centres(labels))
        return next((order for order in orders if order is not None), None)

    def agreement(self, centres: Floats, spread: Floats | float = 0.0) -> Flags:
        """(k, d) -> (k, k): whether each centre, give or take `spread`, is each given centroid."""
        gaps = (
            np.abs(centres[:, None] - self.given) - np.broadcast_to(spread, centres.shape)[:, None]
        )
        agree = np.all(gaps <= self.allowance, axis=2)
        if (empty := np.isnan(centres[:, 0])).any():
            agree[empty] = self._refuges()[empty]
        return agree

    def compared(self) -> tuple[Floats, Flags]:
        """The expected centroids in the order of the given ones, and which of them differ."""
        agree, rows = self.agreement(self.expected), np.arange(self.k)
        order = pairing(agree, whole=False)
        assert order is not None
        back = rows if agree.trace() >= agree[rows, order].sum() else order.argsort()
        expected = np.where(np.isnan(self.expected), self.before, self.expected)[back]
        if self.space.metric.angular:
            expected *= np.linalg.norm(self.written, axis=1, keepdims=True)
        return expected, ~agree[back, rows]

    def on_points(self) -> Flags:
        """(k, n) whether each given centroid lies on each point."""
        pairs = zip(self.given, self.allowance)
        return np.array(
            [(np.abs(self.points - place) <= room).all(axis=1) for place, room in pairs]
        )

    def _refuges(self) -> Flags:
        """(k, k) where an empty cluster may go: nowhere, or anywhere among the data.

        The origin counts only if a point is there: it is what a sum of no points leaves behind.
        """
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        among = np.all(np.abs(self.given - self.given.clip(low, high)) <= self.allowance, axis=1)
        if not (elsewhere := self.given.any(axis=1)).all():
            among &= elsewhere | self.on_points().any(axis=1)
        gaps = np.abs(self.before[:, None] - self.given) - self.doubt[:, None]
        return np.all(gaps <= self.allowance, axis=2) | among

    def _choices(self) -> Flags:
        """(n, k) the clusters that each point can have joined, given ties and rounding."""
        metric = self.space.metric
        lengths = metric.length(metric.costs(self.points, self.before))
        play = metric.length(metric.between(self.doubt, np.zeros_like(self.doubt)))
        choices = lengths - play <= (lengths + play).min(axis=1, keepdims=True)
        if (empty := np.isnan(self.expected[:, 0])).any():
            # scikit-learn also takes the point that refills an empty cluster out of its old one.
            own = lengths.min(axis=1)
            for there in self.on_points():
                if there.any():
                    choices[np.where(there, own, -1).argmax()] |= empty
        return choices

    def _within_reach(self, choices: Flags) -> Flags:
        """As `agreement`, with the range of each coordinate over all ways to share the points."""
        metric, settled = self.space.metric, choices.sum(axis=1) == 1
        centre: Callable[[Floats], Any] = np.mean if metric.squared else np.median
        low, high = np.full((2, *self.given.shape), np.nan)
        for j in np.flatnonzero(choices.any(axis=0)):
            sure, maybe = (self.points[choices[:, j] & part].T for part in (settled, ~settled))
            low[j] = [_lowest(centre, a, b) for a, b in zip(sure, maybe)]
            high[j] = [-_lowest(centre, -a, -b) for a, b in zip(sure, maybe)]
        middle, spread = (low + high) / 2, (high - low) / 2
        if metric.angular:
            turn = np.linalg.norm(spread, axis=1) / (np.linalg.norm(middle, axis=1) + 1e-300)
            middle, spread = metric.embed(middle), 2 * turn[:, None]
        agree = self.agreement(middle, spread)
        if (may_be_empty := ~choices[settled].any(axis=0)).any():
            agree |= self._refuges() & may_be_empty[:, None]
        return agree


def _lowest(centre: Callable[[Floats], Any], sure: Floats, maybe: Floats) -> float:
    """The least mean or median of `sure` with any of `maybe`: only values below it help."""
    if not len(sure):
        return maybe.min()
    least = centre(sure)
    while (lower := centre(np.append(sure, maybe[maybe < least]))) < least:
        least = lower
    return least


def pairing(agree: Flags, whole: bool = True) -> Indices | None:
    """A column for each row, agreeing in all rows; or unless `whole`, in as many as can."""
    k = len(agree)
    if whole and not (agree.any(axis=0).all() and agree.any(axis=1).all()):
        return None
    owners = np.where(agree.diagonal(), np.arange(k), -1)

    def place(row: int, seen: set[int]) -> bool:
        for column in np.flatnonzero(agree[row]).tolist():
            if column not in seen:
                seen.add(column)
                if owners[column] < 0 or place(owners[column], seen):
                    owners[column] = row
                    return True
        return False

    unplaced = [row for row in np.flatnonzero(owners < 0).tolist() if not place(row, set())]
    owners[owners < 0] = unplaced
    return None if whole and unplaced else owners.argsort()
