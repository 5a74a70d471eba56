"""Which columns are measurements, by their names and their values.

Counters and classes show in their values, whatever the language. There a name can only save a
column: an `age` or a `depth (m)` may happen to count up.
"""

from __future__ import annotations

import re

import numpy as np

from kviz.data.cells import YEARS
from kviz.data.dataset import Reason
from kviz.data.table import Column, Table, Values

# These patterns match a name as `_words` gives it.
_THING = (
    "(?:account|case|client|cust|customer|employee|invoice|item|member|obs|observation|order"
    "|participant|passenger|patient|person|player|product|record|respondent|roll|row|s|sample"
    "|serial|sl|sr|store|student|subject|ticket|transaction|user)"
)
_IDENTIFIER = re.compile(
    rf"(?:.* )?(?:id|uid|uuid|identifier|zip|zipcode|postcode|plz|fips|isbn|ean|sku|ssn)(?: \d)?"
    rf"|id .*|(?:.* )?(?<!of )code(?: number)?|{_THING} ?(?:id|no|nr|num|number|key)"
    r"|(?:tele)?phone(?: no| number)?|编号|学号|番号"
)
_COUNTER = re.compile(
    r"index|idx|i|n|no|nr|num|number|nummer|n[uú]m[eé]ro|номер|n°|nº|№|#|序号|row ?names?|level 0"
)
_UNNAMED = re.compile(r"unnamed \d+(?: \d+)?|\.\.\.1")
_ANSWER = re.compile(r"(?:cluster|class|label|target)(?: (?:id|no|number|label))?")
_CATEGORY = re.compile(
    r"(?:.* )?(?:clusters?|class(?:es|e)?|labels?|target|truth|species|variety|cultivar|group"
    r"|category|segment|outcome|diagnosis|type)|y (?:true|pred)|klasse"
)
_MEASURE = re.compile(
    r"[xyzt] ?\d?|(?:n|num) .+"
    r"|.*\b(?:age|time|dose|depth|distance|height|length|width|size|weight|score|level"
    r"|price|count|amount|value|temp|temperature|speed|floor|position|experience|tenure|duration"
    r"|income|salary|wage|pay|revenue|sales|cost"
    r"|quantity|qty|rating|mass|volume|area|radius|angle|frequency|pressure"
    r"|wavelength|feature|attribute|variable|(?:number|no) of|x|mm|cm|m|km|kg|g|ms|s"
    r"|(?:second|minute|hour|day|week|month|year)s?"
    # Age, time and depth, which most often count up, in some other languages.
    r"|alter|zeit|tiefe|âge|temps|profondeur|edad|tiempo|profundidad|idade|età|tempo|leeftijd"
    r"|wiek|возраст|время|глубина)\b.*|.*(?:年龄|年齢|时间|時間|深度|나이).*"
)
_DATE = re.compile(
    r"date|.* date|date .*|day|datum|fecha|дата|日期|日付|dob|birth ?(?:day|date)"
    r"|(?:joined|hired|created|updated|signed up)(?: on| at)?|.* since"
)
# (name, least value, greatest value) of whole numbers that are dates or parts of them.
_CALENDAR = (
    (
        re.compile(r"(?:.* )?(?<!per )(?:year|yr|jahr|année|annee|año|ano)(?: .*)?|年份?"),
        1500,
        2200,
    ),
    (re.compile(r"month"), 1, 12),
    (re.compile(r"weekday|day of week"), 0, 7),
    (_DATE, 10_000, 80_000),  # a spreadsheet's days since 1900
    (_DATE, 19_000_101, 22_001_231),  # yyyymmdd
    (re.compile(r"(?:.* )?(?:date|datetime|timestamp|time stamp|epoch)"), 1e8, 1e19),  # Unix time
)
_FEW = 10  # distinct values
_FEW_CATEGORIES = 30  # distinct values, in a column that is named like a category
_MOST_CLASSES = 50  # in a column with no name
_GLANCE = 1000  # first values, which settle most columns without a pass over the rest
_SHORT, _LONG = 4, 20  # rows that must count up for it to be more than chance, and far more
_DENSE = 0.9  # the share of its numbers that a counter keeps when some rows were deleted


def why_left_out(column: Column, table: Table) -> Reason | None:
    """Why a column is not clustered on unless it is asked for. None for a measurement."""
    if column.reason or column.values is None:
        return column.reason
    if table.is_array:
        return None
    values = finite_values(column.values)
    if not len(values):
        return None if column.strays else Reason.EMPTY
    name = _words(column.name) if column.named else ""
    if not name and 2 * len(values) < len(table) and any(c.named for c in table.columns):
        return Reason.MOSTLY_EMPTY
    if _ANSWER.fullmatch(name):
        return Reason.ANSWER
    if not is_whole(values):
        return Reason.DATES if name in ("date", "datetime", "timestamp") else None
    if _is_date(name, values, table):
        return Reason.DATES
    if not name and _is_class(values, column, table):
        return Reason.CLASSES
    if _is_named_row_number(name, values, column, table):
        return Reason.ROW_NUMBERS
    if _IDENTIFIER.fullmatch(name) or (
        re.fullmatch(_THING, name) and name != "s" and _distinct(values)
    ):
        return Reason.IDENTIFIERS
    if _CATEGORY.fullmatch(name) and few_values(values, most=_FEW_CATEGORIES) is not None:
        return Reason.ANSWER
    if _is_counter(name, values, column, table):
        are_years = YEARS[0] <= values.min() and values.max() <= YEARS[-1]
        return Reason.DATES if are_years else Reason.ROW_NUMBERS
    return None


