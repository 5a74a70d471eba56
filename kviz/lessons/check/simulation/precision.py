"""How far a right program's values may be from the exact ones: by rounding, and by arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kviz.methods import Space
from kviz.trace.arrays import Floats, blocks
from kviz.words import count

SINGLE, DOUBLE = 2.0**-24, 2.0**-53  # the relative error of one operation

_WRITTEN = 15  # significant digits that a float64 is sure to hold
_UNROUNDED = 13  # significant digits; a float64 with this many is not a rounded one
_FEWEST_DIGITS = 3  # that anybody rounds to on purpose
_SINGLE_DIGITS = 7  # the significant digits that a float32 holds
_BY_HAND = 4  # decimals; up to here people mix precisions, as in 2.33 beside 3.667
# A program's format, by contrast, gives most of many values the same number of decimals.
_MANY_VALUES = 20
_NEARLY_ALL = 0.8  # of the values; a start that is kept need not be a float32
# Rounding is plausible if the widest column spans this many of the last decimal, or whole numbers.
LEAST_STEPS, _LEAST_WHOLE_STEPS = 8, 50


@dataclass(frozen=True, eq=False)
class Rounding:
    """Half of the last place of each of a history's (m, k, d) values."""

    plausible: Floats  # 0 where that is so coarse beside the data that the value is likely exact
    possible: Floats  # the coarsest that may have been used
    decimals: int | None  # of a typical value; None if it is rounded to significant digits
    most_decimals: int  # of any value after the start
    most_digits: int  # likewise, significant digits
    may_be_single: bool  # whether the values could be float32s, as written

    @property
    def surely_single(self) -> bool:
        return self.may_be_single and self.most_digits >= _SINGLE_DIGITS

    @property
    def name(self) -> str:
        """As a verdict says it: "2 decimals" or "4 significant digits"."""
        if self.decimals is None:
            return count(self.most_digits, "significant digit")
        return digits_of(self.decimals)


def digits_of(decimals: int) -> str:
    return count(decimals, "decimal") if decimals else "whole numbers"


