"""Columns of cells become numbers, by the conventions that their own cells show.

A "plain" number is one as a program writes it: digits, a sign, a decimal mark and an exponent.
Those are converted in blocks. Any "odd" cell, such as $1,200, goes through `numeral`.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, islice

import numpy as np

from kviz.data.cells import (
    PLAIN_NUMBER,
    ZERO_PADDED,
    Cell,
    Cells,
    Numeral,
    cell_text,
    is_date,
    is_missing,
    numeral,
)
from kviz.data.dataset import Reason
from kviz.data.options import ReadOptions
from kviz.data.table import Column, Values

SAMPLE = 100  # cells by which a column is judged
BOOLEANS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_INFINITE = re.compile(r"[-+]?(?:inf(?:inity)?|∞)", re.IGNORECASE)
_BLOCK = 256  # cells that are converted at once, if all are plain
_ENOUGH = 1000  # plain cells, beside which the odd ones of a long column are judged
_PLAIN_PER_ODD = 5  # or this many for each odd cell, if that is more
_VARIED = 5  # different numbers, beyond which one repeated word among them means "missing"
_SLIP = 50  # times all the other values, beyond which 3,333 is taken for a slip of 3.333


@dataclass(frozen=True)
class NumberFormat:
    """What is known of how a table writes its numbers."""

    decimal: str | None  # as the caller gave it
    shown: frozenset[str]  # the decimal marks that its columns show beyond doubt
    delimiter: str | None
    missing: frozenset[str]  # the caller's words for a missing value

    @classmethod
    def of(
        cls, columns: Iterable[Cells], options: ReadOptions, delimiter: str | None = None
    ) -> NumberFormat:
        shown = frozenset(mark for mark in map(shown_decimal_mark, columns) if mark)
        return cls(options.decimal, shown, delimiter, options.missing_words)

    def is_missing(self, cell: Cell) -> bool:
        return is_missing(cell) or (
            bool(self.missing) and cell_text(cell).casefold() in self.missing
        )


def parse_columns(
    columns: Sequence[Cells], options: ReadOptions, delimiter: str | None = None
) -> list[Column]:
    number_format = NumberFormat.of(filter(_may_hold_text, columns), options, delimiter)
    return [parse_column(cells, number_format) for cells in columns]


def parse_column(cells: Cells, number_format: NumberFormat) -> Column:
    column = _parse(cells, number_format)
    codes = [
        each.point
        for each in map(numeral, number_format.missing)
        if each and each.point is not None
    ]
    if column.values is not None and codes:
        column.values = np.where(np.isin(column.values, codes), np.nan, column.values)
    return column


def shown_decimal_mark(cells: Cells) -> str | None:
    """The decimal mark that a column's first numbers show beyond doubt."""
    first = first_present(cells)
    if all(map(PLAIN_NUMBER.fullmatch, map(str, first))):  # these cannot disagree, so one will do
        numerals = (numeral(cell) for cell in first if "." in str(cell))
        return "." if any(found and found.comma is None for found in numerals) else None
    return _mark_shown(map(numeral, first)) if _is_numeric(first) else None


def plain_decimal_mark(cells: Cells, number_format: NumberFormat) -> str | None:
    """The decimal mark with which a column's plain numbers are read, if nothing says otherwise."""
    by_default = "," if number_format.delimiter == ";" else "."
    assumed = None if len(number_format.shown) > 1 else min(number_format.shown, default=by_default)
    return number_format.decimal or shown_decimal_mark(cells) or assumed


def _may_hold_text(cells: Cells) -> bool:
    return not isinstance(cells, np.ndarray) or cells.dtype.kind not in "biuf"


def _parse(cells: Cells, number_format: NumberFormat) -> Column:
    if isinstance(cells, np.ndarray) and not _may_hold_text(cells):
        reason = Reason.BOOLEANS if cells.dtype.kind == "b" else None
        return Column(cells, cells.astype(np.float64, copy=False), reason)
    sample = [cell for cell in _sample(cells) if not number_format.is_missing(cell)]
    if not sample and all(map(number_format.is_missing, set(cells))):
        return Column(cells, np.full(len(cells), np.nan))
    if sample and all(cell_text(cell).casefold() in BOOLEANS for cell in sample):
        booleans = {cell: BOOLEANS.get(cell_text(cell).casefold(), np.nan) for cell in set(cells)}
        return Column(cells, np.array([booleans.get(c, np.nan) for c in cells]), Reason.BOOLEANS)
    if not _is_numeric(sample):
        return Column(cells, reason=Reason.DATES if _mostly_dates(sample) else Reason.TEXT)
    column = _parse_numbers(cells, sample, number_format)
    if not column.reason and _is_padded(sample):
        column.reason = Reason.PADDED_CODES
    return column


