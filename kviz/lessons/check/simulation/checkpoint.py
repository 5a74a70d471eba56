"""One iteration of a history as it was written, and whether computed centres are its centroids.

Centres are compared where the metric works: *embedded*, which for cosine is on the unit sphere.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kviz.lessons.check.simulation.precision import Arithmetic, Magnitudes
from kviz.methods import Space
from kviz.trace.arrays import Floats, Indices

_TINY = 1e-150  # keeps a divisor above 0

Mask = NDArray[np.bool_]


class Refill(Enum):
    """Where the centroid of an empty cluster may go, if it does not stay."""

    AT_A_POINT = auto()
    AMONG_THE_DATA = auto()  # within the range of every column
    ANYWHERE = auto()


class Estimate(NamedTuple):
    """The (k, d) centroids that a program holds, as far as they are known."""

    centroids: Floats  # embedded
    error: Floats  # how far each value may be off


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The (k, d) centroids of one iteration, with what is allowed for in reading them."""

    space: Space
    magnitudes: Magnitudes
    values: Floats
    rounding: Floats  # (k, d) half of each value's last place
    arithmetic: Arithmetic

    @cached_property
    def estimate(self) -> Estimate:
        """All that the values alone tell."""
        return Estimate(self.space.metric.embed(self.values), self._embedded(self.rounding))

    @cached_property
    def tolerance(self) -> Floats:
        """How far an embedded centre may be from `estimate.centroids`."""
        return self.estimate.error + self.arithmetic.noise

    def _embedded(self, error: Floats) -> Floats:
        """How far an `error` in the values moves them once they are embedded."""
        if not self.space.metric.angular:
            return error
        sine = np.linalg.norm(error, axis=1) / np.linalg.norm(self.values, axis=1)
        chord = np.where(sine < 1, 2 * np.sin(np.arcsin(sine.clip(max=1)) / 2), 2)
        return chord[:, None] + 0 * error

    def is_at(self, centres: Floats, j: int | slice, spread: Floats | float = 0.0) -> Mask:
        """(..., d) -> (...): whether embedded centres, give or take `spread`, are centroid `j`."""
        values, room = self.values[j], self.arithmetic.noise + spread
        if not self.space.metric.angular:
            return np.asarray((np.abs(centres - values) <= room + self.rounding[j]).all(axis=-1))
        # Some length along the direction must round to the values, in every column at once.
        room = self.rounding[j] + room * np.linalg.norm(values, axis=-1, keepdims=True)
        along, size = np.where(centres < 0, -values, values), np.abs(centres) + _TINY
        least, most = ((along - room) / size).max(axis=-1), ((along + room) / size).min(axis=-1)
        return (least <= most) & (most > 0)

    def agreement(self, centres: Floats, spread: Floats | float = 0.0) -> Mask:
        """(..., k, d) -> (..., k, k): whether each centre is each written centroid."""
        return np.stack([self.is_at(centres, j, spread) for j in range(len(self.values))], axis=-1)

    def are_candidates(self, ways: Floats) -> Mask:
        """(ways, k, d) -> (ways,): whether each centre is a written centroid, or is empty."""
        found = self.agreement(ways).any(axis=-1) | np.isnan(ways[..., 0])
        return np.asarray(found.all(axis=1))

    def agreement_with_refills(
        self, centres: Floats, before: Estimate, refill: Refill = Refill.AMONG_THE_DATA
    ) -> Mask:
        """As `agreement` of (k, d) centres, where one of NaN is an empty cluster's."""
        agree, empty = self.agreement(centres), np.isnan(centres[:, 0])
        if empty.any():
            agree[empty] = self.possible_refills(before, refill)[empty]
        return agree

    def possible_refills(self, before: Estimate, refill: Refill = Refill.AMONG_THE_DATA) -> Mask:
        """(k, k) whether each cluster, if it is empty, may become each written centroid.

        The origin counts only if a point is there: it is what a sum of no points leaves behind.
        """
        centroids, low, high = self.estimate.centroids, self.magnitudes.low, self.magnitudes.high
        among = (np.abs(centroids - centroids.clip(low, high)) <= self.tolerance).all(axis=1)
        at_origin = (np.abs(centroids) <= self.magnitudes.floor).all(axis=1)
        for j in np.flatnonzero(among & (at_origin | (refill is Refill.AT_A_POINT))).tolist():
            among[j] = len(self.points_at(j)) > 0
        return self.agreement(*before) | among | (refill is Refill.ANYWHERE)

    def points_at(self, j: int) -> Indices:
        """The points that would be written as centroid `j` is."""
        points, place, room = self.space.embedded, self.estimate.centroids[j], self.tolerance[j]
        widest = (self.magnitudes.high - self.magnitudes.low).argmax()
        near = np.flatnonzero(np.abs(points[:, widest] - place[widest]) <= room[widest])
        return near[self.is_at(points[near], j)]

    def order(
        self, centres: Floats, before: Estimate, refill: Refill = Refill.AMONG_THE_DATA
    ) -> Indices | None:
        """Each centre's row among the written centroids, or None if they are not the same.

        A centre of NaN is an empty cluster's.
        """
        if self.is_at(centres, slice(None)).all():
            return np.arange(len(centres))
        return perfect_matching(self.agreement_with_refills(centres, before, refill))


def perfect_matching(agree: Mask) -> Indices | None:
    """A column for each row of (k, k), such that all agree."""
    if not (agree.any(axis=0).all() and agree.any(axis=1).all()):
        return None
    order = best_matching(agree)
    return order if agree[np.arange(len(agree)), order].all() else None


def best_matching(agree: Mask) -> Indices:
    """A column for each row, such that most agree; and of those ways, the least renumbered."""
    k, kept = len(agree), agree.diagonal()
    if kept.all() or not (agree[~kept].any() or agree[:, ~kept].any()):
        return np.arange(k)
    from scipy.optimize import linear_sum_assignment

    # One more agreement outweighs all k rows keeping their numbers.
    return linear_sum_assignment((k + 1.0) * agree + np.eye(k), maximize=True)[1]
