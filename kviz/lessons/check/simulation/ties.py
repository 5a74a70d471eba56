"""The points that may have joined more than one cluster, and the ways to assign them.

A point is tied if its distances are equal, or so nearly that rounding or arithmetic may decide.
A *way* gives each tied point one of its choices. Few ways are all tried; many are searched by
ranking the clusters, or by integer programming.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from kviz.lessons.check.simulation.assignment import BLOCK, Assignment
from kviz.lessons.check.simulation.checkpoint import Checkpoint, Estimate, Mask
from kviz.trace.arrays import Floats, Indices, Labels, blocks

_MOST_VALUES = 1 << 22  # points' values that are summed, over all the ways that are tried
_BATCH = BLOCK // 8  # labels
_ALWAYS_FEW = 4  # ways, however large the data
_MOST_RULES = 24  # every ranking of four clusters

# The largest integer program that is tried.
_MOST_POINTS, _MOST_UNKNOWNS, _MOST_COLUMNS = 100_000, 1500, 16
_MOST_NODES = 200  # of the search; a limit on time would make the verdict depend on the machine


class Ties:
    """The ties of the iteration that leads from `before` to `after`.

    points: the indices of the tied points.
    labels: (n,) every point's cluster, with ties to the lowest.
    """

    def __init__(self, assignment: Assignment, before: Estimate, after: Checkpoint) -> None:
        self.space, self._assignment = assignment.space, assignment
        self.before, self.after, self.k = before, after, len(before.centroids)
        metric, clusters = self.space.metric, assignment.clusters(before.centroids)
        self.labels, self._empty = clusters.labels[0], clusters.sizes[0, :, 0] == 0
        # (k,) how far each centroid may be from its estimate
        self._leeway = metric.length(metric.between(before.error, 0 * before.error))
        self._refillers = self._possible_refillers()

        widest = 2 * self._leeway.max()
        close = assignment.close_calls(
            before.centroids,
            lambda points, least: self._indistinguishable(points, least + widest) - least,
        )
        close = np.union1d(close, self._refillers) if len(self._refillers) else close
        self._most_lengths = np.empty(self.space.n)  # at which a centroid can still win the point
        options = np.empty(len(close), dtype=np.int16)
        for part in blocks(len(close), before.centroids.size, BLOCK):
            some = close[part]
            lengths = assignment.lengths(some, before.centroids)
            least = (lengths + self._leeway).min(axis=1)
            self._most_lengths[some] = self._indistinguishable(self.space.embedded[some], least)
            options[part] = self._choices(some, lengths, slice(None)).sum(axis=1)
        self.points: Indices = close[options > 1]
        self._log_ways = np.log2(options[options > 1], dtype=float).sum()

    def _indistinguishable(self, points: Floats, lengths: Floats) -> Floats:
        """The longest lengths that the program's arithmetic may not tell from these."""
        arithmetic = self.after.arithmetic
        # Relative: a subtraction, a product, and a sum of d terms whose errors partly cancel.
        error = (2 + math.sqrt(self.space.d)) * arithmetic.roundoff
        if not self.space.metric.squared:
            return lengths + 2 * error * np.abs(lengths)
        # As |x|² − 2xc + |c|², a squared distance is off in proportion to (|x| + |c|)².
        slack = error * np.square(2 * np.linalg.norm(points, axis=1) + lengths)
        slack = np.minimum(slack, arithmetic.most_slack + error * np.square(lengths))
        return lengths + np.hypot(lengths, np.sqrt(slack)) - np.abs(lengths)

    def _possible_refillers(self) -> Indices:
        """The points that may have left their clusters to refill empty ones, as in scikit-learn."""
        refillers: list[int] = []
        if vacancies := int(self._empty.sum()):
            for j in range(self.k):
                there = self.after.points_at(j)
                own = self.before.centroids[self.labels[there]]
                costs = self.space.metric.between(own, self.space.embedded[there])
                refillers += there[costs.argsort()[-vacancies:]].tolist()
        return np.unique(np.array(refillers, dtype=np.intp))

    def _choices(self, some: Indices, lengths: Floats, clusters: slice) -> Mask:
        choices = lengths - self._leeway[clusters] <= self._most_lengths[some, None]
        if len(self._refillers):
            choices[np.isin(some, self._refillers)] |= self._empty[clusters]
        return choices

    def choices(self, clusters: slice = slice(None)) -> Mask:
        """Whether each tied point may have joined each of these clusters."""
        lengths = self._assignment.lengths(self.points, self.before.centroids[clusters])
        return self._choices(self.points, lengths, clusters)

    def are_few(self, most: int) -> bool:
        """Whether there are at most so many ways, and few enough for the size of the data."""
        most = max(_ALWAYS_FEW, min(most, _MOST_VALUES // self.space.points.size))
        return bool(self._log_ways <= math.log2(most))

    def every_way(self) -> Iterator[Labels]:
        """(ways, n) labels, a batch at a time."""
        return self.labelled(itertools.product(*map(np.flatnonzero, self.choices())))

    def by_rank(self) -> Iterator[Labels]:
        """As `every_way`, but only the ways in which some ranking of the clusters settles all."""
        if len(self.points) * self.k > _MOST_VALUES:
            return iter(())
        most = min(_MOST_RULES, _MOST_VALUES // self.space.points.size)
        rankings: list[Sequence[int]] = [range(self.k), range(self.k)[::-1]]
        rankings += itertools.islice(itertools.permutations(range(self.k)), 1, max(most, 1))
        choices = self.choices()
        ways = (np.array(ranks)[choices[:, ranks].argmax(axis=1)] for ranks in rankings)
        return self.labelled(iter({way.tobytes(): way for way in ways}.values()))

    def labelled(self, ways: Iterator[Any]) -> Iterator[Labels]:
        """(ways, n) labels of all the points, from `ways` for the tied ones, a batch at a time."""
        while batch := list(itertools.islice(ways, 1 + _BATCH // self.space.n)):
            labels = np.tile(self.labels, (len(batch), 1))
            labels[:, self.points] = batch
            yield labels

    @cached_property
    def settled(self) -> list[Indices]:
        """The points of each cluster that are not tied."""
        labels = self.labels.astype(np.int16)
        labels[self.points] = self.k
        ends = np.bincount(labels, minlength=self.k).cumsum()
        return np.split(labels.argsort(kind="stable"), ends[: self.k])[: self.k]

    @cached_property
    def within_reach(self) -> Mask:
        """(k, k) whether each cluster's centre, a coordinate at a time, can be each written one."""
        metric, points = self.space.metric, self.space.embedded
        centre: Callable[[Floats], Any] = np.mean if metric.squared else np.median
        low, high = np.full((2, *self.before.centroids.shape), np.nan)
        for j, members in enumerate(self.settled):
            sure, maybe = points[members], points[self.points[self.choices(slice(j, j + 1))[:, 0]]]
            if len(sure) or len(maybe):
                low[j] = [_lowest(centre, a, b) for a, b in zip(sure.T, maybe.T)]
                high[j] = [-_lowest(centre, -a, -b) for a, b in zip(sure.T, maybe.T)]
        middle, spread = (low + high) / 2, (high - low) / 2
        if metric.angular:
            middle[~middle.any(axis=1)] = 1e-100  # any direction, with the spread that follows
            turn = np.linalg.norm(spread, axis=1) / np.linalg.norm(middle, axis=1)
            middle, spread = metric.embed(middle), 2 * turn[:, None]
        agree = self.after.agreement(middle, spread)
        if (may_be_empty := np.array([not len(members) for members in self.settled])).any():
            agree |= self.after.possible_refills(self.before) & may_be_empty[:, None]
        return agree


def _lowest(centre: Callable[[Floats], Any], sure: Floats, maybe: Floats) -> float:
    """The least mean or median of `sure` with any of `maybe`: only values below it help."""
    if not len(sure):
        return maybe.min()
    least = centre(sure)
    while len(maybe := maybe[maybe < least]) and (lower := centre(np.append(sure, maybe))) < least:
        least = lower
    return least


def way_by_integer_program(ties: Ties, order: Indices) -> Iterator[Labels]:
    """(1, n) labels, if some are found, that may bring cluster j to written centroid `order[j]`.

    That a centre is near a given place is a linear constraint on the number of points that join it.
    """
    space, after = ties.space, ties.after
    if len(ties.points) > _MOST_POINTS or space.d > _MOST_COLUMNS:
        return
    # Equal points are alike, so an unknown is how many of those at one place join one cluster.
    places, first, place_of, sizes = np.unique(
        space.embedded[ties.points],
        return_index=True,
        return_inverse=True,
        return_counts=True,
        axis=0,
    )
    if len(places) > _MOST_UNKNOWNS:
        return
    place, cluster = np.nonzero(ties.choices()[first])
    if len(place) > _MOST_UNKNOWNS:
        return
    from scipy.optimize import Bounds, LinearConstraint, milp

    all_join = LinearConstraint(1.0 * (place == np.arange(len(places))[:, None]), sizes, sizes)
    pulls, bounds, on_a_value = [], [], []
    for j in np.unique(cluster):
        centre, tolerance = after.estimate.centroids[order[j]], after.tolerance[order[j]]
        settled, tied = space.embedded[ties.settled[j]], places[place]
        pulls.append(_pulls(ties, tied, centre, tolerance) * (cluster == j))
        bounds.append(-_pulls(ties, settled, centre, tolerance).sum(axis=1))
        values = np.vstack([settled, tied[cluster == j]])
        on_a_value.append(np.tile((np.abs(values - centre) <= tolerance).any(axis=0), 2))
    # A median that is one of the values mostly has fewer than half of them on each side.
    for margin in [0.0] if space.metric.squared else [0.5, 0.0]:
        most = np.concatenate(bounds) - margin * np.concatenate(on_a_value)
        found = milp(
            np.zeros(len(place)),
            integrality=1,
            bounds=Bounds(0, sizes[place]),
            constraints=[all_join, LinearConstraint(np.vstack(pulls), ub=most)],
            options={"node_limit": _MOST_NODES},
        )
        if found.x is not None:
            way = np.empty(len(ties.points), dtype=np.uint8)
            way[place_of.ravel().argsort()] = cluster.repeat(np.rint(found.x).astype(int))
            yield from ties.labelled(iter([way]))


def _pulls(ties: Ties, points: Floats, centre: Floats, tolerance: Floats) -> Floats:
    """(2d, n) terms whose sum in each row is at most 0 over points with about this centre."""
    metric = ties.space.metric
    share = (points @ centre)[:, None] if metric.angular else 1.0
    beyond = np.hstack(
        [points - share * (centre + tolerance), share * (centre - tolerance) - points]
    )
    # No more than half of the points lie beyond a median.
    return np.where(metric.squared, beyond / ties.after.magnitudes.extent, (beyond > 0) - 0.5).T
