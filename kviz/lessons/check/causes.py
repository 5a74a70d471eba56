"""The mistakes that would write a history, and whether it shows enough to blame one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kviz.lessons.check.departure import Transition
from kviz.lessons.check.mistakes import LEAST_POINTS, Mistake, mistakes, wrong_metrics
from kviz.lessons.check.precision import LEAST_STEPS, rounding_of
from kviz.lessons.check.programs import Batch, Online, Skipping
from kviz.lessons.check.replay import Replay
from kviz.lessons.check.trial import FEW_STARTS, Trial, runs
from kviz.lessons.check.written import Flags
from kviz.trace import METRICS
from kviz.words import count

_FEW_POINTS = 200  # the means of more are seldom exact in a few digits
_MANY_POINTS = 20_000  # past which a wrong program is run from one start only
_LEAST_ASTRAY = 5  # points; another wrong distance might well misplace the same few


class Causes(NamedTuple):
    possible: list[str]  # each would write the whole history
    likely: str | None
    stray: str | None = None  # a point that fits, among too few to blame it


def causes_of(trial: Trial) -> Causes:
    possible: dict[str, bool] = {}  # and whether each is well supported
    simpler = {}
    for mistake in mistakes(trial.problem, trial.rounding.places):
        if mistake.cause not in possible and (run := _run(trial, mistake)):
            possible[mistake.cause] = _is_telling(trial, mistake, run)
            simpler[mistake.cause] = mistake.yields_to
    causes = [cause for cause in possible if possible.keys().isdisjoint(simpler[cause])]
    if trial.match:
        early = (
            f"The run stopped after {count(trial.last, 'iteration')}, before it converged. "
            "If that is meant, use --partial."
        )
        return Causes([early, *causes], None if causes else early)
    if causes:
        return Causes(causes, causes[0] if len(causes) == 1 and possible[causes[0]] else None)
    stray = _lone_stray(trial)
    if stray and trial.problem.space.n < LEAST_POINTS:
        return Causes([stray], None, stray)
    return Causes([stray] if stray else [], stray)


def _run(trial: Trial, mistake: Mistake) -> Replay | None:
    """The mistake's run that writes the whole history, if there is one."""
    problem, values, rounding = mistake.problem or trial.problem, trial.values, trial.rounding
    magnitudes = problem.magnitudes
    if trial.last < mistake.least_iterations:
        return None
    if problem.space.metric.angular and not values.any(axis=2).all():
        return None
    arithmetic = magnitudes.double()
    if rounding.surely_single:
        arithmetic = replace(arithmetic, noise=magnitudes.worst(True).noise)
    if mistake.problem:
        rounding = rounding_of(values, magnitudes.extent, trial.decimals)
    history = problem.written(values, rounding.plausible, arithmetic)
    if LEAST_STEPS * history[-1].allowance.max() > (magnitudes.high - magnitudes.low).max():
        return None  # anything would be written the same
    starts = [history[0].state.places] if mistake.problem else trial.starts[0]
    found = runs(
        mistake.program, history, starts[: FEW_STARTS if problem.space.n <= _MANY_POINTS else 1]
    )
    # A right run that stops too soon is rivalled only by a wrong one that has converged.
    return next((run for run in found if run.converged or not trial.only_stops_early), None)


def _is_telling(trial: Trial, mistake: Mistake, run: Replay) -> bool:
    """False for a likely chance fit, as of a distance that misplaces few or fills one cluster."""
    program, nearest = mistake.program, trial.problem.nearest
    # These give plain means of other clusters, and few points have few ways to be clustered.
    if isinstance(program, Skipping) or (isinstance(program, Online) and not program.first_count):
        return nearest.space.n >= LEAST_POINTS
    if not isinstance(program, Batch) or program.assignment is nearest:
        return True
    if mistake.problem or program.update:
        return True
    astray = np.zeros(nearest.space.n, dtype=bool)
    for before in (run.start, *run.centres[:-1]):
        labels = program.assignment.clusters(before).labels[0]
        if labels.min() < labels.max():
            astray |= labels != nearest.clusters(before).labels[0]
        if astray.sum() >= _LEAST_ASTRAY:
            return True
    return False


