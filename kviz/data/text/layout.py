"""Where the table lies among titles and notes, and which row names its columns.

The columns that hold mostly numbers are found first. The data begins at the first row that has
numbers there, and the header is the nearest row above it that has text there.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from kviz.data.cells import cell_text, is_date, is_number, is_text
from kviz.data.options import SPACES, ReadOptions
from kviz.data.text import headers
from kviz.data.text.rows import LOOK_AHEAD, Row
from kviz.errors import KvizError, Message, Option
from kviz.words import count

_MOST_DETAILS = 10  # lines such as "Rows,150" above a header
_MOST_UNITS = 3  # rows of units, types and descriptions below a header
_TYPICAL_ROWS = 60  # that are searched for the columns of numbers


@dataclass
class TableLayout:
    """Where the data starts among the rows, and what its columns are."""

    start: int  # the index of the first row of data
    width: int
    numeric: list[int]  # the positions of the columns that hold mostly numbers
    names: list[str] = field(default_factory=list)  # none without a header
    header: Row | None = None
    notes: list[str] = field(default_factory=list)
    first: int = 0  # the number of the row that the user knows as row 0
    preface: int = 0  # how many rows of units or comments lie between the header and the data


def find_layout(rows: Sequence[Row], options: ReadOptions, delimiter: str | None) -> TableLayout:
    rows, header = rows[:LOOK_AHEAD], options.header
    layout = _shape(rows)
    layout.first = options.skip or 0
    if not layout.numeric:  # nothing to go by, so take the plainest reading
        layout.width = max(row.width for row in rows)
        if header is not False:
            _set_header(layout, rows, 0, [cell_text(cell) for cell in rows[0].cells])
        return layout

    anchor = _find_start(rows, layout, delimiter)
    if header is not False:
        _find_header(rows, anchor, layout, header, delimiter)
    if layout.header is None and layout.start:
        layout.first = rows[layout.start].number
    above = sum(row is not layout.header for row in rows[: layout.start])
    if above:
        first = rows[layout.start].line if layout.start < len(rows) else rows[-1].line + 1
        layout.notes.append(f"Skipped {count(above, 'line')} of text above line {first}.")
    return layout


def layout_below(header: Row, rows: Sequence[Row]) -> TableLayout:
    """For a frame, whose header is known. `start` is an index into `rows`."""
    rows = rows[: LOOK_AHEAD - 1]
    layout = _shape(rows)
    if layout.numeric:
        _find_start(rows, layout, None)
    layout.start += 1
    _set_header(layout, [header, *rows], 0, [cell_text(cell) for cell in header.cells])
    layout.start -= 1
    if layout.preface:
        layout.notes.append(f"Skipped {count(layout.preface, 'row')} of text above the data.")
    return layout


def _find_start(rows: Sequence[Row], layout: TableLayout, delimiter: str | None) -> int:
    """Set where the data starts, and give the index of its first full row."""
    anchor = layout.start = _first_full_row(rows, layout)
    while layout.start and _is_partial_row(rows, layout.start - 1, layout, delimiter):
        layout.start -= 1
    return anchor


def _shape(rows: Sequence[Row]) -> TableLayout:
    """The table's width and its columns of numbers, by the rows of the commonest length."""
    counted = [row for row in rows if not row.is_comment and any(map(is_number, row.cells))]
    if not counted:
        return TableLayout(0, 0, [])
    lengths = Counter(len(row.cells) for row in reversed(counted))  # a tie goes to later rows
    usual = lengths.most_common(1)[0][0]
    typical = [row for row in counted if len(row.cells) == usual]
    width = max(row.width for row in typical)
    # The later rows tell best, since titles and headers come first.
    typical = typical[len(typical) // 4 :][-_TYPICAL_ROWS:]
    numeric = [
        position
        for position in range(width)
        if sum(is_number(row.at(position)) for row in typical)
        > sum(is_text(row.at(position)) for row in typical)
    ]
    return TableLayout(0, width, numeric)


def _first_full_row(rows: Sequence[Row], layout: TableLayout) -> int:
    def is_full(row: Row) -> bool:
        numbers, texts = row.tally(layout.numeric)
        return not row.is_comment and numbers > 0 and not texts and 2 * row.filled > usual

    usual = sorted(min(row.filled, layout.width) for row in rows)[len(rows) // 2]
    first = next((i for i, row in enumerate(rows) if is_full(row)), None)
    if first is None:
        return next(i for i, row in enumerate(rows) if row.tally(layout.numeric)[0])
    if first and not rows[first].after_gap and _is_header_of(rows[first - 1], layout):
        return first
    for i in range(first + 1, min(first + _MOST_DETAILS, len(rows) - 1)):
        begins_table = rows[i].after_gap and _is_header_of(rows[i], layout)
        if begins_table and is_full(rows[i + 1]) and len(rows) - i > i - first:
            return i + 1
    return first


def _is_header_of(row: Row, layout: TableLayout) -> bool:
    return headers.names_columns(row, layout.numeric) and not any(map(is_date, row.cells))


def _is_partial_row(
    rows: Sequence[Row], index: int, layout: TableLayout, delimiter: str | None
) -> bool:
    """Whether a row just above the data is data too, though with a gap or a typo."""
    row = rows[index]
    numbers, texts = row.tally(layout.numeric)
    if row.is_comment or row.width > layout.width or (delimiter == SPACES and texts > 1):
        return False
    if numbers:
        whole = len(row.cells) >= layout.width and not (texts and rows[index + 1].after_gap)
        return numbers >= texts and whole
    return not texts and not any(map(is_text, row.cells))


def _find_header(
    rows: Sequence[Row],
    anchor: int,
    layout: TableLayout,
    wanted: bool | None,
    delimiter: str | None,
) -> None:
    first, below = rows[layout.start], rows[layout.start + 1 :]
    found = _text_header(rows, anchor, layout, delimiter)
    # Text above a gap may be a title, and text with repeats may name groups of columns.
    is_sure = (
        found is not None
        and not any(row.after_gap for row in rows[found[0] + 1 : layout.start + 1])
        and len({found[1][position] for position in layout.numeric}) == len(layout.numeric)
    )
    if not is_sure and headers.numbers_are_names(first, below, layout.numeric, wanted):
        if not any(map(is_text, first.cells)) and first.cells[0] != "" and not wanted:
            layout.notes.append(
                Message(
                    "Took line {} for column names. {} makes it a point.",
                    first.line,
                    Option("header", False),
                )
            )
        _set_header(layout, rows, layout.start, [cell_text(cell) for cell in first.cells])
    elif found:
        _set_header(layout, rows, *found)
    elif wanted:
        _set_header(layout, rows, layout.start, [cell_text(cell) for cell in first.cells])
    elif layout.start and delimiter != SPACES and not first.after_gap:
        above = rows[layout.start - 1]
        if 1 < above.filled == len(above.cells) < layout.width and not above.is_comment:
            raise KvizError(
                f"Line {above.line} names {count(above.filled, 'column')}, but line {first.line} "
                f"has {layout.width} values.",
                Message(
                    "Put quotes around values that hold the delimiter, "
                    "or give {} if that line is a title.",
                    Option("skip", above.line),
                ),
            )


def _text_header(
    rows: Sequence[Row], anchor: int, layout: TableLayout, delimiter: str | None
) -> tuple[int, list[str]] | None:
    """The index of the row of text that names the columns, and its names."""

    def names_at(index: int) -> list[str] | None:
        return headers.names_in(rows[index], rows[anchor:], layout.numeric, layout.width, delimiter)

    plain = [index for index in range(layout.start) if not rows[index].is_comment]
    commented = [index for index in range(layout.start) if rows[index].is_comment]
    # Among prose split at spaces, some line or other has as many words as there are columns.
    reach = 2 if delimiter == SPACES else len(plain)
    for index in [*plain[::-1][:reach], *commented[-1:]]:
        names = names_at(index)
        if names is None:
            continue
        # Rows of units, types or descriptions may lie between the header and the data.
        for above in [each for each in plain if each < index][::-1][:_MOST_UNITS]:
            upper = names_at(above)
            if upper is None:
                break
            gap = any(row.after_gap for row in rows[above + 1 : index + 1])
            if headers.are_units(names, upper, gap) or (not gap and _is_typo(rows, index, layout)):
                index, names = above, upper
        return index, names
    return None


def _is_typo(rows: Sequence[Row], index: int, layout: TableLayout) -> bool:
    """Whether a row with text in the only numeric column is data, such as "Ann,about 3.5"."""
    if len(layout.numeric) != 1:
        return False
    label, words = rows[index].cells[0], cell_text(rows[index].at(layout.numeric[0])).split()
    recurs = is_text(label) and sum(row.cells[0] == label for row in rows[index + 1 :]) > 1
    return recurs or any(re.match(r"\W?\d", word) for word in words)


def _set_header(layout: TableLayout, rows: Sequence[Row], index: int, names: list[str]) -> None:
    """Take the row at `index` as the header. The data starts below it and any row of units."""

    def is_preface(at: int) -> bool:
        numbers, texts = rows[at].tally(layout.numeric)
        return rows[at].is_comment or (texts > 0 and not numbers and not _is_typo(rows, at, layout))

    start = index + 1
    while start < layout.start and is_preface(start):
        start += 1
    layout.start, layout.header = start, rows[index]
    layout.first, layout.preface = rows[index].number + 1, start - index - 1
    layout.width = max(layout.width, len(names))
    layout.names = names + [""] * (layout.width - len(names))
