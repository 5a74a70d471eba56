"""Lines of text become rows of cells."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from kviz.data.layout import LOOK_AHEAD
from kviz.data.numerals import Cell, is_number, is_text
from kviz.data.options import SPACES
from kviz.data.rows import Row, filled_rows
from kviz.errors import KvizError

_PADDING = " \t\r\n\u00a0\ufeff\0\x1a"  # DOS ends a file with \x1a
# Not (1,234), which is an accountant's negative number.
_POINT = re.compile(r"\s*\((?!\d+,\d{3}[.)])([-\d.]+(?:, *[-\d.]+)+)\),?\s*")


def split(lines: Iterable[str], delimiter: str, skipped: int = 0) -> list[Row]:
    """`skipped` lines came before these. An unclosed quote swallows lines: see `check_quotes`."""
    if delimiter in (",", SPACES):
        lines = map(_unwrapped, lines)
    if delimiter != SPACES:
        return list(filled_rows(_records(lines, delimiter, skipped)))
    spaced = [line.replace("\t", "  ").strip() + "\n" for line in lines]
    rows = list(filled_rows(_records(spaced, delimiter, skipped)))
    rows[:LOOK_AHEAD] = [r._replace(text=spaced[r.line - skipped - 1]) for r in rows[:LOOK_AHEAD]]
    return _with_labels_joined(rows)


def _unwrapped(line: str) -> str:
    """A point as textbooks write it, "(2, 10)", loses its brackets."""
    point = _POINT.fullmatch(line)
    return f"{point[1]}\n" if point else line


def _records(
    lines: Iterable[str], delimiter: str, skipped: int
) -> Iterator[tuple[int, list[Cell]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = skipped + 1
    try:
        for record in reader:
            yield line, [cell.strip(_PADDING) for cell in record]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise KvizError(
            f"Line {line:,} has a value too long for a table. Look there for an unclosed quote."
        ) from error


def check_quotes(rows: Iterable[Row], delimiter: str) -> None:
    """Refuse a quoted cell that has swallowed rows of the table."""
    for row in rows:
        for cell in row.cells:
            if isinstance(cell, str) and "\n" in cell and swallows_rows(cell, delimiter, row.width):
                raise KvizError(
                    f'A quote (") on line {row.line:,} is not closed, and takes in the rows '
                    "below it. Close it or remove it."
                )


def swallows_rows(cell: str, delimiter: str, width: int) -> bool:
    inner = [line.split(delimiter) for line in cell.split("\n")[1:]]
    like_rows = [cells for cells in inner if len(cells) >= width and any(map(is_number, cells))]
    return 2 * len(like_rows) >= len(inner)


def _with_labels_joined(rows: list[Row]) -> list[Row]:
    """Mend rows such as "New York 11.1 254", whose label was split with its numbers."""
    labelled = [
        (len(row.cells), values)
        for row in rows[:LOOK_AHEAD]
        if is_text(row.cells[0]) and not row.is_comment and (values := _values_at_end(row))
    ]
    if 2 * len(labelled) <= len(rows[:LOOK_AHEAD]):
        return rows
    values = Counter(values for _, values in labelled).most_common(1)[0][0]
    if len({length for length, found in labelled if found >= values}) == 1:
        return rows
    return [
        row._replace(cells=[" ".join(map(str, row.cells[:-values])), *row.cells[-values:]])
        if is_text(row.cells[0]) and _values_at_end(row) >= values
        else row
        for row in rows
    ]


def _values_at_end(row: Row) -> int:
    return sum(1 for _ in takewhile(lambda cell: not is_text(cell), reversed(row.cells)))
