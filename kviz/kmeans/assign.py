"""The assign step, for several runs at once, skipping the points that cannot switch.

A point's lead is how much nearer its centroid is than the runner-up. An update cuts no lead by more
than the two longest moves together, so a point is looked at again only when the sum of those cuts,
the drift, has used up its lead. Every bound errs on the safe side, and a tie has no lead.
"""

from __future__ import annotations

import numpy as np

from kviz.kmeans.arrays import Floats, Indices, Labels, Moves, blocks
from kviz.kmeans.screen import Singles
from kviz.kmeans.space import Space

_SAFETY = 1e-6  # relative; well above the rounding of a float32
_SPECK = 1e-20  # in scaled lengths; well above what the square of a length loses to underflow
_FAR = 1e30


class Assigner:
    def __init__(self, space: Space, centroids: Floats) -> None:
        """Assign every point to the (runs, k, d) centroids."""
        self._space, self._centroids = space, centroids
        self.labels: Labels = np.zeros((len(centroids), space.n), dtype=np.uint8)
        self._due = np.full(space.n, np.inf, dtype=np.float32)  # the drift that ends each lead
        self._drift = 0.0
        if centroids.shape[1] > 1:
            self._look_at_all()

    def assign(self, centroids: Floats) -> Moves:
        """Bring `labels` up to date with the centroids' new places."""
        metric = self._space.metric
        moved = metric.length(metric.between(centroids, self._centroids))
        moved.sort(axis=1)
        cut = float(moved[:, -2:].sum(axis=1).max()) * self._space.unit
        self._centroids = centroids
        self._drift += cut * (1 + _SAFETY)
        due = self._due <= np.float32(min(self._drift * (1 + _SAFETY), _FAR))
        if np.count_nonzero(due) > 0.7 * len(due):
            which, old = None, self.labels.copy()
            new = self._look_at_all()
        else:
            which = due.nonzero()[0]
            old = self.labels.take(which, axis=1)
            new = self._look_at(which)
        changed = (new != old).ravel().nonzero()[0]
        run, point = np.divmod(changed, new.shape[1]) if len(new) > 1 else (0 * changed, changed)
        if which is not None:
            point = which[point]
        moves = Moves(run, point, old.take(changed), new.take(changed))
        self.labels.reshape(-1)[run * self._space.n + point] = moves.new
        return moves

    def keep(self, runs: Indices) -> None:
        """Forget all other runs."""
        self.labels, self._centroids = self.labels[runs], self._centroids[runs]

    def _look_at_all(self) -> Labels:
        self._drift = 0.0
        self.labels = self._look_at(None)
        return self.labels

    def _look_at(self, which: Indices | None) -> Labels:
        """The (runs, m) labels of these points, or of all. Renews their leads."""
        screen, runs = self._space.screen, len(self._centroids)
        factors = screen.factors(self._centroids) if screen else None
        found = np.empty((runs, self._space.n if which is None else len(which)), dtype=np.uint8)
        for part in blocks(found.shape[1], max(runs * 8, self._space.d), 1 << 18):
            some = part if which is None else which[part]
            if screen and factors is not None:
                labels, leads = screen.guess(factors, some)
                if leads.min() <= 0:
                    self._settle(some, labels, leads)
            else:
                points = self._space.embedded[some]
                labels, leads = self._exactly(self._centroids[:, :, None], points[None, None])
            found[:, part] = labels
            lead = leads[0] if runs == 1 else leads.min(axis=0)
            lead += np.float32(self._drift)
            self._due[some] = lead
        return found

    def _settle(self, some: slice | Indices, labels: Labels, leads: Singles) -> None:
        """Replace the guesses that are in doubt."""
        doubts = (leads <= 0).ravel().nonzero()[0]
        for part in blocks(len(doubts), self._centroids[0].size, 1 << 18):
            run, at = np.divmod(doubts[part], labels.shape[1])
            points = self._space.embedded[at + some.start if isinstance(some, slice) else some[at]]
            own = self._centroids if len(labels) == 1 else self._centroids[run]
            exact = self._exactly(own.transpose(1, 0, 2)[None], points[None, None])
            labels[run, at], leads[run, at] = exact[0][0], exact[1][0]

    def _exactly(self, centroids: Floats, points: Floats) -> tuple[Labels, Singles]:
        """(runs, k, m or 1, d), (1, 1, m, d) -> (runs, m) labels and leads, by the definition."""
        metric, m = self._space.metric, points.shape[2]
        runs, k, _, d = centroids.shape
        labels, leads = np.empty((runs, m), np.uint8), np.empty((runs, m), np.float32)
        rank = np.arange(k - 1, -1, -1, dtype=np.uint8)[:, None]
        for part in blocks(m, runs * k * (d if d >= 8 else 1), 1 << 16):
            own = centroids if centroids.shape[2] == 1 else centroids[:, :, part]
            costs = metric.between(own, points[:, :, part])
            near = costs.min(axis=1)
            best = np.uint8(k - 1) - ((costs == near[:, None]) * rank).max(axis=1)
            np.put_along_axis(costs, best[:, None], np.inf, axis=1)
            lead = metric.length(costs.min(axis=1)) * (1 - _SAFETY) - metric.length(near)
            lead = lead.clip(0, _FAR / self._space.unit) * self._space.unit
            labels[:, part], leads[:, part] = best, lead - _SPECK
        return labels, leads
