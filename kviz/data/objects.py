"""Values from Python, JSON or a workbook become cells, and named columns a Table."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from kviz.data.limits import check_shape
from kviz.data.numerals import Cell, spelled
from kviz.data.options import Options
from kviz.data.parsing import parse_columns
from kviz.data.table import Cells, Table, name_columns
from kviz.errors import KvizError
from kviz.words import count


def as_cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, Real | Decimal) and not isinstance(value, np.timedelta64):
        try:
            return float(value)
        except OverflowError:
            return math.inf
    return "" if value is None else str(value)


def as_cells(values: Iterable[Any]) -> Cells:
    if isinstance(values, np.ndarray) and values.ndim == 1:
        if values.dtype.kind in "biuf":
            return values
        if values.dtype.kind in "MmS":
            return values.astype(str).tolist()
    return [as_cell(value) for value in values]


def table_from_columns(
    names: Sequence[Any], columns: Sequence[Iterable[Any]], options: Options
) -> Table:
    cells = [as_cells(column) for column in columns]
    for name, column in zip(names, cells):
        if len(column) != len(cells[0]):
            raise KvizError(
                f"Column '{name}' has {count(len(column), 'value')}, but '{names[0]}' has "
                f"{len(cells[0]):,}. Give every column one value for each point."
            )
    check_shape(len(cells[0]) if cells else 0, len(cells))
    table = Table(parse_columns(cells, options))
    name_columns(table.columns, map(_name, names))
    return table


def _name(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)  # the levels of a pandas MultiIndex
    return " ".join(spelled(as_cell(part)) for part in parts).strip()
