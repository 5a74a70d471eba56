"""The exact starts that may lie behind a rounded one."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from kviz.lessons.check.written import Written
from kviz.methods.lloyd.bounds import Assigner
from kviz.methods.lloyd.centres import track_centres
from kviz.trace.arrays import Floats

_MOST_STARTS = 32
_MOST_VALUES = 1 << 23  # points' values, over all the starts that are tried

# The search draws starts about the best tenth of those that it drew last.
_DRAWS, _BEST, _ROUNDS = 100, 10, 40
_MOST_WORK = 1 << 27  # points' values, over all its iterations


def likely_starts(first: Written) -> tuple[list[Floats], bool]:
    """Data points that are written as the start is, then the start; and whether that is all."""
    written, points = first.state.places, first.space.embedded
    if (first.state.doubt <= first.magnitudes.floor).all():
        return [written], True
    options = []
    for j in range(len(written)):
        there = np.unique(points[first.points_at(j)], axis=0)
        if not len(there):
            return [written], False
        options.append(there[np.abs(there - written[j]).sum(axis=1).argsort()])
    most = max(2, min(_MOST_STARTS, _MOST_VALUES // points.size))
    starts = [np.array(start) for start in itertools.islice(itertools.product(*options), most)]
    if not np.array_equal(starts[0], written):
        starts.insert(1, written)
    return starts, math.prod(map(len, options)) <= most


def searched_starts(history: Sequence[Written]) -> Iterator[Floats]:
    """Starts within the rounding that seem to give the history, by the cross-entropy method.

    Each cluster must keep its row throughout `history`.
    """
    first, rng = history[0], np.random.default_rng(0)
    space, (k, d) = first.space, first.values.shape
    work = _DRAWS * space.points.size
    middle, spread = np.zeros((k, d)), np.ones((k, d))  # in units of the rounding
    budget = _MOST_WORK // work
    for _ in range(_ROUNDS):
        shifts = rng.normal(middle, spread, (_DRAWS, k, d)).clip(-1, 1)
        starts = places = space.metric.embed(first.values + shifts * first.rounding)
        if np.isnan(starts).any():
            return
        misses = np.zeros(_DRAWS)
        for after in history[1:]:
            if (budget := budget - 1) < 0:
                return
            labels = Assigner(space, places).labels
            centres = track_centres(space, labels, k).locate(labels)
            places = np.where(np.isnan(centres), after.state.places, centres)
            gaps = np.abs(places - after.state.places) / after.allowance
            misses += (gaps.sum(axis=2) * ~after.is_at(places, slice(None))).sum(axis=1)
            if misses.all():
                break
        else:
            yield starts[misses.argmin()]
        best = shifts[misses.argsort()[:_BEST]]
        # A spread that cannot shrink to nothing keeps the search from settling too soon.
        middle, spread = best.mean(axis=0), best.std(axis=0) + 0.1
