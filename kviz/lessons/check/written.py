"""A history as it was written, and whether computed centres are the written ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kviz.lessons.check.precision import Arithmetic, Magnitudes
from kviz.methods import Space
from kviz.trace.arrays import Floats, Indices

Flags = NDArray[np.bool_]
# Where the centroid of an empty cluster may go, if it does not stay.
Refuge = Literal["a point", "among the data", "anywhere"]


class State(NamedTuple):
    """The (k, d) centroids that a program holds, as far as they are known."""

    places: Floats  # embedded
    doubt: Floats  # how far each value may be off


@dataclass(frozen=True, eq=False)
class Written:
    """The (k, d) centroids of one iteration, with what is allowed for in reading them."""

    space: Space
    magnitudes: Magnitudes
    values: Floats
    rounding: Floats
    arithmetic: Arithmetic

    @cached_property
    def state(self) -> State:
        """All that the values alone tell."""
        return State(self.space.metric.embed(self.values), self._embedded(self.rounding))

    @cached_property
    def allowance(self) -> Floats:
        """How far an embedded centre may be from `state.places`."""
        return self.state.doubt + self.arithmetic.noise

    def _embedded(self, error: Floats) -> Floats:
        if not self.space.metric.angular:
            return error
        sine = np.linalg.norm(error, axis=1) / np.linalg.norm(self.values, axis=1)
        chord = np.where(sine < 1, 2 * np.sin(np.arcsin(sine.clip(max=1)) / 2), 2)
        return chord[:, None] + 0 * error

    def is_at(self, centres: Floats, j: int | slice, spread: Floats | float = 0.0) -> Flags:
        """(..., d) -> (...): whether embedded centres, give or take `spread`, are centroid `j`."""
        values, room = self.values[j], self.arithmetic.noise + spread
        if not self.space.metric.angular:
            return np.asarray((np.abs(centres - values) <= room + self.rounding[j]).all(axis=-1))
        # Some length along the direction must round to the values, in every column at once.
        room = self.rounding[j] + room * np.linalg.norm(values, axis=-1, keepdims=True)
        along, size = np.where(centres < 0, -values, values), np.abs(centres) + 1e-150
        least, most = ((along - room) / size).max(axis=-1), ((along + room) / size).min(axis=-1)
        return (least <= most) & (most > 0)

    def agreement(self, centres: Floats, spread: Floats | float = 0.0) -> Flags:
        """(..., k, d) -> (..., k, k): whether each centre is each written centroid."""
        return np.stack([self.is_at(centres, j, spread) for j in range(len(self.values))], axis=-1)

    def refuges(self, before: State, refuge: Refuge = "among the data") -> Flags:
        """(k, k) whether each cluster, if it is empty, may become each written centroid.

        The origin counts only if a point is there: it is what a sum of no points leaves behind.
        """
        places, low, high = self.state.places, self.magnitudes.low, self.magnitudes.high
        among = (np.abs(places - places.clip(low, high)) <= self.allowance).all(axis=1)
        at_origin = (np.abs(places) <= self.magnitudes.floor).all(axis=1)
        for j in np.flatnonzero(among & (at_origin | (refuge == "a point"))).tolist():
            among[j] = len(self.points_at(j)) > 0
        return self.agreement(*before) | among | (refuge == "anywhere")

    def points_at(self, j: int) -> Indices:
        """The points that would be written as centroid `j` is."""
        points, place, room = self.space.embedded, self.state.places[j], self.allowance[j]
        widest = (self.magnitudes.high - self.magnitudes.low).argmax()
        near = np.flatnonzero(np.abs(points[:, widest] - place[widest]) <= room[widest])
        return near[self.is_at(points[near], j)]

    def order(
        self, centres: Floats, before: State, refuge: Refuge = "among the data"
    ) -> Indices | None:
        """Each centre's row among the written centroids, or None if they are not the same.

        A centre of NaN is an empty cluster's.
        """
        if self.is_at(centres, slice(None)).all():
            return np.arange(len(centres))
        agree, empty = self.agreement(centres), np.isnan(centres[:, 0])
        if empty.any():
            agree[empty] = self.refuges(before, refuge)[empty]
        return pairing(agree)


def pairing(agree: Flags) -> Indices | None:
    """A column for each row of (k, k), such that all agree."""
    if not (agree.any(axis=0).all() and agree.any(axis=1).all()):
        return None
    order = best_pairing(agree)
    return order if agree[np.arange(len(agree)), order].all() else None


def best_pairing(agree: Flags) -> Indices:
    """A column for each row, such that most agree; and of those ways, the least renumbered."""
    k, kept = len(agree), agree.diagonal()
    if kept.all() or not (agree[~kept].any() or agree[:, ~kept].any()):
        return np.arange(k)
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment((k + 1.0) * agree + np.eye(k), maximize=True)[1]
