"""Whether centroids that were recorded elsewhere follow Lloyd's algorithm."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kviz import api, data
from kviz.kmeans import Space, Trace
from kviz.kmeans.arrays import Floats
from kviz.kmeans.external import follow
from kviz.lessons.check.history import precision_of, read_history
from kviz.lessons.check.mistakes import digits_of, mistakes
from kviz.lessons.check.step import Flags, Step
from kviz.progress import track
from kviz.words import count, distinct_numbers

_MOST_LISTED = 8


@dataclass(frozen=True, eq=False)
class Verdict:
    """True if the history follows Lloyd's algorithm. Otherwise, where it first departs."""

    trace: Trace  # the history, right or wrong, with any renumbering undone
    report: str = field(repr=False)
    iteration: int | None = None  # from 1
    expected: Floats | None = None  # (k, d), in the order of `given`
    given: Floats | None = None
    mistake: str | None = None  # the likely cause, where one explains the given values

    @property
    def ok(self) -> bool:
        return self.iteration is None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.report


def check(
    points: Any,
    history: Any,
    *,
    metric: str | None = None,
    standardize: bool | None = None,
    k: int | None = None,
    decimals: int | None = None,
    partial: bool = False,
    **reading: Any,
) -> Verdict:
    """Judge (m, k, d) centroids, the start first, or a table of them, against Lloyd's algorithm.

    metric: "euclidean", unless `points` or `history` is a trace with another.
    standardize: whether the history is of the standardized points, and in their units.
    k: needed only for a table with no iteration column.
    decimals: what the history was rounded to, if that should not be inferred.
    partial: whether it may stop before it converges.
    """
    api.check_keywords(reading, data.read)
    dataset, own = api.read_apart(points, reading)
    if api.is_trace(history):
        history = api.as_trace(history)
        own = {"metric": history.metric, "standardize": history.standardized}
    space = Space(
        dataset,
        own.get("metric", "euclidean") if metric is None else metric,
        own.get("standardize", False) if standardize is None else standardize,
    )
    trace = follow(space, read_history(history, dataset.columns, k))
    centroids, done = trace.centroids, trace.n_iter
    precision = precision_of(centroids, space, decimals)

    # The history has converged if its last centroids also follow from themselves.
    pairs = [*itertools.pairwise(range(done + 1)), (done, done)]
    orders, departure = [np.arange(trace.k)], None
    for i, j in track(pairs, "Checking", len(pairs)):
        step = Step(space, centroids[[i, j]], precision.allowance[[i, j]])
        if (order := step.order()) is None:
            departure = step
            break
        orders.append(order[orders[-1]])
    iteration, orders = len(orders), orders[: done + 1]
    if renumbered := any((order != orders[0]).any() for order in orders):
        orders += orders[-1:] * (done + 1 - len(orders))
        trace = follow(space, [state[order] for state, order in zip(centroids, orders)])

    if departure is None or (partial and iteration > done):
        lines = [
            f"The history follows Lloyd's algorithm for {count(done, 'iteration')}, "
            + ("and ends converged." if departure is None else "and stops before it converges.")
        ]
        if precision.decimals is not None:
            lines.append(f"Its values were allowed rounding to {digits_of(precision.decimals)}.")
        if renumbered:
            lines.append("Its clusters are renumbered between iterations.")
        return Verdict(trace, "\n".join(lines))
    if iteration > done:
        mistake: str | None = (
            f"The run stopped after {count(done, 'iteration')}, before it converged. "
            "If that is meant, use --partial."
        )
    else:
        mistake = next((why for why, fits in mistakes(departure) if fits), None)
    expected, wrong = departure.compared()
    given = departure.written
    lines = [
        f"Iteration {iteration:,} departs from Lloyd's algorithm.",
        *_differences(expected, given, wrong),
        *([f"Likely cause: {mistake}"] if mistake else []),
    ]
    return Verdict(trace, "\n".join(lines), iteration, expected, given, mistake)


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
