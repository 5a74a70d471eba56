"""The form that every source takes before its columns are chosen."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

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
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    lines: Sequence[int] | None = None  # each row's line in a file or sheet, from 1
    bare: bool = False  # an array, whose columns are all meant as coordinates

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    def place(self, row: int) -> str:
        return f"row {row + 1:,}" + (f" (line {self.lines[row]:,})" if self.lines else "")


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
