"""Running a program to see whether it writes a history, digit for digit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kviz.lessons.check.programs import Program
from kviz.lessons.check.written import State, Written
from kviz.progress import track
from kviz.trace.arrays import Floats, Indices

_SPARE_STEPS = 32  # for going back to break a tie another way
_MOST_LABELS = 1 << 22  # that are kept in order to go back


class Step(NamedTuple):
    order: Indices  # each cluster's row in the next iteration
    centres: Floats  # as computed, in that iteration's order
    state: State  # from which the program goes on


@dataclass(frozen=True, eq=False)
class Replay:
    start: Floats
    steps: list[Step]  # as many as the program wrote alike
    complete: bool
    converged: bool = False

    @property
    def centres(self) -> Floats:
        return np.array([step.centres for step in self.steps])


def replay(
    program: Program,
    history: Sequence[Written],
    start: Floats,
    by_hand: bool = False,
    backtrack: bool = True,
) -> Replay:
    """Run from the embedded `start`; if `by_hand`, go on each time from the rounded values.

    Rounding may hide which way a tie went until later, and then this will `backtrack`.
    """
    first, last = history[0], len(history) - 1
    origin = _stored(first, start, 0 * start)
    backtrack &= not by_hand and is_rounded(history) and first.space.n * last <= _MOST_LABELS
    path: list[Step] = []
    best = Replay(start, [], False)
    untried = [_steps(program, 1, origin, history[1], by_hand)]
    for _ in track(range(last + backtrack * (last + _SPARE_STEPS)), "Checking", last):
        while (step := next(untried[-1], None)) is None:
            untried.pop()
            if not untried or not backtrack:
                return best
            path.pop()
        path.append(step)
        if len(path) == last:
            best = Replay(start, path[:], True, _has_converged(program, history, step, by_hand))
            if best.converged:
                break
            untried.append(iter(()))
            continue
        if len(path) > len(best.steps):
            best = Replay(start, path[:], False)
        if not backtrack:
            untried.clear()
        untried.append(_steps(program, len(path) + 1, step.state, history[len(path) + 1], by_hand))
    return best


def is_rounded(history: Sequence[Written]) -> bool:
    return any((written.state.doubt > written.magnitudes.floor).any() for written in history[1:])


def _steps(
    program: Program, iteration: int, before: State, after: Written, by_hand: bool
) -> Iterator[Step]:
    """The different outcomes that are written as `after` is."""
    seen = set()
    for centres in program.outcomes(iteration, before, after):
        if (key := centres.tobytes()) in seen:
            continue
        seen.add(key)
        if (order := after.order(centres, before, program.refuge)) is None:
            continue
        back, (written, doubt) = order.argsort(), after.state
        centres, noise = centres[back], after.arithmetic.noise
        # Whichever is the closer of the written and the computed value stands for the program's.
        places, doubt = np.where(doubt < noise, written, centres), np.minimum(doubt, noise)
        for j in np.flatnonzero(np.isnan(centres[:, 0])).tolist():
            places[j], doubt[j] = _refuge(after, j, State(*(part[back[j]] for part in before)))
            centres[j] = places[j]
        state = _stored(after, written, 0 * doubt) if by_hand else _stored(after, places, doubt)
        yield Step(order, centres, state)


def _refuge(after: Written, j: int, was: State) -> State:
    """Where the centroid of an empty cluster went: nowhere, to a point, or as it is written."""
    if after.is_at(was.places, j):
        return was
    there = np.unique(after.space.embedded[after.points_at(j)], axis=0)
    if len(there) == 1:
        return State(there[0], 0 * was.doubt)
    return State(after.state.places[j], after.state.doubt[j])


def _stored(written: Written, places: Floats, doubt: Floats) -> State:
    if written.arithmetic.narrow:
        places = places.astype(np.float32).astype(np.float64)
    return State(places, np.maximum(doubt, written.magnitudes.floor))


def _has_converged(program: Program, history: Sequence[Written], last: Step, by_hand: bool) -> bool:
    """The last iteration is written as the one before it, or one more would move nothing."""
    before, after = history[-2:]
    if after.is_at(before.state.places[last.order.argsort()], slice(None)).all():
        return True
    if by_hand:  # a value halfway to the next would likely have been written as that
        unmoved = replace(after, rounding=0.999 * after.rounding)
    else:
        unmoved = replace(after, values=last.centres, rounding=0 * after.rounding)
    return next(_steps(program, len(history), last.state, unmoved, False), None) is not None
