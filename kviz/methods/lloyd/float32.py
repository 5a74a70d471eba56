"""A quick guess at the nearest centroid, with a proof where it is right.

The costs are found in float32, with an error that has a known bound whatever the order of the sums.
Where the runner-up is farther by more than that bound, the guess is the exact answer. So the BLAS
decides how much is left to do exactly, and never a label.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from kviz.methods.space import Space
from kviz.trace.arrays import Floats, Indices, Labels, blocks, unbuffered

Singles = NDArray[np.float32]

SPECK = 1e-12  # a scaled length well above all that underflow can lose

_ROUNDING = 2.0**-24
_FARTHEST = 1e17  # scaled; the square of more could overflow a float32
_TABLE_VALUES = 1 << 17
_SMALL_PRODUCT = 1 << 19  # multiplications; larger ones wait for the BLAS's threads


def filter_for(space: Space) -> Screen:
    """The one filter that all runs on these points share."""
    return space.cached(_new_filter)


def _new_filter(space: Space) -> Screen:
    return (SquaredScreen if space.metric.squared else AbsoluteScreen)(space.embedded, space.unit)


class Screen(ABC):
    """Holds a table with a column for each point: its coordinates, its size, and a 1."""

    _slack: float  # times the error and a point's size, what the runner-up's cost may be off by

    def __init__(self, points: Floats, unit: float) -> None:
        """Lengths are scaled by `unit`, which must bring the (n, d) points within a float32."""
        n, d = points.shape
        sample = np.sort(points[:: max(1, n // 63)], axis=0)
        self._origin, self._unit = sample[len(sample) // 2], unit
        self._error = (d + 8) * _ROUNDING  # relative to the sum of the terms' sizes
        self._table = np.empty((d + 2, n), dtype=np.float32)
        self.coordinates = self._table[:d]  # (d, n), centred and scaled
        for part in blocks(n, d, 1 << 16):
            # NumPy is slow along short rows, so few columns are worked on lengthwise.
            centred = np.subtract(points[part], self._origin, order="F" if d < 8 else "C")
            centred *= unit
            self.coordinates[:, part] = centred.T
            self._complete(self._table[:, part])

    def table_of(self, coordinates: Floats) -> Singles:
        """A table for other (d, m) places, which are centred and scaled already."""
        table = np.empty((len(self._table), coordinates.shape[1]), dtype=np.float32)
        table[:-2] = coordinates
        self._complete(table)
        return table

    def factors(self, centroids: Floats) -> Singles | None:
        """(runs, k, d) centroids as `guess` wants them, or None if one is too far away."""
        centred = (centroids - self._origin) * self._unit
        return None if np.abs(centred).max() > _FARTHEST else self._factors(centred)

    def guess(self, factors: Singles, which: slice | Indices) -> tuple[Labels, Singles]:
        """(runs, m) labels, and the least lead of each over its runner-up, as a scaled length.

        A label is certain where its lead is positive.
        """
        if isinstance(which, slice):
            return self.judge(factors, self._table[:, which])
        table = np.empty((len(self._table), len(which)), dtype=np.float32)
        self._table[:-1].take(which, axis=1, out=table[:-1], mode="wrap")  # "raise" would buffer
        table[-1] = 1
        return self.judge(factors, table)

    @unbuffered()
    def judge(self, factors: Singles, table: Singles) -> tuple[Labels, Singles]:
        """As `guess`, for the places in any table."""
        (runs, k, width), m = factors.shape, table.shape[1]
        index_mask = (1 << (k - 1).bit_length()) - 1
        index = np.arange(k, dtype=np.uint32)[:, None]
        both = np.empty((2, runs, m), dtype=np.uint32)
        for part in blocks(m, min(runs * k, 128), _TABLE_VALUES):
            costs = self._costs(factors.reshape(-1, width), table[:, part])
            # Floats that are not negative sort as their bits do. With the centroid's index in the
            # lowest bits, one minimum finds both the cost and the label.
            keys = costs.view(np.uint32).reshape(runs, k, -1)
            keys &= 0x7FFFFFFF ^ index_mask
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
        far *= 1 - 8 * self._error - 4 * index_mask * _ROUNDING
        far -= near
        return labels, far

    def _complete(self, table: Singles) -> None:
        table[-2], table[-1] = self._sizes(table[:-2]), 1

    @abstractmethod
    def diagonal(self, d: int) -> float:
        """The length across a cube of side 1."""

    @abstractmethod
    def _sizes(self, coordinates: Singles) -> Singles:
        """(d, m) -> (m,), a little more than each point's cost to the origin."""

    @abstractmethod
    def _factors(self, centred: Floats) -> Singles: ...

    @abstractmethod
    def _costs(self, factors: Singles, terms: Singles) -> Singles:
        """(centroids, width), (width, m) -> (centroids, m)."""

    @abstractmethod
    def _to_lengths(self, costs: Singles) -> None: ...


class SquaredScreen(Screen):
    """One matrix product gives |x|² - 2x·c + |c|².

    It errs by at most 2e(|x|² + |c|²), and |c|² <= 2|x|² + 2|x - c|². That makes one part that is
    known for each point, 6e|x|², and one relative to the result, 4e. The first is added to every
    cost, which keeps it from falling below zero, and taken twice from the runner-up's.
    """

    _slack = 14

    def diagonal(self, d: int) -> float:
        return math.sqrt(d)

    def _sizes(self, coordinates: Singles) -> Singles:
        squares = np.einsum("ij,ij->j", coordinates, coordinates)
        # Summing the squares in float32 costs one more e.
        return squares * (1 + 7 * self._error) + SPECK**2 / self._error

    def _factors(self, centred: Floats) -> Singles:
        factors = np.empty((*centred.shape[:2], centred.shape[2] + 2), dtype=np.float32)
        factors[..., :-2] = -2 * centred
        factors[..., -2] = 1
        factors[..., -1] = np.einsum("rkd,rkd->rk", centred, centred)
        return factors

    def _costs(self, factors: Singles, terms: Singles) -> Singles:
        (k, width), m = factors.shape, terms.shape[1]
        costs = np.empty((k, m), dtype=np.float32)
        for part in blocks(m, min(k * width, 1 << 9), _SMALL_PRODUCT):
            np.matmul(factors, terms[:, part], out=costs[:, part])
        return costs

    def _to_lengths(self, costs: Singles) -> None:
        np.sqrt(costs, out=costs)


class AbsoluteScreen(Screen):
    """Rounding x and c errs by at most r(|x| + |c|) <= r(2|x| + |x - c|), for either cost."""

    _slack = 1  # the error is at least 9r

    def diagonal(self, d: int) -> float:
        return d

    def _sizes(self, coordinates: Singles) -> Singles:
        return np.abs(coordinates).sum(axis=0) + SPECK / self._error

    def _factors(self, centred: Floats) -> Singles:
        return centred.astype(np.float32)

    def _costs(self, factors: Singles, terms: Singles) -> Singles:
        costs = terms[0] - factors[:, :1]
        np.abs(costs, out=costs)
        gaps = np.empty_like(costs)
        for column in range(1, factors.shape[1]):
            np.subtract(terms[column], factors[:, column, None], out=gaps)
            costs += np.abs(gaps, out=gaps)
        return costs

    def _to_lengths(self, costs: Singles) -> None:
        """They are lengths already."""
