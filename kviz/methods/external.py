"""A trace of centroids that another program recorded."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np

from kviz.data import Dataset, read
from kviz.errors import KvizError
from kviz.methods.lloyd.bounds import Assigner
from kviz.methods.lloyd.centres import centres_of
from kviz.methods.lloyd.history import History, summed_costs, trace_of
from kviz.methods.space import Space
from kviz.methods.starts import as_numbers, check_width, embedded
from kviz.trace.arrays import Floats, Labels
from kviz.trace.labels import LabelHistory
from kviz.trace.limits import MAX_K, most_iterations, whole_number
from kviz.trace.trace import Trace


def from_centroids(
    points: Any, history: object, metric: str, columns: Sequence[str] | None
) -> Trace:
    """As `follow`, for points from any source."""
    dataset = points if isinstance(points, Dataset) else read(points, columns=columns)
    return follow(Space(dataset, metric), history)


def follow(space: Space, history: object) -> Trace:
    """Take the centroids as they are, right or wrong, and work out the labels and the costs."""
    centroids = _checked(space, history)
    places = embedded("history", centroids, space)
    assigner = Assigner(space, places[:1])
    first, switches = assigner.labels[0].copy(), []
    for state in places[1:-1]:
        moves = assigner.assign(state[None])
        switches.append((moves.point.astype(np.uint32), moves.new))
    labels = LabelHistory.of(first, switches)
    return trace_of(
        space,
        History(centroids, labels, summed_costs(space, places, labels)),
        init="external",
        max_iter=len(labels),
        stop_reason="external",
        converged_at=_converged_at(space, places, assigner.labels[0]),
    )


def _checked(space: Space, history: object) -> Floats:
    if isinstance(history, str | PathLike):
        raise KvizError("history must be an array. For a file, use kviz.check(points, path).trace.")
    centroids = as_numbers("history", history)
    if centroids.ndim == 2 and space.d == 1:
        centroids = centroids[..., None]
    if centroids.ndim != 3 or len(centroids) < 2:
        raise KvizError(
            f"history has shape {centroids.shape}, not (m, k, {space.d}) with m of 2 or more. "
            "Give the starting centroids, then the centroids after each iteration."
        )
    check_width("history", centroids, space)
    k = whole_number("k", centroids.shape[1], 1, MAX_K)
    whole_number("iterations", len(centroids) - 1, 1, most_iterations(k, space.d))
    return centroids


def _converged_at(space: Space, places: Floats, labels: Labels) -> int | None:
    """Centroids that stand still have converged only if they stand on their clusters' centres."""
    moved = (places[1:] != places[:-1]).any(axis=(1, 2))
    if moved[-1]:
        return None
    centres = centres_of(space.metric, space.embedded, labels, places.shape[1])
    allowance = 1e-6 * np.ptp(space.embedded, axis=0) + 1e-12 * space.largest
    if not (np.abs(centres - places[-1]) <= allowance).all():
        return None
    return int(moved.nonzero()[0].max(initial=-1)) + 2
