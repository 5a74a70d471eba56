"""Which character separates the columns: the one that frees the numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from kviz.data.numerals import is_number, is_text, numeral, spelled
from kviz.data.options import ONE_COLUMN, SPACES
from kviz.data.rows import Row
from kviz.data.splitting import split
from kviz.errors import KvizError

# Rarer characters come first: a file with semicolons may have commas too, but seldom the reverse.
_CANDIDATES = ("\t", ";", "|", ",", SPACES)


def find_delimiter(lines: Sequence[str], decimal: str | None) -> str:
    text = "".join(lines)
    splits = {mark: split(lines, mark) for mark in _CANDIDATES if mark in text}
    data = {mark: [r for r in rows if _is_data(r) and r.cells[1:]] for mark, rows in splits.items()}
    data[ONE_COLUMN] = [row for row in split(lines, ONE_COLUMN) if _is_data(row)]
    most = max(map(len, data.values()))
    if not most:
        return max(_CANDIDATES[:-1], key=lambda mark: (text.count(mark), mark == ","))
    likely = [mark for mark, rows in data.items() if len(rows) >= 0.7 * most]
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
    if not data or sum(map(is_number, with_comma)) < 0.95 * len(with_comma):
        return ","
    middle = data[len(data) // 2]
    if middle.cells[1:]:
        return SPACES
    values = [spelled(row.cells[0]) for row in data if not row.cells[1:]]
    if decimal or any("," not in value or re.search(r",0\d", value) for value in values):
        return ONE_COLUMN
    first = rows.index(data[0])
    if not first or data[0].after_gap or rows[first - 1].is_comment:
        return ","
    raise KvizError(
        f"'{values[0]}' on line {data[0].line} may be one number or two. "
        "Say which with --decimal comma or --delimiter comma."
    )
