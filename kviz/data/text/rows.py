"""Lines of a file or a sheet, split into cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from kviz.data.cells import Cell, cell_text, is_missing, is_number

_Cell = TypeVar("_Cell", str, Cell)

RULE_MARKS = "-=_+:|~ "
_RULE = re.compile(rf"[{RULE_MARKS}]*(?:---|===|___)[{RULE_MARKS}]*|```\w*")
_COMMENT = re.compile(r"#+(?:\s|$)|#\s*[-+]?\d*[.,]\d|%+\s|//")

LOOK_AHEAD = 400  # rows from the top that are searched for the table and its header


class Row(NamedTuple):
    """A line's cells, and where it stands in the source."""

    line: int  # from 1
    cells: list[Cell]
    number: int = 0  # from 0, as pandas counts: a blank line of text has none, an empty row has
    after_gap: bool = False  # whether the line above is empty
    text: str = ""  # the whole line, where it was split at spaces and may be a header

    @property
    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        width = len(self.cells)
        while width and self.cells[width - 1] == "":
            width -= 1
        return width

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        return isinstance(first, str) and _COMMENT.match(first) is not None

    def at(self, position: int) -> Cell:
        return self.cells[position] if position < len(self.cells) else ""

    def tally(self, positions: Iterable[int]) -> tuple[int, int]:
        """How many of the cells at `positions` are numbers, and how many are text."""
        present = [cell for cell in map(self.at, positions) if not is_missing(cell)]
        numbers = sum(map(is_number, present))
        return numbers, len(present) - numbers


def filled_rows(lines: Iterable[tuple[int, list[Cell]]]) -> Iterator[Row]:
    """Rows that hold something: no empty ones, ruled lines or code fences.

    Each of `lines` takes a number unless it has no cells, and so does each line above the first.
    """
    gap, number = False, None
    for line, cells in lines:
        number = line - 1 if number is None else number
        if cells.count("") == len(cells):
            gap = True
        elif not all(isinstance(c, str) and (not c or _RULE.fullmatch(c)) for c in cells):
            yield Row(line, cells, number, gap)
            gap = False
        if cells:
            number += 1


def without_doubled_tabs(cells: Sequence[_Cell], width: int) -> list[_Cell] | None:
    """The filled cells of a row that is too long only because tabs were doubled to line it up."""
    filled = [cell for cell in cells if cell_text(cell)]
    return filled if len(filled) == width and any(map(cell_text, cells[width:])) else None
