"""Each way to measure distance. A point's cost is what it adds to epsilon."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kviz.trace.arrays import LARGE_BLOCK, Floats, blocks

_FEW_COLUMNS = 8  # below this NumPy sums in order too, so both ways give the same bits
_UNIT_ROUNDING = 4e-15  # the most by which a unit vector's squared length differs from 1


@dataclass(frozen=True)
class Metric:
    name: str
    centre_name: str
    cost_name: str
    squared: bool  # a cost sums the squares of the differences, not their absolute values
    angular: bool = False  # only directions count; 1 − cos is half the squared chord

    def distances(self, points: ArrayLike, centroids: ArrayLike) -> Floats:
        """(n, d), (k, d) -> (n, k) as a person would write them: not squared; 1 − cos."""
        costs = self.costs(points, centroids)
        return np.sqrt(costs) if self.squared and not self.angular else costs

    def costs(self, points: ArrayLike, centroids: ArrayLike) -> Floats:
        """(n, d), (k, d) -> (n, k): what each point would add to epsilon in each cluster."""
        points, centroids = self.embed(points), self.embed(centroids)
        costs = np.empty((len(points), len(centroids)))
        for rows in blocks(len(points), centroids.size):
            costs[rows] = self.between(centroids[:, None], points[rows]).T
        return costs

    def nearest(self, points: ArrayLike, centroids: ArrayLike) -> np.ndarray:
        """(n, d), (k, d) -> (n,). Ties go to the lowest index."""
        points, centroids = self.embed(points), self.embed(centroids)
        labels = np.empty(len(points), dtype=np.intp)
        for rows in blocks(len(points), centroids.size, LARGE_BLOCK):
            labels[rows] = self.between(centroids[:, None], points[rows]).argmin(axis=0)
        return labels

    def embed(self, points: ArrayLike) -> Floats:
        """(..., d) points as `between` wants them: of length 1 if only directions count."""
        floats = np.asarray(points, dtype=np.float64)
        return unit_vectors(floats) if self.angular else floats

    def between(self, a: Floats, b: Floats) -> Floats:
        """The cost between embedded points (..., d) that broadcast. This defines "nearest"."""
        term = np.square if self.squared else np.abs
        if a.shape[-1] >= _FEW_COLUMNS:
            differences = np.subtract(a, b, order="C")
            total = term(differences, out=differences).sum(axis=-1)
        else:
            total = a[..., 0] - b[..., 0]
            term(total, out=total)
            for column in range(1, a.shape[-1]):
                differences = a[..., column] - b[..., column]
                total += term(differences, out=differences)
        return total / 2 if self.angular else total

    def length(self, costs: Floats) -> Floats:
        """Costs as lengths that obey the triangle inequality."""
        if not self.squared:
            return costs
        return np.sqrt(2 * costs if self.angular else costs)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("euclidean", "mean", "sum of squared distances", squared=True),
        Metric("manhattan", "median", "sum of Manhattan distances", squared=False),
        Metric(
            "cosine",
            "mean direction",
            "sum of cosine distances",
            squared=True,
            angular=True,
        ),
    )
}


def unit_vectors(vectors: Floats) -> Floats:
    """(..., d) scaled to length 1; NaN for a zero vector. Applying it twice changes nothing."""
    d = vectors.shape[-1]
    flat = vectors.reshape(-1, d)
    units = np.empty(flat.shape)
    with np.errstate(invalid="ignore", over="ignore", under="ignore"):
        for rows in blocks(len(flat), d):
            block = np.ascontiguousarray(flat[rows])
            # Dividing by the largest entry first keeps the squares in range at any scale.
            scaled = block / np.abs(block).max(axis=1, keepdims=True)
            scaled /= np.sqrt(np.square(scaled).sum(axis=1, keepdims=True))
            already = np.abs(np.square(block).sum(axis=1, keepdims=True) - 1) < _UNIT_ROUNDING
            units[rows] = np.where(already, block, scaled)
    return units.reshape(vectors.shape)
