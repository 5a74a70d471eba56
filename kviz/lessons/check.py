"""Whether centroids that were recorded elsewhere follow Lloyd's algorithm."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kviz import api
from kviz.kmeans import METRICS, Space, Trace
from kviz.kmeans.arrays import Floats, Indices
from kviz.kmeans.external import follow
from kviz.kmeans.scaling import standardized
from kviz.lessons.history_file import precision_of, read_history, written_digits
from kviz.progress import track
from kviz.words import check_choice, count, distinct_numbers

Flags = NDArray[np.bool_]

_MOST_WAYS, _MOST_LABELS = 4096, 1 << 22  # to share out tied points, tried one by one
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
    for name in reading:
        check_choice("option", name, api.READ_OPTIONS)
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
        step = _Step(space, centroids[[i, j]], precision.allowance[[i, j]])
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
            lines.append(f"Its values were allowed rounding to {_places(precision.decimals)}.")
        if renumbered:
            lines.append("Its clusters are renumbered between iterations.")
        return Verdict(trace, "\n".join(lines))
    if iteration > done:
        mistake: str | None = (
            f"The run stopped after {count(done, 'iteration')}, before it converged. "
            "If that is meant, use --partial."
        )
    else:
        mistake = next((why for why, fits in _mistakes(departure) if fits), None)
    expected, wrong = departure.compared()
    given = departure.written
    lines = [
        f"Iteration {iteration:,} departs from Lloyd's algorithm.",
        *_differences(expected, given, wrong),
        *([f"Likely cause: {mistake}"] if mistake else []),
    ]
    return Verdict(trace, "\n".join(lines), iteration, expected, given, mistake)


class _Step:
    """One iteration of a history: its (2, k, d) centroids, and how far each value may be off."""

    def __init__(self, space: Space, centroids: Floats, allowance: Floats) -> None:
        self.space, self.points, self.k = space, space.embedded, centroids.shape[1]
        self.written, self._as_given = centroids[1], (centroids, allowance)
        if space.metric.angular:
            turn = np.linalg.norm(allowance, axis=2) / np.linalg.norm(centroids, axis=2)
            allowance = np.broadcast_to(1.1 * turn[..., None], allowance.shape)
        self.before, self.given = space.metric.embed(centroids)
        self.doubt, self.allowance = allowance
        self.labels = space.metric.nearest(self.points, self.before)
        self.expected = self.centres(self.labels[None])[0]

    def if_rounded(self, decimals: int) -> _Step:
        centroids, allowance = self._as_given
        return _Step(self.space, centroids, allowance + 0.5 * 10.0**-decimals)

    def centres(self, labels: np.ndarray) -> Floats:
        """(ways, n) -> (ways, k, d), with NaN for an empty cluster."""
        labels = labels.astype(np.uint8)
        return self.space.centres(labels, self.k).locate(labels)

    def order(self) -> Indices | None:
        """Each cluster's row among the given centroids; None if no right iteration gives them."""
        if (order := _pairing(self.agreement(self.expected))) is not None:
            return order
        choices = self._choices()
        torn = np.flatnonzero(choices.sum(axis=1) > 1)
        if not len(torn) or (order := _pairing(self._within_reach(choices))) is None:
            return None
        options = [np.flatnonzero(row) for row in choices[torn[:64]]]
        if math.prod(map(len, options)) > min(_MOST_WAYS, _MOST_LABELS // self.points.size):
            return order
        ways = np.array(list(itertools.product(*options)))
        labels = np.tile(self.labels.astype(np.uint8), (len(ways), 1))
        labels[:, torn] = ways
        orders = (_pairing(self.agreement(centres)) for centres in self.centres(labels))
        return next((order for order in orders if order is not None), None)

    def agreement(self, centres: Floats, spread: Floats | float = 0.0) -> Flags:
        """(k, d) -> (k, k): whether each centre, give or take `spread`, is each given centroid."""
        gaps = (
            np.abs(centres[:, None] - self.given) - np.broadcast_to(spread, centres.shape)[:, None]
        )
        agree = np.all(gaps <= self.allowance, axis=2)
        if (empty := np.isnan(centres[:, 0])).any():
            agree[empty] = self._refuges()[empty]
        return agree

    def compared(self) -> tuple[Floats, Flags]:
        """The expected centroids in the order of the given ones, and which of them differ."""
        agree, rows = self.agreement(self.expected), np.arange(self.k)
        order = _pairing(agree, whole=False)
        assert order is not None
        back = rows if agree.trace() >= agree[rows, order].sum() else order.argsort()
        expected = np.where(np.isnan(self.expected), self.before, self.expected)[back]
        if self.space.metric.angular:
            expected *= np.linalg.norm(self.written, axis=1, keepdims=True)
        return expected, ~agree[back, rows]

    def on_points(self) -> Flags:
        """(k, n) whether each given centroid lies on each point."""
        pairs = zip(self.given, self.allowance)
        return np.array(
            [(np.abs(self.points - place) <= room).all(axis=1) for place, room in pairs]
        )

    def _refuges(self) -> Flags:
        """(k, k) where an empty cluster may go: nowhere, or anywhere among the data.

        The origin counts only if a point is there: it is what a sum of no points leaves behind.
        """
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        among = np.all(np.abs(self.given - self.given.clip(low, high)) <= self.allowance, axis=1)
        if not (elsewhere := self.given.any(axis=1)).all():
            among &= elsewhere | self.on_points().any(axis=1)
        gaps = np.abs(self.before[:, None] - self.given) - self.doubt[:, None]
        return np.all(gaps <= self.allowance, axis=2) | among

    def _choices(self) -> Flags:
        """(n, k) the clusters that each point can have joined, given ties and rounding."""
        metric = self.space.metric
        lengths = metric.length(metric.costs(self.points, self.before))
        play = metric.length(metric.between(self.doubt, np.zeros_like(self.doubt)))
        choices = lengths - play <= (lengths + play).min(axis=1, keepdims=True)
        if (empty := np.isnan(self.expected[:, 0])).any():
            # scikit-learn also takes the point that refills an empty cluster out of its old one.
            own = lengths.min(axis=1)
            for there in self.on_points():
                if there.any():
                    choices[np.where(there, own, -1).argmax()] |= empty
        return choices

    def _within_reach(self, choices: Flags) -> Flags:
        """As `agreement`, with the range of each coordinate over all ways to share the points."""
        metric, settled = self.space.metric, choices.sum(axis=1) == 1
        centre: Callable[[Floats], Any] = np.mean if metric.squared else np.median
        low, high = np.full((2, *self.given.shape), np.nan)
        for j in np.flatnonzero(choices.any(axis=0)):
            sure, maybe = (self.points[choices[:, j] & part].T for part in (settled, ~settled))
            low[j] = [_lowest(centre, a, b) for a, b in zip(sure, maybe)]
            high[j] = [-_lowest(centre, -a, -b) for a, b in zip(sure, maybe)]
        middle, spread = (low + high) / 2, (high - low) / 2
        if metric.angular:
            turn = np.linalg.norm(spread, axis=1) / (np.linalg.norm(middle, axis=1) + 1e-300)
            middle, spread = metric.embed(middle), 2 * turn[:, None]
        agree = self.agreement(middle, spread)
        if (may_be_empty := ~choices[settled].any(axis=0)).any():
            agree |= self._refuges() & may_be_empty[:, None]
        return agree


def _lowest(centre: Callable[[Floats], Any], sure: Floats, maybe: Floats) -> float:
    """The least mean or median of `sure` with any of `maybe`: only values below it help."""
    if not len(sure):
        return maybe.min()
    least = centre(sure)
    while (lower := centre(np.append(sure, maybe[maybe < least]))) < least:
        least = lower
    return least


def _pairing(agree: Flags, whole: bool = True) -> Indices | None:
    """A column for each row, agreeing in all rows; or unless `whole`, in as many as can."""
    k = len(agree)
    if whole and not (agree.any(axis=0).all() and agree.any(axis=1).all()):
        return None
    owners = np.where(agree.diagonal(), np.arange(k), -1)

    def place(row: int, seen: set[int]) -> bool:
        for column in np.flatnonzero(agree[row]).tolist():
            if column not in seen:
                seen.add(column)
                if owners[column] < 0 or place(owners[column], seen):
                    owners[column] = row
                    return True
        return False

    unplaced = [row for row in np.flatnonzero(owners < 0).tolist() if not place(row, set())]
    owners[owners < 0] = unplaced
    return None if whole and unplaced else owners.argsort()


def _mistakes(step: _Step) -> Iterator[tuple[str, bool]]:
    """Common mistakes, likeliest first, each with whether it gives the given centroids."""
    metric, raw, k = step.space.metric, step.space.points, step.k
    points, before, right = step.points, step.before, step.expected
    sizes = np.bincount(step.labels, minlength=k)[:, None]
    expected, wrong = step.compared()

    def gives(centres: Floats) -> bool:
        return _pairing(step.agreement(metric.embed(centres))) is not None

    def by(labels: np.ndarray) -> Floats:
        return step.centres(labels[None])[0]

    places = int(written_digits(step.written)[0].max())
    coarse = step.if_rounded(places).order() is not None
    unmoved = "The centroids did not move: the update was skipped, or not stored."
    yield unmoved, gives(before) and not coarse
    filled = ~np.isnan(right[:, 0])
    yield (
        "An empty cluster's centroid should stay put, or move to a place among the data.",
        not filled.all() and bool(step.agreement(right)[filled].any(axis=1).all()),
    )
    mean, median = METRICS["euclidean"], METRICS["manhattan"]
    for other in (mean, median):
        used = f"The update takes the {other.centre_name} in place of the {metric.centre_name}."
        yield used, gives(other.centres(raw, step.labels, k))
    for other in METRICS.values():
        if other is metric or np.isnan(other.embed(np.vstack([raw, before]))).any():
            continue
        labels = other.nearest(raw, before)
        names = other.name.capitalize(), metric.name.capitalize()
        yield "Points are assigned by {} distance in place of {}.".format(*names), gives(by(labels))
        both = f"The run uses the {other.name} metric throughout. Try --metric {other.name}."
        yield both, gives(other.centres(raw, labels, k))

    if places < 8:
        cause, unit = "" if places else ", as by integer division or an integer array", 10**places
        cut, floored, near = (
            gives(to(right * unit) / unit) for to in (np.trunc, np.floor, np.rint)
        )
        yield (
            f"The values are cut off to {_places(places)}{cause}, not rounded.",
            (cut or floored) and not near,
        )
        yield (
            f"The values may be rounded to {_places(places)}, which is coarse for this data. "
            f"If that is meant, use --decimals {places}.",
            coarse,
        )
    costs = metric.costs(points, before)
    yield "Points go to the farthest centroid, not the nearest.", gives(by(costs.argmax(axis=1)))
    if metric is mean:
        sums = right * sizes
        yield "Each sum is not divided by its cluster's size.", gives(sums)
        yield "Each sum is divided by the number of all points.", gives(sums / len(points))
        yield "Each mean includes the old centroid.", gives((sums + before) / (sizes + 1))
        yield (
            "Each sum is divided by a count that is one off.",
            gives(sums / (sizes + 1)) or gives(sums / np.maximum(sizes - 1, 1)),
        )
    yield "The columns are in the opposite order.", gives(right[:, ::-1])
    further = by(metric.nearest(points, np.where(np.isnan(right), before, right)))
    yield "An iteration is missing from the history: these are the next one's.", gives(further)
    if not metric.angular:
        for column, name in enumerate(step.space.dataset.columns[:8]):
            labels = metric.nearest(points[:, [column]], before[:, [column]])
            yield f"Distances use only the column '{name}'.", gives(by(labels))
        scaled, offset, scale = standardized(points)
        yield (
            "The history is of standardized data. Use --standardize.",
            gives(metric.centres(scaled, metric.nearest(scaled, before), k)),
        )
        yield (
            "Distances are taken between standardized values. Give the centroids in those units "
            "too, with --standardize.",
            gives(by(metric.nearest(scaled, (before - offset) / scale))),
        )
    if metric is mean and wrong.sum() <= 2:
        yield from _strays(step, expected, wrong)
    if wrong.sum() == 1 < k:
        j = wrong.argmax()
        yield f"A slip in the {metric.centre_name} of cluster {j + 1}: the others are right.", True
    yield (
        f"Each centroid is put on a data point, not on the {metric.centre_name}.",
        metric is not median and bool(step.on_points().any(axis=1).all()),
    )


def _strays(step: _Step, expected: Floats, wrong: Flags) -> Iterator[tuple[str, bool]]:
    """The single points whose leaving one mean, for the other or for none, explains both."""
    clusters = step.space.metric.nearest(expected, np.nan_to_num(step.expected, nan=np.inf))
    members = {j: step.labels == clusters[j] for j in np.flatnonzero(wrong).tolist()}

    def explains(j: int, change: int) -> Flags:
        size = members[j].sum()
        means = (expected[j] * size + change * step.points) / max(size + change, 1)
        return (np.abs(means - step.given[j]) <= step.allowance[j]).all(axis=1)

    for j in members:
        fits, others = members[j] & explains(j, -1), [other for other in members if other != j]
        fate = f"is left out of the mean of cluster {j + 1}"
        if others:
            fits &= explains(others[0], 1)
            fate = f"is put in cluster {others[0] + 1}, but is nearer to centroid {j + 1}"
        row = step.space.dataset.rows[fits.argmax()] + 1
        yield f"The point in row {row:,} {fate}.", bool(fits.any())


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


def _places(decimals: int) -> str:
    return count(decimals, "decimal") if decimals else "whole numbers"
