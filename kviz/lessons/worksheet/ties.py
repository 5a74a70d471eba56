"""Ties and near ties: where right arithmetic can give another answer than the key's."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from kviz.lessons.worksheet.notation import Point, root, rounded
from kviz.lessons.worksheet.problem import Problem
from kviz.lessons.worksheet.solution import ExactIteration, cost, costs_to, iterate, solve

Rivals = dict[int, list[int]]  # for some points, the other clusters that they may join

_MOST_WAYS = 8  # to settle one iteration's ties, that the key follows to their end


def exact_ties(step: ExactIteration) -> Rivals:
    """The clusters that are exactly as near as a point's own."""
    found = (
        (i, [j for j, value in enumerate(row) if value == row[own] and j != own])
        for i, (row, own) in enumerate(zip(step.costs, step.labels))
    )
    return {i: others for i, others in found if others}


def near_ties(problem: Problem, step: ExactIteration) -> Rivals:
    """The clusters that rounding, even to a decimal fewer than is asked, makes look as near."""
    found: dict[int, set[int]] = {}
    for places in (problem.places, problem.places - 1):
        for centroids in {step.before, *_rounded_and_truncated(step.before, places)}:
            table = step.costs if centroids == step.before else costs_to(problem, centroids)
            for i, (row, own) in enumerate(zip(table, step.labels)):
                seen = [
                    rounded(root(v, places) if problem.metric.squared else v, places) for v in row
                ]
                squares = [rounded(value, _square_places(problem, places)) for value in row]
                found.setdefault(i, set()).update(
                    j
                    for j, exact in enumerate(step.costs[i])
                    if exact != step.costs[i][own]
                    and (seen[j] <= seen[own] or squares[j] <= squares[own])
                )
    return {i: sorted(others) for i, others in sorted(found.items()) if others}


def rivals(problem: Problem, step: ExactIteration) -> Rivals:
    """Exact and near ties together."""
    tied, near = exact_ties(step), near_ties(problem, step)
    return {i: tied.get(i, []) + near.get(i, []) for i in sorted({*tied, *near})}


def has_one_answer(problem: Problem, steps: list[ExactIteration]) -> bool:
    """Whether there is just one right answer."""
    if any(step.refills or exact_ties(step) for step in steps):
        return False
    return not any(near_ties(problem, step) for step in steps)


def other_ways(step: ExactIteration, tied: Rivals) -> tuple[list[dict[int, int]], bool]:
    """The other ways to assign the `tied` points, and whether these are all of them."""
    if math.prod(len(others) + 1 for others in tied.values()) > _MOST_WAYS:
        singly = [{i: j} for i, others in tied.items() for j in others][: _MOST_WAYS - 2]
        return [*singly, {i: others[-1] for i, others in tied.items()}], False
    ways = product(*([step.labels[i], *others] for i, others in tied.items()))
    changes = [{i: j for i, j in zip(tied, way) if j != step.labels[i]} for way in ways]
    return sorted(changes[1:], key=lambda way: (len(way), list(way))), True


def branch(
    problem: Problem,
    steps: list[ExactIteration],
    i: int,
    chosen: dict[int, int],
    refill: bool = True,
) -> list[ExactIteration]:
    """The whole run, had iteration `i` gone another way."""
    return solve(problem, [*steps[:i], iterate(problem, steps[i].before, chosen, refill)], refill)


def longest_answer(problem: Problem, steps: list[ExactIteration]) -> int:
    """The most iterations that the key or any of its other ways takes."""
    others = [
        branch(problem, steps, i, way)
        for i, step in enumerate(steps)
        for way in other_ways(step, rivals(problem, step))[0]
    ]
    return max(map(len, [steps, *others]))


def rounding_error(problem: Problem, steps: list[ExactIteration]) -> tuple[Fraction, Fraction]:
    """How far rounding as asked moves any entry of a distance table, and any epsilon."""
    places, entries, sums = problem.places, [Fraction()], [Fraction()]
    for step in steps:
        for centroids in _rounded_and_truncated(step.before, places):
            pairs = zip(sum(costs_to(problem, centroids), ()), sum(step.costs, ()))
            entries += [abs(a - b) for a, b in pairs]
        for centroids in _rounded_and_truncated(step.after, places):
            shares = [cost(problem, p, centroids[j]) for p, j in zip(problem.points, step.labels)]
            written = sum(rounded(share, _square_places(problem, places)) for share in shares)
            sums += [abs(written - step.epsilon), abs(sum(shares) - step.epsilon)]
    return max(entries), max(sums)


def _square_places(problem: Problem, places: int) -> int:
    return places + problem.cost_places - problem.places


def _rounded_and_truncated(
    centroids: tuple[Point, ...], places: int
) -> Iterator[tuple[Point, ...]]:
    """The two ways in which a student shortens the centroids to `places` decimals."""
    yield tuple(tuple(rounded(value, places) for value in point) for point in centroids)
    unit = 10**places
    yield tuple(tuple(Fraction(int(value * unit), unit) for value in point) for point in centroids)
