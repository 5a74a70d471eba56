"""The common mistakes, each as a program that makes it in every iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from kviz.errors import KvizError, Message, Option
from kviz.lessons.check.simulation.assignment import Assignment, Clusters, Lengths, lengths_by
from kviz.lessons.check.simulation.checkpoint import Refill
from kviz.lessons.check.simulation.precision import digits_of
from kviz.lessons.check.simulation.programs import (
    AccumulatingProgram,
    AssignOnceProgram,
    BatchProgram,
    OnlineProgram,
    Program,
    ReassigningProgram,
    Reference,
    SkippingProgram,
)
from kviz.methods import Space
from kviz.methods.lloyd.centres import centres_of
from kviz.trace import METRICS, Metric
from kviz.trace.arrays import Floats

_MOST_ONLINE = 20_000  # points; an online update cannot be vectorized
_MOST_COLUMNS = 8  # that are tried alone
_MOST_CUT = 7  # decimals, up to which cutting off is told from rounding
# With fewer, a cause that is free to pick its row or its iteration often fits by chance.
LEAST_POINTS = 30

_EUCLIDEAN, _MANHATTAN = METRICS["euclidean"], METRICS["manhattan"]
_STANDARDIZE = Option("standardize", True)


@dataclass(frozen=True)
class Mistake:
    """A wrong program, and the sentence that names its fault."""

    cause: str
    program: Program
    reference: Reference | None = None  # the points that it runs on, if not those that were set
    yields_to: tuple[str, ...] = ()  # simpler causes, which are preferred if they fit too
    least_iterations: int = 1  # that it takes to show
    cuts: bool = False  # whether it is only another way of rounding


def wrong_metrics(reference: Reference, others: bool = True) -> Iterator[Mistake]:
    """Another metric's centre, its distance, or both; with `others`, even on rescaled points."""
    space, metric = reference.space, reference.space.metric
    for other in METRICS.values():
        if other is metric or (other.angular and space.d == 1):
            continue
        centre = _other_centre(other, metric)
        names = other.name.capitalize(), metric.name.capitalize()
        distance = "Points are assigned by {} distance in place of {}.".format(*names)
        both = Message(
            "The run uses the {} metric throughout. Try {}.",
            other.name,
            Option("metric", other.name),
        )
        update, assignment = partial(_centres, space, other), Assignment(space, lengths_by(other))
        if not other.angular:
            yield Mistake(centre, BatchProgram(reference.nearest, update))
        if space.d > 1 or metric.angular:
            yield Mistake(distance, BatchProgram(assignment))
        if not other.angular and not metric.angular:
            yield Mistake(both, BatchProgram(assignment, update), yields_to=(centre, distance))
        elif others:
            with suppress(KvizError):  # a point at the origin has no direction
                changed = Reference(Space(space.dataset, other.name, space.standardized))
                yield Mistake(both, BatchProgram(changed.nearest), changed, (centre, distance))


def mistakes(reference: Reference, decimals: int, others: bool = True) -> Iterator[Mistake]:
    """`decimals` is the most that the history's values have. `others` is as above."""
    space, nearest = reference.space, reference.nearest
    yield from wrong_metrics(reference, others)
    for cause, update in _wrong_updates(space):
        yield Mistake(cause, BatchProgram(nearest, update))
    yield Mistake(
        f"Each centroid is put on a data point, not on the {space.metric.centre_name}.",
        BatchProgram(nearest, partial(_nearest_members, space)),
        yields_to=(_other_centre(_MANHATTAN, space.metric),),  # few points' median is often one
    )
    if decimals <= _MOST_CUT and not space.metric.angular:
        why = "" if decimals else ", as by integer division or an integer array"
        cause = f"The values are cut off to {digits_of(decimals)}{why}, not rounded."
        for cut in (np.trunc, np.floor):
            yield Mistake(cause, BatchProgram(nearest, partial(_cut, cut, 10**decimals)), cuts=True)
    for cause, lengths in _wrong_distances(space):
        yield Mistake(cause, BatchProgram(Assignment(space, lengths)))
    yield Mistake(
        "An empty cluster's centroid should stay put, or move to a place among the data.",
        BatchProgram(nearest, refill=Refill.ANYWHERE),
    )
    yield Mistake(
        "Some iterations are missing from the history.", SkippingProgram(BatchProgram(nearest))
    )
    yield Mistake(
        "Points are assigned in the first iteration only, and never again.",
        AssignOnceProgram(BatchProgram(nearest)),
        least_iterations=2,
    )
    if space.metric is _EUCLIDEAN and space.n <= _MOST_ONLINE:
        cause = "Centroids move after each point, not once all the points are assigned."
        for first_count in (0, 1):
            for restarts in (True, False):
                yield Mistake(cause, OnlineProgram(space, first_count, restarts))
        yield Mistake(
            "Points are assigned again after each centroid moves, not once in an iteration.",
            ReassigningProgram(nearest),
        )
        yield Mistake(
            "The clusters' members are never cleared, so each mean includes earlier iterations'.",
            AccumulatingProgram(nearest),
        )
    with suppress(KvizError):
        for cause, changed in _other_references(space) if others else ():
            yield Mistake(cause, BatchProgram(changed.nearest), changed)


def _other_centre(other: Metric, metric: Metric) -> str:
    return f"The update takes the {other.centre_name} in place of the {metric.centre_name}."


