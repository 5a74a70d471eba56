"""A trace of centroids that another program recorded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any

import numpy as np

from kviz.data import Dataset, read
from kviz.errors import KvizError
from kviz.methods.lloyd.bounds import Assigner
from kviz.methods.lloyd.centres import centres_of
from kviz.methods.runs import Run, trace_of
from kviz.methods.space import Space
from kviz.methods.starts import as_numbers, check_width, embedded
from kviz.trace.arrays import Floats, Labels
from kviz.trace.labels import LabelHistory
from kviz.trace.limits import MAX_K, most_iterations, whole_number
from kviz.trace.trace import Trace

# How far from a centre another program's centroid may lie:
_OFF_CENTRE = 1e-6  # of the column's range
_ROUNDING = 1e-12  # and of the largest coordinate, for data far from the origin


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
    labels = LabelHistory.from_labels(_nearest(space, places[:-1]))
    converged_at = _converged_at(space, places, labels[-1])
    run = Run.from_steps(space, centroids, labels, "external", converged_at)
    return trace_of(space, run, method="lloyd", init="external", max_iter=len(labels))


def _nearest(space: Space, places: Floats) -> Iterator[Labels]:
    """The (n,) labels for each of the (m, k, d) centroids."""
    assigner = Assigner(space, places[:1])
    yield assigner.labels[0]
    for centroids in places[1:]:
        assigner.assign(centroids[None])
        yield assigner.labels[0]


def _checked(space: Space, history: object) -> Floats:
    if isinstance(history, str | PathLike):
        raise KvizError(
            "history must be an array.", "For a file, use kviz.check(points, path).trace."
        )
    centroids = as_numbers("history", history)
    if centroids.ndim == 2 and space.d == 1:
        centroids = centroids[..., None]
    if centroids.ndim != 3 or len(centroids) < 2:
        raise KvizError(
            f"history has shape {centroids.shape}, not (m, k, {space.d}) with m of 2 or more.",
            "Give the starting centroids, then the centroids after each iteration.",
        )
    check_width("history", centroids, space)
    try:
        k = whole_number("k", centroids.shape[1], 1, MAX_K)
        whole_number("iterations", len(centroids) - 1, 1, most_iterations(k, space.d))
    except KvizError as error:  # these are the history's sizes, which no option can change
        raise KvizError(str(error.cause), error.remedy) from None
    return centroids


def _converged_at(space: Space, places: Floats, labels: Labels) -> int | None:
    """Centroids that stand still have converged only if they stand on their clusters' centres."""
    moved = (places[1:] != places[:-1]).any(axis=(1, 2))
    if moved[-1]:
        return None
    centres = centres_of(space.metric, space.embedded, labels, places.shape[1])
    allowance = _OFF_CENTRE * np.ptp(space.embedded, axis=0) + _ROUNDING * space.largest
    if not (np.abs(centres - places[-1]) <= allowance).all():
        return None
    last_move = int(moved.nonzero()[0].max(initial=-1)) + 1  # an iteration from 1, or 0 if none
    return last_move + 1
