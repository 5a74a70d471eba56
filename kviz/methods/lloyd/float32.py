"""The float32 filter: a quick guess at the nearest centroid, with a proof where it is right.

The costs are found in float32, with an error that has a known bound whatever the order of the sums.
Where the runner-up is farther by more than that bound, the guess is the exact answer. So the BLAS
decides how much is left to do exactly, and never a label.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kviz.methods.space import Space
from kviz.trace.arrays import LARGE_BLOCK, MEDIUM_BLOCK, Floats, Indices, Labels, blocks
from kviz.trace.limits import SMALLEST

Float32s = NDArray[np.float32]

TINY = 1e-12  # a scaled length well above all that underflow can lose

_ROUNDING = 2.0**-24  # a float32's
_FARTHEST = 1e17  # scaled; the square of more could overflow a float32
_SCALED_BITS = 20  # the largest coordinate is scaled to just under 2 to this power
_SAMPLE = 63  # points from which the origin is taken
_SHORT_ROW = 8  # values
_ALL_BUT_SIGN = 0x7FFFFFFF
# Caps on the width of a block, which keep its rows long however many centroids there are.
_MOST_COSTS, _MOST_FACTORS = 128, 512
_SMALL_PRODUCT = 1 << 19  # multiplications; larger ones wait for the BLAS's threads


def filter_for(space: Space) -> Float32Filter:
    """The one filter that all runs on these points share."""
    return space.cached(_new_filter)


def _new_filter(space: Space) -> Float32Filter:
    return (_SquaredFilter if space.metric.squared else _AbsoluteFilter)(space)


@contextmanager
def _unbuffered() -> Iterator[None]:
    """NumPy copies the rows of a broadcast that are shorter than its buffer, at thrice the cost."""
    with np.errstate(under="ignore"):
        usual = np.setbufsize(256)  # values, fewer than in any row that matters; for this thread
        try:
            yield
        finally:
            np.setbufsize(usual)


class Float32Filter(ABC):
    """Holds a table with a column for each point: its coordinates, its size, and a 1."""

    _slack: float  # times the error and a point's size, what the runner-up's cost may be off by

    def __init__(self, space: Space) -> None:
        points, n, d = space.embedded, space.n, space.d
        sample = np.sort(points[:: max(1, n // _SAMPLE)], axis=0)
        self._origin = sample[len(sample) // 2]  # about the median, which no outlier drags away
        # Every length is multiplied by this power of two, so that a float32 holds its square.
        self.scale = math.ldexp(1.0, _SCALED_BITS - math.frexp(max(space.largest, SMALLEST))[1])
        # Relative to the sum of the terms' sizes: a rounding for each column, and 8 to spare.
        self._error = (d + 8) * _ROUNDING
        self._table = np.empty((d + 2, n), dtype=np.float32)
        for part in blocks(n, d, MEDIUM_BLOCK):
            # NumPy is slow along short rows, so few columns are worked on lengthwise.
            order: Literal["C", "F"] = "F" if d < _SHORT_ROW else "C"
            centred = np.subtract(points[part], self._origin, order=order)
            centred *= self.scale
            self._fill(self._table[:, part], centred.T)

    @property
    def coordinates(self) -> Float32s:
        """(d, n) the points, centred and scaled."""
        return self._table[:-2]

    def table_of(self, coordinates: Floats) -> Float32s:
        """A table for other (d, m) places, which are centred and scaled already."""
        table = np.empty((len(self._table), coordinates.shape[1]), dtype=np.float32)
        self._fill(table, coordinates)
        return table

    def _fill(self, table: Float32s, coordinates: Floats) -> None:
        table[:-2] = coordinates
        table[-2], table[-1] = self._sizes(table[:-2]), 1

    def factors(self, centroids: Floats) -> Float32s | None:
        """(runs, k, d) centroids as `guess` wants them, or None if one is too far away."""
        centred = (centroids - self._origin) * self.scale
        return None if np.abs(centred).max() > _FARTHEST else self._factors(centred)

    def guess(self, factors: Float32s, which: slice | Indices) -> tuple[Labels, Float32s]:
        """(runs, m) labels, and gaps: at least how much farther the runner-up is, when scaled.

        A label is certain where its gap is positive.
        """
        if isinstance(which, slice):
            return self.two_nearest(factors, self._table[:, which])
        table = np.empty((len(self._table), len(which)), dtype=np.float32)
        self._table[:-1].take(which, axis=1, out=table[:-1], mode="wrap")  # "raise" would buffer
        table[-1] = 1
        return self.two_nearest(factors, table)

    @_unbuffered()
    def two_nearest(self, factors: Float32s, table: Float32s) -> tuple[Labels, Float32s]:
        """As `guess`, for the points in a (d + 2, m) table."""
        (runs, k, width), m = factors.shape, table.shape[1]
        index_mask = (1 << (k - 1).bit_length()) - 1
        index = np.arange(k, dtype=np.uint32)[:, None]
        both = np.empty((2, runs, m), dtype=np.uint32)
        for part in blocks(m, min(runs * k, _MOST_COSTS), LARGE_BLOCK):
            costs = self._costs(factors.reshape(-1, width), table[:, part])
            # Floats that are not negative sort as their bits do. With the centroid's index in the
            # lowest bits, one minimum finds both the cost and the label.
            keys = costs.view(np.uint32).reshape(runs, k, -1)
            keys &= _ALL_BUT_SIGN ^ index_mask
            keys |= index
            beyond = np.minimum.reduce(keys, axis=1, out=both[0, :, part]) + 1
            keys -= beyond[:, None]  # the winner wraps round to the largest value
            second = np.minimum.reduce(keys, axis=1, out=both[1, :, part])
            second += beyond
        labels = both[0].astype(np.uint8)
        labels &= index_mask
        ends = both.view(np.float32)
        near, far = ends[0], ends[1]
        far -= table[-2] * (self._slack * self._error)
        np.maximum(far, near, out=far)
        self._to_lengths(ends)
        # Allow for the error relative to both costs, and for the bits that the index took.
        far *= 1 - 8 * self._error - 4 * index_mask * _ROUNDING
        far -= near
        return labels, far

    @abstractmethod
    def _sizes(self, coordinates: Float32s) -> Float32s:
        """(d, m) -> (m,), a little more than each point's cost to the origin."""

    @abstractmethod
    def _factors(self, centred: Floats) -> Float32s:
        """(runs, k, d) -> (runs, k, width), what `_costs` needs of each centroid."""

    @abstractmethod
    def _costs(self, factors: Float32s, terms: Float32s) -> Float32s:
        """(centroids, width), (width, m) -> (centroids, m)."""

    @abstractmethod
    def _to_lengths(self, costs: Float32s) -> None:
        """In place."""


