"""The assign step, for several runs at once, skipping the points that cannot switch.

A point's lead is how much nearer its centroid is than the runner-up. An update cuts no lead by more
than the two longest moves together, so a point is looked at again only when the sum of those cuts,
the drift, has used up its lead. Every bound errs on the safe side, and a tie has no lead.
When many points are due at once, a grid renews most of their leads cell by cell.
"""

from __future__ import annotations

import numpy as np

from kviz.methods.lloyd.centres import Moves
from kviz.methods.lloyd.float32 import SPECK, Singles, filter_for
from kviz.methods.lloyd.grid import grid_for
from kviz.methods.space import Space
from kviz.trace.arrays import Floats, Indices, Labels, blocks

_SAFETY = 1e-6  # relative; well above the rounding of a float32
_FAR = 1e30
_FEW_DOUBTS = 64
_MANY_POINTS = 20_000
_LOOK_AHEAD = 6  # iterations
_GRID_SHARE = 0.2  # a pass through the grid costs as much as looking at this share of the points


class Assigner:
    def __init__(self, space: Space, centroids: Floats) -> None:
        """Assign every point to the (runs, k, d) centroids."""
        self._space, self._centroids = space, centroids
        self._filter = filter_for(space)
        self._due = np.empty(space.n, dtype=np.float32)  # the drift that ends each point's lead
        self._drift = 0.0
        self._soon, self._horizon = np.arange(0), -1.0  # the points that are due by that drift
        # Past this many, picking the points out costs more than looking at them all.
        self._most_picked = space.n * (0.5 if space.d < 8 else 0.25)
        self._grid = (
            space.cached(grid_for) if len(centroids) == 1 and centroids.shape[1] > 1 else None
        )
        self._grid_cost = 0.0  # of the last pass through the grid, in points looked at
        self._factors = self._filter.factors(centroids)
        self.labels: Labels = self._start_afresh()

    def assign(self, centroids: Floats) -> Moves:
        """Bring `labels` up to date with the centroids' new places."""
        space, metric = self._space, self._space.metric
        moved = metric.length(metric.between(centroids, self._centroids))
        moved.sort(axis=1)
        cut = max(map(sum, moved[:, -2:].tolist())) * space.unit
        self._drift += cut * (1 + _SAFETY) + SPECK
        self._centroids, self._factors = centroids, self._filter.factors(centroids)
        which = self._points_due(cut)
        if which is None:
            old, self.labels = self.labels, self._start_afresh()
            return _moves(old, self.labels)
        moves = _moves(self.labels.take(which, axis=1), self._look_at(which), which)
        self.labels.reshape(-1)[moves.run * space.n + moves.point] = moves.new
        return moves

    def keep(self, runs: Indices) -> None:
        """Forget all other runs."""
        self.labels, self._centroids = self.labels[runs], self._centroids[runs]

    def _points_due(self, cut: float) -> Indices | None:
        """The points whose lead is used up, or None if it is cheaper to start afresh."""
        now, n = min(self._drift * (1 + _SAFETY), _FAR), self._space.n
        if now > self._horizon:
            due = self._due <= now
            found = np.count_nonzero(due)
            if found > (self._grid_cost if self._grid else self._most_picked):
                return None
            if n < _MANY_POINTS or 2 * _LOOK_AHEAD * found > n:
                return due.nonzero()[0]
            # Few are due, so list those that soon will be, and for a while search only that list.
            self._horizon = min(now + _LOOK_AHEAD * cut, _FAR)
            self._soon = (self._due <= self._horizon).nonzero()[0]
        return self._soon.take((self._due.take(self._soon) <= now).nonzero()[0])

    def _start_afresh(self) -> Labels:
        """The (runs, n) labels, with new leads for all."""
        self._drift, self._horizon = 0.0, -1.0
        if self._grid and self._factors is not None:
            labels = self._grid.guess(self._factors, self._due)
            unsure = (self._due <= 0).nonzero()[0]
            self._grid_cost = len(unsure) + _GRID_SHARE * self._space.n
            if len(unsure) < self._most_picked:
                labels[0][unsure] = self._look_at(unsure)[0]
                return labels
            self._grid = None  # its cells are too coarse for these clusters
        return self._look_at(None)

    def _look_at(self, which: Indices | None) -> Labels:
        """The (runs, m) labels of these points, or of all. Renews their leads."""
        space, (runs, k, d) = self._space, self._centroids.shape
        found = np.zeros((runs, space.n if which is None else len(which)), dtype=np.uint8)
        if k == 1:
            self._due[:] = np.inf
            return found
        for part in blocks(found.shape[1], max(runs * 32, d), 1 << 20):
            some = part if which is None else which[part]
            if self._factors is None:
                labels, leads = found[:, part], np.zeros(found[:, part].shape, dtype=np.float32)
            else:
                labels, leads = self._filter.guess(self._factors, some)
            doubts = (leads <= 0).ravel().nonzero()[0]
            if len(doubts):
                self._settle(doubts, some, labels, leads)
            found[:, part] = labels
            lead = leads[0] if runs == 1 else leads.min(axis=0)
            lead += self._drift
            self._due[some] = lead
        return found

    def _settle(
        self, doubts: Indices, some: slice | Indices, labels: Labels, leads: Singles
    ) -> None:
        """Replace the guesses that are in doubt, by the metric's own definition."""
        space, metric = self._space, self._space.metric
        for part in blocks(len(doubts), self._centroids[0].size, 1 << 17):
            run, at = np.divmod(doubts[part], labels.shape[1])
            points = space.embedded[at + some.start if isinstance(some, slice) else some[at]]
            own = self._centroids if len(labels) == 1 else self._centroids[run]
            costs = metric.between(own, points[:, None])
            labels[run, at] = costs.argmin(axis=1)
            if len(doubts) > _FEW_DOUBTS:  # a few are cheaper to look at again
                costs.sort(axis=1)
                lead = metric.length(costs[:, 1]) * (1 - _SAFETY) - metric.length(costs[:, 0])
                leads[run, at] = (lead * space.unit).clip(0, _FAR) - SPECK


def _moves(old: Labels, new: Labels, which: Indices | None = None) -> Moves:
    """The differences between (runs, m) labels of these points, or of all."""
    changed = (new != old).ravel().nonzero()[0]
    run, at = np.divmod(changed, new.shape[1]) if len(new) > 1 else (0 * changed, changed)
    return Moves(run, at if which is None else which[at], old.take(changed), new.take(changed))
