"""When a run ends, and why. docs/engine.md lists the reasons in their order of rank."""

from __future__ import annotations

import numpy as np

from kviz.methods.options import RunOptions
from kviz.trace.arrays import Floats


class StopRule:
    """Follows one run, which calls `check` after each update."""

    def __init__(self, options: RunOptions, start: Floats) -> None:
        self._options = options
        self._last = _state(start)
        self._seen = {self._last}
        self._epsilon: float | None = None
        self.n_iter = 0
        self.converged_at: int | None = None  # from 1: the first update that moved nothing

    @staticmethod
    def needs_epsilon(options: RunOptions) -> bool:
        """If not, `check` may be given None, which saves working out the cost."""
        return options.tol > 0 and options.iterations is None

    def check(self, centroids: Floats, epsilon: float | None, had_empty: bool) -> str | None:
        """The reason to stop at these (k, d) centroids, if there is one.

        had_empty: a cluster was empty, so a small fall in epsilon says nothing of the next.
        """
        options, state, before = self._options, _state(centroids), self._epsilon
        self.n_iter += 1
        if state == self._last and self.converged_at is None:
            self.converged_at = self.n_iter
        self._last, self._epsilon = state, epsilon
        if options.iterations is not None:
            return "iterations" if self.n_iter == options.iterations else None
        if self.converged_at:
            return "converged"
        if state in self._seen:
            return "oscillation"
        self._seen.add(state)
        fell_little = before and epsilon is not None and before - epsilon < options.tol * before
        if fell_little and not had_empty:
            return "tolerance"
        return "max_iter" if self.n_iter == options.max_iter else None


def _state(centroids: Floats) -> bytes:
    return np.add(centroids, 0.0).tobytes()  # -0.0 and 0.0 are one place
