"""Which columns are measurements. To leave one out takes both its name and its values."""

from __future__ import annotations

import re

import numpy as np

from kviz.data.table import Column, Table, Values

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
_COUNTER = re.compile(r"index|idx|i|n|no|nr|num|number|n°|nº|№|#|序号|row ?names?|level 0")
_UNNAMED = re.compile(r"unnamed \d+(?: \d+)?|\.\.\.1")
_ANSWER = re.compile(r"(?:cluster|class|label|target)(?: (?:id|no|number|label))?")
_CATEGORY = re.compile(
    r"(?:.* )?(?:clusters?|class(?:es|e)?|labels?|target|truth|species|variety|cultivar|group"
    r"|category|segment|outcome|diagnosis|type)|y (?:true|pred)|klasse"
)
_MEASURE = re.compile(
    r"[xyzt]|.*\b(?:age|time|dose|depth|distance|height|length|width|size|weight|score|level|price"
    r"|count|amount|value|temp|temperature|speed|floor|position|x|mm|cm|m|km|kg|g|ms|s"
    r"|(?:second|minute|hour|day|week|month|year)s?)\b.*"
)
_CALENDAR = (
    (
        re.compile(r"(?:.* )?(?<!per )(?:year|yr|jahr|année|annee|año|ano)(?: .*)?|年份?"),
        1500,
        2200,
    ),
    (re.compile(r"month"), 1, 12),
    (re.compile(r"weekday|day of week"), 0, 7),
    (re.compile(r"date|.* date|date .*|day|datum|fecha"), 20_000, 80_000),  # days since 1900
    (re.compile(r"date|.* date|date .*|day|datum|fecha"), 19_000_101, 22_001_231),
    (re.compile(r"(?:.* )?(?:date|datetime|timestamp|time stamp|epoch)"), 1e8, 1e19),
)
FEW = 10  # distinct values


def why_left_out(column: Column, table: Table) -> str | None:
    """Why a column is not clustered on unless it is asked for. None for a measurement."""
    if column.kind or column.values is None:
        return column.kind
    if table.bare:
        return None
    values = present(column.values)
    if not len(values):
        return None if column.strays else "empty"
    name = _words(column.name) if column.named else ""
    if not name and 2 * len(values) < len(table) and any(c.named for c in table.columns):
        return "unnamed and mostly empty"
    if _ANSWER.fullmatch(name):
        return "an answer, not a measurement"
    if not is_whole(values):
        return "dates" if name in ("date", "datetime", "timestamp") else None
    if _is_date(name, values, table):
        return "dates"
    if _is_row_number(name, values, column, table):
        return "row numbers"
    if _IDENTIFIER.fullmatch(name) or (
        re.fullmatch(_THING, name) and name != "s" and _distinct(values)
    ):
        return "identifiers"
    if _CATEGORY.fullmatch(name) and few_values(values, most=3 * FEW) is not None:
        return "an answer, not a measurement"
    return None


def present(values: Values) -> Values:
    finite = np.isfinite(values)
    return values if finite.all() else values[finite]


def is_whole(values: Values) -> bool:
    return all(bool((part == np.rint(part)).all()) for part in (values[:100], values))


def few_values(values: Values, most: int = FEW) -> Values | None:
    """The distinct values, if there are few and they repeat."""
    if len(set(values[:1000].tolist())) > most:
        return None
    distinct = np.unique(values)
    return distinct if len(distinct) <= min(most, len(values) - 1) else None


def counts_rows(values: Values) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _words(name: str) -> str:
    """ "CustomerID" is "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+°?", spaced.casefold())) if name.strip("#№.1") else name


def _distinct(values: Values) -> bool:
    return bool((np.diff(np.sort(values)) > 0).all())


def _is_date(name: str, values: Values, table: Table) -> bool:
    if name == "day" and any(_words(column.name) == "month" for column in table.columns):
        return True
    return any(
        pattern.fullmatch(name) and low <= values.min() and values.max() <= high
        for pattern, low, high in _CALENDAR
    )


def _is_row_number(name: str, values: Values, column: Column, table: Table) -> bool:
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
    if name.endswith("id") or re.fullmatch(r".* (?:no|nr|number|index)", name):
        return True
    others = [c for c in table.columns if c is not column and c.values is not None and not c.kind]
    if column.name == "X" and len(others) > 1:  # R's name for the row names that it reads back
        return not any(other.name == "Y" for other in others)
    is_measure = _MEASURE.fullmatch(name) or re.search(r"[(\[]", column.name)
    return is_first and len(others) > 1 and len(values) >= (30 if name else 10) and not is_measure
