"""One history on one form of the points: the right runs that write it, and where it departs."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from kviz.kmeans.arrays import Floats, Indices
from kviz.lessons.check.departure import Transition
from kviz.lessons.check.precision import rounding_of
from kviz.lessons.check.problem import Problem
from kviz.lessons.check.programs import Program, guarded_means, running_means
from kviz.lessons.check.replay import Replay, is_rounded, replay
from kviz.lessons.check.starts import likely_starts, searched_starts
from kviz.lessons.check.written import State, Written
from kviz.progress import track

FEW_STARTS = 3  # from which any but the likeliest program is run
_GUARDS = (1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12)  # added to a count, lest it be zero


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
        self.decimals = decimals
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

    def ends_well(self, run: Replay) -> bool:
        return run.converged or (self.partial and run.complete)

    # Where it departs

    def transitions(self, history: Sequence[Written], first: int) -> Iterator[Transition]:
        """From this iteration on. The history has converged if its end follows from itself."""
        pairs = [*itertools.pairwise(history), *[(history[-1], history[-1])] * (not self.partial)]
        for before, after in track(pairs[first - 1 :], "Checking", len(pairs) - first + 1):
            yield Transition(self.problem.nearest, before, after)

    @cached_property
    def _followed(self) -> tuple[list[Indices], Transition | None]:
        orders = [step.order for step in self._plain_run.steps]
        if self.ends_well(self._plain_run):
            return orders, None
        for transition in self.transitions(self.loose, len(orders) + 1):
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
    def only_stops_early(self) -> bool:
        return self.departure is not None and len(self.orders) == self.last

    def first_wrong(self) -> tuple[int, Transition]:
        """The departure and its iteration; failing that, where the plain run differs."""
        if self.departure is not None:
            return len(self.orders) + 1, self.departure
        iteration = len(self._plain_run.steps) + 1
        return iteration, next(self.transitions(self.strict, iteration))

    @cached_property
    def surely_departs(self) -> bool:
        """Whether it departs however coarse the rounding may be."""
        if self.departure is None or np.array_equal(
            self.rounding.plausible, self.rounding.possible
        ):
            return self.departure is not None
        rest = self.transitions(self.loosest, len(self.orders) + 1)
        return any(transition.order() is None for transition in rest)

    # The right programs that write it

    @cached_property
    def match(self) -> Match | None:
        """One that ends as it should, or else one that stops too soon."""
        found = None
        if self.departure is None or self.only_stops_early:
            for match in self._matches():
                if self.ends_well(match.run):
                    return match
                found = found or match
                if self.departure is not None:
                    break
        return found

    @property
    def follows(self) -> bool:
        return self.match is not None and self.ends_well(self.match.run)

    @property
    def is_exact(self) -> bool:
        """Whether there is a match that needs no allowance for rounding or single precision."""
        if self.match is None:
            return False
        gaps = np.abs(self.match.run.centres - [each.state.places for each in self.strict[1:]])
        return bool((gaps <= self.problem.magnitudes.floor).all())

    def _matches(self) -> Iterator[Match]:
        problem, (starts, are_all) = self.problem, self.starts
        if self._plain_run.complete:
            yield Match(self._plain_run, problem, self.strict)
        for run in runs(problem.lloyd, self.strict, starts):
            yield Match(run, problem, self.strict)
        if single := problem.in_single():
            arithmetic = problem.magnitudes.single(self.rounding.single)
            history = single.written(self.values, self.rounding.plausible, arithmetic)
            programs = [single.lloyd]
            if problem.space.metric.name == "euclidean":
                update = partial(running_means, single.space)
                programs.append(replace(single.lloyd, update=update))
            for program in programs:
                for run in runs(program, history, starts[:FEW_STARTS]):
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
                for run in runs(problem.lloyd, self.strict, starts):
                    yield Match(run, problem, self.strict)

    @cached_property
    def guarded(self) -> tuple[float, Replay] | None:
        """The guard and the run, if the history shows means taken as sum / (count + guard)."""
        problem, rounding = self.problem, self.rounding
        if problem.space.metric.name != "euclidean":
            return None
        if self.follows and (self.is_exact or is_rounded(self.strict)):
            return None
        histories = [self.strict]
        if rounding.surely_single and not self.follows:
            arithmetic = problem.magnitudes.single(narrow=True)
            histories.append(problem.written(self.values, rounding.plausible, arithmetic))
        for history, guard in itertools.product(histories, _GUARDS):
            if (guard * np.abs(self.values) > problem.magnitudes.floor / 2).any():
                program = replace(problem.lloyd, update=partial(guarded_means, guard), right=False)
                found = runs(program, history, self.starts[0][:FEW_STARTS])
                if run := next(filter(self.ends_well, found), None):
                    return guard, run
        return None

    def may_follow_if_coarse(self) -> bool:
        """Whether a right program may write it, with the coarsest rounding that it may have."""
        history = [replace(each, arithmetic=self.strict[0].arithmetic) for each in self.loosest]
        starts, are_all = self._starts(history[0])
        return not are_all or any(map(self.ends_well, runs(self.problem.lloyd, history, starts)))


def runs(program: Program, history: list[Written], starts: Iterable[Floats]) -> Iterator[Replay]:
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