def rounding_of(written: Floats, extent: float, decimals: int | None) -> Rounding:
    """Inferred from the values, unless `decimals` says. `extent` is the widest column's span."""
    places, digits = _written_digits(written)
    with np.errstate(over="ignore"):
        # A float32 is written in full, or with as few digits as tell it from its neighbours.
        error = np.abs(written.astype(np.float32) - written)
    # Float32s often lie just halfway between two written values, so half a place is too little.
    single = bool(np.mean((error <= 0.51 * 10.0**-places)[1:]) > _NEARLY_ALL)
    most = int(digits[1:].max())
    facts = int(places[1:].max()), most, single
    if decimals is not None:
        half = np.full(written.shape, 0.5 * 10.0**-decimals)
        return Rounding(half, half, decimals, *facts)

    # Trailing zeros are not written, so an iteration is as fine as a typical one at least.
    finest = places.max(axis=(1, 2), keepdims=True) + 0 * places
    usual = int(np.sort(finest[1:, 0, 0])[(len(finest) - 1) // 2])
    # The last place of each value, had all been rounded to `most` significant digits.
    significant = np.where(written == 0, 0, 10.0 ** (_powers(written) + 1 - most))
    significant *= (digits <= most) & (2 <= most < _UNROUNDED)
    if usual <= _BY_HAND:
        # A person keeps one or two decimals even where other values have more.
        unit = 10.0 ** -np.maximum(places, np.maximum(finest > 0, min(usual, 2)))
        if places[1:].size >= _MANY_VALUES and np.mean(places[1:] == usual) > 0.5:
            unit = 10.0 ** -np.maximum(places, usual)
        coarsest = 10.0 ** -np.maximum(places, min(usual, 1 if usual <= 2 else 2))
    else:
        unit = coarsest = 10.0 ** -np.maximum(finest, usual)
    plausible = np.maximum(
        unit * (unit <= extent / np.where(unit < 1, LEAST_STEPS, _LEAST_WHOLE_STEPS)),
        significant * (significant <= extent / _LEAST_WHOLE_STEPS) * (most >= _FEWEST_DIGITS),
    )
    last_bits = 1e-14 * np.abs(written)  # for a centroid far larger than any point
    possible = np.maximum(coarsest, significant)
    # Rounding is by significant digits if that is coarser, beyond floats' error, for some value.
    by_digits = most >= _FEWEST_DIGITS and (significant > 1.1 * 10.0**-usual)[1:].any()
    return Rounding(
        last_bits + plausible / 2, last_bits + possible / 2, None if by_digits else usual, *facts
    )


def _written_digits(values: Floats) -> tuple[np.ndarray, np.ndarray]:
    """How many decimals, and how many significant digits, it takes to write each value."""
    texts = (
        f"{abs(value):.{_WRITTEN - 1}e}".partition("e")[0] for value in values.ravel().tolist()
    )
    digits = np.reshape([len(text.replace(".", "").rstrip("0")) for text in texts], values.shape)
    return np.maximum(digits - 1 - _powers(values), 0), digits


def _powers(values: Floats) -> np.ndarray:
    """The power of ten of each value's first digit."""
    return np.floor(np.log10(np.abs(values) + (values == 0)) + 1e-15).astype(int)


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """What a program's floats may lose."""

    noise: Floats  # (d,) from each coordinate of a centre
    roundoff: float = DOUBLE  # in each operation of a distance
    most_slack: float = np.inf  # from a squared distance, at most
    stores_single: bool = False  # whether the centroids are stored as float32
    summed: float = DOUBLE  # the roundoff of a running sum, if all of its error is allowed


class Magnitudes:
    """The sizes of a space's columns, and from them the errors of arithmetic on it.

    low, high, spread: (d,) each column's least and greatest value, and its standard deviation.
    extent: the widest column's span; for directions, the unit sphere's diameter.
    floor: (d,) the error that any program is allowed: float64's, and a billionth of the extent.
    """

    def __init__(self, space: Space) -> None:
        points = self._points = space.embedded
        self._n = space.n
        self.low, self.high = np.array([(column.min(), column.max()) for column in points.T]).T
        self.extent = 2.0 if space.metric.angular else float((self.high - self.low).max())
        mean = points.mean(axis=0)
        squares = sum(np.square(points[rows] - mean).sum(axis=0) for rows in blocks(*points.shape))
        self.spread = np.sqrt(squares / self._n)
        # Standardized values keep the errors of the values that they were made from.
        shift = np.abs(space.offset / space.scale)
        if space.metric.angular:
            shift = np.full(space.d, shift.max())
        self._typical = np.hypot(mean, self.spread) + shift
        self._largest = np.maximum(-self.low, self.high) + shift
        self.floor = 1e-9 * self.extent + self._lost(4 * DOUBLE)
        # |x|² − 2xc + |c|² is excused in a pass only while its error is this small beside a
        # squared difference in the narrowest column.
        varying = self.spread[self.spread > self.floor]
        self._small_slack = 1e-3 * float(min(varying, default=0)) ** 2

    @cached_property
    def repetition(self) -> Floats:
        """(d,) the share of a sum's worst error that may remain: all, with 100 values or fewer."""
        distinct = np.array([len(np.unique(column)) for column in self._points.T])
        return np.minimum(1, np.sqrt(100 / distinct))

    def _lost(self, roundoff: float) -> Floats:
        """Storing the values and their mean, and 4.5 standard deviations of a running sum."""
        return roundoff * (3 * self._largest + 1.5 * self._typical * self._n**0.5)

    def double(self) -> Arithmetic:
        """The errors of float64."""
        return Arithmetic(self.floor, DOUBLE, self._small_slack)

    def single(self, stores_single: bool) -> Arithmetic:
        """The errors of float32 that are too small to hide a mistake."""
        # Those are two units in the last place, up to a thousandth of the spread, and a tenth of
        # one point's pull on a mean.
        stored = (
            np.minimum(4 * SINGLE * self._largest, 1e-3 * self.spread.max()) if stores_single else 0
        )
        summed = np.minimum(self._lost(SINGLE), 0.1 * self.spread.max() / self._n)
        roundoff = SINGLE if stores_single else DOUBLE
        return Arithmetic(self.floor + stored + summed, roundoff, self._small_slack, stores_single)

    def worst(self, stores_single: bool) -> Arithmetic:
        """All that may be lost. Sums may have been in float32 even if the centroids are not."""
        # Nobody who could not tell a hundred places apart in the data would keep to float32.
        usable = stores_single or (SINGLE * self._largest.max() < self.extent / 100)
        summed = SINGLE if usable else DOUBLE
        roundoff = SINGLE if stores_single else DOUBLE
        return Arithmetic(self.floor + self._lost(summed), roundoff, summed=summed)
