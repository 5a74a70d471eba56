"""A problem worked in exact fractions.

The engine's floats cannot say whether 0.2 is as near to 0.1 as to 0.3, and a key has to.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean, median

from kviz.lessons.worksheet.notation import Point
from kviz.lessons.worksheet.problem import Problem

Costs = tuple[tuple[Fraction, ...], ...]  # (n, k)


@dataclass(frozen=True)
class ExactIteration:
    """One assignment and update, which moves the centroids from `before` to `after`."""

    before: tuple[Point, ...]
    costs: Costs  # from each point to each centroid, before the update
    labels: tuple[int, ...]
    after: tuple[Point, ...]
    refills: dict[int, int]  # the point that each empty cluster's centroid moves to
    shares: tuple[Fraction, ...]  # each point's part of epsilon, after the update

    @property
    def epsilon(self) -> Fraction:
        return sum(self.shares, Fraction())

    @property
    def converged(self) -> bool:
        return self.before == self.after

    def members(self, cluster: int) -> list[int]:
        return [i for i, label in enumerate(self.labels) if label == cluster]


def solve(
    problem: Problem, done: Sequence[ExactIteration] = (), refill: bool = True
) -> list[ExactIteration]:
    """Every iteration to the end, carrying on from those that are `done`."""
    steps = list(done) or [iterate(problem, problem.start)]
    while not steps[-1].converged and len(steps) != problem.iterations:
        steps.append(iterate(problem, steps[-1].after, refill=refill))
    return steps


def iterate(
    problem: Problem,
    before: tuple[Point, ...],
    chosen: dict[int, int] | None = None,
    refill: bool = True,
) -> ExactIteration:
    """Ties go to the lowest cluster, unless `chosen` names a point's."""
    points, costs = problem.points, costs_to(problem, before)
    labels = tuple((chosen or {}).get(i, row.index(min(row))) for i, row in enumerate(costs))
    empty = [j for j in range(len(before)) if j not in labels]
    farthest = sorted(range(len(points)), key=lambda i: -costs[i][labels[i]]) if empty else []
    distinct = dict.fromkeys(points.index(points[i]) for i in farthest)
    refills = dict(zip(empty, distinct)) if refill else {}
    centre = mean if problem.metric.squared else median
    after = []
    for j, old in enumerate(before):
        members = [point for point, label in zip(points, labels) if label == j]
        moved = tuple(centre(column) for column in zip(*members))
        after.append(moved or (points[refills[j]] if j in refills else old))
    shares = tuple(cost(problem, point, after[j]) for point, j in zip(points, labels))
    return ExactIteration(before, costs, labels, tuple(after), refills, shares)


def costs_to(problem: Problem, centroids: Sequence[Point]) -> Costs:
    return tuple(tuple(cost(problem, p, c) for c in centroids) for p in problem.points)


def cost(problem: Problem, a: Point, b: Point) -> Fraction:
    power = 2 if problem.metric.squared else 1
    return sum((abs(x - y) ** power for x, y in zip(a, b)), Fraction())
