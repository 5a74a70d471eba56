"""The mistakes that would write a history, and whether it shows enough to blame one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kviz.errors import Message, Option
from kviz.lessons.check.evidence import FEW_STARTS, Evidence, Transition
from kviz.lessons.check.mistakes import LEAST_POINTS, Mistake, mistakes, wrong_metrics
from kviz.lessons.check.simulation.checkpoint import Checkpoint, Mask
from kviz.lessons.check.simulation.precision import LEAST_STEPS, rounding_of
from kviz.lessons.check.simulation.programs import (
    BatchProgram,
    OnlineProgram,
    Program,
    SkippingProgram,
)
from kviz.lessons.check.simulation.replay import ProgramRun, runs
from kviz.trace import METRICS
from kviz.words import count

_FEW_POINTS = 200  # the means of more are seldom exact in a few digits
_MANY_POINTS = 20_000  # past which a wrong program is run from one start only
_FEWEST_MEMBERS = 3  # of a cluster, for one of them to be blamed
_LEAST_MISPLACED = 5  # points; another wrong distance might well misplace the same few


class Causes(NamedTuple):
    possible: list[str]  # each would write the whole history
    likely: str | None  # the only one, if it is well supported
    tentative: str | None = None  # a misplaced point that fits, among too few to blame it


def causes_of(evidence: Evidence) -> Causes:
    """For a history that is not known to follow."""
    possible: dict[str, bool] = {}  # and whether each is well supported
    simpler = {}
    for mistake in mistakes(evidence.reference, evidence.rounding.most_decimals):
        if mistake.cause not in possible and (run := _run(evidence, mistake)):
            possible[mistake.cause] = _is_well_supported(evidence, mistake, run)
            simpler[mistake.cause] = mistake.yields_to
    causes = [cause for cause in possible if possible.keys().isdisjoint(simpler[cause])]
    if evidence.witness:
        early = Message(
            "The run stopped after {}, before it converged. If that is meant, use {}.",
            count(evidence.n_iter, "iteration"),
            Option("partial", True),
        )
        return Causes([early, *causes], None if causes else early)
    if causes:
        return Causes(causes, causes[0] if len(causes) == 1 and possible[causes[0]] else None)
    lone = _lone_misplaced_point(evidence)
    if lone and evidence.reference.space.n < LEAST_POINTS:
        return Causes([lone], None, lone)
    return Causes([lone] if lone else [], lone)


def _run(evidence: Evidence, mistake: Mistake) -> ProgramRun | None:
    """The mistake's run that writes the whole history, if there is one."""
    reference = mistake.reference or evidence.reference
    values, rounding, magnitudes = evidence.values, evidence.rounding, reference.magnitudes
    if evidence.n_iter < mistake.least_iterations:
        return None
    if reference.space.metric.angular and not values.any(axis=2).all():
        return None
    arithmetic = magnitudes.double()
    if rounding.surely_single:
        arithmetic = replace(arithmetic, noise=magnitudes.worst(stores_single=True).noise)
    if mistake.reference:
        rounding = rounding_of(values, magnitudes.extent, evidence.decimals)
    history = reference.checkpoints(values, rounding.plausible, arithmetic)
    if LEAST_STEPS * history[-1].tolerance.max() > (magnitudes.high - magnitudes.low).max():
        return None  # anything would be written the same
    starts = [history[0].estimate.centroids] if mistake.reference else evidence.starts.candidates
    most = FEW_STARTS if reference.space.n <= _MANY_POINTS else 1
    found = runs(mistake.program, history, starts[:most])
    # A right run that stops too soon is rivalled only by a wrong one that has converged.
    return next((run for run in found if run.converged or not evidence.only_stops_early), None)


