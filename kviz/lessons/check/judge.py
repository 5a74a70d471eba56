"""From the evidence on one history to its verdict, in words."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from kviz.errors import KvizError, Message, Option, joined
from kviz.lessons.check.causes import Causes, causes_of, hidden_mistake
from kviz.lessons.check.evidence import Evidence, Transition, compare, rows_of
from kviz.lessons.check.simulation.checkpoint import Checkpoint, Mask
from kviz.lessons.check.simulation.programs import Reference
from kviz.lessons.check.simulation.replay import is_rounded
from kviz.lessons.check.verdict import Verdict
from kviz.methods.external import follow
from kviz.methods.starts import given_start
from kviz.trace import Trace
from kviz.trace.arrays import Floats, Indices
from kviz.words import count, distinct_numbers

_MOST_LISTED = 8  # wrong centroids
_DIGITS = 6  # at least, in each of their values
_SAME = 1e-12  # a relative difference that is not worth showing
_UNDECIDED = "The history cannot be judged."
_BY_SAMPLE = "The points were standardized with ddof=1, as in pandas and R."


def judge(
    reference: Reference, history: object, init: object, decimals: int | None, partial: bool
) -> Verdict:
    """The verdict, with allowance for a start that is repeated or that is never left."""
    trace = follow(reference.space, history)
    verdict = _judge(reference, trace, init, decimals, partial)
    repeats = (trace.centroids == trace.centroids[0]).all(axis=(1, 2))
    if verdict and init is None and repeats.all():
        return _never_moves(verdict, len(repeats))
    if verdict.status == "departs" and repeats[1] and not repeats.all():
        shorter = follow(reference.space, trace.centroids[1:])
        rest = _judge(reference, shorter, init, decimals, partial)
        if rest.status != "departs":
            return _remarked(rest, "The start is given twice, and was counted once.")
    return verdict


def _judge(
    reference: Reference, trace: Trace, init: object, decimals: int | None, partial: bool
) -> Verdict:
    """Weigh the evidence for each scaling; with `init`, only if the history begins there."""
    scalings = []
    for each in reference.scalings():
        start = None if init is None else given_start(each.space, init)
        scalings.append(Evidence(each, trace.centroids, start, decimals, partial))
    if init is not None:
        begun = list(filter(_begins_at_init, scalings))
        if not begun:
            scalings += _with_standardized_init(scalings, init)
            begun = list(filter(_begins_at_init, scalings))
            if not begun:
                return _other_start(scalings, trace)
            remark = "The given start was taken to be in standardized units."
            return _remarked(_weigh(begun, trace), remark)
        scalings = begun
    return _weigh(scalings, trace)


def _begins_at_init(evidence: Evidence) -> bool:
    return evidence.start_order(evidence.worst_case[0]) is not None


def _with_standardized_init(scalings: list[Evidence], init: object) -> list[Evidence]:
    """The evidence with `init` left unscaled, unless only scaling puts it among the points."""
    first, space = scalings[0], copy(scalings[0].reference.space)
    magnitudes = first.reference.magnitudes

    def is_among(start: Floats | None) -> bool:
        assert start is not None
        return np.allclose(start, start.clip(magnitudes.low, magnitudes.high))

    space.offset, space.scale = np.zeros(space.d), np.ones(space.d)
    with suppress(KvizError):  # the origin has no direction
        start = given_start(space, init)
        if space.standardized and (is_among(start) or not is_among(first.init)):
            return [Evidence(e.reference, e.values, start, e.decimals, e.partial) for e in scalings]
    return []


def _weigh(scalings: list[Evidence], trace: Trace) -> Verdict:
    """Standardized points have two usual scalings, and the history gets the better verdict."""
    for evidence in scalings:
        if evidence.follows:
            hidden = hidden_mistake(evidence)
            return _undecided(evidence, trace, hidden) if hidden else _follows(evidence, trace)
    for evidence in scalings:
        if evidence.guarded:
            return _follows(evidence, trace)
    causes = cache(causes_of)
    for evidence in scalings:
        if not evidence.surely_departs and not _is_exactly_wrong(evidence, causes(evidence)):
            rival = None if evidence.witness else causes(evidence).likely
            return _undecided(evidence, trace, rival)
    evidence = max(scalings, key=lambda each: (bool(causes(each).possible), len(each.orders)))
    return _departs(evidence, trace, causes(evidence))


def _is_exactly_wrong(evidence: Evidence, causes: Causes) -> bool:
    """Whether a mistake gives the very values, which only loose allowances would excuse."""
    if is_rounded(evidence.apparent) or evidence.rounding.surely_single or evidence.witness:
        return False
    return bool(causes.possible) and not evidence.may_follow_if_coarse()


def _follows(evidence: Evidence, trace: Trace) -> Verdict:
    if evidence.guarded:
        guard, run = evidence.guarded
    else:
        assert evidence.witness is not None
        guard, run = 0.0, evidence.witness.run
    orders = [step.order for step in run.steps]
    ending = "ends converged" if run.converged else "stops before it converges"
    iterations = count(evidence.n_iter, "iteration")
    lines = [f"The history follows Lloyd's algorithm for {iterations}, and {ending}."]
    if not evidence.is_exact and evidence.rounding.surely_single:
        lines.append("Its values were allowed the errors of single precision.")
    elif not evidence.is_exact and is_rounded(evidence.apparent):
        lines.append(f"Its values were allowed rounding to {evidence.rounding.name}.")
    if _renumbers(orders):
        lines.append("Its clusters are renumbered between iterations.")
    remarks = _scaling(evidence)
    if guard:
        remarks.append(f"Each sum is divided by its count plus {guard:g}, which shifts the means.")
    summary = " ".join(remarks if run.converged else ["It stops before it converges.", *remarks])
    return Verdict("follows", _trace(evidence, trace, orders), "\n".join(lines + remarks), summary)


def _remarked(verdict: Verdict, remark: str) -> Verdict:
    summary = joined([verdict.summary, remark]) if verdict.summary else remark
    return replace(verdict, report=joined([verdict.report, remark], "\n"), summary=summary)


def _never_moves(verdict: Verdict, states: int) -> Verdict:
    """A right run stops at its second equal state; a list of one array, uncopied, has more."""
    if states <= 2:
        remark = Message(
            "No centroid moves, so this shows only a stable ending. "
            "{} would tell whether the run began there.",
            Option("init"),
        )
        return _remarked(verdict, remark)
    summary = Message(
        "No centroid ever moves. Perhaps each iteration was stored without a copy: append "
        "centroids.copy(). Give the start with {} to tell.",
        Option("init"),
    )
    return Verdict("undecided", verdict.trace, joined([_UNDECIDED, summary]), summary)


def _undecided(evidence: Evidence, trace: Trace, rival: str | None) -> Verdict:
    reason, remedy = _why_undecided(evidence)
    lines = [f"{_UNDECIDED} {reason}"]
    if rival:
        lines.append(Message("This mistake would be written the same: {}", rival))
    report, summary = joined([*lines, remedy], "\n"), joined([reason, remedy])
    return Verdict("undecided", _trace(evidence, trace, evidence.orders), report, summary)


def _why_undecided(evidence: Evidence) -> tuple[str, str]:
    """The reason, and what would settle it."""
    remedy: str
    rounding = evidence.rounding
    if evidence.witness and not evidence.follows:
        reason = "Its last iteration may not have converged."
        remedy = Message("Run until the centroids stand still, or use {}.", Option("partial", True))
    elif rounding.surely_single:
        reason = "The errors of single precision are too large on this data."
        remedy = "Run it again in float64."
    elif is_rounded(evidence.worst_case):
        reason = f"Rounding to {rounding.name} is too coarse to tell right from wrong here."
        more = "Write the centroids with more digits"
        if evidence.departure is not None and rounding.decimals is not None:
            decimals = Option("decimals", rounding.decimals)
            remedy = Message("{}, or if that rounding is meant, use {}.", more, decimals)
        elif not evidence.witness and not evidence.starts.are_all:
            remedy = Message("{}, or give the exact start with {}.", more, Option("init"))
        else:
            remedy = f"{more}."
    else:
        reason = "Only ties, or the errors of its arithmetic, could make it right."
        remedy = "Subtract in float64 before squaring, and give ties to the lowest cluster."
    return reason, remedy


def _departs(evidence: Evidence, trace: Trace, causes: Causes) -> Verdict:
    iteration, departure = evidence.first_wrong()
    mistake, given = causes.likely, departure.after.values
    _, expected, wrong = departure.comparison
    lines = [f"Iteration {iteration:,} departs from Lloyd's algorithm."]
    lines += _differences(expected, given, wrong)
    if mistake:
        lines.append(Message("Likely cause: {}", mistake))
    elif causes.tentative:
        lines.append(
            f"This fits, but with so few points other mistakes may too: {causes.tentative}"
        )
    elif causes.possible:
        lines.append("The history shows too little to tell which mistake gave it.")
    report, trace = (
        joined(lines + _scaling(evidence), "\n"),
        _trace(evidence, trace, evidence.orders),
    )
    return Verdict("departs", trace, report, mistake or "", iteration, expected, given, mistake)


def _other_start(scalings: list[Evidence], trace: Trace) -> Verdict:
    if any(map(_leaves_out_the_start, scalings)):
        summary = "It seems to leave out the start. Add that as iteration 0."
        return Verdict("undecided", trace, f"{_UNDECIDED} {summary}", summary)
    first, expected = scalings[0].worst_case[0], scalings[0].init
    assert expected is not None
    mistake = "The history does not begin at the start that was given."
    if len(expected) == trace.k:
        _, expected, wrong = compare(expected, first, first.agreement(expected))
        lines = _differences(expected, first.values, wrong)
    else:
        lines = [f"  Expected {count(len(expected), 'centroid')}, given {trace.k:,}"]
    report = "\n".join(["Iteration 0 departs from the given start.", *lines])
    return Verdict("departs", trace, report, mistake, 0, expected, first.values, mistake)


def _leaves_out_the_start(evidence: Evidence) -> bool:
    """Whether the history begins one right iteration after the given start, and then moves."""
    init, (first, second, *_) = evidence.init, evidence.worst_arithmetic
    if (
        init is None
        or len(init) != len(first.values)
        or np.array_equal(first.values, second.values)
    ):
        return False
    start = Checkpoint(first.space, first.magnitudes, init, 0 * init, first.arithmetic)
    return Transition(evidence.reference.nearest, start, first).order() is not None


def _scaling(evidence: Evidence) -> list[str]:
    return [_BY_SAMPLE] if evidence.reference.ddof else []


def _renumbers(orders: list[Indices]) -> bool:
    return any((np.diff(order) < 0).any() for order in orders)


def _trace(evidence: Evidence, trace: Trace, orders: list[Indices]) -> Trace:
    """In the evidence's scaling, with each cluster under one number as far as it is known."""
    centroids, orders = list(trace.centroids), orders[: evidence.n_iter]
    if _renumbers(orders):
        rows = rows_of(orders)
        rows += rows[-1:] * (len(centroids) - len(rows))
        centroids = [each[order] for each, order in zip(centroids, rows)]
    elif not evidence.reference.ddof:
        return trace
    return follow(evidence.reference.space, centroids)


def _differences(expected: Floats, given: Floats, wrong: Mask) -> list[str]:
    lines = []
    for j in np.flatnonzero(wrong)[:_MOST_LISTED]:
        right = np.where(
            np.isclose(expected[j], given[j], rtol=_SAME, atol=0), given[j], expected[j]
        )
        pairs = [distinct_numbers(pair, _DIGITS) for pair in zip(right, given[j])]
        sides = [", ".join(text.replace(",", "") for text in side) for side in zip(*pairs)]
        lines.append(f"  Centroid {j + 1}: expected ({sides[0]}), given ({sides[1]})")
    if (more := int(wrong.sum()) - _MOST_LISTED) > 0:
        lines.append(f"  and {count(more, 'more centroid')}")
    return lines
