"""What a student is given. The numbers as printed are the problem, whatever they came from."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np

from kviz.data import Dataset
from kviz.errors import KvizError, Message, Option
from kviz.lessons.worksheet.notation import (
    Point,
    as_written,
    decimal,
    places_of,
    rounded,
)
from kviz.methods import Plan, RunOptions, Space
from kviz.trace import Metric
from kviz.words import check_choice, count, listing, number

NAMES = ascii_uppercase  # of the points
MOST_POINTS, MOST_COLUMNS, MOST_CLUSTERS, MOST_ITERATIONS = len(NAMES), 6, 6, 20

_LONGEST = 12  # characters in a coordinate
_STANDARD_PLACES = 2  # decimals in a standardized value


@dataclass(frozen=True)
class Problem:
    """The (n, d) points and the (k, d) start, as exact fractions."""

    points: tuple[Point, ...]
    columns: tuple[str, ...]
    metric: Metric
    start: tuple[Point, ...] = ()
    iterations: int | None = None  # how many are asked for; None is until convergence
    scaled_from: Space | None = None  # if the points are standardized
    note: str = ""  # how the points differ from the source's

    @property
    def k(self) -> int:
        return len(self.start)

    @cached_property
    def cost_places(self) -> int:
        """The decimals to keep in a cost: the square of a small number needs more."""
        extent = max(max(column) - min(column) for column in zip(*self.points))
        small = self.metric.squared and 0 < extent < 1
        return self.places - (math.floor(math.log10(extent)) if small else 0)

    @cached_property
    def places(self) -> int:
        """The decimals to keep while working: one more than the points have, and at least two."""
        return max(2, 1 + max(places_of(value) for point in self.points for value in point))


def printed(data: Dataset, metric: str, standardize: bool) -> Problem:
    """The points of `data`, standardized or rounded as they will be printed, with no start yet."""
    _check_size(*data.points.shape)
    check_metric(metric)
    space = Space(data, metric, standardize)
    columns, shortened = [], []
    for name, values in zip(data.columns, space.points.T):
        written = [as_written(value) for value in values]
        places = _STANDARD_PLACES if standardize else _handy_places(written)
        columns.append([rounded(value, places) for value in written])
        if columns[-1] != written and not standardize:
            shortened.append(name)
        if longest := [v for v in columns[-1] if len(decimal(v, places)) > _LONGEST]:
            raise KvizError(
                f"Column '{name}' has {number(float(longest[0]))}, too long to work with by hand.",
                Message("Rescale it, or use {}.", Option("standardize", True)),
            )
    note = f"The values of {listing(shortened)} are rounded: work with them as printed."
    scaled_from = space if standardize else None
    problem = Problem(tuple(zip(*columns)), data.columns, space.metric, scaled_from=scaled_from)
    return replace(problem, note=note) if shortened else problem


def with_start(problem: Problem, data: Dataset, k: int | None, init: Any, seed: int) -> Problem:
    """The start that any other command would take, written to the problem's precision."""
    source = problem.scaled_from or Space(data, problem.metric.name)
    plan = Plan(source, RunOptions(k, init=init, seed=seed, max_iter=1))
    _check_clusters(plan.k)
    Space(replace(data, points=np.array(problem.points, dtype=float))).check_room_for(plan.k)
    start = []
    for centroid in plan.best().centroids[0]:
        same = np.flatnonzero((source.points == centroid).all(axis=1))
        places = problem.places + 2 if plan.init == "given" else problem.places - 1
        places = _STANDARD_PLACES if source.standardized else places
        own = tuple(rounded(as_written(value), places) for value in centroid)
        start.append(problem.points[same[0]] if len(same) else own)
    if (far := max(abs(value) for point in start for value in point)) >= 10**_LONGEST:
        raise KvizError(
            Message(
                "{} reaches {}, too far to work with by hand.", Option("init"), number(float(far))
            ),
            "Give centroids nearer to the data.",
        )
    return replace(problem, start=tuple(start))


def _check_size(n: int, d: int) -> None:
    if n > MOST_POINTS:
        raise KvizError(
            f"{count(n, 'point')} are too many to work by hand: a worksheet takes at most "
            f"{MOST_POINTS}.\n",
            "Give fewer rows, or leave out the data and kviz makes some up.",
        )
    if d > MOST_COLUMNS:
        raise KvizError(
            f"{count(d, 'column')} are too many to work by hand: a worksheet takes at most "
            f"{MOST_COLUMNS}.",
            Message("Pick some with {}.", Option("columns")),
        )


def check_metric(metric: str) -> None:
    if metric == "cosine":
        raise KvizError(
            "The cosine metric cannot be worked exactly by hand.", "Choose euclidean or manhattan."
        )
    check_choice("metric", metric, ("euclidean", "manhattan"))


def _check_clusters(k: int) -> None:
    if k > MOST_CLUSTERS:
        raise KvizError(
            Message("{} is too many clusters to work by hand.", Option("k", k)),
            Message("Try {}.", Option("k", MOST_CLUSTERS)),
        )


def _handy_places(values: list[Fraction]) -> int:
    """The decimals that a column has; if they are many, those for three digits of its range."""
    extent = max(values) - min(values) or abs(values[0]) or 1
    handy = max(2 - math.floor(math.log10(extent)), 0)
    own = max(map(places_of, values))
    return own if own <= handy + 2 else handy


def centroid_name(cluster: int) -> str:
    return f"c{'₁₂₃₄₅₆₇₈₉'[cluster]}"


def cost_name(problem: Problem) -> str:
    return "d²" if problem.metric.squared else "d"
