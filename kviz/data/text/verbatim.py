"""The input's own rows as text, kept so that they can be written again beside their clusters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from kviz.data.cells import as_text, cell_text
from kviz.data.dataset import SourceTable
from kviz.data.table import Table
from kviz.data.text.layout import TableLayout
from kviz.data.text.rows import Row, without_doubled_tabs

# Goes through every row that takes a number, from the first that the option `skip` leaves.
WrittenRows = Callable[[], Iterator[list[str]]]


def source_from_rows(
    written: WrittenRows,
    skipped: int,
    layout: TableLayout,
    names: Sequence[str],
    delimiter: str | None,
) -> SourceTable:
    """`names` serve where there is no header, or where its cells do not line up with the data."""
    width, top = layout.width, layout.first - skipped

    def fitted(cells: list[str]) -> list[str]:
        if len(cells) <= width:
            return cells + [""] * (width - len(cells))
        if delimiter == "\t" and (single := without_doubled_tabs(cells, width)):
            return single
        while len(cells) > width and not cells[-1].strip():
            cells = cells[:-1]
        # Only a row that is no data can be longer, such as a comment with commas.
        return [*cells[: width - 1], (delimiter or ",").join(cells[width - 1 :])]

    if layout.header is not None:
        own = fitted(next(islice(written(), top - 1, None)))
        if all(cell_text(cell).endswith(name) for cell, name in zip(own, names)):
            names = own
    return SourceTable(
        tuple(names),
        ";" if delimiter == ";" else ",",
        lambda: enumerate(map(fitted, islice(written(), top, None))),
    )


def written_rows(rows: Iterable[Row], skipped: int) -> Iterator[list[str]]:
    """A sheet's rows, with the empty ones between them."""
    number = skipped
    for row in rows:
        yield from ([] for _ in range(number, row.number))
        yield [cell if isinstance(cell, str) else cell_text(cell) for cell in row.cells]
        number = row.number + 1


def source_from_columns(names: Sequence[str], columns: Sequence[Iterable[Any]]) -> SourceTable:
    """Copies of Python's, NumPy's or a frame's values, which become text when they are read."""
    copies = [column.copy() if hasattr(column, "copy") else list(column) for column in columns]
    return SourceTable(
        tuple(names), ",", lambda: enumerate(list(map(as_text, row)) for row in zip(*copies))
    )


def source_from_table(table: Table) -> SourceTable:
    """For a format that keeps no text of its own."""
    names = [column.name for column in table.columns]
    whole = source_from_columns(names, [column.cells for column in table.columns])
    numbers = table.row_numbers()
    return SourceTable(
        whole.header, ",", lambda: ((int(numbers[row]), cells) for row, cells in whole.rows())
    )
