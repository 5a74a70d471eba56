"""The form that every source takes before its columns are chosen."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kviz.data.dataset import SourceTable
from kviz.data.numerals import Cell

Values = NDArray[np.float64]
Cells = Sequence[Cell] | NDArray


@dataclass(eq=False)
class Column:
    cells: Cells  # as they were in the source
    values: Values | None = None  # NaN where missing or stray; None if these are not numbers
    kind: str = ""  # why its cells are no measurements: "text", "dates", ...
    strays: list[int] = field(default_factory=list)  # rows whose cell is unlike the numbers
    doubt: str = ""  # why its numbers cannot be read without an option
    name: str = ""
    named: bool = True  # False if the name is kviz's own


@dataclass(eq=False)
class Table:
    """The rows that are data. The input may have had others, such as units and totals."""

    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    lines: Sequence[int] | NDArray[np.int64] | None = None  # each row's in a file or sheet, from 1
    bare: bool = False  # an array, whose columns are all meant as coordinates
    numbers: NDArray[np.int64] | None = None  # each row's in the input; None for 0, 1, 2, ...
    length: int | None = None  # the input's rows; None if these are all
    all_missing: int = 0  # how many of the input's rows were dropped for having no value at all
    source: SourceTable | None = None
    join_caveat: str = ""  # see Dataset

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def rows_read(self) -> int:
        return len(self) if self.length is None else self.length

    def row_numbers(self) -> NDArray[np.int64]:
        return np.arange(len(self), dtype=np.int64) if self.numbers is None else self.numbers

    def place(self, row: int) -> str:
        line = "" if self.lines is None else f" (line {self.lines[row]:,})"
        return f"row {self.row_numbers()[row] + 1:,}{line}"


def name_columns(columns: Sequence[Column], names: Iterable[str]) -> None:
    """Give each column a name of its own, where `names` has blanks or repeats."""
    taken: set[str] = set()
    for position, (column, given) in enumerate(zip(columns, names), start=1):
        stem = unicodedata.normalize("NFC", given) or f"column {position}"
        column.name, column.named, repeat = stem, bool(given), 1
        while column.name in taken:
            repeat += 1
            column.name = f"{stem} ({repeat})"
        taken.add(column.name)
