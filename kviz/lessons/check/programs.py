"""Programs, right or wrong, that may have written a history: what each makes of one iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kviz.kmeans import Space
from kviz.kmeans.arrays import Floats, Labels
from kviz.lessons.check.assignment import Assignment, Clusters
from kviz.lessons.check.sharing import solved_way
from kviz.lessons.check.ties import Ties
from kviz.lessons.check.written import Refuge, State, Written, pairing

MOST_WAYS = 4096  # to share out tied points, tried one by one
_FEW_WAYS = 64  # likewise, for a wrong program
_MOST_PAIRS = 1 << 21  # of points and centroids, among which a wrong program's ties are sought


class Program(Protocol):
    @property
    def refuge(self) -> Refuge:
        """Narrow for a wrong program, or one that empties most clusters would explain anything."""

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        """The (k, d) centres that it may reach, the likeliest first. NaN is an empty cluster's."""


@dataclass(frozen=True)
class Batch:
    """Assigns all the points, with ties either way, and then updates all the centroids."""

    assignment: Assignment
    update: Callable[[Clusters], Floats] | None = None  # -> (ways, k, d); None for the right one
    right: bool = False  # a right program's ties are searched much further
    refuge: Refuge = "a point"

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        space = self.assignment.space
        yield self._centres(self.assignment.clusters(before.places))[0]
        if not self.right and space.n * len(before.places) > _MOST_PAIRS:
            return
        for labels in self._ways(Ties(self.assignment, before, after)):
            centres = self._centres(Clusters.of(space, labels, before.places))
            found = after.agreement(centres).any(axis=-1) | np.isnan(centres[..., 0])
            yield from centres[found.all(axis=1)]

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
        if self.right and (order := pairing(ties.within_reach)) is not None:
            yield from ties.every_way() if ties.are_few(MOST_WAYS) else solved_way(ties, order)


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
    return clusters.centres * clusters.sizes / (clusters.sizes + guard)


@dataclass(frozen=True)
class Skipping:
    """Right, but it leaves some iterations out of the history."""

    right: Batch
    refuge: Refuge = "a point"

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        once = next(self.right.outcomes(iteration, before, after))
        unseen = State(np.where(np.isnan(once), before.places, once), before.doubt)
        yield from self.right.outcomes(iteration, unseen, after)
        yield from self.right.outcomes(iteration, before, after)


@dataclass(frozen=True)
class AssigningOnce:
    """Right in the first iteration, whose clusters it then keeps."""

    right: Batch
    refuge: Refuge = "a point"

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        if iteration == 1:
            yield from self.right.outcomes(iteration, before, after)
        else:
            yield before.places


class Online:
    """Moves a centroid to its running mean as soon as a point joins it."""

    refuge: Refuge = "a point"

    def __init__(self, space: Space, first_count: int, restarts: bool) -> None:
        """Counts begin at `first_count`, and begin again in each iteration if it `restarts`."""
        self._points, self.first_count, self._restarts = space.points, first_count, restarts
        self._counts: dict[int, np.ndarray] = {}  # after each iteration

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        centres = before.places.copy()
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
class Reassigning:
    """Assigns all the points again after each single centroid has moved."""

    assignment: Assignment
    refuge: Refuge = "a point"

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        centres = before.places.copy()
        for j in range(len(centres)):
            centre = self.assignment.clusters(centres.copy()).centres[0, j]
            if not np.isnan(centre).any():
                centres[j] = centre
        yield centres


class Accumulating:
    """Never clears its lists of members, so a mean takes in those of every iteration so far."""

    refuge: Refuge = "a point"

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._totals: dict[int, tuple[Floats, Floats]] = {}  # sums and counts after each iteration

    def outcomes(self, iteration: int, before: State, after: Written) -> Iterator[Floats]:
        clusters = self._assignment.clusters(before.places)
        sums, counts = self._totals.get(iteration - 1, (0.0, 0.0))
        sums = sums + np.nan_to_num(clusters.centres[0]) * clusters.sizes[0]
        counts = counts + clusters.sizes[0]
        self._totals[iteration] = sums, counts
        yield sums / counts
