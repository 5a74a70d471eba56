"""What every source of data becomes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Truth:
    """Known classes, kept beside the points and never clustered on."""

    column: str
    classes: tuple[str, ...]
    codes: NDArray[np.int32]  # (n,) indices into `classes`; -1 where the class is missing


@dataclass(frozen=True)
class Account:
    """What was read, and what was left out."""

    rows_read: int  # also those that are no data, such as units and totals
    rows_dropped: int = 0  # for missing values
    left_out: tuple[tuple[str, str], ...] = ()  # (column, why)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class SourceTable:
    """A snapshot of the input's own rows, with every cell as text, as it was written.

    Each call of `rows` goes through the whole table in order, also the rows that are no points.
    It gives a row's number, as in `Dataset.rows`, and one cell for each name in `header`.
    """

    header: tuple[str, ...]  # kviz's own names where the input has no header
    delimiter: str  # ";" if that was the input's, and else ","
    rows: Callable[[], Iterator[tuple[int, list[str]]]]


@dataclass(frozen=True, eq=False)
class Dataset:
    points: Points  # (n, d), finite, in the data's own units; read-only and never the caller's
    columns: tuple[str, ...]
    rows: NDArray[np.int64]  # (n,) each point's row in the input, from 0, as pandas counts
    account: Account
    name: str = ""  # a file's name without its folder, or a built-in's title
    truth: Truth | None = None
    natural_k: int | None = None
    path: str | None = None  # the absolute path that was read, which no output may replace
    source: SourceTable | None = None  # only if it was read `with_data`
    join_caveat: str = ""  # why `rows` is not the index that pandas would give the input unasked
