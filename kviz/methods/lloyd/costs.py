"""Epsilon after each step, from the centroids alone where that is accurate.

Under a squared metric, epsilon (the scatter within clusters) and the scatter between the centres
add up to a constant. So one cost summed over the points gives every other, as long as rounding
leaves enough of the difference.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from kviz.methods.runs import summed_costs
from kviz.methods.space import Space
from kviz.trace.arrays import Floats, magnitude
from kviz.trace.labels import LabelHistory

_FEW_VALUES = 2_000  # up to here, every cost is summed as it would be by hand
_MOST_LOSS = 1e5  # of float64's precision of 1e16: five of its sixteen digits


class Snapshot(NamedTuple):
    """A run just after an update."""

    epsilon: float
    centres: Floats  # (k, d)
    masses: Floats  # (k,), as `Centres.masses` gives them


def cost_from(space: Space, known: Snapshot, centres: Floats, masses: Floats) -> float | None:
    """The cost after another update of the same run, or None if it has to be summed."""
    both = np.array([known.centres, centres]), np.array([known.masses, masses])
    costs = _costs_from_first(space, known.epsilon, *both)
    return None if costs is None else float(costs[1])


def step_costs(
    space: Space, centroids: Floats, labels: LabelHistory, masses: Floats | None, last: float
) -> Floats:
    """(n_iter + 1, k, d) centroids, (n_iter, k) masses and the last cost -> (n_iter, 2) costs."""
    backwards = (
        None if masses is None else _costs_from_first(space, last, centroids[:0:-1], masses[::-1])
    )
    if masses is None or backwards is None:
        costs = summed_costs(space, centroids, labels)
    else:
        falls = (masses * space.metric.between(centroids[1:], centroids[:-1])).sum(axis=1)
        costs = np.column_stack([backwards[::-1] + falls, backwards[::-1]])
    # No step of Lloyd's can raise the cost, though rounding can make it seem to.
    return np.maximum.accumulate(costs.ravel()[::-1])[::-1].reshape(-1, 2)


def _costs_from_first(space: Space, first: float, centres: Floats, masses: Floats) -> Floats | None:
    """(m, k, d) centres, their (m, k) masses and the first one's cost -> (m,) costs, or None."""
    if space.points.size <= _FEW_VALUES:
        return None
    offsets = centres if space.metric.angular else centres - centres[0].mean(axis=0)
    scatter = (masses * np.square(offsets).sum(axis=2)).sum(axis=1)
    costs = first + (scatter[0] - scatter)
    # A centre's rounding grows with its distance from zero, and counts once for every point.
    total = masses.sum(axis=1).max()
    rounded = max(
        first, magnitude(centres) * (magnitude(offsets) * total + first**0.5 * total**0.5)
    )
    return costs if rounded < _MOST_LOSS * costs.min() else None
