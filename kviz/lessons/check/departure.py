"""One iteration on its own: whether any right one gives it, and if not, how it differs."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from kviz.lessons.check.assignment import Clusters, Nearest
from kviz.lessons.check.precision import DOUBLE, SINGLE
from kviz.lessons.check.programs import MOST_WAYS, running_means
from kviz.lessons.check.ties import Ties
from kviz.lessons.check.written import Flags, State, Written, best_pairing, pairing
from kviz.trace.arrays import Floats, Indices


class Transition:
    """From one written iteration to the next, with the benefit of every doubt."""

    def __init__(self, nearest: Nearest, before: Written, after: Written) -> None:
        self._nearest, self.after = nearest, after
        self.before = State(before.state.places, before.allowance)

    @property
    def clusters(self) -> Clusters:
        return self._nearest.clusters(self.before.places)

    def order(self) -> Indices | None:
        """Each cluster's row among the written centroids; None if no right iteration gives them."""
        space, before, after, clusters = self.after.space, self.before, self.after, self.clusters
        if (order := after.order(clusters.centres[0], before)) is not None:
            return order
        if space.metric.squared and after.arithmetic.summed != DOUBLE:
            # The errors of a long running sum need not cancel, so see what they come to here.
            drift = np.abs(space.metric.embed(running_means(space, clusters)) - clusters.centres)
            if after.arithmetic.roundoff == SINGLE:
                magnitudes = after.magnitudes
                # Repeated values err alike, and in a sum of centred ones differently from here.
                size = (np.abs(clusters.centres) + magnitudes.spread) * magnitudes.repetition
                drift = np.maximum(drift, SINGLE * clusters.sizes * size / 4)
            drift = np.nan_to_num(drift[0], posinf=0).max(axis=0)
            noise = after.arithmetic.noise + 2 * drift
            after = replace(after, arithmetic=replace(after.arithmetic, noise=noise))
            before = State(before.places, before.doubt + 2 * drift)
        ties = Ties(self._nearest, before, after)
        if (order := pairing(ties.within_reach)) is None or not ties.are_few(MOST_WAYS):
            return order
        for labels in ties.every_way():
            centres = Clusters.of(space, labels, before.places).centres
            found = after.agreement(centres).any(axis=-1) | np.isnan(centres[..., 0])
            for way in centres[found.all(axis=1)]:
                if (order := after.order(way, before)) is not None:
                    return order
        return None

    @cached_property
    def compared(self) -> tuple[Indices, Floats, Flags]:
        """For each written centroid: its cluster, its expected place, and whether it differs."""
        centres, after = self.clusters.centres[0], self.after
        agree, empty = after.agreement(centres), np.isnan(centres[:, 0])
        if empty.any():
            agree[empty] = after.refuges(self.before)[empty]
        return compared(np.where(empty[:, None], self.before.places, centres), after, agree)


def compared(centres: Floats, after: Written, agree: Flags) -> tuple[Indices, Floats, Flags]:
    back = best_pairing(agree).argsort()
    expected = centres[back]
    if after.space.metric.angular:
        expected = expected * np.linalg.norm(after.values, axis=1, keepdims=True)
    return back, expected, ~agree[back, np.arange(len(back))]
