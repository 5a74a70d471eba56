"""Rows among the data that are no points: empty or ruled ones, comments, subtotals and totals."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kviz.data.footers import LOOK_BACK, SUBTOTALS, find_footer, is_subtotal
from kviz.data.layout import Layout
from kviz.data.numerals import is_missing, is_text, numeral
from kviz.data.rows import RULE_MARKS, Row
from kviz.words import count

Mask = NDArray[np.bool_]
Texts = Sequence[str]

_MARKS = ("#", "%", "//", "```", "(")  # open a comment, a code fence or a textbook's point
_MARKED = re.compile("\n[" + "".join(mark[0] for mark in _MARKS) + "]")


class Body(NamedTuple):
    rows: list[Row]  # those that are data
    skipped: int  # how many of the others the notes tell of
    notes: list[str]


def sift(rows: Sequence[Row], layout: Layout) -> Body:
    """Sort the data from the rest. `rows` are the table's, or at least its `suspects` and end."""
    body = [row for row in rows if not is_aside(row, layout)]
    notes = []
    if asides := len(rows) - len(body):
        notes.append(
            f"Skipped {count(asides, 'line')} of comments, names or subtotals in the data."
        )
    footer, footer_notes = find_footer(body, layout)
    del body[len(body) - footer :]
    return Body(body, asides + footer, notes + footer_notes)


def is_aside(row: Row, layout: Layout) -> bool:
    """Whether a row among the data is a comment, a subtotal or the header again."""
    first = row.cells[0]
    if is_subtotal(row):
        return True
    header = layout.header
    if (
        header
        and first == header.cells[0]
        and row.cells[: row.width] == header.cells[: header.width]
    ):
        return any(map(is_text, row.cells))
    if not isinstance(first, str) or not first.startswith(("#", "%", "//")):
        return False
    return row.is_comment or (0 in layout.numeric and first[0] == "#" and not is_missing(first))


def suspects(
    columns: Sequence[NDArray], layout: Layout, texts: Sequence[Texts] | None = None
) -> Mask:
    """The rows of a long table that may be no data, found without a Python loop over them all.

    Each column holds numbers, with NaN for an empty cell, or else objects, with trimmed text.
    `texts` are those in each column, if they are at hand.
    """
    texts = texts or [texts_in(column) for column in columns[:2]]
    found = np.zeros(len(columns[0]), dtype=bool)
    for position, cells in enumerate(columns[:2]):
        lines = "\n" + "\n".join(texts[position]).lower()
        if any(word in lines for word in SUBTOTALS) or (not position and _MARKED.search(lines)):
            found |= _among(cells, filter(_may_open_aside, texts[position]))

    # Empty rows, ruled lines and the header again have a blank, a rule or the name in every cell.
    # Columns of numbers rule out rows fastest, and so they come first.
    rows = None
    for position in sorted(range(len(columns)), key=lambda p: columns[p].dtype == object):
        cells = columns[position] if rows is None else columns[position][rows]
        name = layout.header.at(position) if layout.header else ""
        like = cells != cells
        if cells.dtype == object:
            distinct = set(texts_in(cells))
            like |= _among(cells, (t for t in distinct if t == name or not t.strip(RULE_MARKS)))
        if found_name := numeral(name):
            like |= cells == found_name.point
        rows = np.flatnonzero(like) if rows is None else rows[like]
    found[rows] = True
    return found


def end_of(found: Mask) -> int:
    """Where the last rows begin, among which the search for a footer has enough that are data."""
    start = max(0, len(found) - int(np.count_nonzero(found)) - LOOK_BACK)
    data = np.flatnonzero(~found[start:])
    return start + int(data[-LOOK_BACK]) if start else 0


def texts_in(cells: NDArray) -> list[str]:
    return [cell for cell in cells.tolist() if type(cell) is str] if cells.dtype == object else []


def _may_open_aside(text: str) -> bool:
    return text.startswith(_MARKS) or text.lower().startswith(SUBTOTALS)


def _among(cells: NDArray, texts: Iterable[str]) -> Mask:
    if not (wanted := set(texts)):
        return np.zeros(len(cells), dtype=bool)
    return np.fromiter(map(wanted.__contains__, cells.tolist()), dtype=bool, count=len(cells))
