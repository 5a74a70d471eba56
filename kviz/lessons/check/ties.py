"""The points that may have joined more than one cluster, and the ways to share them out.

A point is tied if its distances are equal, or so nearly that rounding or arithmetic may decide.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from kviz.lessons.check.assignment import BLOCK, Assignment
from kviz.lessons.check.written import Flags, State, Written
from kviz.trace.arrays import Floats, Indices, Labels, blocks

_MOST_VALUES = 1 << 22  # points' values that are summed, over all the ways that are tried
_MOST_RULES = 24  # every ranking of four clusters


class Ties:
    def __init__(self, assignment: Assignment, before: State, after: Written) -> None:
        """The ties of the iteration that leads from `before` to `after`."""
        self.space, self._assignment = assignment.space, assignment
        self.before, self.after, self.k = before, after, len(before.places)
        metric, clusters = self.space.metric, assignment.clusters(before.places)
        self.labels, self._empty = clusters.labels[0], clusters.sizes[0, :, 0] == 0
        self._play = metric.length(metric.between(before.doubt, 0 * before.doubt))
        self._movers = self._taken_along()

        widest = 2 * self._play.max()
        close = assignment.close_calls(
            before.places, lambda points, least: self._blurred(points, least + widest) - least
        )
        close = np.union1d(close, self._movers) if len(self._movers) else close
        self._most_lengths = np.empty(self.space.n)  # at which a centroid can still win the point
        options = np.empty(len(close), dtype=np.int16)
        for part in blocks(len(close), before.places.size, BLOCK):
            some = close[part]
            lengths = assignment.lengths(some, before.places)
            least = (lengths + self._play).min(axis=1)
            self._most_lengths[some] = self._blurred(self.space.embedded[some], least)
            options[part] = self._choices(some, lengths, slice(None)).sum(axis=1)
        self.points: Indices = close[options > 1]
        self._log_ways = np.log2(options[options > 1], dtype=float).sum()

    def _blurred(self, points: Floats, lengths: Floats) -> Floats:
        """The longest lengths that the program's arithmetic may not tell from these."""
        arithmetic = self.after.arithmetic
        error = (2 + math.sqrt(self.space.d)) * arithmetic.roundoff
        if not self.space.metric.squared:
            return lengths + 2 * error * np.abs(lengths)
        # As |x|² − 2xc + |c|², a squared distance is off in proportion to (|x| + |c|)².
        slack = error * np.square(2 * np.linalg.norm(points, axis=1) + lengths)
        slack = np.minimum(slack, arithmetic.most_slack + error * np.square(lengths))
        return lengths + np.hypot(lengths, np.sqrt(slack)) - np.abs(lengths)

    def _taken_along(self) -> Indices:
        """The points that may have left their clusters to refill empty ones, as in scikit-learn."""
        movers: list[int] = []
        if vacancies := int(self._empty.sum()):
            for j in range(self.k):
                there = self.after.points_at(j)
                own = self.before.places[self.labels[there]]
                costs = self.space.metric.between(own, self.space.embedded[there])
                movers += there[costs.argsort()[-vacancies:]].tolist()
        return np.unique(np.array(movers, dtype=np.intp))

    def _choices(self, some: Indices, lengths: Floats, clusters: slice) -> Flags:
        choices = lengths - self._play[clusters] <= self._most_lengths[some, None]
        if len(self._movers):
            choices[np.isin(some, self._movers)] |= self._empty[clusters]
        return choices

    def choices(self, clusters: slice = slice(None)) -> Flags:
        """Whether each tied point may have joined each of these clusters."""
        lengths = self._assignment.lengths(self.points, self.before.places[clusters])
        return self._choices(self.points, lengths, clusters)

    def are_few(self, most: int) -> bool:
        """Whether there are at most so many ways, and few enough for the size of the data."""
        most = max(4, min(most, _MOST_VALUES // self.space.points.size))
        return bool(self._log_ways <= math.log2(most))

    def every_way(self) -> Iterator[Labels]:
        """(ways, n) labels, a batch at a time."""
        return self.labelled(itertools.product(*map(np.flatnonzero, self.choices())))

    def by_rank(self) -> Iterator[Labels]:
        """As `every_way`, but only the ways in which some ranking of the clusters settles all."""
        if len(self.points) * self.k > _MOST_VALUES:
            return iter(())
        most = min(_MOST_RULES, _MOST_VALUES // self.space.points.size)
        rankings = [range(self.k), range(self.k)[::-1]]
        rankings += itertools.islice(itertools.permutations(range(self.k)), 1, max(most, 1))  # type: ignore[arg-type]
        choices = self.choices()
        ways = (np.array(ranks)[choices[:, ranks].argmax(axis=1)] for ranks in rankings)
        return self.labelled(iter({way.tobytes(): way for way in ways}.values()))

    def labelled(self, ways: Iterator[Any]) -> Iterator[Labels]:
        while batch := list(itertools.islice(ways, 1 + BLOCK // 8 // self.space.n)):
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
    def within_reach(self) -> Flags:
        """(k, k) whether each cluster's centre, a coordinate at a time, can be each written one."""
        metric, points = self.space.metric, self.space.embedded
        centre: Callable[[Floats], Any] = np.mean if metric.squared else np.median
        low, high = np.full((2, *self.before.places.shape), np.nan)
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
            agree |= self.after.refuges(self.before) & may_be_empty[:, None]
        return agree


def _lowest(centre: Callable[[Floats], Any], sure: Floats, maybe: Floats) -> float:
    """The least mean or median of `sure` with any of `maybe`: only values below it help."""
    if not len(sure):
        return maybe.min()
    least = centre(sure)
    while len(maybe := maybe[maybe < least]) and (lower := centre(np.append(sure, maybe))) < least:
        least = lower
    return least
