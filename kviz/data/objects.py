"""Values from Python, JSON or a workbook become cells, and named columns a Table."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kviz.data.asides import end_of, sift, suspects
from kviz.data.footers import drop_sum_row
from kviz.data.layout import LOOK_AHEAD, Layout, layout_below
from kviz.data.limits import check_shape
from kviz.data.numerals import PADDING, Cell, spelled
from kviz.data.options import Options
from kviz.data.parsing import parse_columns
from kviz.data.rows import Row, filled_rows
from kviz.data.table import Cells, Table, name_columns
from kviz.data.verbatim import source_from_columns
from kviz.errors import KvizError
from kviz.words import count


def as_cell(value: Any) -> Cell:
    if isinstance(value, str):
        return str(value).strip(PADDING)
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
    names: Sequence[Any],
    columns: Sequence[Iterable[Any]],
    options: Options,
    may_have_asides: bool = False,
) -> Table:
    """`may_have_asides` if the columns may come from a file, with its units and totals in them."""
    columns = [list(column) if isinstance(column, Iterator) else column for column in columns]
    cells = [as_cells(column) for column in columns]
    for name, column in zip(names, cells):
        if len(column) != len(cells[0]):
            raise KvizError(
                f"Column '{name}' has {count(len(column), 'value')}, but '{names[0]}' has "
                f"{len(cells[0]):,}. Give every column one value for each point."
            )
    check_shape(len(cells[0]) if cells else 0, len(cells))
    table = Table([])
    if may_have_asides and cells and len(cells[0]):
        cells = _only_data(table, [as_cell(name) for name in names], cells)
    table.columns = parse_columns(cells, options)
    name_columns(table.columns, (spelled(label_text(name)) for name in names))
    if may_have_asides:
        drop_sum_row(table)
    if options.with_data:
        header = [label_text(name) for name in names]
        own = [column.name for column in table.columns]
        table.source = source_from_columns(header if any(header) else own, columns)
    return table


def label_text(label: Any) -> str:
    if isinstance(label, str):
        return label
    parts = label if isinstance(label, tuple) else (label,)  # the levels of a pandas MultiIndex
    return " ".join(spelled(as_cell(part)) for part in parts).strip()


def _only_data(table: Table, names: list[Cell], columns: list[Cells]) -> list[Cells]:
    """The columns without the rows that a file's reader would skip. `table` is told of those."""
    arrays = [c if isinstance(c, np.ndarray) else np.array(c, dtype=object) for c in columns]
    length = len(arrays[0])

    def records(indices: NDArray[np.intp]) -> Iterator[tuple[int, list[Cell]]]:
        """With a row's index for its line."""
        cells = zip(*([as_cell(c) if c == c else "" for c in a[indices].tolist()] for a in arrays))
        return zip(indices.tolist(), map(list, cells))

    # pandas names a column "Unnamed: 0" where the file's header has no name.
    header = Row(-1, ["" if re.fullmatch(r"Unnamed: \d+", str(name)) else name for name in names])
    layout = Layout(0, len(arrays), [], header=header)
    start = 0
    if any(array.dtype == object for array in arrays):
        head = list(filled_rows(records(np.arange(min(length, LOOK_AHEAD)))))
        layout = layout_below(header, head)
        start = head[layout.start - 1].line + 1 if layout.start else 0
    found = suspects(arrays, layout)
    found[:start] = True
    if layout.numeric:
        found[end_of(found) :] = True
    looked_at = np.flatnonzero(found)
    rows = list(records(looked_at))
    body = sift([row for row in filled_rows(rows) if row.line >= start], layout)
    kept = np.ones(length, dtype=bool)
    kept[looked_at] = False
    kept[[row.line for row in body.rows]] = True
    if kept.all() or not kept.any():
        return columns
    table.notes, table.length, table.numbers = layout.notes + body.notes, length, kept.nonzero()[0]
    table.all_missing = length - len(table.numbers) - layout.preface - body.skipped
    return [array[kept] for array in arrays]
