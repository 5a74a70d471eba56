"""Rows of cells, from a text file or a sheet, become a Table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from kviz.data.asides import Body, sift
from kviz.data.footers import drop_sum_row
from kviz.data.layout import Layout, find_layout
from kviz.data.limits import check_shape
from kviz.data.numerals import Cell, spelled
from kviz.data.options import SPACES, Options
from kviz.data.parsing import parse_columns
from kviz.data.rows import Row, without_doubled_tabs
from kviz.data.table import Column, Table, name_columns
from kviz.data.verbatim import Written, source_from_rows, written_rows
from kviz.errors import KvizError
from kviz.words import count


def table_from_rows(
    rows: Sequence[Row],
    options: Options,
    delimiter: str | None = None,
    end: int | None = None,
    written: Written | None = None,
) -> Table:
    """`end` is the number that one more row would get, where empty ones may follow `rows`."""
    if not rows:
        return Table([])
    check_shape(len(rows) - 1, rows[len(rows) // 2].width)
    layout = find_layout(rows, options, delimiter)
    body = sift(rows[layout.start :], layout)
    fitted = [fit(row, layout, delimiter) for row in body.rows]
    cells = [[row[position] for row in fitted] for position in range(layout.width)]
    table = Table(
        parse_columns(cells, options, delimiter),
        lines=[row.line for row in body.rows],
        numbers=np.array([row.number - layout.first for row in body.rows], dtype=np.int64),
        length=(end or rows[-1].number + 1) - layout.first,
    )
    if options.with_data:
        written = written or partial(written_rows, rows, options.skip or 0)
    return finish(table, layout, body, options, delimiter, written)


def finish(
    table: Table,
    layout: Layout,
    body: Body,
    options: Options,
    delimiter: str | None,
    written: Written | None,
) -> Table:
    """Name the columns, drop what is only padding or a total, and tell what was skipped."""
    table.notes = layout.notes + body.notes
    if empty := table.rows_read - len(table) - layout.preface - body.skipped:
        table.notes.append(f"Skipped {count(empty, 'empty row')}.")
    columns = table.columns
    kept = [
        (column, name)
        for column, name in zip(columns, layout.names or [""] * layout.width)
        if name or not _is_empty(column)
    ]
    table.columns = [column for column, _ in kept]
    name_columns(table.columns, (name for _, name in kept))
    if written:
        names = layout.names or [column.name for column in columns]
        table.source = source_from_rows(written, options.skip or 0, layout, names, delimiter)
    drop_sum_row(table)
    table.join_caveat = _join_caveat(layout, table)
    return table


def _join_caveat(layout: Layout, table: Table) -> str:
    """pandas takes a file's first row for its header, whatever that holds."""
    if layout.header is None and table.lines is not None and len(table):
        above = table.lines[0] - 1 if layout.first else 0
        settings = f"header=None and skiprows={above}" if above else "header=None"
    elif layout.header is not None and layout.header.number:
        settings = f"skiprows={layout.header.line - 1}"
    else:
        return ""
    return f"`row` matches pandas' index only if pandas reads the input with {settings}."


def _is_empty(column: Column) -> bool:
    return column.values is not None and not column.strays and bool(np.isnan(column.values).all())


def fit(row: Row, layout: Layout, delimiter: str | None) -> list[Cell]:
    """A row of data with one cell for each column."""
    if len(row.cells) == layout.width:
        return row.cells
    if delimiter == "\t" and (cells := without_doubled_tabs(row.cells, layout.width)):
        return cells
    if delimiter == SPACES:
        remedy = "Write NA for a missing value, and put quotes around text with spaces."
        remedy += " --skip ignores lines above the table."
    elif row.width > layout.width:
        remedy = "Put quotes around a value that holds the delimiter, or name it with --delimiter."
    else:
        return [row.at(position) for position in range(layout.width)]
    shown = (delimiter or ",").join(map(spelled, row.cells))
    raise KvizError(
        f"Line {row.line:,} has {count(row.width, 'value')} where the table has {layout.width}: "
        f"'{shown[:60]}'. {remedy}"
    )
