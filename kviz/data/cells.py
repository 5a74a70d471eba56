"""One cell: a number as people write it, a missing value, a date or other text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Cell = str | float  # workbooks, JSON and frames hold true numbers beside text; NaN is missing

_CONTROLS = "".join(map(chr, [*range(0x20), 0x7F]))
PADDING = f" \u00a0\u3000\ufeff{_CONTROLS}"  # what a cell loses at its ends
_UNSEEN = str.maketrans(_CONTROLS, " " * len(_CONTROLS), "\0\ufeff")
_UNSEEN |= dict.fromkeys(range(0x80, 0xA0), ord("\ufffd"))  # controls from a wrong encoding

YEARS = range(1800, 2101)  # whole numbers that may well be years

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat", "null", "none", "nil", "\\n"}
    | {"missing", "unknown", "nd", "n.d.", "n/d", "k.a.", "?", "??", "*", ":", ".", "..", "..."}
    | {"…", "-", "--", "---", "–", "—", "−", "#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!"}
    | {"#num!", "#name?", "#null!"}
)

ZERO_PADDED = re.compile(r"0\d+")

_CURRENCY = r"(?:(?:US|[RACS]|AU|CA|NZ|HK)?\$|[¢-¥₠-₿]|USD|EUR|GBP|CHF|INR|JPY|Rs\.?)"
_GAP = "[ '’\u00a0\u2009\u202f]"
_WORD = r"[^\W\d_¹²³¼-¾⁰-⁹]+[²³]?"
_LOOKALIKES = str.maketrans("−–‐‑－＋．，％＄￥０１２３４５６７８９", "-----+.,%$¥0123456789")
_NUMERAL = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])?\s*(?P<currency>{_CURRENCY})?\s*(?P<inner>[-(])?"
    rf"(?P<digits>[.,]?[0-9]+(?:[.,][0-9]+|{_GAP}[0-9]{{3}})*\.?)(?P<power>[eE][-+]?[0-9]+)?"
    r"(?P<after>-)?\s*"
    rf"(?:(?P<symbol>[%‰°]|{_CURRENCY})|(?P<unit>°?{_WORD}(?:/{_WORD})?\.?))?(?P<close>\))?"
)
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")  # as programs write numbers
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY}\s*-|-\s*{_CURRENCY}")
_WRITTEN_WITH = {
    # Groups of two before the last are Indian: 12,34,567.
    decimal: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?:(?:[{group}]\d{{2}})*|(?:[{group}]\d{{3}})*)"
        rf"[{group}]\d{{3}}|[1-9]\d{{0,2}}(?:{_GAP}\d{{3}})+)(?:[{decimal}](?P<fraction>\d*))?"
    )
    for decimal, group in (".,", ",.")
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d\d(?:\d\d)?)(?:[ T].*)?|\d{4}-(?:\d\d|Q\d)"
    rf"|\d\d?:\d\d(?::.*| ?[ap]m)?|\d\d?[- ]{_MONTH}(?:[-, ]+\d+)?|{_MONTH}[- ]\d[\d, ]*",
    re.IGNORECASE,
)
Cells = Sequence[Cell] | NDArray


class Numeral(NamedTuple):
    """A cell that reads as a number. "1,234" is 1234 or 1.234, by the decimal mark."""

    point: float | None  # its value if the decimal mark is a point; None if it cannot be
    comma: float | None  # and if it is a comma
    symbol: str = ""  # $, % and their kin, which people write on some cells only
    unit: str = ""  # letters, which change the meaning unless every cell has them

    def value(self, decimal: str) -> float | None:
        return self.point if decimal == "." else self.comma


def is_missing(cell: Cell) -> bool:
    return cell.strip().casefold() in MISSING if isinstance(cell, str) else cell != cell


def is_number(cell: Cell) -> bool:
    """Whether a cell is a number beyond doubt. "100m" and "3P" may as well be names."""
    if isinstance(cell, str) and PLAIN_NUMBER.fullmatch(cell):  # a short cut for the commonest
        return True
    found = numeral(cell)
    return found is not None and not found.unit


def is_text(cell: Cell) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and _DATE.fullmatch(cell.strip()) is not None


def numeral(cell: Cell) -> Numeral | None:
    if not isinstance(cell, str):
        return Numeral(cell, cell) if cell == cell else None
    return _written_numeral(cell)


@lru_cache(maxsize=4096)  # a file's first rows are looked at many times
def _written_numeral(cell: str) -> Numeral | None:
    text = cell.strip() if cell.isascii() else cell.strip().translate(_LOOKALIKES)
    parts = _NUMERAL.fullmatch(text)
    if parts is None:
        return Numeral(0.0, 0.0) if _ACCOUNTING_ZERO.fullmatch(text) else None
    signs = [mark for mark in parts.group("open", "sign", "inner", "after") if mark]
    if len(signs) > 1 or ("(" in signs) != bool(parts["close"]):
        return None
    sign = "-" if signs and signs != ["+"] else ""
    point, comma = (_value(sign, parts["digits"], parts["power"] or "", mark) for mark in ".,")
    if point is None and comma is None:
        return None
    return Numeral(point, comma, parts["currency"] or parts["symbol"] or "", parts["unit"] or "")


def _value(sign: str, digits: str, power: str, decimal: str) -> float | None:
    parts = _WRITTEN_WITH[decimal].fullmatch(digits)
    if parts is None:
        return None
    whole = parts["whole"]
    if whole and not whole.isdigit():
        if power:
            return None
        whole = re.sub(r"\D", "", whole)
    return float(f"{sign}{whole}.{parts['fraction'] or 0}{power}")


def cell_text(cell: Cell) -> str:
    """A cell as a name or a class: 1960.0 is "1960", and white space is tidied."""
    if isinstance(cell, str):
        return " ".join(cell.translate(_UNSEEN).split())
    return "" if cell != cell else repr(float(cell)).removesuffix(".0")


def as_cell(value: Any) -> Cell:
    """A value from Python, JSON or a workbook as a float, or else as trimmed text."""
    if isinstance(value, str):
        return str(value).strip(PADDING)
    if isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, Real | Decimal) and not isinstance(value, np.timedelta64):
        try:
            return float(value)
        except OverflowError:
            return math.inf
    return "" if value is None else str(value)


def as_cells(values: Iterable[Any]) -> Cells:
    if isinstance(values, np.ndarray) and values.ndim == 1:
        if values.dtype.kind in "biuf":
            return values
        if values.dtype.kind in "MmS":
            return values.astype(str).tolist()
    return [as_cell(value) for value in values]


def label_text(label: Any) -> str:
    """A frame's name for a column, which need not be a string."""
    if isinstance(label, str):
        return label
    parts = label if isinstance(label, tuple) else (label,)  # the levels of a pandas MultiIndex
    return " ".join(cell_text(as_cell(part)) for part in parts).strip()


def as_text(value: Any) -> str:
    """A value as it was written, untrimmed. A missing one is empty."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    is_nan = isinstance(value, float | np.floating | np.datetime64) and value != value
    is_absent = value is None or type(value).__name__ in ("NAType", "NaTType")  # pandas' own
    return "" if is_nan or is_absent else str(value)
