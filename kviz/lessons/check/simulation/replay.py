"""Running a program to see whether it writes a history, digit for digit.

The start is written with rounding too, so the exact starts that may lie behind it are sought here.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kviz.lessons.check.simulation.checkpoint import Checkpoint, Estimate
from kviz.lessons.check.simulation.programs import Program
from kviz.methods.lloyd.bounds import Assigner
from kviz.methods.lloyd.centres import track_centres
from kviz.progress import track
from kviz.trace.arrays import Floats, Indices

_SPARE_STEPS = 32  # for going back to break a tie another way
_MOST_LABELS = 1 << 22  # that are kept in order to go back
_JUST_UNDER = 0.999  # of the rounding, to leave out a value that lies just halfway

_MOST_STARTS = 32
_MOST_START_VALUES = 1 << 23  # points' values, over all the starts that are tried

# The search draws starts about the best tenth of those that it drew last.
_DRAWS, _BEST, _ROUNDS = 100, 10, 40
_LEAST_SPREAD = 0.1  # of the rounding, which keeps the search from settling too soon
_MOST_WORK = 1 << 27  # points' values, over all its iterations


class ProgramStep(NamedTuple):
    """One iteration of a program, whose outcome is written as the history has it."""

    order: Indices  # each cluster's row in the next iteration
    centres: Floats  # as computed, in that iteration's order
    estimate: Estimate  # from which the program goes on


@dataclass(frozen=True, eq=False)
class ProgramRun:
    """A program's run, for as long as it keeps to the history."""

    start: Floats
    steps: list[ProgramStep]  # as many as the program wrote alike
    complete: bool  # whether those are all
    converged: bool = False

    @property
    def centres(self) -> Floats:
        return np.array([step.centres for step in self.steps])


def replay(
    program: Program,
    history: Sequence[Checkpoint],
    start: Floats,
    by_hand: bool = False,
    backtrack: bool = True,
) -> ProgramRun:
    """Run from the embedded `start`; if `by_hand`, go on each time from the rounded values.

    Rounding may hide which way a tie went until later, and then this will `backtrack`.
    """
    first, last = history[0], len(history) - 1
    origin = _as_held(first, start, 0 * start)
    backtrack &= not by_hand and is_rounded(history) and first.space.n * last <= _MOST_LABELS
    path: list[ProgramStep] = []
    best = ProgramRun(start, [], False)
    # A depth-first search: `untried[i]` has the outcomes that are left for iteration i + 1.
    untried = [_steps(program, 1, origin, history[1], by_hand)]
    budget = 2 * last + _SPARE_STEPS if backtrack else last
    for _ in track(range(budget), "Checking", last):
        while (step := next(untried[-1], None)) is None:
            untried.pop()
            if not untried or not backtrack:
                return best
            path.pop()
        path.append(step)
        if len(path) == last:
            best = ProgramRun(start, path[:], True, _has_converged(program, history, step, by_hand))
            if best.converged:
                break
            untried.append(iter(()))
            continue
        if len(path) > len(best.steps):
            best = ProgramRun(start, path[:], False)
        if not backtrack:
            untried.clear()
        iteration = len(path) + 1
        untried.append(_steps(program, iteration, step.estimate, history[iteration], by_hand))
    return best


def is_rounded(history: Sequence[Checkpoint]) -> bool:
    return any((each.estimate.error > each.magnitudes.floor).any() for each in history[1:])


def _steps(
    program: Program, iteration: int, before: Estimate, after: Checkpoint, by_hand: bool
) -> Iterator[ProgramStep]:
    """The different outcomes that are written as `after` is."""
    seen = set()
    for centres in program.outcomes(iteration, before, after):
        if (key := centres.tobytes()) in seen:
            continue
        seen.add(key)
        if (order := after.order(centres, before, program.refill)) is None:
            continue
        back, (written, error) = order.argsort(), after.estimate
        centres, noise = centres[back], after.arithmetic.noise
        # Whichever is the closer of the written and the computed value stands for the program's.
        centroids, error = np.where(error < noise, written, centres), np.minimum(error, noise)
        for j in np.flatnonzero(np.isnan(centres[:, 0])).tolist():
            was = Estimate(before.centroids[back[j]], before.error[back[j]])
            centroids[j], error[j] = _refilled(after, j, was)
            centres[j] = centroids[j]
        if by_hand:
            centroids, error = written, 0 * error
        yield ProgramStep(order, centres, _as_held(after, centroids, error))


