"""Data made ready for clustering, once, for every start and every k."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from kviz.data.dataset import Dataset
from kviz.errors import KvizError, Message, Option
from kviz.methods.options import check_geometry
from kviz.trace.arrays import (
    HUGE_BLOCK,
    LARGE_BLOCK,
    Floats,
    Indices,
    Labels,
    blocks,
    frozen,
    magnitude,
)
from kviz.trace.limits import LARGEST, SMALLEST
from kviz.trace.metrics import METRICS
from kviz.words import count, number

T = TypeVar("T")

_NOTHING = 1e-145  # -0.0, and values whose differences have no square, are all at zero
_DIRECTION_DIGITS = 13  # beyond these, the directions (1, 2, 3) and (0.1, 0.2, 0.3) differ
_GLANCE = 1 << 12  # values, among which two nearly always differ


class Space:
    """The points as a method sees them, and the costs of clustering them.

    `points` (n, d) are standardized if that was asked for: data = points * scale + offset.
    `embedded` (n, d) are those as the metric measures them; centroids are always embedded.
    """

    def __init__(
        self,
        dataset: Dataset,
        metric: str = "euclidean",
        standardize: bool = False,
        weights: np.ndarray | None = None,
    ) -> None:
        """`weights`, (n,) whole numbers from 1, say how many times each point counts."""
        check_geometry(metric, standardize)
        self.dataset, self.metric, self.standardized = dataset, METRICS[metric], bool(standardize)
        self.n, self.d = dataset.points.shape
        self.weights = None if weights is None else frozen(np.array(weights, dtype=np.float64))
        points = np.ascontiguousarray(dataset.points)
        offset, scale = np.zeros(self.d), np.ones(self.d)
        if standardize:
            points, offset, scale = _standardized(points)
        self.points, self.offset, self.scale = frozen(points.view()), frozen(offset), frozen(scale)
        self.embedded = self.metric.embed(self.points)
        self._check_directions()
        self.largest = magnitude(self.embedded)
        self._check_range()
        self._cache: dict[object, Any] = {}

    def cached(self, build: Callable[[Space], T]) -> T:
        """`build(self)`, worked out once for all the runs on these points."""
        if build not in self._cache:
            self._cache[build] = build(self)
        return self._cache[build]

    def point_costs(self, centroids: Floats, labels: Labels) -> Floats:
        """(runs, k, d), (runs, n) -> (runs, n): from each point to its own centroid, unweighted."""
        runs, k, d = centroids.shape
        flat, first = centroids.reshape(-1, d), np.arange(runs)[:, None] * k
        costs = np.empty(labels.shape)
        for rows in blocks(self.n, runs * d):
            own = flat.take(labels[:, rows] + first, axis=0)
            costs[:, rows] = self.metric.between(own, self.embedded[rows])
        return costs

    def epsilon(self, centroids: Floats, labels: Labels) -> Floats:
        """(runs, k, d), (runs, n) -> (runs,)."""
        return self.weighted(self.point_costs(centroids, labels)).sum(axis=1)

    def weighted(self, values: Floats, which: slice | np.ndarray = slice(None)) -> Floats:
        """(..., m) values of the points `which`, each times its weight."""
        return values if self.weights is None else values * self.weights[which]

    def distinct(self, k: int, order: Indices | None = None) -> Indices:
        """The first `k` points of `order` that lie at different places; fewer if there are none."""
        # Look at a few first, and at ever more: on most data the first k differ already.
        total = self.n if order is None else len(order)
        found: dict[bytes, int] = {}
        start, step = 0, 2 * k
        while start < total and len(found) < k:
            stop = min(start + step, total)
            some = np.arange(start, stop) if order is None else order[start:stop]
            places = self.embedded.take(some, axis=0)
            if self.metric.angular:
                places = places.round(_DIRECTION_DIGITS)
            places[np.abs(places) < _NOTHING] = 0.0
            keys = places.view(f"V{8 * self.d}").ravel().tolist()
            if not found.keys() >= set(keys):
                for key, point in zip(keys, some.tolist()):
                    found.setdefault(key, point)
            start, step = stop, min(4 * step, 1 + LARGE_BLOCK // self.d)
        return np.array(list(found.values())[:k], dtype=np.intp)

    def farthest_points(self, centroids: Floats, labels: Labels, wanted: int) -> Indices:
        """The distinct points farthest from their own (k, d) centroids; ties go to the lowest."""
        costs = self.point_costs(centroids[None], labels[None])[0]
        if wanted == 1:
            return costs.argmax(keepdims=True)
        enough = wanted  # candidates, of which many may lie at one place
        while True:
            enough = min(16 * enough, self.n)
            far = (costs >= np.partition(costs, -enough)[-enough]).nonzero()[0]
            found = self.distinct(wanted, far[np.argsort(-costs[far], kind="stable")])
            if len(found) == wanted or enough == self.n:
                return found

    @property
    def place_name(self) -> str:
        return "distinct direction" if self.metric.angular else "distinct point"

    def check_room_for(self, k: int) -> None:
        found = len(self.distinct(k))
        if found < k:
            noun = self.place_name
            raise KvizError(
                f"k={k} needs {count(k, noun)}, but the data has only {count(found, noun)}.",
                Message("Try {}.", Option("k", found)),
            )

    def _check_directions(self) -> None:
        if self.metric.angular and (zero := np.isnan(self.embedded[:, 0])).any():
            row = int(self.dataset.rows[zero.argmax()])
            when = " once standardized" if self.standardized else ""
            raise KvizError(
                f"Row {row + 1} (index {row}) is all zeros{when}, so it has no direction for the "
                "cosine metric.",
                "Remove that row, or choose another metric.",
            )

    def _check_range(self) -> None:
        remedy = Message("Rescale the data, or use {}.", Option("standardize", True))
        if self.largest > LARGEST:
            raise KvizError(
                f"The data reaches {number(self.largest)}, and the limit is {number(LARGEST)}.",
                remedy,
            )
        extent = 0.0
        for rows in blocks(self.n, self.d, _GLANCE):
            extent = max(extent, magnitude(self.embedded[rows] - self.embedded[0]))
            if extent >= SMALLEST:
                return
        if extent and not self.metric.angular:
            raise KvizError(
                f"The points differ by only {number(extent)}, and the limit is {number(SMALLEST)}.",
                remedy,
            )


def _standardized(points: Floats) -> tuple[Floats, Floats, Floats]:
    """(n, d) -> the points with mean 0 and variance 1, and each column's offset and scale.

    As in scikit-learn's StandardScaler, a column that is constant, to within the rounding of its
    mean, keeps a scale of 1.
    """
    n, d = points.shape
    result, offset, scale = np.empty((n, d)), np.empty(d), np.empty(d)
    eps = np.finfo(np.float64).eps
    for group in blocks(d, n, 2 * HUGE_BLOCK):
        columns = np.array(points[:, group].T, order="C")
        # An exact change of units, after which no square overflows or vanishes.
        power = np.frexp(np.abs(columns).max(axis=1))[1]
        np.ldexp(columns, -power[:, None], out=columns)
        mean = columns.mean(axis=1)
        mean += (columns - mean[:, None]).mean(axis=1)  # what rounding left over
        columns -= mean[:, None]
        variance = columns.var(axis=1)
        constant = variance <= n * eps * variance + (n * mean * eps) ** 2
        spread = np.where(constant, 1.0, np.sqrt(variance))
        columns /= spread[:, None]
        columns[constant] = np.ldexp(columns[constant], power[constant, None])
        result[:, group] = columns.T
        offset[group] = np.ldexp(mean, power)
        scale[group] = np.ldexp(spread, np.where(constant, 0, power))
    return result, offset, scale