def _sample(cells: Cells) -> list[Cell]:
    """Cells that are not missing, from all along the column."""
    step = len(cells) // SAMPLE
    spread = first_present(cells[::step]) if step > 1 else []
    return spread if len(spread) == SAMPLE else (spread + first_present(cells))[:SAMPLE]


def first_present(cells: Cells) -> list[Cell]:
    """The first cells that are not missing, up to `SAMPLE` of them."""
    if isinstance(cells, np.ndarray) and len(cells) and cells[0] == "":
        cells = cells[cells != ""]  # much faster through a long column with little in it
    return list(islice(filterfalse(is_missing, cells), SAMPLE))


def _is_numeric(sample: Sequence[Cell]) -> bool:
    numbers = [cell for cell in sample if numeral(cell)]
    others = {cell for cell in sample if not numeral(cell)}
    # One word, however often it is repeated among varied numbers, stands for a missing value.
    enough = 2 * len(numbers) >= len(sample) or (len(others) == 1 and len(set(numbers)) > _VARIED)
    units = [found.unit for found in map(numeral, numbers) if found and found.unit]
    are_labels = len(set(units)) > 2 and 2 * len(units) > len(numbers)  # 1st, 2nd; 4A, 5B
    return enough and not are_labels and not _mostly_dates(sample)


def _mostly_dates(sample: Sequence[Cell]) -> bool:
    return 2 * sum(map(is_date, sample)) > len(sample)


def _is_padded(sample: Sequence[Cell]) -> bool:
    """Whether zeros fill the numbers to one least width: 00501, or 01, 02, ... 99, 100."""
    texts = [cell.strip() for cell in sample if isinstance(cell, str)]
    padded = [text for text in texts if ZERO_PADDED.fullmatch(text)]
    width = min(map(len, texts), default=0)
    if {len(text) for text in padded} != {width} or not all(map(str.isdigit, texts)):
        return False
    # People also write a mark or an age as 08, among 12 and 15. Codes begin at 01.
    return width > 2 or "01" in padded or 2 * len(padded) >= len(texts)


def _parse_numbers(cells: Cells, sample: Sequence[Cell], number_format: NumberFormat) -> Column:
    """As `_parse_each`, but with a short cut for the cells that are written as programs write."""
    mark = plain_decimal_mark(cells, number_format) or ""
    if 2 * np.count_nonzero(np.isnan(_plain_values(sample, mark))) > len(sample):
        return _parse_each(cells, number_format)
    blocks = (cells[start : start + _BLOCK] for start in range(0, len(cells), _BLOCK))
    values = np.concatenate([_plain_values(block, mark) for block in blocks])
    gaps = np.isnan(values)
    odd = [row for row in np.flatnonzero(gaps).tolist() if not is_missing(cells[row])]
    if not odd:
        return Column(cells, values)
    usual = np.flatnonzero(~gaps)
    enough = max(_ENOUGH, _PLAIN_PER_ODD * len(odd))
    if len(usual) <= enough:
        return _parse_each(cells, number_format)
    marked = (row for row in usual[enough:].tolist() if mark and mark in str(cells[row]))
    plain_rows = [*usual[:enough].tolist(), *islice(marked, enough)]
    rows = sorted([*odd, *plain_rows])
    part = _parse_each([cells[row] for row in rows], number_format)
    before = values[plain_rows]
    values[rows] = part.values
    changed = np.array(plain_rows)[values[plain_rows] != before].tolist()
    if part.ambiguity or not all(number_format.is_missing(cells[row]) for row in changed):
        return _parse_each(
            cells, number_format
        )  # the odd cells have changed how the others are read
    return Column(cells, values, part.reason, part.example, [rows[stray] for stray in part.strays])


def _plain_values(cells: Cells, mark: str) -> Values:
    """NaN for each cell that is more than digits, a sign, `mark` and an exponent."""
    allowed = f"-+0123456789eE {mark}"
    with suppress(TypeError, ValueError):
        if not "".join(cells).strip(allowed):  # type: ignore[arg-type]
            texts = [str(cell).replace(",", ".") for cell in cells] if mark == "," else cells
            return np.array(list(map(float, texts)))
    return np.array([_plain_value(cell, allowed) for cell in cells])


