"""Programs, right or wrong, that may have written a history, and the points that they run on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from kviz.lessons.check.simulation.assignment import Assignment, Clusters, NearestAssignment
from kviz.lessons.check.simulation.checkpoint import Checkpoint, Estimate, Refill, perfect_matching
from kviz.lessons.check.simulation.precision import Arithmetic, Magnitudes
from kviz.lessons.check.simulation.ties import Ties, way_by_integer_program
from kviz.methods import Space
from kviz.trace.arrays import Floats, Labels

MOST_WAYS = 4096  # to assign tied points, tried one by one
_FEW_WAYS = 64  # likewise, for a wrong program
_MOST_PAIRS = 1 << 21  # of points and centroids, among which a wrong program's ties are sought

_LARGEST_SINGLE = 1e18  # the square of more would overflow a float32


class Program(Protocol):
    """What some k-means program makes of one iteration."""

    @property
    def refill(self) -> Refill:
        """Narrow for a wrong program, or one that empties most clusters would explain anything."""

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        """The (k, d) centres that it may reach, the likeliest first. NaN is an empty cluster's."""


@dataclass(frozen=True)
class BatchProgram:
    """Assigns all the points, with ties either way, and then updates all the centroids."""

    assignment: Assignment
    update: Callable[[Clusters], Floats] | None = None  # -> (ways, k, d); None for the right one
    right: bool = False  # a right program's ties are searched much further
    refill: Refill = Refill.AT_A_POINT

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        space = self.assignment.space
        yield self._centres(self.assignment.clusters(before.centroids))[0]
        if not self.right and space.n * len(before.centroids) > _MOST_PAIRS:
            return
        for labels in self._ways(Ties(self.assignment, before, after)):
            centres = self._centres(Clusters.of(space, labels, before.centroids))
            yield from centres[after.are_candidates(centres)]

    def _centres(self, clusters: Clusters) -> Floats:
        if self.update is None:
            return clusters.centres
        return self.assignment.space.metric.embed(self.update(clusters))

    def _ways(self, ties: Ties) -> Iterator[Labels]:
        if not len(ties.points):
            return
        if ties.are_few(_FEW_WAYS):
            yield from ties.every_way()
            return
        yield from ties.by_rank()
        if self.right and (order := perfect_matching(ties.within_reach)) is not None:
            if ties.are_few(MOST_WAYS):
                yield from ties.every_way()
            else:
                yield from way_by_integer_program(ties, order)


