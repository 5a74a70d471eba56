"""Exact numbers as a person writes them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

Point = tuple[Fraction, ...]

_SPARE_PLACES = 2  # more decimals than are asked for, within which a number is written in full
_ROOT_PLACES = 12  # more decimals than are asked for, to which a root is worked
_LONGEST = 9  # characters in a fraction that is still easier to use than its decimals
_RATIO_PLACES = 2  # where more decimals are asked for, fractions are no help


def as_written(value: float) -> Fraction:
    """0.1 is a tenth, and not the binary number next to it."""
    return Fraction(f"{value:.15g}")


def rounded(value: Fraction, places: int) -> Fraction:
    """Halves go away from zero, as they do by hand."""
    whole = math.floor(abs(value) * 10**places + Fraction(1, 2))
    return Fraction(whole if value >= 0 else -whole, 10**places)


def places_of(value: Fraction) -> int:
    """How many decimals a number has, if they end."""
    return next(n for n in itertools.count() if 10**n % value.denominator == 0)


def decimal(value: Fraction, places: int) -> str:
    """Exact in `places` decimals or fewer, or else rounded to just that many."""
    near = rounded(value, places)
    places = places_of(near) if near == value else places
    return f"{Decimal(f'{int(near * 10**places)}e-{places}'):f}".replace("-", "−")


def is_exact(value: Fraction, places: int) -> bool:
    return 10**places % value.denominator == 0


def short(value: Fraction, places: int) -> str:
    """One form, exact if that is readable: 2.5, 7/3, or else 1234.57."""
    if is_exact(value, places + _SPARE_PLACES):
        return decimal(value, places + _SPARE_PLACES)
    if is_written_as_ratio(value, places):
        return str(value).replace("-", "−")
    return decimal(value, places)


def is_written_as_ratio(value: Fraction, places: int) -> bool:
    """Whether its decimals are too many, and it is short enough as a fraction such as 7/3."""
    is_short = places <= _RATIO_PLACES and len(str(value)) <= _LONGEST
    return is_short and not is_exact(value, places + _SPARE_PLACES)


def is_written_exactly(value: Fraction, places: int) -> bool:
    return is_exact(value, places + _SPARE_PLACES) or is_written_as_ratio(value, places)


def exact_and_decimal(value: Fraction, places: int) -> str:
    """2.5, 7/3 ≈ 2.33, or ≈ 1234.57."""
    text = short(value, places)
    if is_written_as_ratio(value, places):
        return f"{text} ≈ {decimal(value, places)}"
    return text if is_written_exactly(value, places) else f"≈ {text}"


def equals(value: Fraction, places: int) -> str:
    """The end of a calculation: = 2.5, = 7/3 ≈ 2.33, or ≈ 1234.57."""
    text = exact_and_decimal(value, places)
    return f"= {text}" if is_written_exactly(value, places) else text


def root(square: Fraction, places: int) -> Fraction:
    """Exact if it can be; otherwise far finer than `places`."""
    finer = 10 ** (places + _ROOT_PLACES)
    return Fraction(
        math.isqrt(square.numerator * square.denominator * finer**2), square.denominator * finer
    )


def coordinates(point: Point, places: int) -> str:
    texts = [short(value, places) for value in point]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def unbroken(text: str) -> str:
    """With spaces at which no line breaks."""
    return text.replace(" ", "\xa0")


def operand(text: str) -> str:
    """A negative number goes in brackets after a sign."""
    return f"({text})" if text.startswith("−") else text


def added(texts: Iterable[str]) -> str:
    first, *rest = texts
    return " + ".join([first, *map(operand, rest)])
