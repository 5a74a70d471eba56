"""What the engine refuses at once, beyond the limits on data."""

from __future__ import annotations

import numbers

from kviz.data.limits import MAX_VALUES
from kviz.errors import KvizError

MAX_K = 256  # a label is one byte
MAX_ITERATIONS = 100_000
MAX_STARTS = 100_000
MAX_SEED = 2**64 - 1
MAX_SWITCHES = 2 * MAX_VALUES

# Squares of lengths between these two, and sums of the squares, fit a float64.
LARGEST = 1e140
SMALLEST = 1e-140


def most_iterations(k: int, d: int) -> int:
    """The longest run whose centroids fit in a trace."""
    return min(MAX_ITERATIONS, MAX_VALUES // (k * d) - 1)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int, or an error that gives the range."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise KvizError(f"{name}={value!r} is not a whole number. Give one from {low} up.")
    whole = int(value)
    if whole < low:
        raise KvizError(f"{name}={whole} is too small. Give a whole number of at least {low}.")
    if whole > high:
        raise KvizError(f"{name}={whole:,} is past the limit. Give at most {high:,}.")
    return whole
