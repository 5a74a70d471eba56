"""When a run ends, and why."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kviz.trace.arrays import Floats


@dataclass(frozen=True)
class Stops:
    tol: float = 0.0
    max_iter: int = 300
    iterations: int | None = None

    @property
    def watch_epsilon(self) -> bool:
        return self.tol > 0 and self.iterations is None


class Referee:
    """Follows one run."""

    def __init__(self, stops: Stops, start: Floats) -> None:
        self._stops = stops
        self._last = _state(start)
        self._seen = {self._last}
        self._epsilon: float | None = None
        self.n_iter = 0
        self.converged_at: int | None = None

    def verdict(self, centroids: Floats, epsilon: float | None, had_empty: bool) -> str | None:
        """The reason to stop after the update that led to these centroids, if there is one."""
        stops, state, before = self._stops, _state(centroids), self._epsilon
        self.n_iter += 1
        if state == self._last and self.converged_at is None:
            self.converged_at = self.n_iter
        self._last, self._epsilon = state, epsilon
        if stops.iterations is not None:
            return "iterations" if self.n_iter == stops.iterations else None
        if self.converged_at:
            return "converged"
        if state in self._seen:
            return "oscillation"
        self._seen.add(state)
        comparable = not had_empty
        if comparable and before and epsilon is not None and before - epsilon < stops.tol * before:
            return "tolerance"
        return "max_iter" if self.n_iter == stops.max_iter else None


def _state(centroids: Floats) -> bytes:
    return np.add(centroids, 0.0).tobytes()  # -0.0 and 0.0 are one place