def _centres(space: Space, metric: Metric, clusters: Clusters, rows: slice = slice(None)) -> Floats:
    k = len(clusters.before)
    return np.array(
        [centres_of(metric, space.points[rows], way[rows], k) for way in clusters.labels]
    )


def _wrong_updates(space: Space) -> Iterator[tuple[str, Callable[..., Floats]]]:
    metric, rows = space.metric, space.dataset.rows
    yield (
        "The centroids did not move: the update was skipped, or not stored.",
        lambda c: np.broadcast_to(c.before, c.centres.shape),
    )
    if space.d > 1:
        yield "The columns are in the opposite order.", lambda c: c.centres[..., ::-1]
    for row, rest in ((rows[0], slice(1, None)), (rows[-1], slice(-1))) if space.n > 1 else ():
        if (
            space.n < LEAST_POINTS
            and (space.points[rest] == space.points[rows == row]).all(1).any()
        ):
            continue  # its twin may be the one that is left out, as by a set of points
        cause = f"The point in row {row + 1:,} is left out of every update."
        yield cause, partial(_centres, space, metric, rows=rest)
    if metric is not _EUCLIDEAN:
        return
    yield "Each mean includes the old centroid.", _with_the_old_centroid
    divisors: list[tuple[str, Callable[[Clusters], Any]]] = [
        ("not divided by its cluster's size", lambda c: 1),
        ("divided by the number of all points", lambda c: space.n),
        ("divided by k", lambda c: len(c.before)),
        ("divided by a count that is one off", lambda c: c.sizes + 1),
        ("divided by a count that is one off", lambda c: np.maximum(c.sizes - 1, 1)),
    ]
    for how, divisor in divisors:
        for empty in (np.nan, 0.0):
            yield f"Each sum is {how}.", partial(_divided, divisor, empty)


def _with_the_old_centroid(clusters: Clusters) -> Floats:
    return (clusters.centres * clusters.sizes + clusters.before) / (clusters.sizes + 1)


def _divided(divisor: Callable[[Clusters], Any], empty: float, clusters: Clusters) -> Floats:
    return np.where(clusters.sizes, clusters.centres * clusters.sizes / divisor(clusters), empty)


def _cut(cut: Callable[[Floats], Floats], unit: int, clusters: Clusters) -> Floats:
    return cut((clusters.centres * unit).round(9)) / unit  # 0.29 × 100 is just under 29


def _nearest_members(space: Space, clusters: Clusters) -> Floats:
    """(ways, k, d) each cluster's point nearest to its centre; of equals, the first."""
    chosen = clusters.centres.copy()
    for labels, costs, centres in zip(
        clusters.labels, space.point_costs(clusters.centres, clusters.labels), chosen
    ):
        least = np.full(len(centres), np.inf)
        np.fmin.at(least, labels, costs)
        winners = np.flatnonzero(costs == least[labels])[::-1]
        centres[labels[winners]] = space.embedded[winners]
    return chosen


def _wrong_distances(space: Space) -> Iterator[tuple[str, Lengths]]:
    right = lengths_by(space.metric)
    yield "Points go to the farthest centroid, not the nearest.", lambda p, c: -right(p, c)
    yield "The last centroid is never offered any point.", partial(_all_but_the_last, right)
    if space.metric.angular or space.d == 1:
        return
    yield "Points go to the centroid with the largest dot product.", lambda p, c: -p @ c.T
    for column, name in enumerate(space.dataset.columns[:_MOST_COLUMNS]):
        only = slice(column, column + 1)
        yield f"Distances use only the column '{name}'.", partial(_within, right, only)
    yield "Distances take only the largest difference, as Chebyshev's does.", _chebyshev
    yield (
        "Differences are summed before their signs are dropped, so they cancel.",
        lambda p, c: np.abs(p.sum(axis=1)[:, None] - c.sum(axis=1)),
    )
    if not space.standardized:
        spread = space.points.std(axis=0)
        spread[spread == 0] = 1
        yield (
            Message(
                "Distances are taken between standardized values. Give the centroids in those "
                "units too, with {}.",
                _STANDARDIZE,
            ),
            lambda p, c: right(p / spread, c / spread) * spread.max(),
        )


def _all_but_the_last(lengths: Lengths, points: Floats, before: Floats) -> Floats:
    found = lengths(points, before)
    found[:, -1] = 2 * found.max(axis=1) + 1
    return found


def _within(lengths: Lengths, columns: slice, points: Floats, before: Floats) -> Floats:
    return lengths(points[:, columns], before[:, columns])


def _chebyshev(points: Floats, before: Floats) -> Floats:
    lengths = np.zeros((len(points), len(before)))
    for column, places in zip(points.T, before.T):
        np.maximum(lengths, np.abs(column[:, None] - places), out=lengths)
    return lengths


def _other_references(space: Space) -> Iterator[tuple[str, Reference]]:
    """Right runs in other units or columns."""
    dataset, metric = space.dataset, space.metric.name
    if space.d > 1:
        turned = replace(dataset, points=dataset.points[:, ::-1])
        cause = "The columns are in the opposite order."
        yield cause, Reference(Space(turned, metric, space.standardized))
    for changed in Reference(Space(dataset, metric, not space.standardized)).scalings():
        if space.standardized:
            yield (
                Message("The history is in the data's own units. Leave out {}.", _STANDARDIZE),
                changed,
            )
        else:
            yield Message("The history is of standardized data. Use {}.", _STANDARDIZE), changed
