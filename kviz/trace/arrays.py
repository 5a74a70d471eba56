"""Array types, and helpers for working through large arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.uint8]

Array = TypeVar("Array", bound=np.ndarray)

# How many values to work on at a time. The choice changes the speed, and never a label.
SMALL_BLOCK = 1 << 15  # several temporaries stay in a core's own cache
MEDIUM_BLOCK = 1 << 16
LARGE_BLOCK = 1 << 17  # one temporary does
HUGE_BLOCK = 1 << 20  # only bounds the memory


def blocks(n: int, width: int = 1, values: int = SMALL_BLOCK) -> Iterator[slice]:
    """Cut `n` rows of `width` values each into slices of about `values` values."""
    step = max(1, values // width)
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def frozen(array: Array) -> Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


def magnitude(values: Floats) -> float:
    """The largest absolute value, without a copy."""
    return float(max(values.max(), -values.min()))
