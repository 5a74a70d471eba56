"""What looks wrong about a column that is used all the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kviz.data.cells import cell_text
from kviz.data.columns.roles import (
    counts_rows,
    few_values,
    finite_values,
    is_named_as_measure,
    is_whole,
)
from kviz.data.table import Values
from kviz.errors import Message, Option
from kviz.words import some

_ENOUGH_ROWS = 20  # for a pattern in a column to be more than chance
_ROWS_PER_CODE = 4  # at least, on average, if a column's few values are codes
_MOST_REMARKS = 3  # of each kind
# What instruments and surveys write in place of a missing value.
_NINES = (99.0, 999.0, 9999.0, 99999.0, 999999.0, 999.9, 9999.9)
_PLACEHOLDERS = frozenset({*_NINES, *(-code for code in _NINES), -99.9, -99.99, -999.25, -9, -1})
_DAY_ZERO = "1899-12-30"  # from which a spreadsheet counts days
_RECENT_DAYS = (36_526, 49_310)  # 1 January 2000 and 2035
_FEWEST_DATES = 4

_EXCLUDE, _EXCLUDE_IT = Option("exclude"), Option("exclude", target="it")


def remarks(columns: Sequence[Values], names: Sequence[str]) -> list[str]:
    """Notes on columns that may hold codes, placeholders, dates or row numbers."""
    counters, dates, codes = [], [], {}
    holders: dict[float, list[str]] = {}
    for values, name in zip(map(finite_values, columns), names):
        for code in _placeholders(values):
            holders.setdefault(code, []).append(f"'{name}'")
        if len(names) == 1 or not is_whole(values):
            continue
        if _may_be_dates(values, name):
            dates.append(_dates_remark(name, values[0]))
        elif len(values) >= _ENOUGH_ROWS:
            distinct = few_values(values)
            if distinct is not None and _ROWS_PER_CODE * len(distinct) <= len(values):
                codes[f"'{name}'"] = distinct
            elif counts_rows(values):
                counters.append(_counter_remark(name))
    placeholders = [_placeholder_remark(held, code) for code, held in holders.items()]
    kinds = (_codes_remark(codes), placeholders, dates, counters)
    return [note for kind in kinds for note in kind[:_MOST_REMARKS]]


def _placeholders(values: Values) -> list[float]:
    """The usual codes for "no value" that lie far beyond all the other values."""
    found = []
    for extreme in (np.min, np.max):
        while len(values) and (code := float(extreme(values))) in _PLACEHOLDERS:
            rest = values[values != code]
            if not _stands_apart(code, len(values) - len(rest), rest):
                break
            found.append(code)
            values = rest
    return found


def _stands_apart(code: float, repeats: int, rest: Values) -> bool:
    """Whether a `code` that occurs `repeats` times is too far from the `rest` to be one of them.

    A code of -99 or less has no other value beyond its half. A positive one is over three times
    every other value. -1 or -9 lies over four usual steps below values that are never negative.
    """
    if code <= -99:
        return not np.any((rest > code) & (rest < code / 2))
    if not len(rest) or (code < 999 and repeats == 1 and len(rest) < _ENOUGH_ROWS):
        return False  # one −1 or 99 among a few values is an ordinary number
    if code > 0:
        return bool(3 * np.abs(rest).max() < code)
    steps = np.diff(np.unique(rest))
    return bool(len(steps) > 1 and rest.min() >= 0 and rest.min() - code > 4 * np.median(steps))


def _may_be_dates(values: Values, name: str) -> bool:
    """Salaries and prices of this size are mostly named so, or round, or more widely spread."""
    return (
        len(values) >= _FEWEST_DATES
        and _RECENT_DAYS[0] <= values.min() < values.max() <= _RECENT_DAYS[1]
        and np.mean(values % 10 == 0) <= 0.5
        and not is_named_as_measure(name)
    )


def _codes_remark(codes: dict[str, Values]) -> list[str]:
    if len(codes) > 1:
        return [
            Message(
                "{} each hold only a few whole values, so they may be codes and not measurements. "
                "{} leaves them out.",
                some(list(codes), 6),
                _EXCLUDE,
            )
        ]
    return [
        Message(
            "{} holds only {}, so it may be a code and not a measurement. "
            "{} leaves it out; {} keeps it as known classes.",
            name,
            some([cell_text(value) for value in distinct]),
            _EXCLUDE,
            Option("truth"),
        )
        for name, distinct in codes.items()
    ]


def _placeholder_remark(names: Sequence[str], code: float) -> str:
    verb = "holds" if len(names) == 1 else "hold"
    missing = Option("missing", int(code) if code.is_integer() else code)
    template = "{} {} {}. If that means no value, give {}."
    return Message(template, some(names, 6), verb, cell_text(code), missing)


def _dates_remark(name: str, days: float) -> str:
    date = np.datetime64(_DAY_ZERO) + int(days)
    template = "'{}' may hold a spreadsheet's dates: {} would be {}. If so, {}."
    return Message(template, name, cell_text(days), str(date), _EXCLUDE_IT)


def _counter_remark(name: str) -> str:
    return Message("'{}' counts up by one. If it numbers the rows, {}.", name, _EXCLUDE_IT)
