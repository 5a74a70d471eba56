"""Hamerly's bounds: the assign step skips each point whose nearest centroid cannot have changed.

Hamerly keeps an upper bound on a point's distance to its own centroid, and a lower bound on its
distance to any other. Only their difference matters, here called the gap. An update narrows no
gap by more than its two longest moves together. So one running total of that movement serves all
points, and a point's bounds expire when the total has grown by its gap.
When many expire at once, a grid renews most of them cell by cell.

Every bound errs on the safe side, and a tie has no gap. Lengths are in the float32 filter's scale.
"""

from __future__ import annotations

import numpy as np

from kviz.methods.lloyd.centres import Moves
from kviz.methods.lloyd.float32 import TINY, Float32s, filter_for
from kviz.methods.lloyd.grid import grid_for
from kviz.methods.space import Space
from kviz.trace.arrays import HUGE_BLOCK, LARGE_BLOCK, Floats, Indices, Labels, blocks

_SAFETY = 1e-6  # relative; well above the rounding of a float32
_FAR = 1e30  # the longest length that is stored, well within a float32
_FEW_UNCERTAIN = 64  # so few points are cheaper to measure again than to find gaps for
_MANY_POINTS = 20_000  # from here, a list of those about to expire saves time
_LOOK_AHEAD = 6  # the iterations that such a list should last
_MANY_COLUMNS = 8  # from here, gathering a point's coordinates costs twice as much
_GRID_SHARE = 0.2  # a pass through the grid costs as much as measuring this share of the points


class Assigner:
    """Keeps the (runs, n) `labels` of several runs up to date as their centroids move."""

    def __init__(self, space: Space, centroids: Floats) -> None:
        """Assign every point to the (runs, k, d) centroids."""
        self._space, self._centroids = space, centroids
        self._filter = filter_for(space)
        self._factors = self._filter.factors(centroids)
        self._movement = 0.0  # since all the bounds were last renewed
        self._expiry = np.empty(space.n, dtype=np.float32)  # the movement that closes each gap
        self._expiring, self._horizon = np.arange(0), -1.0  # all that expire by that movement
        # Past this many, picking the points out costs more than measuring them all.
        self._most_picked = space.n * (0.5 if space.d < _MANY_COLUMNS else 0.25)
        runs, k, _ = centroids.shape
        self._grid = grid_for(space) if runs == 1 and k > 1 else None
        self._grid_cost = 0.0  # of the last pass through the grid, in points measured
        self.labels: Labels = self._renew_all()

    def assign(self, centroids: Floats) -> Moves:
        """Bring `labels` up to date with the centroids' new places."""
        metric = self._space.metric
        moved = metric.length(metric.between(centroids, self._centroids))
        moved.sort(axis=1)
        narrowing = max(map(sum, moved[:, -2:].tolist())) * self._filter.scale
        self._movement += narrowing * (1 + _SAFETY) + TINY
        self._centroids, self._factors = centroids, self._filter.factors(centroids)
        which = self._expired(narrowing)
        if which is None:
            old, self.labels = self.labels, self._renew_all()
            return _moves(old, self.labels)
        moves = _moves(self.labels.take(which, axis=1), self._measure(which), which)
        self.labels.reshape(-1)[moves.run * self._space.n + moves.point] = moves.new
        return moves

    def keep(self, runs: Indices) -> None:
        """Forget all other runs."""
        self.labels, self._centroids = self.labels[runs], self._centroids[runs]

    def _expired(self, narrowing: float) -> Indices | None:
        """The points whose gap may have closed, or None if it is cheaper to measure all."""
        now, n = min(self._movement * (1 + _SAFETY), _FAR), self._space.n
        if now > self._horizon:
            expired = self._expiry <= now
            found = np.count_nonzero(expired)
            if found > (self._grid_cost if self._grid else self._most_picked):
                return None
            if n < _MANY_POINTS or _LOOK_AHEAD * found > n / 2:
                return expired.nonzero()[0]
            # Few have expired, so list those that soon will, and for a while search only that list.
            self._horizon = min(now + _LOOK_AHEAD * narrowing, _FAR)
            self._expiring = (self._expiry <= self._horizon).nonzero()[0]
        return self._expiring.take((self._expiry.take(self._expiring) <= now).nonzero()[0])

    def _renew_all(self) -> Labels:
        """The (runs, n) labels, with new bounds for all."""
        self._movement, self._horizon = 0.0, -1.0
        if self._grid and self._factors is not None:
            labels = self._grid.guess(self._factors, self._expiry)
            uncertain = (self._expiry <= 0).nonzero()[0]
            self._grid_cost = len(uncertain) + _GRID_SHARE * self._space.n
            if len(uncertain) < self._most_picked:
                labels[0][uncertain] = self._measure(uncertain)[0]
                return labels
            self._grid = None  # its cells are too coarse for these clusters
        return self._measure(None)

    def _measure(self, which: Indices | None) -> Labels:
        """The (runs, m) labels of these points, or of all. Renews their bounds."""
        runs, k, d = self._centroids.shape
        found = np.zeros((runs, self._space.n if which is None else len(which)), dtype=np.uint8)
        if k == 1:
            self._expiry[:] = np.inf
            return found
        # A point takes about 32 bytes of temporaries in each run, and a block about a megabyte.
        for part in blocks(found.shape[1], max(runs * 32, d), HUGE_BLOCK):
            some = part if which is None else which[part]
            if self._factors is None:
                labels, gaps = found[:, part], np.zeros(found[:, part].shape, dtype=np.float32)
            else:
                labels, gaps = self._filter.guess(self._factors, some)
            uncertain = (gaps <= 0).ravel().nonzero()[0]
            if len(uncertain):
                self._measure_exactly(uncertain, some, labels, gaps)
            found[:, part] = labels
            gap = gaps[0] if runs == 1 else gaps.min(axis=0)
            gap += self._movement
            self._expiry[some] = gap
        return found

    def _measure_exactly(
        self, uncertain: Indices, some: slice | Indices, labels: Labels, gaps: Float32s
    ) -> None:
        """Replace the guesses at these flat indices of the (runs, m) `labels` and `gaps`."""
        space, metric = self._space, self._space.metric
        for part in blocks(len(uncertain), self._centroids[0].size, LARGE_BLOCK):
            run, at = np.divmod(uncertain[part], labels.shape[1])
            points = space.embedded[at + some.start if isinstance(some, slice) else some[at]]
            own = self._centroids if len(labels) == 1 else self._centroids[run]
            costs = metric.between(own, points[:, None])
            labels[run, at] = costs.argmin(axis=1)
            if len(uncertain) > _FEW_UNCERTAIN:
                costs.sort(axis=1)
                gap = metric.length(costs[:, 1]) * (1 - _SAFETY) - metric.length(costs[:, 0])
                gaps[run, at] = (gap * self._filter.scale).clip(0, _FAR) - TINY


def _moves(old: Labels, new: Labels, which: Indices | None = None) -> Moves:
    """The differences between (runs, m) labels of these points, or of all."""
    changed = (new != old).ravel().nonzero()[0]
    if len(new) == 1:  # saves a division
        run, at = np.zeros(len(changed), np.intp), changed
    else:
        run, at = np.divmod(changed, new.shape[1])
    return Moves(run, at if which is None else which[at], old.take(changed), new.take(changed))