def finite_values(values: Values) -> Values:
    finite = np.isfinite(values)
    return values if finite.all() else values[finite]


def is_whole(values: Values) -> bool:
    return all(bool((part == np.rint(part)).all()) for part in (values[:_GLANCE], values))


def few_values(values: Values, most: int = _FEW) -> Values | None:
    """The distinct values, if there are few and they repeat."""
    if len(set(values[:_GLANCE].tolist())) > most:
        return None
    distinct = np.unique(values)
    return distinct if len(distinct) <= min(most, len(values) - 1) else None


def counts_rows(values: Values) -> bool:
    """Whether the values are 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _words(name: str) -> str:
    """A name as lower-case words: "CustomerID" is "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+°?", spaced.casefold())) if name.strip("#№.1") else name


def is_named_as_measure(name: str) -> bool:
    """Whether a name is that of a common quantity, or has a unit in brackets."""
    return bool(_MEASURE.fullmatch(_words(name)) or re.search(r"[(\[]", name))


def _distinct(values: Values) -> bool:
    return bool((np.diff(np.sort(values)) > 0).all())


def _is_date(name: str, values: Values, table: Table) -> bool:
    if name == "day" and any(_words(column.name) == "month" for column in table.columns):
        return True
    return any(
        pattern.fullmatch(name) and low <= values.min() and values.max() <= high
        for pattern, low, high in _CALENDAR
    )


def _is_named_row_number(name: str, values: Values, column: Column, table: Table) -> bool:
    is_first = column is table.columns[0]
    has_header = any(other.named for other in table.columns)
    if _UNNAMED.fullmatch(name) or (not name and has_header and is_first):
        # A frame that was filtered, shuffled or stacked keeps its old row numbers.
        return values.min() >= 0
    if _COUNTER.fullmatch(name):
        rising = bool((np.diff(values) >= 0).all()) and values[0] in (0, 1) and is_first
        unbroken = np.ptp(values) == len(values) - 1 and _distinct(values)
        return name == "#" or name.startswith("row") or unbroken or (rising and len(name) > 1)
    if not counts_rows(values):
        return False
    if (
        (has_header and not name)
        or name.endswith("id")
        or re.fullmatch(r".* (?:no|nr|number|index)", name)
    ):
        return True
    # R's name for the row names that it reads back
    others = _other_numbers(column, table)
    return column.name == "X" and len(others) > 1 and not any(c.name == "Y" for c in others)


def _other_numbers(column: Column, table: Table) -> list[Column]:
    return [c for c in table.columns if c is not column and c.values is not None and not c.reason]


def _is_counter(name: str, values: Values, column: Column, table: Table) -> bool:
    """Whether the values number the rows. The fewer they are, the plainer it must be."""
    if len(values) < _SHORT or not _fills_its_range(values):
        return False
    others = _other_numbers(column, table)
    if name and (is_named_as_measure(column.name) or _is_one_of_a_series(column.name, others)):
        return False
    if all(_fills_its_range(finite_values(c.values)) for c in others if c.values is not None):
        return False  # a table of ranks, or nothing else to cluster
    is_first, is_long = column is table.columns[0], len(values) >= _LONG
    if len(name) <= 1 and not name.isdigit() and name.isascii():
        # With no name, or a letter, it may be the first coordinate of a textbook's points.
        is_plain = len(others) > 1 and len(values) >= (_LONG if name else _LONG // 2)
        return is_first and is_plain and (counts_rows(values) or is_long)
    if counts_rows(values):
        return is_first or is_long
    is_plural = name.endswith("s")  # "visits" and "rooms" count things, not rows
    return is_first and not is_plural and (is_long or _counts_on(name, values))


def _fills_its_range(values: Values) -> bool:
    """Whether the values are whole and all differ, with few numbers missing between them."""
    return bool(
        len(values) > 1
        and _DENSE * np.ptp(values) < len(values) <= np.ptp(values) + 1
        and is_whole(values)
        and _distinct(values)
    )


def _counts_on(name: str, values: Values) -> bool:
    """Whether they count up from 101 or 1001, or from 2 because the header was counted."""
    is_start = values[0] % 100 == 1 or (values[0] == 2 and name == "1")
    return is_start and bool((np.diff(values) == 1).all())


def _is_one_of_a_series(name: str, others: list[Column]) -> bool:
    """Whether a name such as V1 has a fellow such as V2."""
    stem = name.rstrip("0123456789")
    return stem not in ("", name) and any(c.name.rstrip("0123456789") == stem for c in others)


def _is_class(values: Values, column: Column, table: Table) -> bool:
    """Whether a first or last column has a few small codes, each in one run, beside decimals."""
    numeric = [c for c in table.columns if c.values is not None and not c.reason]
    if len(numeric) < 3 or column not in (numeric[0], numeric[-1]):
        return False
    runs = 1 + np.count_nonzero(np.diff(values))
    # Codes are 1, 2, 3 or -1, 1, and a class has some rows. Doses of 10, 20, 30 are measurements.
    if not 2 <= runs <= min(_MOST_CLASSES, len(values) // 2) or np.ptp(values) >= 2 * runs:
        return False
    decimals = sum(not is_whole(finite_values(c.values)) for c in numeric if c.values is not None)
    return len(np.unique(values)) == runs and 2 * decimals >= len(numeric)
