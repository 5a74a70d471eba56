"""Lines of text become rows of cells, at the delimiter that frees the most numbers."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import TextIO

from kviz.data.cells import (
    PADDING,
    Cell,
    cell_text,
    is_number,
    is_text,
    numeral,
)
from kviz.data.limits import MAX_BYTES
from kviz.data.options import ONE_COLUMN, SPACES
from kviz.data.text.rows import LOOK_AHEAD, Row, filled_rows
from kviz.errors import KvizError, Message, Option

_END_MARKS = "\0\x1a"  # DOS ends a file with Ctrl-Z, and loggers fill its last block with NULs
# Not (1,234), which is an accountant's negative number.
_POINT = re.compile(r"\s*\((?!\d+,\d{3}[.)])([-\d.]+(?:, *[-\d.]+)+)\),?\s*")

# Rarer characters come first: a file with semicolons may have commas too, but seldom the reverse.
_CANDIDATES = ("\t", ";", "|", ",", SPACES)
_NEARLY_AS_MANY = 0.7  # rows with numbers as the best delimiter gives, for another to be likely
_NEARLY_ALL = 0.95  # cells with a comma must be numbers, for it to be a decimal mark


@dataclass(frozen=True)
class Splitter:
    """How a file's lines are split. An unclosed quote swallows lines: see `check_quotes`."""

    delimiter: str
    values: int = 0  # after a label with spaces, as in "New York 11.1 254"; 0 without such labels

    @classmethod
    def of(cls, lines: Iterable[str], delimiter: str) -> Splitter:
        """The splitter for a file that begins with `lines`."""
        if delimiter != SPACES:
            return cls(delimiter)
        head = list(islice(filled_rows(cls(delimiter).records(lines)), LOOK_AHEAD))
        return cls(delimiter, _values_after_labels(head))

    def records(self, lines: Iterable[str], skipped: int = 0) -> Iterator[tuple[int, list[Cell]]]:
        """Each row's first line and its trimmed cells. `skipped` lines came before these."""
        for line, cells in self.as_written(lines):
            yield skipped + line, [cell.strip(PADDING) for cell in cells]

    def as_written(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line, from 1, and its cells. What pandas calls a blank line has none."""
        delimiter, line = self.delimiter, 1
        blank = " \n" if delimiter == "\t" else " \t\n"
        lines = map(self._prepared, lines)
        for text in lines:
            length = 1
            if not text.strip(blank):
                cells: list[str] = []
            elif '"' in text:
                cells, length = _quoted(text, lines, delimiter)
            elif delimiter == SPACES:
                cells = [cell for cell in text.rstrip("\n").split(" ") if cell]
            else:
                cells = text.rstrip("\n").split(delimiter)
            if self.values and cells and is_text(cells[0]) and _values_at_end(cells) >= self.values:
                cells[: -self.values] = [" ".join(cells[: -self.values])]
            yield line, cells
            line += length

    def with_text(self, rows: Iterable[Row], text: TextIO, skipped: int) -> list[Row]:
        """The rows, with the whole lines of those that may be a header and were split at spaces."""
        rows = list(rows)
        if self.delimiter == SPACES and (head := rows[:LOOK_AHEAD]):
            lines = list(map(self._prepared, islice(text, head[-1].line - skipped)))
            rows[:LOOK_AHEAD] = [row._replace(text=lines[row.line - skipped - 1]) for row in head]
        return rows

    def rewrites(self, line: str) -> bool:
        """Whether there is more to this line's cells than splitting it."""
        return bool(self.values) or self._unwrapped(line) != line

    def _prepared(self, line: str) -> str:
        if not line.endswith("\n"):
            line = line.rstrip(_END_MARKS)
        if "(" in line:
            line = self._unwrapped(line)
        return line.replace("\t", "  ").strip(" \n") + "\n" if self.delimiter == SPACES else line

    def _unwrapped(self, line: str) -> str:
        """A point as textbooks write it, "(2, 10)", loses its brackets."""
        point = self.delimiter in (",", SPACES) and _POINT.fullmatch(line)
        return f"{point[1]}\n" if point else line


def split(lines: Sequence[str], delimiter: str) -> list[Row]:
    return list(filled_rows(Splitter.of(lines, delimiter).records(lines)))


def _quoted(first: str, more: Iterator[str], delimiter: str) -> tuple[list[str], int]:
    """The cells of a row with quotes, and how many lines it has."""
    lines = [first]

    def taken() -> Iterator[str]:
        yield first
        for line in more:
            lines.append(line)
            yield line

    usual = csv.field_size_limit(MAX_BYTES)  # a map's outline in one cell passes the usual limit
    try:
        cells = next(csv.reader(taken(), delimiter=delimiter, skipinitialspace=True))
        # Spaces at the start of a cell are part of it, unless they stand before an opening quote.
        text, spaced = delimiter + "".join(lines), f"{delimiter} "
        if delimiter != SPACES and spaced in text and not re.search(re.escape(spaced) + '+"', text):
            cells = next(csv.reader(lines, delimiter=delimiter))
        return cells, len(lines)
    finally:
        csv.field_size_limit(usual)


def check_quotes(rows: Iterable[Row], delimiter: str) -> None:
    """Refuse a quoted cell that has swallowed rows of the table."""
    for row in rows:
        for cell in row.cells:
            if isinstance(cell, str) and "\n" in cell and swallows_rows(cell, delimiter, row.width):
                raise KvizError(
                    f'A quote (") on line {row.line:,} is not closed, and takes in the rows '
                    "below it.",
                    "Close it or remove it.",
                )


def swallows_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether half of the lines in a quoted cell look like rows of the table."""
    inner = [line.split(delimiter) for line in cell.split("\n", LOOK_AHEAD + 1)[1:][:LOOK_AHEAD]]
    like_rows = [cells for cells in inner if len(cells) >= width and any(map(is_number, cells))]
    return 2 * len(like_rows) >= len(inner)


def _values_after_labels(head: Sequence[Row]) -> int:
    """How many values follow the labels, if some of those were split at their spaces."""
    labelled = [
        (len(row.cells), values)
        for row in head
        if is_text(row.cells[0]) and not row.is_comment and (values := _values_at_end(row.cells))
    ]
    if 2 * len(labelled) <= len(head):
        return 0
    values = Counter(values for _, values in labelled).most_common(1)[0][0]
    return values if len({length for length, found in labelled if found >= values}) > 1 else 0


def _values_at_end(cells: Sequence[Cell]) -> int:
    return sum(1 for _ in takewhile(lambda cell: not is_text(cell), reversed(cells)))


def find_delimiter(lines: Sequence[str], decimal: str | None) -> str:
    """The delimiter that gives most rows a number. Among near equals, a header decides."""
    text = "".join(lines)
    splits = {mark: split(lines, mark) for mark in _CANDIDATES if mark in text}
    data = {mark: [r for r in rows if _is_data(r) and r.cells[1:]] for mark, rows in splits.items()}
    data[ONE_COLUMN] = [row for row in split(lines, ONE_COLUMN) if _is_data(row)]
    most = max(map(len, data.values()))
    if not most:
        return max(_CANDIDATES[:-1], key=lambda mark: (text.count(mark), mark == ","))
    likely = [mark for mark, rows in data.items() if len(rows) >= _NEARLY_AS_MANY * most]
    if (
        likely[0] == "\t"
        and SPACES in likely
        and _only_numbers(data[SPACES]) > _only_numbers(data["\t"])
    ):
        return SPACES  # tabs and spaces, mixed
    headed = [m for m in likely if m in _CANDIDATES[:-1] and _has_header(splits[m], data[m])]
    if headed:
        return headed[0]
    if likely[0] == "," and decimal != ".":
        return _commas_or_decimals(split(lines, SPACES), decimal)
    return likely[0]


def _is_data(row: Row) -> bool:
    return not row.is_comment and any(map(numeral, row.cells))


def _only_numbers(rows: Sequence[Row]) -> bool:
    return not any(is_text(cell) and not numeral(cell) for row in rows for cell in row.cells)


def _has_header(rows: Sequence[Row], data: Sequence[Row]) -> bool:
    width = Counter(len(row.cells) for row in data).most_common(1)[0][0]
    middle = data[len(data) // 2].line
    return any(len(r.cells) == width and not _is_data(r) for r in rows if r.line < middle)


def _commas_or_decimals(rows: Sequence[Row], decimal: str | None) -> str:
    """Settle lines such as "1,5" and "1,5 2,25", which no header with commas explains."""
    data = [row for row in rows if _is_data(row)]
    with_comma = [cell for row in rows for cell in row.cells if re.search(r"\d,", str(cell))]
    if not data or sum(map(is_number, with_comma)) < _NEARLY_ALL * len(with_comma):
        return ","
    middle = data[len(data) // 2]
    if middle.cells[1:]:
        return SPACES
    values = [cell_text(row.cells[0]) for row in data if not row.cells[1:]]
    if decimal or any("," not in value or re.search(r",0\d", value) for value in values):
        return ONE_COLUMN
    first = rows.index(data[0])
    if not first or data[0].after_gap or rows[first - 1].is_comment:
        return ","
    raise KvizError(
        f"'{values[0]}' on line {data[0].line} may be one number or two.",
        Message(
            "Say which with {} or {}.", Option("decimal", "comma"), Option("delimiter", "comma")
        ),
    )
