"""What speaks for and against one history: a right run that writes it, and where it departs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from kviz.lessons.check.simulation.assignment import Clusters, NearestAssignment
from kviz.lessons.check.simulation.checkpoint import (
    Checkpoint,
    Estimate,
    Mask,
    best_matching,
    perfect_matching,
)
from kviz.lessons.check.simulation.precision import DOUBLE, SINGLE, rounding_of
from kviz.lessons.check.simulation.programs import (
    MOST_WAYS,
    Reference,
    guarded_means,
    running_means,
)
from kviz.lessons.check.simulation.replay import (
    LikelyStarts,
    ProgramRun,
    is_rounded,
    likely_starts,
    replay,
    runs,
    searched_starts,
)
from kviz.lessons.check.simulation.ties import Ties
from kviz.progress import track
from kviz.trace.arrays import Floats, Indices

FEW_STARTS = 3  # from which any but the likeliest program is run
_GUARDS = (1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12)  # added to a count, lest it be zero


class Comparison(NamedTuple):
    """Right centres beside written centroids, in the order of the written ones."""

    clusters: Indices  # (k,) the cluster that each stands for
    expected: Floats  # (k, d)
    differs: Mask  # (k,)


class Transition:
    """From one written iteration to the next, with the benefit of every doubt.

    Unlike a replay, it trusts nothing but the two checkpoints, so it can prove an iteration wrong.
    """

    def __init__(self, nearest: NearestAssignment, before: Checkpoint, after: Checkpoint) -> None:
        self._nearest, self.after = nearest, after
        self.before = Estimate(before.estimate.centroids, before.tolerance)

    @property
    def clusters(self) -> Clusters:
        return self._nearest.clusters(self.before.centroids)

    def order(self) -> Indices | None:
        """Each cluster's row among the written centroids; None if no right iteration gives them."""
        space, before, after, clusters = self.after.space, self.before, self.after, self.clusters
        if (order := after.order(clusters.centres[0], before)) is not None:
            return order
        if space.metric.squared and after.arithmetic.summed != DOUBLE:
            drift = self._float32_drift()
            noise = after.arithmetic.noise + 2 * drift
            after = replace(after, arithmetic=replace(after.arithmetic, noise=noise))
            before = Estimate(before.centroids, before.error + 2 * drift)
        ties = Ties(self._nearest, before, after)
        if (order := perfect_matching(ties.within_reach)) is None or not ties.are_few(MOST_WAYS):
            return order
        for labels in ties.every_way():
            centres = Clusters.of(space, labels, before.centroids).centres
            for way in centres[after.are_candidates(centres)]:
                if (order := after.order(way, before)) is not None:
                    return order
        return None

    def _float32_drift(self) -> Floats:
        """(d,) what the errors of a long running sum come to here, since they need not cancel."""
        space, after, clusters = self.after.space, self.after, self.clusters
        drift = np.abs(space.metric.embed(running_means(space, clusters)) - clusters.centres)
        if after.arithmetic.roundoff == SINGLE:
            magnitudes = after.magnitudes
            # Repeated values err alike, and in a sum of centred ones differently from here.
            size = (np.abs(clusters.centres) + magnitudes.spread) * magnitudes.repetition
            drift = np.maximum(drift, SINGLE * clusters.sizes * size / 4)
        return np.nan_to_num(drift[0], posinf=0).max(axis=0)

    @cached_property
    def comparison(self) -> Comparison:
        """The plain right iteration beside the written one."""
        centres, after = self.clusters.centres[0], self.after
        agree, empty = after.agreement_with_refills(centres, self.before), np.isnan(centres[:, :1])
        return compare(np.where(empty, self.before.centroids, centres), after, agree)


def compare(centres: Floats, after: Checkpoint, agree: Mask) -> Comparison:
    """Pair (k, d) right centres with the written ones, by which of them `agree`."""
    back = best_matching(agree).argsort()
    expected = centres[back]
    if after.space.metric.angular:
        expected = expected * np.linalg.norm(after.values, axis=1, keepdims=True)
    return Comparison(back, expected, ~agree[back, np.arange(len(back))])


