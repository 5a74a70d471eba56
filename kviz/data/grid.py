"""Rows of cells, from a text file or a sheet, become a Table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kviz.data.footers import drop_sum_row, find_footer, is_subtotal
from kviz.data.layout import Layout, find_layout
from kviz.data.limits import check_shape
from kviz.data.numerals import Cell, is_missing, is_text, spelled
from kviz.data.options import SPACES, Options
from kviz.data.parsing import parse_columns
from kviz.data.rows import Row
from kviz.data.table import Column, Table, name_columns
from kviz.errors import KvizError
from kviz.words import count


def table_from_rows(rows: Sequence[Row], options: Options, delimiter: str | None = None) -> Table:
    if not rows:
        return Table([])
    check_shape(len(rows) - 1, rows[len(rows) // 2].width)
    layout = find_layout(rows, options.header, delimiter)
    body = [row for row in rows[layout.start :] if not is_aside(row, layout)]
    notes = list(layout.notes)
    if asides := len(rows) - layout.start - len(body):
        notes.append(
            f"Skipped {count(asides, 'line')} of comments, names or subtotals in the data."
        )
    footer, footer_notes = find_footer(body, layout)
    del body[len(body) - footer :]
    fitted = [r.cells if len(r.cells) == layout.width else _fit(r, layout, delimiter) for r in body]
    cells = [[row[position] for row in fitted] for position in range(layout.width)]
    columns = parse_columns(cells, options, delimiter)
    return finish(Table(columns, notes + footer_notes, [row.line for row in body]), layout)


def finish(table: Table, layout: Layout) -> Table:
    """Name the columns, and drop what is only padding or a total."""
    kept = [
        (column, name)
        for column, name in zip(table.columns, layout.names or [""] * layout.width)
        if name or not _is_empty(column)
    ]
    table.columns = [column for column, _ in kept]
    name_columns(table.columns, (name for _, name in kept))
    drop_sum_row(table)
    return table


def _is_empty(column: Column) -> bool:
    return column.values is not None and not column.strays and bool(np.isnan(column.values).all())


def is_aside(row: Row, layout: Layout) -> bool:
    """Whether a row among the data is a comment, a subtotal or the header again."""
    first = row.cells[0]
    if is_subtotal(row):
        return True
    if layout.header is not None and row.cells == layout.header.cells:
        return any(map(is_text, row.cells))
    if not isinstance(first, str) or not first.startswith(("#", "%", "//")):
        return False
    return row.is_comment or (0 in layout.numeric and first[0] == "#" and not is_missing(first))


def _fit(row: Row, layout: Layout, delimiter: str | None) -> list[Cell]:
    if delimiter == "\t" and row.width > row.filled == layout.width:  # doubled to line up
        return [cell for cell in row.cells if cell != ""]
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
