"""The points that histories are judged on, in each form that a program may have held them."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from kviz.lessons.check.assignment import Nearest
from kviz.lessons.check.precision import Arithmetic, Magnitudes
from kviz.lessons.check.programs import Batch
from kviz.lessons.check.written import Written
from kviz.methods import Space
from kviz.trace.arrays import Floats

_LARGEST_SINGLE = 1e18  # the square of more would overflow a float32


class Problem:
    def __init__(self, space: Space, ddof: int = 0) -> None:
        """`ddof` says which standard deviation standardized the points."""
        self.space, self.ddof = space, ddof
        self.magnitudes, self.nearest = Magnitudes(space), Nearest(space)
        self.lloyd = Batch(self.nearest, right=True, refuge="among the data")

    def written(self, values: Floats, rounding: Floats, arithmetic: Arithmetic) -> list[Written]:
        """A history's (m, k, d) values and their rounding, an iteration at a time."""
        pairs = zip(values, rounding)
        return [Written(self.space, self.magnitudes, *pair, arithmetic) for pair in pairs]

    def scalings(self) -> list[Problem]:
        """This, and if it is standardized, the same by the sample standard deviation."""
        space = self.space
        differs = space.standardized and space.n > 1 and not space.metric.angular
        return [self, self._by_sample] if differs else [self]

    @cached_property
    def _by_sample(self) -> Problem:
        space = self.space
        factor = np.sqrt(1 - 1 / space.n)
        varies = self.magnitudes.high > self.magnitudes.low
        return self._with(space.points * factor, space.scale / np.where(varies, factor, 1), 1)

    def in_single(self) -> Problem | None:
        """With the points as float32 holds them, if it can."""
        space = self.space
        if not 1 / _LARGEST_SINGLE < np.abs(space.points).max() < _LARGEST_SINGLE:
            return None
        points = space.points.astype(np.float32).astype(np.float64)
        if space.metric.angular or np.array_equal(points, space.points):
            return self
        return self._with(points, space.scale, self.ddof)

    def _with(self, points: Floats, scale: Floats, ddof: int) -> Problem:
        own = self.space
        space = Space(replace(own.dataset, points=points), own.metric.name)
        space.standardized, space.offset, space.scale = own.standardized, own.offset, scale
        return Problem(space, ddof)
