"""Columns of cells become numbers, by the conventions that their own cells show."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from kviz.data.numerals import Cell, Numeral, is_date, is_missing, numeral, spelled
from kviz.data.options import Options
from kviz.data.table import Cells, Column, Values

SAMPLE = 100
_FLAGS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_INFINITE = re.compile(r"[-+]?(?:inf(?:inity)?|∞)", re.IGNORECASE)
_PADDED = re.compile(r"0\d+")
_NOT_PLAIN = re.compile(r"[^-+0-9.eE ]")


@dataclass(frozen=True)
class Style:
    """What is known of how a table writes its numbers."""

    decimal: str | None  # as the caller gave it
    shown: frozenset[str]  # the decimal marks that its columns show beyond doubt
    delimiter: str | None
    missing: frozenset[str]  # the caller's words for a missing value

    @classmethod
    def of(cls, columns: Iterable[Cells], options: Options, delimiter: str | None = None) -> Style:
        marks = (_mark_shown(map(numeral, s)) for s in map(_sample, columns) if _is_numeric(s))
        shown = frozenset(mark for mark in marks if mark)
        return cls(options.decimal, shown, delimiter, options.missing_words)

    def is_missing(self, cell: Cell) -> bool:
        return is_missing(cell) or (bool(self.missing) and spelled(cell).casefold() in self.missing)


def parse_columns(
    columns: Sequence[Cells], options: Options, delimiter: str | None = None
) -> list[Column]:
    style = Style.of(filter(_may_hold_text, columns), options, delimiter)
    return [parse_column(cells, style) for cells in columns]


def parse_column(cells: Cells, style: Style) -> Column:
    column = _parse(cells, style)
    codes = [each.point for each in map(numeral, style.missing) if each and each.point is not None]
    if column.values is not None and codes:
        column.values = np.where(np.isin(column.values, codes), np.nan, column.values)
    return column


def _may_hold_text(cells: Cells) -> bool:
    return not isinstance(cells, np.ndarray) or cells.dtype.kind not in "biuf"


def _parse(cells: Cells, style: Style) -> Column:
    if isinstance(cells, np.ndarray) and not _may_hold_text(cells):
        kind = "true or false" if cells.dtype.kind == "b" else ""
        return Column(cells, cells.astype(np.float64, copy=False), kind)
    sample = [cell for cell in _sample(cells) if not style.is_missing(cell)]
    if not sample and all(map(style.is_missing, cells)):
        return Column(cells, np.full(len(cells), np.nan))
    if sample and all(spelled(cell).casefold() in _FLAGS for cell in sample):
        flags = [_FLAGS.get(spelled(cell).casefold(), np.nan) for cell in cells]
        return Column(cells, np.array(flags), "true or false")
    if not _is_numeric(sample):
        return Column(cells, kind="dates" if _mostly_dates(sample) else "text")
    values = _plain_values(cells, sample, style)
    column = _parse_each(cells, style) if values is None else Column(cells, values)
    if not column.kind and _is_padded(sample):
        column.kind = "codes with leading zeros"
    return column


def _sample(cells: Cells) -> list[Cell]:
    """Cells that are not missing, from all along the column."""
    step = len(cells) // SAMPLE
    spread = chain(cells[::step], cells) if step > 1 else cells
    return list(islice((cell for cell in spread if not is_missing(cell)), SAMPLE))


def _is_numeric(sample: Sequence[Cell]) -> bool:
    numbers = [cell for cell in sample if numeral(cell)]
    others = {cell for cell in sample if not numeral(cell)}
    # One word, however often it is repeated among varied numbers, stands for a missing value.
    enough = 2 * len(numbers) >= len(sample) or (len(others) == 1 and len(set(numbers)) > 5)
    units = [found.unit for found in map(numeral, numbers) if found and found.unit]
    are_labels = len(set(units)) > 2 and 2 * len(units) > len(numbers)  # 1st, 2nd; 4A, 5B
    return enough and not are_labels and not _mostly_dates(sample)


def _mostly_dates(sample: Sequence[Cell]) -> bool:
    return 2 * sum(map(is_date, sample)) > len(sample)


def _is_padded(sample: Sequence[Cell]) -> bool:
    """Whether zeros fill the numbers to one least width: 00501, or 01, 02, ... 99, 100."""
    texts = [cell.strip() for cell in sample if isinstance(cell, str)]
    padded = [text for text in texts if _PADDED.fullmatch(text)]
    width = min(map(len, texts), default=0)
    if {len(text) for text in padded} != {width} or not all(map(str.isdigit, texts)):
        return False
    # People also write a mark or an age as 08, among 12 and 15. Codes begin at 01.
    return width > 2 or "01" in padded or 2 * len(padded) >= len(texts)


def _plain_values(cells: Cells, sample: Sequence[Cell], style: Style) -> Values | None:
    """The short cut for cells that are all written as a program writes them."""
    if style.decimal == "," or _mark_shown(map(numeral, sample)) != ".":
        marked = any(isinstance(cell, str) and "." in cell for cell in cells)
        if marked and _mark_assumed(style, Numeral(1.234, 1234.0)) != ".":
            return None
    if _NOT_PLAIN.search("".join(cell for cell in cells if isinstance(cell, str))):
        return None
    try:
        return np.array([math.nan if cell == "" else float(cell) for cell in cells])
    except ValueError:
        return None


def _parse_each(cells: Cells, style: Style) -> Column:
    found = {cell: numeral(cell) for cell in dict.fromkeys(cells) if not style.is_missing(cell)}
    numerals = {cell: each for cell, each in found.items() if each}
    two_faced = {cell: each for cell, each in numerals.items() if _is_two_faced(each)}
    mark = style.decimal or _mark_shown(numerals.values())
    doubted = None
    if two_faced and not mark:
        example = next(iter(two_faced))
        mark = _mark_assumed(style, two_faced[example])
        doubted = None if mark else example
    read = _alike(numerals, mark or ".")
    if two_faced and not style.decimal:
        doubted = doubted or _slipped_mark(read, two_faced)
    read |= {cell: math.inf for cell in found if _INFINITE.fullmatch(spelled(cell))}

    values = np.array([read.get(cell, math.nan) for cell in cells])
    strays = [row for row, cell in enumerate(cells) if cell in found and cell not in read]
    column = Column(cells, values, strays=strays)
    if doubted is not None:
        readings = " or ".join(spelled(two_faced[doubted].value(each) or 0.0) for each in ".,")
        column.doubt = f"'{spelled(doubted)}', which may be {readings}"
    if len(found) - len(read) > 2 and 4 * len(strays) > np.count_nonzero(~np.isnan(values)):
        column.kind = f"numbers mixed with text such as '{spelled(cells[strays[0]])[:30]}'"
    return column


def _is_two_faced(found: Numeral) -> bool:
    return None not in (found.point, found.comma) and found.point != found.comma


def _mark_shown(numerals: Iterable[Numeral | None]) -> str | None:
    """The decimal mark that most of the telling numerals need."""
    votes = Counter(
        "." if found.comma is None else ","
        for found in numerals
        if found and None in (found.point, found.comma)
    )
    return max(".,", key=lambda mark: votes[mark]) if votes else None


def _mark_assumed(style: Style, example: Numeral) -> str | None:
    """The decimal mark for a column of numerals such as 1,234, which read either way."""
    if style.decimal:
        return style.decimal
    if style.shown:
        return min(style.shown) if len(style.shown) == 1 else None
    has_comma = abs(example.point or 0) > abs(example.comma or 0)
    if has_comma and example.symbol in ("$", "£"):
        return "."
    if style.delimiter == ";":
        return "," if has_comma else None
    return "." if style.delimiter == "," or not has_comma else None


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


def _slipped_mark(read: dict[Cell, float], two_faced: dict[Cell, Numeral]) -> Cell | None:
    """A cell such as 3,333 among 3.6 and 1.8, where the comma is more likely a slip."""
    grouped = [cell for cell in two_faced if abs(read.get(cell, 0)) >= 1000]
    rest = [abs(read[cell]) for cell in read.keys() - grouped]
    if grouped and len(rest) > len(grouped) and any(value % 1 for value in rest):
        return grouped[0] if min(abs(read[cell]) for cell in grouped) > 50 * max(rest) else None
    return None
