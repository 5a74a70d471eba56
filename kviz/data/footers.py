"""Totals and notes below the data, which are no points."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from kviz.data.layout import Layout
from kviz.data.numerals import is_missing, spelled
from kviz.data.rows import Row
from kviz.data.table import Table
from kviz.words import count

LOOK_BACK = 60  # rows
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
SUBTOTALS = ("subtotal", "sub-total", "sub total", "zwischensumme", "sous-total", "小计")
_SUBTOTAL = re.compile(rf"(?:{'|'.join(SUBTOTALS)})\b.*", re.IGNORECASE)


def is_subtotal(row: Row) -> bool:
    return any(isinstance(cell, str) and _SUBTOTAL.fullmatch(cell) for cell in row.cells[:2])


def find_footer(rows: Sequence[Row], layout: Layout) -> tuple[int, list[str]]:
    """How many of the last `rows` are no data, and a note that says so."""
    rows = rows[-LOOK_BACK:]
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
    return next((spelled(cell) for cell in row.cells if not is_missing(cell)), "")


def _is_note(row: Row, layout: Layout) -> bool:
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
            table.length, table.numbers = table.rows_read, table.row_numbers()[rest]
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
            # The first few rows rule out most columns, and spare a pass over all of them.
            is_sum = np.count_nonzero(np.abs(parts[:100]) >= abs(total)) == 0 and bool(
                np.isclose(parts.sum(where=np.isfinite(parts)), total, rtol=1e-6, atol=0)
            )
            sums, others = sums + is_sum, others + (not is_sum)
    cells = [column.cells[row] for column in table.columns]
    is_marked = any(is_missing(cell) or _TOTAL.fullmatch(spelled(cell)) for cell in cells)
    # In a textbook's handful of points, one may well be the sum of the rest.
    return sums > others and (is_marked or (sums > 1 and len(table) > 20))