def _is_well_supported(evidence: Evidence, mistake: Mistake, run: ProgramRun) -> bool:
    """False for a likely chance fit, as of a distance that misplaces few or fills one cluster."""
    program, nearest = mistake.program, evidence.reference.nearest
    # These give plain means of other clusters, and few points have few ways to be clustered.
    if isinstance(program, SkippingProgram) or (
        isinstance(program, OnlineProgram) and not program.first_count
    ):
        return nearest.space.n >= LEAST_POINTS
    if not isinstance(program, BatchProgram) or program.assignment is nearest:
        return True
    if mistake.reference or program.update:
        return True
    misplaced = np.zeros(nearest.space.n, dtype=bool)
    for before in (run.start, *run.centres[:-1]):
        labels = program.assignment.clusters(before).labels[0]
        if labels.min() < labels.max():
            misplaced |= labels != nearest.clusters(before).labels[0]
        if misplaced.sum() >= _LEAST_MISPLACED:
            return True
    return False


def hidden_mistake(evidence: Evidence) -> str | None:
    """A mistake that gives other centroids than the witness, but is written the same.

    That is a wrong metric, or any mistake that gives the written values with no rounding at all.
    """
    assert evidence.witness is not None
    if evidence.is_exact:
        return None
    right, reference, history = evidence.witness

    def good_runs(program: Program, checkpoints: list[Checkpoint]) -> Iterator[ProgramRun]:
        return filter(evidence.ends_well, runs(program, checkpoints, [right.start]))

    exact = [replace(each, rounding=0 * each.rounding) for each in history]
    rivals = [(mistake, history) for mistake in wrong_metrics(reference, others=False)]
    few = reference.space.n <= _FEW_POINTS
    if history is not evidence.apparent:
        # The witness needs float32's errors, so a mistake that does without them is a rival.
        every = mistakes(evidence.reference, evidence.rounding.most_decimals, others=False)
        # Whole numbers in the millions look like float32s, but may be an integer array's.
        suspect = few or not evidence.rounding.most_decimals
        for mistake in every if suspect else wrong_metrics(evidence.reference, others=False):
            if any(good_runs(mistake.program, evidence.apparent)):
                return mistake.cause
    moves = not np.array_equal(*np.sort(evidence.values[[0, -1]], axis=1))
    if moves and few and not evidence.rounding.surely_single:
        others = mistakes(reference, evidence.rounding.most_decimals, others=False)
        rivals += [(mistake, exact) for mistake in others if not mistake.cuts]
    for mistake, checkpoints in rivals:
        for run in good_runs(mistake.program, checkpoints):
            if (np.abs(run.centres - right.centres) > 2 * history[0].arithmetic.noise).any():
                # A tie that went another way may give the right program these very values too.
                tied = any(good_runs(reference.lloyd, exact))
                return None if tied else mistake.cause
    return None


def _lone_misplaced_point(evidence: Evidence) -> str | None:
    """What became of the one point that explains every wrong iteration, if one does."""
    if evidence.departure is None or evidence.only_stops_early:
        return None
    if len(found := list(_misplaced_points(evidence.departure))) != 1:
        return None
    row, cause = found[0]
    done = len(evidence.orders) + 1
    rest = evidence.transitions(evidence.worst_arithmetic, done + 1)
    for later in itertools.islice(rest, evidence.n_iter - done):
        if later.order() is None and row not in dict(_misplaced_points(later)):
            return None
    return cause


def _misplaced_points(transition: Transition) -> Iterator[tuple[int, str]]:
    """The rows whose leaving one mean, for another or for none, explains the written ones."""
    after, (clusters, expected, differs) = transition.after, transition.comparison
    space, labels, wrong = after.space, transition.clusters.labels[0], np.flatnonzero(differs)
    if space.metric is not METRICS["euclidean"] or len(wrong) > 2:
        return

    def explains(j: int, change: int) -> Mask:
        """(n,) whether centroid `j` is the mean with each point added (1) or taken out (-1)."""
        size = np.count_nonzero(labels == clusters[j])
        return after.is_at((expected[j] * size + change * space.points) / max(size + change, 1), j)

    def is_weak(j: int) -> bool:
        """A mean of one point, or one rounded number, is too easily met by chance."""
        is_rounded = (after.rounding[j] > after.arithmetic.noise).any()
        size = np.count_nonzero(labels == clusters[j])
        return bool(size < _FEWEST_MEMBERS or (space.d == 1 and is_rounded))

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
