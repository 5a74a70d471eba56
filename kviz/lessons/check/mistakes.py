"""The common mistakes, each as a program that makes it in every iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from kviz.errors import KvizError
from kviz.kmeans import METRICS, Metric, Space
from kviz.kmeans.arrays import Floats
from kviz.lessons.check.assignment import Assignment, Clusters, Lengths
from kviz.lessons.check.precision import digits_of
from kviz.lessons.check.problem import Problem
from kviz.lessons.check.programs import (
    Accumulating,
    AssigningOnce,
    Batch,
    Online,
    Program,
    Reassigning,
    Skipping,
)

_MOST_ONLINE = 20_000  # points; an online update cannot be vectorized
_MOST_COLUMNS = 8  # that are tried alone
_MOST_CUT = 7  # decimals
# With fewer, a cause that is free to pick its row or its iteration often fits by chance.
LEAST_POINTS = 30

EUCLIDEAN, MANHATTAN = METRICS["euclidean"], METRICS["manhattan"]


@dataclass(frozen=True)
class Mistake:
    cause: str
    program: Program
    problem: Problem | None = None  # what it solves, if not the problem that was set
    yields_to: tuple[str, ...] = ()  # simpler causes, which are preferred if they fit too
    least_iterations: int = 1  # that it takes to show
    cuts: bool = False  # whether it is only another way of rounding


def wrong_metrics(problem: Problem, others: bool = True) -> Iterator[Mistake]:
    """Another metric's centre, its distance, or both; with `others`, even as another problem."""
    space, metric = problem.space, problem.space.metric
    for other in METRICS.values():
        if other is metric or (other.angular and space.d == 1):
            continue
        centre = _other_centre(other, metric)
        names = other.name.capitalize(), metric.name.capitalize()
        distance = "Points are assigned by {} distance in place of {}.".format(*names)
        both = f"The run uses the {other.name} metric throughout. Try --metric {other.name}."
        update, assignment = partial(_centres, space, other), Assignment(space, _lengths(other))
        if not other.angular:
            yield Mistake(centre, Batch(problem.nearest, update))
        if space.d > 1 or metric.angular:
            yield Mistake(distance, Batch(assignment))
        if not other.angular and not metric.angular:
            yield Mistake(both, Batch(assignment, update), yields_to=(centre, distance))
        elif others:
            with suppress(KvizError):  # a point at the origin has no direction
                solved = Problem(Space(space.dataset, other.name, space.standardized))
                yield Mistake(both, Batch(solved.nearest), solved, (centre, distance))


def mistakes(problem: Problem, decimals: int, others: bool = True) -> Iterator[Mistake]:
    """`decimals` is the most that the history's values have. `others` is as above."""
    space, nearest = problem.space, problem.nearest
    yield from wrong_metrics(problem, others)
    for cause, update in _wrong_updates(space):
        yield Mistake(cause, Batch(nearest, update))
    yield Mistake(
        f"Each centroid is put on a data point, not on the {space.metric.centre_name}.",
        Batch(nearest, partial(_nearest_members, space)),
        yields_to=(_other_centre(MANHATTAN, space.metric),),  # few points' median is often one
    )
    if decimals <= _MOST_CUT and not space.metric.angular:
        why = "" if decimals else ", as by integer division or an integer array"
        cause = f"The values are cut off to {digits_of(decimals)}{why}, not rounded."
        for cut in (np.trunc, np.floor):
            yield Mistake(cause, Batch(nearest, partial(_cut, cut, 10**decimals)), cuts=True)
    for cause, lengths in _wrong_distances(space):
        yield Mistake(cause, Batch(Assignment(space, lengths)))
    yield Mistake(
        "An empty cluster's centroid should stay put, or move to a place among the data.",
        Batch(nearest, refuge="anywhere"),
    )
    yield Mistake("Some iterations are missing from the history.", Skipping(Batch(nearest)))
    yield Mistake(
        "Points are assigned in the first iteration only, and never again.",
        AssigningOnce(Batch(nearest)),
        least_iterations=2,
    )
    if space.metric is EUCLIDEAN and space.n <= _MOST_ONLINE:
        cause = "Centroids move after each point, not once all the points are assigned."
        for first_count in (0, 1):
            for restarts in (True, False):
                yield Mistake(cause, Online(space, first_count, restarts))
        yield Mistake(
            "Points are assigned again after each centroid moves, not once in an iteration.",
            Reassigning(nearest),
        )
        yield Mistake(
            "The clusters' members are never cleared, so each mean includes earlier iterations'.",
            Accumulating(nearest),
        )
    with suppress(KvizError):
        for cause, solved in _other_problems(space) if others else ():
            yield Mistake(cause, Batch(solved.nearest), solved)


def _other_centre(other: Metric, metric: Metric) -> str:
    return f"The update takes the {other.centre_name} in place of the {metric.centre_name}."


def _lengths(metric: Metric) -> Lengths:
    return lambda points, before: metric.length(metric.costs(points, before))


def _centres(space: Space, metric: Metric, clusters: Clusters, rows: slice = slice(None)) -> Floats:
    k = len(clusters.before)
    return np.array([metric.centres(space.points[rows], way[rows], k) for way in clusters.labels])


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
    if metric is not EUCLIDEAN:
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
    right = _lengths(space.metric)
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
            "Distances are taken between standardized values. Give the centroids in those units "
            "too, with --standardize.",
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


def _other_problems(space: Space) -> Iterator[tuple[str, Problem]]:
    """Right runs in other units or columns."""
    dataset, metric = space.dataset, space.metric.name
    if space.d > 1:
        turned = replace(dataset, points=dataset.points[:, ::-1])
        cause = "The columns are in the opposite order."
        yield cause, Problem(Space(turned, metric, space.standardized))
    for solved in Problem(Space(dataset, metric, not space.standardized)).scalings():
        if space.standardized:
            yield "The history is in the data's own units. Leave out --standardize.", solved
        else:
            yield "The history is of standardized data. Use --standardize.", solved
