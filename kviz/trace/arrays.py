"""Array types and helpers that the whole engine uses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.uint8]

Array = TypeVar("Array", bound=np.ndarray)

CACHED_VALUES = 1 << 15


def blocks(n: int, width: int = 1, values: int = CACHED_VALUES) -> Iterator[slice]:
    """Cut `n` rows of `width` values into slices whose temporaries stay in the cache."""
    step = max(1, values // width)
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


def magnitude(values: Floats) -> float:
    """The largest absolute value, without a copy."""
    return float(max(values.max(), -values.min()))


@contextmanager
def unbuffered() -> Iterator[None]:
    """NumPy copies the rows of a broadcast that are shorter than its buffer, at thrice the cost."""
    with np.errstate(under="ignore"):
        usual = np.setbufsize(256)  # local to the thread
        try:
            yield
        finally:
            np.setbufsize(usual)