def running_means(space: Space, clusters: Clusters) -> Floats:
    """The means as a loop or NumPy finds them in float32, adding one point after another."""
    sums = np.zeros(clusters.centres.shape, dtype=np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        for column in range(space.d):
            values = space.embedded[:, column].astype(np.float32)
            for way, labels in enumerate(clusters.labels):
                np.add.at(sums[way, :, column], labels, values)
        return sums / clusters.sizes


def guarded_means(guard: float, clusters: Clusters) -> Floats:
    """The means as sum / (count + guard), which never divides by zero."""
    return clusters.centres * clusters.sizes / (clusters.sizes + guard)


@dataclass(frozen=True)
class SkippingProgram:
    """Right, but it leaves some iterations out of the history."""

    right: BatchProgram
    refill: Refill = Refill.AT_A_POINT

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        once = next(self.right.outcomes(iteration, before, after))
        unseen = Estimate(np.where(np.isnan(once), before.centroids, once), before.error)
        yield from self.right.outcomes(iteration, unseen, after)
        yield from self.right.outcomes(iteration, before, after)


@dataclass(frozen=True)
class AssignOnceProgram:
    """Right in the first iteration, whose clusters it then keeps."""

    right: BatchProgram
    refill: Refill = Refill.AT_A_POINT

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        if iteration == 1:
            yield from self.right.outcomes(iteration, before, after)
        else:
            yield before.centroids


class OnlineProgram:
    """Moves a centroid to its running mean as soon as a point joins it."""

    refill: Refill = Refill.AT_A_POINT

    def __init__(self, space: Space, first_count: int, restarts: bool) -> None:
        """Counts begin at `first_count`, and begin again in each iteration if it `restarts`."""
        self._points, self.first_count, self._restarts = space.points, first_count, restarts
        self._counts: dict[int, np.ndarray] = {}  # after each iteration

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        centres = before.centroids.copy()
        afresh = self._restarts or iteration == 1
        counts = np.full(len(centres), self.first_count) if afresh else self._counts[iteration - 1]
        counts = self._counts[iteration] = counts.copy()
        for point in self._points:
            gaps = point - centres
            j = (gaps * gaps).sum(axis=1).argmin()
            counts[j] += 1
            centres[j] += gaps[j] / counts[j]
        yield centres


@dataclass(frozen=True)
class ReassigningProgram:
    """Assigns all the points again after each single centroid has moved."""

    assignment: Assignment
    refill: Refill = Refill.AT_A_POINT

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        centres = before.centroids.copy()
        for j in range(len(centres)):
            centre = self.assignment.clusters(centres.copy()).centres[0, j]
            if not np.isnan(centre).any():
                centres[j] = centre
        yield centres


class AccumulatingProgram:
    """Never clears its lists of members, so a mean takes in those of every iteration so far."""

    refill: Refill = Refill.AT_A_POINT

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._totals: dict[int, tuple[Floats, Floats]] = {}  # sums and counts after each iteration

    def outcomes(self, iteration: int, before: Estimate, after: Checkpoint) -> Iterator[Floats]:
        clusters = self._assignment.clusters(before.centroids)
        sums, counts = self._totals.get(iteration - 1, (0.0, 0.0))
        sums = sums + np.nan_to_num(clusters.centres[0]) * clusters.sizes[0]
        counts = counts + clusters.sizes[0]
        self._totals[iteration] = sums, counts
        yield sums / counts


class Reference:
    """The points in one form that a program may have held them in, and the right program on them.

    `ddof` says which standard deviation standardized them.
    """

    def __init__(self, space: Space, ddof: int = 0) -> None:
        self.space, self.ddof = space, ddof
        self.magnitudes, self.nearest = Magnitudes(space), NearestAssignment(space)
        self.lloyd = BatchProgram(self.nearest, right=True, refill=Refill.AMONG_THE_DATA)

    def checkpoints(
        self, values: Floats, rounding: Floats, arithmetic: Arithmetic
    ) -> list[Checkpoint]:
        """A history's (m, k, d) values and their rounding, an iteration at a time."""
        pairs = zip(values, rounding)
        return [Checkpoint(self.space, self.magnitudes, *pair, arithmetic) for pair in pairs]

    def scalings(self) -> list[Reference]:
        """This, and if it is standardized, the same by the sample standard deviation."""
        space = self.space
        differs = space.standardized and space.n > 1 and not space.metric.angular
        return [self, self._by_sample] if differs else [self]

    @cached_property
    def _by_sample(self) -> Reference:
        space = self.space
        factor = np.sqrt(1 - 1 / space.n)
        varies = self.magnitudes.high > self.magnitudes.low
        return self._with(space.points * factor, space.scale / np.where(varies, factor, 1), ddof=1)

    def in_single(self) -> Reference | None:
        """With the points as float32 holds them, if it can."""
        space = self.space
        if not 1 / _LARGEST_SINGLE < np.abs(space.points).max() < _LARGEST_SINGLE:
            return None
        points = space.points.astype(np.float32).astype(np.float64)
        if space.metric.angular or np.array_equal(points, space.points):
            return self
        return self._with(points, space.scale, self.ddof)

    def _with(self, points: Floats, scale: Floats, ddof: int) -> Reference:
        own = self.space
        space = Space(replace(own.dataset, points=points), own.metric.name)
        space.standardized, space.offset, space.scale = own.standardized, own.offset, scale
        return Reference(space, ddof)
