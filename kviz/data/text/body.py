"""Which rows below the header are data.

The others are asides among the data (comments, subtotals, the header again) or a footer below it
(totals, notes).
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kviz.data.cells import cell_text, is_missing, is_text, numeral
from kviz.data.table import Table
from kviz.data.text.layout import TableLayout
from kviz.data.text.rows import RULE_MARKS, Row
from kviz.words import count

Mask = NDArray[np.bool_]
Texts = Sequence[str]

_MARKS = ("#", "%", "//", "```", "(")  # open a comment, a code fence or a textbook's point
_MARKED = re.compile("\n[" + "".join(mark[0] for mark in _MARKS) + "]")

_LOOK_BACK = 60  # rows from the end that are searched for a footer
_GLANCE = 100  # first rows, which rule out most columns as sums and spare a pass over the rest
_HANDFUL = 20  # points, as in a textbook, of which one may well be the sum of the rest
_SUM_TOLERANCE = 1e-6  # relative, since a total is often rounded
_TOTAL = re.compile(
    r"(?:(?:grand|overall|column) )?(?:totals?|totale|totaal|totaux|sum|summe|suma|somme|gesamt"
    r"|insgesamt|mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio|итого|всего"
    r"|合计|总计|合計|平均|합계)(?: général| general| \(.*\))?[.:]?",
    re.IGNORECASE,
)
# Max and Min are people too, so these count only beside a total or a mean.
_STATISTIC = re.compile(
    r"(?:min|max)(?:imum)?|count|n|s\.?d|st(?:an)?d(?:ard)?[. ]*(?:dev(?:iation)?)?|stdev|variance"
    r"|range|mode",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"(?:sources?|notes?|quelle|fuente|generated|exported|printed|last updated) ?:|©|copyright ",
    re.IGNORECASE,
)
_SUBTOTALS = ("subtotal", "sub-total", "sub total", "zwischensumme", "sous-total", "小计")
_SUBTOTAL = re.compile(rf"(?:{'|'.join(_SUBTOTALS)})\b.*", re.IGNORECASE)


class Body(NamedTuple):
    rows: list[Row]  # those that are data
    skipped: int  # how many of the others the notes tell of
    notes: list[str]


def find_body(rows: Sequence[Row], layout: TableLayout) -> Body:
    """Sort the data from the rest. `rows` are the table's, or at least its suspect rows and end."""
    body = [row for row in rows if not _is_aside(row, layout)]
    notes = []
    if asides := len(rows) - len(body):
        notes.append(
            f"Skipped {count(asides, 'line')} of comments, names or subtotals in the data."
        )
    footer, footer_notes = find_footer(body, layout)
    del body[len(body) - footer :]
    return Body(body, asides + footer, notes + footer_notes)


def _is_aside(row: Row, layout: TableLayout) -> bool:
    """Whether a row among the data is a comment, a subtotal or the header again."""
    first = row.cells[0]
    if _is_subtotal(row):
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


def suspect_rows(
    columns: Sequence[NDArray], layout: TableLayout, texts: Sequence[Texts] | None = None
) -> Mask:
    """The rows of a long table that may be no data, found without a Python loop over them all.

    Each column holds numbers, with NaN for an empty cell, or else objects, with trimmed text.
    `texts` are those in each column, if they are at hand.
    """
    texts = texts or [texts_in(column) for column in columns[:2]]
    found = np.zeros(len(columns[0]), dtype=bool)
    for position, cells in enumerate(columns[:2]):
        lines = "\n" + "\n".join(texts[position]).lower()
        if any(word in lines for word in _SUBTOTALS) or (not position and _MARKED.search(lines)):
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


def footer_search_start(found: Mask) -> int:
    """Where the last rows begin, among which the search for a footer has enough that are data."""
    start = max(0, len(found) - int(np.count_nonzero(found)) - _LOOK_BACK)
    data = np.flatnonzero(~found[start:])
    return start + int(data[-_LOOK_BACK]) if start else 0


