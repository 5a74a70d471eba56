"""One history against one form of the points: the programs that write it, and where it departs."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from kviz.kmeans.arrays import Floats, Indices
from kviz.lessons.check.departure import Transition
from kviz.lessons.check.mistakes import Mistake, mistakes, wrong_metrics
from kviz.lessons.check.precision import rounding_of
from kviz.lessons.check.problem import Problem
from kviz.lessons.check.programs import Program, running_means
from kviz.lessons.check.replay import Replay, is_rounded, replay
from kviz.lessons.check.starts import likely_starts, searched_starts
from kviz.lessons.check.strays import stray
from kviz.lessons.check.written import State, Written
from kviz.progress import track
from kviz.words import count

_FEW_STARTS = 3  # from which a wrong program is run
_MANY_POINTS = 20_000  # past which it is run from one


class Match(NamedTuple):
    """A right program's run that is written just as the history is."""

    run: Replay
    problem: Problem
    history: list[Written]


class Trial:
    def __init__(
        self,
        problem: Problem,
        values: Floats,
        init: Floats | None,
        decimals: int | None,
        partial: bool,
    ) -> None:
        """`values` is the (m, k, d) history, and `init` the embedded start that it must have."""
        self.problem, self.values, self.init, self.partial = problem, values, init, partial
        self._decimals, self._small = decimals, problem.space.n <= _MANY_POINTS
        magnitudes, self.last = problem.magnitudes, len(values) - 1
        self.rounding = rounding_of(values, magnitudes.extent, decimals)
        plausible, possible = self.rounding.plausible, self.rounding.possible
        worst = magnitudes.worst(self.rounding.single)
        self.strict = problem.written(values, plausible, magnitudes.double())
        self.loose = problem.written(values, plausible, worst)
        self.loosest = problem.written(values, possible, worst)

    def start_order(self, first: Written) -> Indices | None:
        """The row of each centroid of `init`, if the history begins there."""
        if self.init is None or self.init.shape != first.values.shape:
            return None
        return first.order(self.init, State(self.init, 0 * self.init))

    def _starts(self, first: Written) -> tuple[list[Floats], bool]:
        if self.init is None:
            return likely_starts(first)
        order = self.start_order(replace(first, arithmetic=self.loose[0].arithmetic))
        return ([] if order is None else [self.init[order.argsort()]]), True

    @cached_property
    def starts(self) -> tuple[list[Floats], bool]:
        """The exact starts that are worth trying, and whether no others are."""
        return self._starts(self.strict[0])

    @cached_property
    def _plain_run(self) -> Replay:
        """The likeliest right program's run, which settles most histories."""
        if not (starts := self.starts[0]):
            return Replay(self.strict[0].state.places, [], False)
        return replay(self.problem.lloyd, self.strict, starts[0], backtrack=False)

    def _ends_well(self, run: Replay) -> bool:
        return run.converged or (self.partial and run.complete)

    # Where it departs

    def _transitions(self, history: Sequence[Written], first: int) -> Iterator[Transition]:
        """From this iteration on. The history has converged if its end follows from itself."""
        pairs = [*itertools.pairwise(history), *[(history[-1], history[-1])] * (not self.partial)]
        for before, after in track(pairs[first - 1 :], "Checking", len(pairs) - first + 1):
            yield Transition(self.problem.nearest, before, after)

    @cached_property
    def _followed(self) -> tuple[list[Indices], Transition | None]:
        orders = [step.order for step in self._plain_run.steps]
        if self._ends_well(self._plain_run):
            return orders, None
        for transition in self._transitions(self.loose, len(orders) + 1):
            if (order := transition.order()) is None:
                return orders, transition
            orders.append(order)
        return orders, None

    @property
    def orders(self) -> list[Indices]:
        """Each cluster's new row, in each iteration that may be right."""
        return self._followed[0]

    @property
    def departure(self) -> Transition | None:
        """The first iteration that no right program gives, if the rounding is as it seems."""
        return self._followed[1]

    @property
    def _only_stops_early(self) -> bool:
        return self.departure is not None and len(self.orders) == self.last

    def first_wrong(self) -> tuple[int, Transition]:
        """The departure and its iteration; failing that, where the plain run differs."""
        if self.departure is not None:
            return len(self.orders) + 1, self.departure
        iteration = len(self._plain_run.steps) + 1
        return iteration, next(self._transitions(self.strict, iteration))

    @cached_property
    def surely_departs(self) -> bool:
        """Whether it departs however coarse the rounding may be."""
        if self.departure is None or np.array_equal(
            self.rounding.plausible, self.rounding.possible
        ):
            return self.departure is not None
        rest = self._transitions(self.loosest, len(self.orders) + 1)
        return any(transition.order() is None for transition in rest)

    # The right programs that write it

    @cached_property
    def match(self) -> Match | None:
        """One that ends as it should, or else one that stops too soon."""
        found = None
        if self.departure is None or self._only_stops_early:
            for match in self._matches():
                if self._ends_well(match.run):
                    return match
                found = found or match
                if self.departure is not None:
                    break
        return found

    @property
    def follows(self) -> bool:
        return self.match is not None and self._ends_well(self.match.run)

    def _matches(self) -> Iterator[Match]:
        problem, (starts, are_all) = self.problem, self.starts
        if self._plain_run.complete:
            yield Match(self._plain_run, problem, self.strict)
        for run in _runs(problem.lloyd, self.strict, starts):
            yield Match(run, problem, self.strict)
        if single := problem.in_single():
            arithmetic = problem.magnitudes.single(self.rounding.single)
            history = single.written(self.values, self.rounding.plausible, arithmetic)
            programs = [single.lloyd]
            if problem.space.metric.name == "euclidean":
                update = partial(running_means, single.space)
                programs.append(replace(single.lloyd, update=update))
            for program in programs:
                for run in _runs(program, history, starts[:_FEW_STARTS]):
                    yield Match(run, single, history)
        if not are_all:
            rows = rows_of(self.orders[: self.last])
            unshuffled = [
                replace(written, values=written.values[order], rounding=written.rounding[order])
                for written, order in zip(self.strict, rows)
            ]
            # By hand, the start decides only the first iteration.
            for history in (unshuffled, unshuffled[:2]):
                starts = list(itertools.islice(searched_starts(history), 1))
                for run in _runs(problem.lloyd, self.strict, starts):
                    yield Match(run, problem, self.strict)

    def follows_if_coarse(self) -> bool:
        """Whether a right program writes it, with the coarsest rounding that it may have."""
        history = [replace(each, arithmetic=self.strict[0].arithmetic) for each in self.loosest]
        runs = _runs(self.problem.lloyd, history, self._starts(history[0])[0])
        return any(map(self._ends_well, runs))

    # The wrong programs that write it

    @property
    def is_exact(self) -> bool:
        """Whether the match needs no allowance for rounding or for single precision."""
        assert self.match is not None
        written = [each.state.places for each in self.strict[1:]]
        return bool(
            (np.abs(self.match.run.centres - written) <= self.problem.magnitudes.floor).all()
        )

    def hidden_mistake(self) -> str | None:
        """A wrong metric that gives other centroids than the match's, but is written the same."""
        if self.is_exact:
            return None
        assert self.match is not None
        right, problem, history = self.match
        noise = 2 * history[0].arithmetic.noise
        for mistake in wrong_metrics(problem, others=False):
            for run in filter(self._ends_well, _runs(mistake.program, history, [right.start])):
                if (np.abs(run.centres - right.centres) > noise).any():
                    return mistake.cause
        return None

    @cached_property
    def causes(self) -> list[str]:
        """The mistakes that would each write the whole history."""
        found = [m for m in mistakes(self.problem, self.rounding.places) if self._writes(m)]
        causes = dict.fromkeys(mistake.cause for mistake in found)
        for mistake in found:
            if not causes.keys().isdisjoint(mistake.parts):
                causes.pop(mistake.cause, None)
        if self.match and not self.follows:
            early = f"The run stopped after {count(self.last, 'iteration')}, before it converged."
            return [f"{early} If that is meant, use --partial.", *causes]
        return list(causes) or self._stray()

    def _writes(self, mistake: Mistake) -> bool:
        problem = mistake.problem or self.problem
        if problem.space.metric.angular and not self.values.any(axis=2).all():
            return False
        arithmetic = problem.magnitudes.double()
        if self.rounding.surely_single:
            arithmetic = replace(arithmetic, noise=problem.magnitudes.worst(True).noise)
        rounding = self.rounding.plausible
        if mistake.problem:
            rounding = rounding_of(self.values, problem.magnitudes.extent, self._decimals).plausible
        history = problem.written(self.values, rounding, arithmetic)
        starts = [history[0].state.places] if mistake.problem else self.starts[0]
        runs = _runs(mistake.program, history, starts[: _FEW_STARTS if self._small else 1])
        # A right run that stops too soon is rivalled only by a wrong one that has converged.
        return any(run.converged or not self._only_stops_early for run in runs)

    def _stray(self) -> list[str]:
        """The point that explains every wrong iteration, if one does."""
        if self.departure is None or self._only_stops_early:
            return []
        if (first := stray(self.departure)) is None:
            return []
        later = self._transitions(self.loose, len(self.orders) + 2)
        for transition in itertools.islice(later, self.last - len(self.orders) - 1):
            if transition.order() is None and (stray(transition) or [None])[0] != first[0]:
                return []
        return [first[1]]


def _runs(program: Program, history: list[Written], starts: Iterable[Floats]) -> Iterator[Replay]:
    """The program's runs that write the whole history, by machine or by hand."""
    for start in starts:
        if (run := replay(program, history, start)).complete:
            yield run
        may_differ = run.steps and is_rounded(history)
        if may_differ and (run := replay(program, history, start, by_hand=True)).complete:
            yield run


def rows_of(orders: Sequence[Indices]) -> list[Indices]:
    """From each iteration's renumbering to each cluster's row, the start's first."""
    start = np.arange(len(orders[0]))
    return list(itertools.accumulate(orders, lambda rows, order: order[rows], initial=start))