def _refilled(after: Checkpoint, j: int, was: Estimate) -> Estimate:
    """Where the centroid of an empty cluster went: nowhere, to a point, or as it is written."""
    if after.is_at(was.centroids, j):
        return was
    there = np.unique(after.space.embedded[after.points_at(j)], axis=0)
    if len(there) == 1:
        return Estimate(there[0], 0 * was.error)
    return Estimate(after.estimate.centroids[j], after.estimate.error[j])


def _as_held(checkpoint: Checkpoint, centroids: Floats, error: Floats) -> Estimate:
    """The centroids as the program holds them until its next iteration."""
    if checkpoint.arithmetic.stores_single:
        centroids = centroids.astype(np.float32).astype(np.float64)
    return Estimate(centroids, np.maximum(error, checkpoint.magnitudes.floor))


def _has_converged(
    program: Program, history: Sequence[Checkpoint], last: ProgramStep, by_hand: bool
) -> bool:
    """The last iteration is written as the one before it, or one more would move nothing."""
    before, after = history[-2:]
    if after.is_at(before.estimate.centroids[last.order.argsort()], slice(None)).all():
        return True
    if by_hand:  # a value halfway to the next would likely have been written as that
        unmoved = replace(after, rounding=_JUST_UNDER * after.rounding)
    else:
        unmoved = replace(after, values=last.centres, rounding=0 * after.rounding)
    return next(_steps(program, len(history), last.estimate, unmoved, False), None) is not None


def runs(
    program: Program, history: list[Checkpoint], starts: Iterable[Floats]
) -> Iterator[ProgramRun]:
    """The program's runs that write the whole history, by machine or by hand."""
    for start in starts:
        if (run := replay(program, history, start)).complete:
            yield run
        may_differ = run.steps and is_rounded(history)
        if may_differ and (run := replay(program, history, start, by_hand=True)).complete:
            yield run


class LikelyStarts(NamedTuple):
    """The exact (k, d) starts that are worth trying, the likeliest first."""

    candidates: list[Floats]
    are_all: bool  # whether no other start is likely


def likely_starts(first: Checkpoint) -> LikelyStarts:
    """Data points that are written as the start is, then the start itself."""
    written, points = first.estimate.centroids, first.space.embedded
    if (first.estimate.error <= first.magnitudes.floor).all():
        return LikelyStarts([written], True)
    options = []
    for j in range(len(written)):
        there = np.unique(points[first.points_at(j)], axis=0)
        if not len(there):
            return LikelyStarts([written], False)
        options.append(there[np.abs(there - written[j]).sum(axis=1).argsort()])
    most = max(2, min(_MOST_STARTS, _MOST_START_VALUES // points.size))
    starts = [np.array(start) for start in itertools.islice(itertools.product(*options), most)]
    if not np.array_equal(starts[0], written):
        starts.insert(1, written)
    return LikelyStarts(starts, math.prod(map(len, options)) <= most)


def searched_starts(history: Sequence[Checkpoint]) -> Iterator[Floats]:
    """Starts within the rounding that seem to give the history, by the cross-entropy method.

    Each cluster must keep its row throughout `history`.
    """
    first, rng = history[0], np.random.default_rng(0)
    space, (k, d) = first.space, first.values.shape
    work = _DRAWS * space.points.size
    middle, spread = np.zeros((k, d)), np.ones((k, d))  # in units of the rounding
    budget = _MOST_WORK // work
    for _ in range(_ROUNDS):
        shifts = rng.normal(middle, spread, (_DRAWS, k, d)).clip(-1, 1)
        starts = centroids = space.metric.embed(first.values + shifts * first.rounding)
        if np.isnan(starts).any():
            return
        misses = np.zeros(_DRAWS)
        for after in history[1:]:
            if (budget := budget - 1) < 0:
                return
            labels = Assigner(space, centroids).labels
            centres = track_centres(space, labels, k).locate(labels)
            centroids = np.where(np.isnan(centres), after.estimate.centroids, centres)
            gaps = np.abs(centroids - after.estimate.centroids) / after.tolerance
            misses += (gaps.sum(axis=2) * ~after.is_at(centroids, slice(None))).sum(axis=1)
            if misses.all():
                break
        else:
            yield starts[misses.argmin()]
        best = shifts[misses.argsort()[:_BEST]]
        middle, spread = best.mean(axis=0), best.std(axis=0) + _LEAST_SPREAD
