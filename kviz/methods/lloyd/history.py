"""One run's steps, taken from the loop's log, and the cost after each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from kviz.methods.lloyd.costs import costs_from_first
from kviz.methods.lloyd.loop import Run
from kviz.methods.space import Space
from kviz.trace import Trace
from kviz.trace.arrays import Floats, blocks
from kviz.trace.labels import LabelHistory


@dataclass(frozen=True)
class History:
    centroids: Floats  # (n_iter + 1, k, d)
    labels: LabelHistory
    costs: Floats  # (n_iter, 2): after the assign step and after the update


def history_of(space: Space, run: Run) -> History:
    places, factors, switches = [run.start], [], []
    for entry in run.log[: run.referee.n_iter]:
        row = entry.runs.searchsorted(run.index)
        span = slice(entry.cuts[row], entry.cuts[row + 1])
        places.append(entry.centroids[row])
        switches.append((entry.point[span], entry.new[span]))
        if entry.stiffness is not None:
            factors.append(entry.stiffness[row])
    centroids, labels = np.array(places), LabelHistory.of(run.first_labels, switches[1:])
    stiffness = np.array(factors)
    backwards = costs_from_first(
        space, run.epsilon, centroids[:0:-1], stiffness[::-1] if factors else None
    )
    if backwards is None:
        costs = summed_costs(space, centroids, labels)
    else:
        falls = (stiffness * space.metric.between(centroids[1:], centroids[:-1])).sum(axis=1)
        costs = np.column_stack([backwards[::-1] + falls, backwards[::-1]])
    # No step can raise the cost, though rounding can make it seem to.
    costs = np.maximum.accumulate(costs.ravel()[::-1])[::-1]
    return History(centroids, labels, costs.reshape(-1, 2))


def summed_costs(space: Space, centroids: Floats, labels: LabelHistory) -> Floats:
    """(n_iter, 2) costs, each summed over all the points."""
    costs = np.empty((len(labels), 2))
    for part in blocks(len(labels), space.points.size):
        some = labels[part]
        costs[part, 0] = space.epsilon(centroids[:-1][part], some)
        costs[part, 1] = space.epsilon(centroids[1:][part], some)
    return costs


def trace_of(space: Space, history: History, **details: Any) -> Trace:
    data = space.dataset
    return Trace(
        points=space.points,
        columns=data.columns,
        rows=data.rows,
        offset=space.offset,
        scale=space.scale,
        standardized=space.standardized,
        account=data.account,
        name=data.name,
        truth=data.truth,
        path=data.path,
        source=data.source,
        weights=space.weights,
        metric=space.metric.name,
        centroids=history.centroids,
        labels=history.labels,
        assign_epsilon=history.costs[:, 0].copy(),
        epsilon=history.costs[:, 1].copy(),
        **details,
    )