def texts_in(cells: NDArray) -> list[str]:
    return [cell for cell in cells.tolist() if type(cell) is str] if cells.dtype == object else []


def _may_open_aside(text: str) -> bool:
    return text.startswith(_MARKS) or text.lower().startswith(_SUBTOTALS)


def _among(cells: NDArray, texts: Iterable[str]) -> Mask:
    if not (wanted := set(texts)):
        return np.zeros(len(cells), dtype=bool)
    return np.fromiter(map(wanted.__contains__, cells.tolist()), dtype=bool, count=len(cells))


def _is_subtotal(row: Row) -> bool:
    return any(isinstance(cell, str) and _SUBTOTAL.fullmatch(cell) for cell in row.cells[:2])


def find_footer(rows: Sequence[Row], layout: TableLayout) -> tuple[int, list[str]]:
    """How many of the last `rows` are no data, and a note that says so."""
    rows = rows[-_LOOK_BACK:]
    labels = [_label(row) for row in rows]
    end = index = len(rows)
    while layout.numeric and (index := index - 1) > 0:
        label = labels[index]
        is_total = _TOTAL.fullmatch(label) and labels.count(label) == 1
        if is_total or (_is_note(rows[index], layout) and end == index + 1):
            end = index
        elif not _STATISTIC.fullmatch(label.rstrip(".:")):
            break
        elif end == index + 1 and any(map(_TOTAL.fullmatch, labels[end:])):
            end = index
    if end == len(rows):
        return 0, []
    skipped = len(rows) - end
    return skipped, [f"Skipped {count(skipped, 'line')} below the data, from '{labels[end][:30]}'."]


def _label(row: Row) -> str:
    return next((cell_text(cell) for cell in row.cells if not is_missing(cell)), "")


def _is_note(row: Row, layout: TableLayout) -> bool:
    numbers, texts = row.tally(layout.numeric)
    reads_as_prose = row.after_gap or bool(re.search(r":|^[(\[*]|\w \w+ \w", _label(row)))
    if _CREDIT.match(_label(row)) or (row.after_gap and len(row.cells) < layout.width):
        return True
    if numbers:
        return texts >= numbers and reads_as_prose and (row.filled != layout.width or texts > 1)
    if texts:
        return reads_as_prose or row.filled != layout.width or texts > 1
    return row.filled == 1 and bool(_label(row)) and (reads_as_prose or len(row.cells) == 1)


def drop_sum_row(table: Table) -> None:
    """Drop a last or first row whose numbers are the sums of all the others."""
    for row, rest in ((len(table) - 1, slice(-1)), (0, slice(1, None))):
        if len(table) > 3 and _is_sum(table, row, rest):
            table.notes.append(f"Skipped {table.place(row)}, which is the total of the others.")
            table.input_rows, table.kept_rows = table.rows_read, table.row_numbers()[rest]
            table.lines = None if table.lines is None else table.lines[rest]
            for column in table.columns:
                column.cells = column.cells[rest]
                column.values = None if column.values is None else column.values[rest]
                column.strays = [r - (rest.start or 0) for r in column.strays if r != row]
            return


def _is_sum(table: Table, row: int, rest: slice) -> bool:
    sums = others = 0
    for column in table.columns:
        if column.values is not None and np.isfinite(total := column.values[row]) and total:
            parts = column.values[rest]
            is_sum = np.count_nonzero(np.abs(parts[:_GLANCE]) >= abs(total)) == 0 and bool(
                np.isclose(parts.sum(where=np.isfinite(parts)), total, rtol=_SUM_TOLERANCE, atol=0)
            )
            sums, others = sums + is_sum, others + (not is_sum)
    cells = [column.cells[row] for column in table.columns]
    is_marked = any(is_missing(cell) or _TOTAL.fullmatch(cell_text(cell)) for cell in cells)
    return sums > others and (is_marked or (sums > 1 and len(table) > _HANDFUL))
