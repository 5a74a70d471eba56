"""Lines of a file or a sheet, split into cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kviz.data.numerals import Cell, is_missing, is_number

_RULE = re.compile(r"[-=_+:|~ ]*(?:---|===|___)[-=_+:|~ ]*|```\w*")
_COMMENT = re.compile(r"#+(?:\s|$)|#\s*[-+]?\d*[.,]\d|%+\s|//")


class Row(NamedTuple):
    line: int  # from 1
    cells: list[Cell]
    after_gap: bool = False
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
    """Rows that hold something: no empty ones, ruled lines or code fences."""
    gap = False
    for line, cells in lines:
        if cells.count("") == len(cells):
            gap = True
        elif not all(isinstance(c, str) and (not c or _RULE.fullmatch(c)) for c in cells):
            yield Row(line, cells, gap)
            gap = False
