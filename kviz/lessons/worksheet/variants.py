"""Different problems of about the same length, each with one right answer."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from kviz.errors import KvizError, Message, Option
from kviz.lessons.worksheet.problem import Problem
from kviz.lessons.worksheet.solution import solve
from kviz.lessons.worksheet.ties import has_one_answer
from kviz.progress import track
from kviz.trace import Metric
from kviz.words import count

MOST_VARIANTS = 500

_LENGTHS = (3, 4)  # iterations: a point switches, and nobody has much more to do than another
_TRIES = 1500  # for each variant


def made_up(wanted: int, n: int, k: int, metric: Metric, seed: int) -> list[Problem]:
    """Problems of `n` different whole-number points, which start from `k` of them."""
    side = max(10, n + 2)  # of the square that the points lie in

    def draw(rng: np.random.Generator) -> tuple[Hashable, Problem] | None:
        # Loose groups about centres that keep clear of the edges.
        centres = rng.uniform(0.15 * side, 0.85 * side, (k, 2))
        spots = np.rint(centres[rng.permutation(n) % k] + rng.normal(0, side / 6, (n, 2)))
        points = tuple((Fraction(x), Fraction(y)) for x, y in spots.clip(0, side).tolist())
        if len(set(points)) < n:
            return None
        start = tuple(points[i] for i in sorted(rng.choice(n, k, replace=False)))
        problem = Problem(points, ("x", "y"), metric, start)
        return (frozenset(points), problem) if len(solve(problem)) in _LENGTHS else None

    remedy = Message("Change {}, or lower {}.", Option("n"), Option("k"))
    return _collect(wanted, draw, seed, f"of {count(n, 'point')}", remedy)


def with_other_starts(wanted: int, problem: Problem, seed: int) -> list[Problem]:
    """The same points, each time starting from others among them."""
    distinct = list(dict.fromkeys(problem.points))

    def draw(rng: np.random.Generator) -> tuple[Hashable, Problem]:
        picks = sorted(rng.choice(len(distinct), problem.k, replace=False))
        return tuple(picks), replace(problem, start=tuple(distinct[i] for i in picks))

    remedy = "Ask for fewer, or leave out the data and kviz makes some up."
    return _collect(wanted, draw, seed, "on these points", remedy)


def _collect(
    wanted: int,
    draw: Callable[[np.random.Generator], tuple[Hashable, Problem] | None],
    seed: int,
    kind: str,
    remedy: str,
) -> list[Problem]:
    """Asking for more leaves the first ones as they were."""
    rng, seen, found = np.random.default_rng(seed), set(), list[Problem]()
    for _ in track(range(wanted), "Making problems", wanted):
        for identity, problem in filter(None, (draw(rng) for _ in range(_TRIES))):
            if identity not in seen:
                seen.add(identity)
                if has_one_answer(problem, solve(problem)):
                    found.append(problem)
                    break
        else:
            raise KvizError(
                f"Found only {len(found)} of {count(wanted, 'problem')} {kind} without ties.",
                remedy,
            )
    return found
