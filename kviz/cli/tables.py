"""Tables of text, laid out to fit the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

Cells = Sequence[str]

_GAP = "  "
_NARROWEST = 20  # characters, to which a column of prose may be wrapped


def laid_out(rows: Sequence[Cells], width: int, wrap: bool) -> Iterator[str]:
    """The lines of a table whose first row is its header.

    One that is too wide is turned on its side if that helps, and then cut into blocks of columns,
    each led by the first. A last column of prose takes the room that is left; without `wrap`
    it runs on, so that a row stays one line.
    """
    columns: list[Cells] = list(zip(*rows))
    prose = columns.pop() if len(columns) > 1 and _is_words(columns[-1]) else None
    if prose is None and _width(columns) > max(width, _width(rows)):
        columns = list(rows)
    blocks = _blocks(columns, width)
    for block in blocks:
        if block is not blocks[0]:
            yield ""
        lines = [_GAP + _GAP.join(cells) for cells in zip(*map(_padded, block))]
        if prose is None or block is not blocks[-1]:
            yield from map(str.rstrip, lines)
            continue
        used = _width(block)
        room = max(width - used - len(_GAP), _NARROWEST)
        for line, text in zip(lines, prose):
            parts = _wrapped(text, room) if wrap else [text]
            for left, right in zip_longest([line], parts or [""], fillvalue=" " * used):
                yield f"{left}{_GAP}{right}".rstrip()


def _blocks(columns: Sequence[Cells], width: int) -> list[list[Cells]]:
    blocks = [list(columns[:2])]
    for column in columns[2:]:
        if _width([*blocks[-1], column]) > width:
            blocks.append([columns[0]])
        blocks[-1].append(column)
    return blocks


def _width(columns: Sequence[Cells]) -> int:
    return sum(len(_GAP) + max(map(cell_len, column)) for column in columns)


def _is_words(column: Cells) -> bool:
    filled = [cell for cell in column[1:] if cell]
    return sum(cell[0].isalpha() for cell in filled) > len(filled) / 2


def _padded(column: Cells) -> list[str]:
    """Numbers are set flush right, and words flush left."""
    width, words = max(map(cell_len, column)), _is_words(column)
    gaps = (" " * (width - cell_len(cell)) for cell in column)
    return [cell + gap if words else gap + cell for cell, gap in zip(column, gaps)]


def _wrapped(text: str, room: int) -> list[str]:
    """textwrap counts characters, and some take two cells."""
    return textwrap.wrap(text, max(1, room * len(text) // max(cell_len(text), 1)))
