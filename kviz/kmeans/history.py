"""One run's steps, taken from the loop's log, and the cost after each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kviz.kmeans.arrays import Floats, blocks, magnitude
from kviz.kmeans.labels import LabelHistory
from kviz.kmeans.lloyd import Run
from kviz.kmeans.space import Space

_FEW_VALUES = 2_000  # up to here, every cost is summed as it would be by hand


@dataclass(frozen=True)
class History:
    centroids: Floats  # (n_iter + 1, k, d)
    labels: LabelHistory
    costs: Floats  # (n_iter, 2): after the assign step and after the update


def history_of(space: Space, run: Run) -> History:
    places, stiffness, switches, left = [run.start], [], [], []
    for entry in run.log[: run.referee.n_iter]:
        row = entry.runs.searchsorted(run.index)
        span = slice(*entry.cuts[row : row + 2])
        places.append(entry.centroids[row])
        switches.append((entry.point[span], entry.new[span]))
        left.append(entry.old[span])
        if entry.stiffness is not None:
            stiffness.append(entry.stiffness[row])
    centroids, labels = np.array(places), LabelHistory.of(run.first_labels, switches[1:])
    if stiffness and space.points.size > _FEW_VALUES and _well_resolved(space, centroids, run):
        falls = np.empty((len(labels), 2))
        falls[:, 0] = _assign_falls(space, centroids, labels, np.concatenate(left))
        falls[:, 1] = (stiffness * space.metric.between(centroids[1:], centroids[:-1])).sum(axis=1)
        # Adding the falls backwards from the exact last cost never cancels.
        costs = np.append(run.epsilon, falls.ravel()[:0:-1]).cumsum()[::-1]
    else:
        # No step can raise the cost, though the rounding of a long sum can make it seem to.
        costs = np.maximum.accumulate(summed_costs(space, centroids, labels).ravel()[::-1])[::-1]
    return History(centroids, labels, costs.reshape(-1, 2))


def summed_costs(space: Space, centroids: Floats, labels: LabelHistory) -> Floats:
    """(n_iter, 2) costs, each summed over all the points."""
    costs = np.empty((len(labels), 2))
    for part in blocks(len(labels), space.points.size):
        some = labels[part]
        costs[part, 0] = space.epsilon(centroids[:-1][part], some)
        costs[part, 1] = space.epsilon(centroids[1:][part], some)
    return costs


def _well_resolved(space: Space, centroids: Floats, run: Run) -> bool:
    """Whether the rounding of a centroid is nothing beside the size of a cluster."""
    total = space.n if space.weights is None else space.weights.sum()
    return magnitude(centroids[1:]) < 1e4 * np.sqrt(run.epsilon / total)


def _assign_falls(
    space: Space, centroids: Floats, labels: LabelHistory, left: np.ndarray
) -> Floats:
    """What the points that switched gained in each assign step."""
    k = centroids.shape[1]
    flat, ends = centroids.reshape(-1, space.d), labels.switched.cumsum() - space.n
    falls = np.zeros(len(labels))
    for part in blocks(len(left), space.d):
        counts = np.diff(ends.clip(part.start, part.stop), prepend=part.start)
        iteration = np.arange(len(labels)).repeat(counts)
        first, which = iteration * k, labels.points[part]
        points = space.embedded.take(which, axis=0)
        gains = space.metric.between(points, flat.take(first + left[part], axis=0))
        gains -= space.metric.between(points, flat.take(first + labels.clusters[part], axis=0))
        begins = (counts.cumsum() - counts)[counts > 0]
        falls[counts > 0] += np.add.reduceat(space.weighted(gains, which), begins)
    return falls