class Witness(NamedTuple):
    """A right program's run that is written just as the history is."""

    run: ProgramRun
    reference: Reference
    history: list[Checkpoint]


class Evidence:
    """The evidence on one history, for one scaling of the points. Each part is sought on demand.

    It reads the history in three ways, each more forgiving than the one before:

    apparent: with the rounding that it seems to have, and the errors of float64.
    worst_arithmetic: with that rounding, and the worst errors that its arithmetic may have made.
    worst_case: with those errors, and the coarsest rounding that it may have.

    An *order* is a (k,) permutation: the row that each cluster has in the next iteration.
    """

    def __init__(
        self,
        reference: Reference,
        values: Floats,
        init: Floats | None,
        decimals: int | None,
        partial: bool,
    ) -> None:
        """`values` is the (m, k, d) history, and `init` the embedded start that it must have."""
        self.reference, self.values, self.init, self.partial = reference, values, init, partial
        self.decimals = decimals
        magnitudes, self.n_iter = reference.magnitudes, len(values) - 1
        self.rounding = rounding_of(values, magnitudes.extent, decimals)
        plausible, possible = self.rounding.plausible, self.rounding.possible
        worst = magnitudes.worst(self.rounding.may_be_single)
        self.apparent = reference.checkpoints(values, plausible, magnitudes.double())
        self.worst_arithmetic = reference.checkpoints(values, plausible, worst)
        self.worst_case = reference.checkpoints(values, possible, worst)

    def start_order(self, first: Checkpoint) -> Indices | None:
        """The row of each centroid of `init`, if the history begins there."""
        if self.init is None or self.init.shape != first.values.shape:
            return None
        return first.order(self.init, Estimate(self.init, 0 * self.init))

    def _starts(self, first: Checkpoint) -> LikelyStarts:
        if self.init is None:
            return likely_starts(first)
        order = self.start_order(replace(first, arithmetic=self.worst_arithmetic[0].arithmetic))
        return LikelyStarts([] if order is None else [self.init[order.argsort()]], are_all=True)

    @cached_property
    def starts(self) -> LikelyStarts:
        return self._starts(self.apparent[0])

    @cached_property
    def _plain_run(self) -> ProgramRun:
        """The likeliest right program's run, which settles most histories."""
        if not (starts := self.starts.candidates):
            return ProgramRun(self.apparent[0].estimate.centroids, [], False)
        return replay(self.reference.lloyd, self.apparent, starts[0], backtrack=False)

    def ends_well(self, run: ProgramRun) -> bool:
        """Whether a run has converged, or need not."""
        return run.converged or (self.partial and run.complete)

    # Where it departs

    def transitions(self, history: Sequence[Checkpoint], first: int) -> Iterator[Transition]:
        """From this iteration on. The history has converged if its end follows from itself."""
        pairs = list(itertools.pairwise(history))
        if not self.partial:
            pairs.append((history[-1], history[-1]))
        for before, after in track(pairs[first - 1 :], "Checking", len(pairs) - first + 1):
            yield Transition(self.reference.nearest, before, after)

    @cached_property
    def _followed(self) -> tuple[list[Indices], Transition | None]:
        orders = [step.order for step in self._plain_run.steps]
        if self.ends_well(self._plain_run):
            return orders, None
        for transition in self.transitions(self.worst_arithmetic, len(orders) + 1):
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
        """Whether every iteration may be right, but the last has not converged."""
        return self.departure is not None and len(self.orders) == self.n_iter

    def first_wrong(self) -> tuple[int, Transition]:
        """The departure and its iteration; failing that, where the plain run differs."""
        if self.departure is not None:
            return len(self.orders) + 1, self.departure
        iteration = len(self._plain_run.steps) + 1
        return iteration, next(self.transitions(self.apparent, iteration))

    @cached_property
    def surely_departs(self) -> bool:
        """Whether it departs however coarse the rounding may be."""
        if self.departure is None:
            return False
        if np.array_equal(self.rounding.plausible, self.rounding.possible):
            return True
        rest = self.transitions(self.worst_case, len(self.orders) + 1)
        return any(transition.order() is None for transition in rest)

    # The right programs that write it

    @cached_property
    def witness(self) -> Witness | None:
        """One that ends as it should, or else one that stops too soon."""
        found = None
        if self.departure is None or self.only_stops_early:
            for witness in self._witnesses():
                if self.ends_well(witness.run):
                    return witness
                found = found or witness
                if self.departure is not None:
                    break
        return found

    @property
    def follows(self) -> bool:
        return self.witness is not None and self.ends_well(self.witness.run)

    @property
    def is_exact(self) -> bool:
        """Whether there is a witness that needs no allowance for rounding or single precision."""
        if self.witness is None:
            return False
        written = [each.estimate.centroids for each in self.apparent[1:]]
        gaps = np.abs(self.witness.run.centres - written)
        return bool((gaps <= self.reference.magnitudes.floor).all())

    def _witnesses(self) -> Iterator[Witness]:
        """The cheapest first: in float64, then in float32, then from starts that take a search."""
        reference, (starts, are_all) = self.reference, self.starts
        if self._plain_run.complete:
            yield Witness(self._plain_run, reference, self.apparent)
        for run in runs(reference.lloyd, self.apparent, starts):
            yield Witness(run, reference, self.apparent)
        if single := reference.in_single():
            arithmetic = reference.magnitudes.single(self.rounding.may_be_single)
            history = single.checkpoints(self.values, self.rounding.plausible, arithmetic)
            programs = [single.lloyd]
            if reference.space.metric.name == "euclidean":
                update = partial(running_means, single.space)
                programs.append(replace(single.lloyd, update=update))
            for program in programs:
                for run in runs(program, history, starts[:FEW_STARTS]):
                    yield Witness(run, single, history)
        if not are_all:
            rows = rows_of(self.orders[: self.n_iter])
            unshuffled = [
                replace(each, values=each.values[order], rounding=each.rounding[order])
                for each, order in zip(self.apparent, rows)
            ]
            # By hand, the start decides only the first iteration.
            for history in (unshuffled, unshuffled[:2]):
                starts = list(itertools.islice(searched_starts(history), 1))
                for run in runs(reference.lloyd, self.apparent, starts):
                    yield Witness(run, reference, self.apparent)

    @cached_property
    def guarded(self) -> tuple[float, ProgramRun] | None:
        """The guard and the run, if the history shows means taken as sum / (count + guard)."""
        reference, rounding = self.reference, self.rounding
        if reference.space.metric.name != "euclidean":
            return None
        if self.follows and (self.is_exact or is_rounded(self.apparent)):
            return None
        histories = [self.apparent]
        if rounding.surely_single and not self.follows:
            arithmetic = reference.magnitudes.single(stores_single=True)
            histories.append(reference.checkpoints(self.values, rounding.plausible, arithmetic))
        for history, guard in itertools.product(histories, _GUARDS):
            if (guard * np.abs(self.values) > reference.magnitudes.floor / 2).any():
                program = replace(
                    reference.lloyd, update=partial(guarded_means, guard), right=False
                )
                found = runs(program, history, self.starts.candidates[:FEW_STARTS])
                if run := next(filter(self.ends_well, found), None):
                    return guard, run
        return None

    def may_follow_if_coarse(self) -> bool:
        """Whether a right program may write it, with the coarsest rounding that it may have."""
        history = [
            replace(each, arithmetic=self.apparent[0].arithmetic) for each in self.worst_case
        ]
        starts, are_all = self._starts(history[0])
        return not are_all or any(map(self.ends_well, runs(self.reference.lloyd, history, starts)))


def rows_of(orders: Sequence[Indices]) -> list[Indices]:
    """From each iteration's renumbering to each cluster's row, the start's first."""
    start = np.arange(len(orders[0]))
    return list(itertools.accumulate(orders, lambda rows, order: order[rows], initial=start))