def _plain_value(cell: Cell, allowed: str) -> float:
    if not isinstance(cell, str):
        return cell
    try:
        return math.nan if not cell or cell.strip(allowed) else float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def _parse_each(cells: Cells, number_format: NumberFormat) -> Column:
    """Read each distinct cell as a numeral, by the column's usual mark, unit and symbol."""
    found = {
        cell: numeral(cell) for cell in dict.fromkeys(cells) if not number_format.is_missing(cell)
    }
    numerals = {cell: each for cell, each in found.items() if each}
    ambiguous = {cell: each for cell, each in numerals.items() if _is_ambiguous(each)}
    mark = number_format.decimal or _mark_shown(numerals.values())
    unsettled = None
    if ambiguous and not mark:
        example = next(iter(ambiguous))
        mark = _mark_assumed(number_format, ambiguous[example])
        unsettled = None if mark else example
    read = _alike(numerals, mark or ".")
    if ambiguous and not number_format.decimal:
        unsettled = unsettled or _slipped_mark(read, ambiguous)
    read |= {cell: math.inf for cell in found if _INFINITE.fullmatch(cell_text(cell))}

    values = np.array([read.get(cell, math.nan) for cell in cells])
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    strays = [row for row in gaps if cells[row] in found]
    column = Column(cells, values, strays=strays)
    if unsettled is not None:
        readings = " or ".join(cell_text(ambiguous[unsettled].value(each) or 0.0) for each in ".,")
        column.ambiguity = f"'{cell_text(unsettled)}', which may be {readings}"
    # A few strays are typing mistakes. Over a fifth of the cells, in three kinds or more, are not.
    if len(found) - len(read) > 2 and 4 * len(strays) > np.count_nonzero(~np.isnan(values)):
        column.reason, column.example = Reason.MIXED, cell_text(cells[strays[0]])[:30]
    return column


def _is_ambiguous(found: Numeral) -> bool:
    return None not in (found.point, found.comma) and found.point != found.comma


def _mark_shown(numerals: Iterable[Numeral | None]) -> str | None:
    """The decimal mark that most of the unambiguous numerals need."""
    votes = Counter(
        "." if found.comma is None else ","
        for found in numerals
        if found and None in (found.point, found.comma)
    )
    return max(".,", key=lambda mark: votes[mark]) if votes else None


def _mark_assumed(number_format: NumberFormat, example: Numeral) -> str | None:
    """The decimal mark for a column of numerals such as 1,234, which read either way."""
    if number_format.decimal:
        return number_format.decimal
    if number_format.shown:
        return min(number_format.shown) if len(number_format.shown) == 1 else None
    has_comma = abs(example.point or 0) > abs(example.comma or 0)
    if has_comma and example.symbol in ("$", "£"):
        return "."
    if number_format.delimiter == ";":
        return "," if has_comma else None
    return "." if number_format.delimiter == "," or not has_comma else None


def _alike(numerals: dict[Cell, Numeral], mark: str) -> dict[Cell, float]:
    """The values of the numerals that have the column's usual mark, unit and symbol."""
    units = Counter(found.unit for found in numerals.values())
    symbols = Counter(found.symbol for found in numerals.values() if found.symbol)
    unit = max(units, key=lambda each: (units[each], not each), default="")
    allowed = {"", *(symbol for symbol, _ in symbols.most_common(1))}
    bare = [abs(found.value(mark) or 0) for found in numerals.values() if not found.symbol]
    if "%" in allowed and 0 < max(bare, default=0) <= 1:  # 0.4 beside 50% may mean 40%
        allowed = {"%"} if symbols["%"] >= len(bare) else {""}
    return {
        cell: value
        for cell, found in numerals.items()
        if (value := found.value(mark)) is not None
        and found.unit == unit
        and found.symbol in allowed
    }


def _slipped_mark(read: dict[Cell, float], ambiguous: dict[Cell, Numeral]) -> Cell | None:
    """A cell such as 3,333 among 3.6 and 1.8, where the comma is more likely a slip."""
    grouped = [cell for cell in ambiguous if abs(read.get(cell, 0)) >= 1000]
    rest = [abs(read[cell]) for cell in read.keys() - grouped]
    if grouped and len(rest) > len(grouped) and any(value % 1 for value in rest):
        return grouped[0] if min(abs(read[cell]) for cell in grouped) > _SLIP * max(rest) else None
    return None