class _SquaredFilter(Float32Filter):
    """One matrix product gives |x|² - 2x·c + |c|².

    It errs by at most 2e(|x|² + |c|²), and |c|² <= 2|x|² + 2|x - c|². That makes one part that is
    known for each point, 6e|x|², and one relative to the result, 4e. The first is added to every
    cost, which keeps it from falling below zero, and taken twice from the runner-up's.
    """

    _slack = 14  # twice the 7e of `_sizes`

    def _sizes(self, coordinates: Float32s) -> Float32s:
        squares = np.einsum("ij,ij->j", coordinates, coordinates)
        # Summing the squares in float32 costs one more e.
        return squares * (1 + 7 * self._error) + TINY**2 / self._error

    def _factors(self, centred: Floats) -> Float32s:
        factors = np.empty((*centred.shape[:2], centred.shape[2] + 2), dtype=np.float32)
        factors[..., :-2] = -2 * centred
        factors[..., -2] = 1
        factors[..., -1] = np.einsum("rkd,rkd->rk", centred, centred)
        return factors

    def _costs(self, factors: Float32s, terms: Float32s) -> Float32s:
        (k, width), m = factors.shape, terms.shape[1]
        costs = np.empty((k, m), dtype=np.float32)
        for part in blocks(m, min(k * width, _MOST_FACTORS), _SMALL_PRODUCT):
            np.matmul(factors, terms[:, part], out=costs[:, part])
        return costs

    def _to_lengths(self, costs: Float32s) -> None:
        np.sqrt(costs, out=costs)


class _AbsoluteFilter(Float32Filter):
    """Rounding x and c errs by at most r(|x| + |c|) <= r(2|x| + |x - c|), for either cost."""

    _slack = 1  # the error is at least 9r

    def _sizes(self, coordinates: Float32s) -> Float32s:
        return np.abs(coordinates).sum(axis=0) + TINY / self._error

    def _factors(self, centred: Floats) -> Float32s:
        return centred.astype(np.float32)

    def _costs(self, factors: Float32s, terms: Float32s) -> Float32s:
        costs = terms[0] - factors[:, :1]
        np.abs(costs, out=costs)
        gaps = np.empty_like(costs)
        for column in range(1, factors.shape[1]):
            np.subtract(terms[column], factors[:, column, None], out=gaps)
            costs += np.abs(gaps, out=gaps)
        return costs

    def _to_lengths(self, costs: Float32s) -> None:
        """They are lengths already."""
