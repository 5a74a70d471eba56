"""From the evidence on one history to its verdict, in words."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from kviz.errors import KvizError
from kviz.kmeans import Trace
from kviz.kmeans.arrays import Floats, Indices
from kviz.kmeans.external import follow
from kviz.kmeans.given import given_start
from kviz.lessons.check.causes import Causes, causes_of, hidden_mistake
from kviz.lessons.check.departure import Transition, compared
from kviz.lessons.check.problem import Problem
from kviz.lessons.check.replay import Replay, is_rounded
from kviz.lessons.check.trial import Trial, rows_of
from kviz.lessons.check.verdict import Verdict
from kviz.lessons.check.written import Flags, Written
from kviz.words import count, distinct_numbers

_MOST_LISTED = 8
_BY_SAMPLE = "The points were standardized with ddof=1, as in pandas and R."


def judge(
    problem: Problem, history: object, init: object, decimals: int | None, partial: bool
) -> Verdict:
    trace = follow(problem.space, history)
    verdict = _judge(problem, trace, init, decimals, partial)
    repeats = (trace.centroids == trace.centroids[0]).all(axis=(1, 2))
    if verdict and init is None and repeats.all():
        return _never_moves(verdict, len(repeats))
    if verdict.status == "departs" and repeats[1] and not repeats.all():
        rest = _judge(problem, follow(problem.space, trace.centroids[1:]), init, decimals, partial)
        if rest.status != "departs":
            return _remarked(rest, "The start is given twice, and was counted once.")
    return verdict


def _judge(
    problem: Problem, trace: Trace, init: object, decimals: int | None, partial: bool
) -> Verdict:
    trials = []
    for each in problem.scalings():
        start = None if init is None else given_start(each.space, init)
        trials.append(Trial(each, trace.centroids, start, decimals, partial))
    if init is not None:
        begun = list(filter(_begins_at_init, trials))
        if not begun:
            trials += _with_standardized_init(trials, init)
            begun = list(filter(_begins_at_init, trials))
            if not begun:
                return _other_start(trials, trace)
            remark = "The given start was taken to be in standardized units."
            return _remarked(_weigh(begun, trace), remark)
        trials = begun
    return _weigh(trials, trace)


def _begins_at_init(trial: Trial) -> bool:
    return trial.start_order(trial.loosest[0]) is not None


def _with_standardized_init(trials: list[Trial], init: object) -> list[Trial]:
    """The trials with `init` left unscaled, unless only scaling puts it among the points."""
    first, space = trials[0], copy(trials[0].problem.space)
    magnitudes = first.problem.magnitudes

    def is_among(start: Floats | None) -> bool:
        assert start is not None
        return np.allclose(start, start.clip(magnitudes.low, magnitudes.high))

    space.offset, space.scale = np.zeros(space.d), np.ones(space.d)
    with suppress(KvizError):  # the origin has no direction
        start = given_start(space, init)
        if space.standardized and (is_among(start) or not is_among(first.init)):
            return [Trial(t.problem, t.values, start, t.decimals, t.partial) for t in trials]
    return []


def _weigh(trials: list[Trial], trace: Trace) -> Verdict:
    for trial in trials:
        if trial.follows:
            hidden = hidden_mistake(trial)
            return _undecided(trial, trace, hidden) if hidden else _follows(trial, trace)
    for trial in trials:
        if trial.guarded:
            return _follows(trial, trace)
    causes = cache(causes_of)
    for trial in trials:
        if not trial.surely_departs and not _is_exactly_wrong(trial, causes(trial)):
            return _undecided(trial, trace, None if trial.match else causes(trial).likely)
    trial = max(trials, key=lambda each: (bool(causes(each).possible), len(each.orders)))
    return _departs(trial, trace, causes(trial))


def _is_exactly_wrong(trial: Trial, causes: Causes) -> bool:
    """Whether a mistake gives the very values, which only loose allowances would excuse."""
    if is_rounded(trial.strict) or trial.rounding.surely_single or trial.match:
        return False
    return bool(causes.possible) and not trial.may_follow_if_coarse()


def _follows(trial: Trial, trace: Trace) -> Verdict:
    guard, run = trial.guarded or (0, trial.match and trial.match.run)
    assert isinstance(run, Replay)
    orders = [step.order for step in run.steps]
    ending = "ends converged" if run.converged else "stops before it converges"
    lines = [f"The history follows Lloyd's algorithm for {count(trial.last, 'iteration')}, "]
    lines[0] += f"and {ending}."
    if not trial.is_exact and trial.rounding.surely_single:
        lines.append("Its values were allowed the errors of single precision.")
    elif not trial.is_exact and is_rounded(trial.strict):
        lines.append(f"Its values were allowed rounding to {trial.rounding.name}.")
    if _renumbers(orders):
        lines.append("Its clusters are renumbered between iterations.")
    remarks = _scaling(trial)
    if guard:
        remarks.append(f"Each sum is divided by its count plus {guard:g}, which shifts the means.")
    summary = " ".join(["It stops before it converges."] * (not run.converged) + remarks)
    return Verdict("follows", _trace(trial, trace, orders), "\n".join(lines + remarks), summary)


def _remarked(verdict: Verdict, remark: str) -> Verdict:
    summary = f"{verdict.summary} {remark}".strip()
    return replace(verdict, report=f"{verdict.report}\n{remark}", summary=summary)


def _never_moves(verdict: Verdict, states: int) -> Verdict:
    """A right run stops at its second equal state; a list of one array, uncopied, has more."""
    if states <= 2:
        return _remarked(
            verdict,
            "No centroid moves, so this shows only a stable ending. "
            "--init would tell whether the run began there.",
        )
    summary = (
        "No centroid ever moves. Perhaps each iteration was stored without a copy: append "
        "centroids.copy(). Give the start with --init to tell."
    )
    return Verdict("undecided", verdict.trace, f"The history cannot be judged. {summary}", summary)


def _undecided(trial: Trial, trace: Trace, rival: str | None) -> Verdict:
    rounding = trial.rounding
    if trial.match and not trial.follows:
        reason = "Its last iteration may not have converged."
        remedy = "Run until the centroids stand still, or use --partial."
    elif rounding.surely_single:
        reason = "The errors of single precision are too large on this data."
        remedy = "Run it again in float64."
    elif is_rounded(trial.loosest):
        reason = f"Rounding to {rounding.name} is too coarse to tell right from wrong here."
        remedy = "Write the centroids with more digits"
        if trial.departure is not None and rounding.decimals is not None:
            remedy += f", or if that rounding is meant, use --decimals {rounding.decimals}"
        elif not trial.match and not trial.starts[1]:
            remedy += ", or give the exact start with --init"
        remedy += "."
    else:
        reason = "Only ties, or the errors of its arithmetic, could make it right."
        remedy = "Subtract in float64 before squaring, and give ties to the lowest cluster."
    lines = [f"The history cannot be judged. {reason}"]
    if rival:
        lines.append(f"This mistake would be written the same: {rival}")
    report = "\n".join([*lines, remedy])
    return Verdict("undecided", _trace(trial, trace, trial.orders), report, f"{reason} {remedy}")


def _departs(trial: Trial, trace: Trace, causes: Causes) -> Verdict:
    iteration, departure = trial.first_wrong()
    mistake, given = causes.likely, departure.after.values
    _, expected, wrong = departure.compared
    lines = [f"Iteration {iteration:,} departs from Lloyd's algorithm."]
    lines += _differences(expected, given, wrong)
    if mistake:
        lines.append(f"Likely cause: {mistake}")
    elif causes.stray:
        lines.append(f"This fits, but with so few points other mistakes may too: {causes.stray}")
    elif causes.possible:
        lines.append("The history shows too little to tell which mistake gave it.")
    report, trace = "\n".join(lines + _scaling(trial)), _trace(trial, trace, trial.orders)
    return Verdict("departs", trace, report, mistake or "", iteration, expected, given, mistake)


def _other_start(trials: list[Trial], trace: Trace) -> Verdict:
    if any(map(_leaves_out_the_start, trials)):
        summary = "It seems to leave out the start. Add that as iteration 0."
        return Verdict("undecided", trace, f"The history cannot be judged. {summary}", summary)
    first, expected = trials[0].loosest[0], trials[0].init
    assert expected is not None
    mistake = "The history does not begin at the start that was given."
    if len(expected) == trace.k:
        _, expected, wrong = compared(expected, first, first.agreement(expected))
        lines = _differences(expected, first.values, wrong)
    else:
        lines = [f"  Expected {count(len(expected), 'centroid')}, given {trace.k:,}"]
    report = "\n".join(["Iteration 0 departs from the given start.", *lines])
    return Verdict("departs", trace, report, mistake, 0, expected, first.values, mistake)


def _leaves_out_the_start(trial: Trial) -> bool:
    """Whether the history begins one right iteration after the given start, and then moves."""
    init, (first, second, *_) = trial.init, trial.loose
    if (
        init is None
        or len(init) != len(first.values)
        or np.array_equal(first.values, second.values)
    ):
        return False
    start = Written(first.space, first.magnitudes, init, 0 * init, first.arithmetic)
    return Transition(trial.problem.nearest, start, first).order() is not None


def _scaling(trial: Trial) -> list[str]:
    return [_BY_SAMPLE] if trial.problem.ddof else []


def _renumbers(orders: list[Indices]) -> bool:
    return any((np.diff(order) < 0).any() for order in orders)


def _trace(trial: Trial, trace: Trace, orders: list[Indices]) -> Trace:
    """In the trial's own scaling, and with each cluster under one number as far as it is known."""
    centroids, orders = list(trace.centroids), orders[: trial.last]
    if _renumbers(orders):
        rows = rows_of(orders)
        rows += rows[-1:] * (len(centroids) - len(rows))
        centroids = [state[order] for state, order in zip(centroids, rows)]
    elif not trial.problem.ddof:
        return trace
    return follow(trial.problem.space, centroids)


def _differences(expected: Floats, given: Floats, wrong: Flags) -> list[str]:
    lines = []
    for j in np.flatnonzero(wrong)[:_MOST_LISTED]:
        right = np.where(np.isclose(expected[j], given[j], 1e-12, 0), given[j], expected[j])
        pairs = [distinct_numbers(pair, 6) for pair in zip(right, given[j])]
        sides = [", ".join(text.replace(",", "") for text in side) for side in zip(*pairs)]
        lines.append(f"  Centroid {j + 1}: expected ({sides[0]}), given ({sides[1]})")
    if (more := int(wrong.sum()) - _MOST_LISTED) > 0:
        lines.append(f"  and {count(more, 'more centroid')}")
    return lines