def hidden_mistake(trial: Trial) -> str | None:
    """A mistake that gives other centroids than the trial's match, but is written the same.

    That is a wrong metric, or any mistake that gives the written values with no rounding at all.
    """
    assert trial.match is not None
    if trial.is_exact:
        return None
    right, problem, history = trial.match
    exact = [replace(written, rounding=0 * written.rounding) for written in history]
    rivals = [(mistake, history) for mistake in wrong_metrics(problem, others=False)]
    few = problem.space.n <= _FEW_POINTS
    if history is not trial.strict:
        # The match needs float32's errors, so a mistake that does without them is a rival.
        every = mistakes(trial.problem, trial.rounding.places, others=False)
        # Whole numbers in the millions look like float32s, but may be an integer array's.
        suspect = few or not trial.rounding.places
        for mistake in every if suspect else wrong_metrics(trial.problem, others=False):
            if any(map(trial.ends_well, runs(mistake.program, trial.strict, [right.start]))):
                return mistake.cause
    moves = not np.array_equal(*np.sort(trial.values[[0, -1]], axis=1))
    if moves and few and not trial.rounding.surely_single:
        others = mistakes(problem, trial.rounding.places, others=False)
        rivals += [(mistake, exact) for mistake in others if not mistake.cuts]
    for mistake, written in rivals:
        for run in filter(trial.ends_well, runs(mistake.program, written, [right.start])):
            if (np.abs(run.centres - right.centres) > 2 * history[0].arithmetic.noise).any():
                # A tie that went another way may give the right program these very values too.
                tied = any(map(trial.ends_well, runs(problem.lloyd, exact, [right.start])))
                return None if tied else mistake.cause
    return None


def _lone_stray(trial: Trial) -> str | None:
    """What became of the one point that explains every wrong iteration, if one does."""
    if trial.departure is None or trial.only_stops_early:
        return None
    if len(found := list(_strays(trial.departure))) != 1:
        return None
    row, cause = found[0]
    done = len(trial.orders) + 1
    for later in itertools.islice(trial.transitions(trial.loose, done + 1), trial.last - done):
        if later.order() is None and row not in dict(_strays(later)):
            return None
    return cause


def _strays(transition: Transition) -> Iterator[tuple[int, str]]:
    """The rows whose leaving one mean, for another or for none, explains the written ones."""
    after, (clusters, expected, differs) = transition.after, transition.compared
    space, labels, wrong = after.space, transition.clusters.labels[0], np.flatnonzero(differs)
    if space.metric is not METRICS["euclidean"] or len(wrong) > 2:
        return

    def explains(j: int, change: int) -> Flags:
        size = np.count_nonzero(labels == clusters[j])
        return after.is_at((expected[j] * size + change * space.points) / max(size + change, 1), j)

    def is_weak(j: int) -> bool:
        """A mean of one point, or one rounded number, is too easily met by chance."""
        is_rounded = (after.rounding[j] > after.arithmetic.noise).any()
        return bool(np.count_nonzero(labels == clusters[j]) < 3 or (space.d == 1 and is_rounded))

    for j in wrong.tolist():
        fits = (labels == clusters[j]) & explains(j, -1)
        if len(wrong) == 1 and is_weak(j):
            return
        fate = f"is left out of the mean of cluster {j + 1}"
        for other in wrong[wrong != j].tolist():
            fits &= explains(other, 1)
            fate = f"is put in cluster {other + 1}, but is nearer to centroid {j + 1}"
        for row in space.dataset.rows[fits][:2].tolist():
            yield row, f"The point in row {row + 1:,} {fate}."
