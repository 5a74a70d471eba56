"""Checked options on prepared data, and the runs that follow from them."""

from __future__ import annotations

import copy
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from kviz.data.dataset import Dataset
from kviz.errors import KvizError
from kviz.methods.lloyd.history import history_of, trace_of
from kviz.methods.lloyd.loop import Run, lloyd
from kviz.methods.space import Space
from kviz.methods.starts import EVERY_START, GREEDY, STARTS, Starts, given_start, is_start_name
from kviz.methods.stops import Stops
from kviz.progress import track, watching
from kviz.trace import limits
from kviz.trace.arrays import Floats, blocks
from kviz.trace.limits import whole_number
from kviz.trace.trace import Trace
from kviz.words import check_choice, count

_BATCH_POINTS = 1 << 15
_FEWEST_IN_A_BATCH = 6  # fewer gain more from skipping points than from sharing calls


def run(
    dataset: Dataset,
    k: int | None = None,
    *,
    init: str | ArrayLike = "random",
    seed: int = 0,
    metric: str = "euclidean",
    standardize: bool = False,
    n_init: int = 1,
    tol: float = 0.0,
    max_iter: int = 300,
    iterations: int | None = None,
) -> Trace:
    """Record k-means: the best of the runs from seeds `seed` to `seed + n_init - 1`."""
    return Plan(
        Space(dataset, metric, standardize),
        k,
        init=init,
        seed=seed,
        n_init=n_init,
        tol=tol,
        max_iter=max_iter,
        iterations=iterations,
    ).best()


class Plan:
    def __init__(
        self,
        space: Space,
        k: int | None = None,
        *,
        init: str | ArrayLike = "random",
        seed: int = 0,
        n_init: int = 1,
        tol: float = 0.0,
        max_iter: int = 300,
        iterations: int | None = None,
    ) -> None:
        self.space = space
        self.given: Floats | None = None
        if is_start_name(init):
            check_choice("init", init, EVERY_START if init == GREEDY else STARTS)
            self.init = init
        else:
            self.init, self.given = "given", given_start(space, init)
        self.k = self._checked_k(k)
        self.n_init = whole_number("n_init", n_init, 1, limits.MAX_STARTS)
        if self.given is not None and self.n_init > 1:
            raise KvizError(
                f"Given centroids make one start, so {self.n_init:,} starts would all be the same. "
                "Name a method as init, or ask for one start."
            )
        self.seed = whole_number("seed", seed, 0, limits.MAX_SEED - self.n_init + 1)
        self.stops = self._checked_stops(tol, max_iter, iterations)
        space.check_room_for(self.k)

    def attempts(self) -> Iterator[Attempt]:
        """One for each seed, in order."""
        size = _BATCH_POINTS // max(self.space.n, self.k * self.space.d // 4)
        seeds = range(self.seed, self.seed + self.n_init)
        batches = [
            seeds[part] for part in blocks(len(seeds), 1, size if size >= _FEWEST_IN_A_BATCH else 1)
        ]
        if self.n_init == 1:
            yield from self._attempt(seeds)
            return
        for batch in track(batches, "Trying starts", len(batches)):
            with watching(None):
                attempts = self._attempt(batch)
            yield from attempts

    def best(self) -> Trace:
        """The run with the lowest epsilon; of equals, the first."""
        return min(self.attempts(), key=lambda attempt: attempt.run.epsilon).trace(self.n_init)

    def most_promising(self, tol: float) -> Trace:
        """As `best`, but only the start that leads once ε falls by less than `tol` is finished."""
        if self.n_init == 1 or tol <= self.stops.tol:
            return self.best()
        heats = copy.copy(self)
        heats.stops = replace(self.stops, tol=tol)
        leader = min(heats.attempts(), key=lambda attempt: attempt.run.epsilon)
        if leader.run.stop_reason != "tolerance":
            return replace(leader, plan=self).trace(self.n_init)
        (run,) = lloyd(self.space, leader.run.start[None], self.stops)
        starts = leader.starts.only(leader.run.index)
        return Attempt(self, leader.seed, starts, run).trace(self.n_init)

    def _attempt(self, seeds: Sequence[int]) -> list[Attempt]:
        if self.given is None:
            starts = EVERY_START[self.init](self.space, self.k, seeds)
        else:
            starts = Starts(self.given[None])
        runs = lloyd(self.space, starts.centroids, self.stops)
        return [Attempt(self, seed, starts, run) for seed, run in zip(seeds, runs)]

    def _checked_k(self, k: int | None) -> int:
        if k is None:
            k = self.space.dataset.natural_k if self.given is None else len(self.given)
        if k is None:
            raise KvizError("Say how many clusters to find, as in -k 3 (in Python, k=3).")
        k = whole_number("k", k, 1, limits.MAX_K)
        if self.given is not None and k != len(self.given):
            raise KvizError(
                f"k={k}, but init gives {count(len(self.given), 'centroid')}. "
                "Leave k out, or make them agree."
            )
        return k

    def _checked_stops(self, tol: float, max_iter: int, iterations: int | None) -> Stops:
        if isinstance(tol, bool) or not isinstance(tol, numbers.Real) or not 0 <= tol < 1:
            raise KvizError(
                f"tol={tol!r} is not a fraction from 0 to below 1. "
                "Use 0.01 to stop when ε falls by less than 1%."
            )
        most = limits.most_iterations(self.k, self.space.d)
        max_iter = whole_number("max_iter", max_iter, 1, limits.MAX_ITERATIONS)
        if iterations is not None:
            iterations = whole_number("iterations", iterations, 1, most)
        return Stops(float(tol), min(max_iter, most), iterations)


@dataclass(frozen=True)
class Attempt:
    """A finished run. Only one that is wanted pays for becoming a trace."""

    plan: Plan
    seed: int
    starts: Starts
    run: Run

    def trace(self, n_init: int = 1) -> Trace:
        plan, starts, run = self.plan, self.starts, self.run
        return trace_of(
            plan.space,
            history_of(plan.space, run),
            init=plan.init,
            seed=self.seed,
            n_init=n_init,
            tol=plan.stops.tol,
            max_iter=plan.stops.max_iter,
            picks=None if starts.picks is None else starts.picks[run.index].copy(),
            start_labels=None if starts.labels is None else starts.labels[run.index].copy(),
            empty_clusters=tuple(run.empty_clusters),
            stop_reason=run.stop_reason,
            converged_at=run.referee.converged_at,
        )
