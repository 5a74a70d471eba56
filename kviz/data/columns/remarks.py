"""What looks wrong about a column that is used all the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kviz.data.cells import spelled
from kviz.data.columns.roles import counts_rows, few_values, is_named_as_measure, is_whole, present
from kviz.data.table import Values
from kviz.words import some

_ENOUGH_ROWS = 20
_MOST_REMARKS = 3  # of each kind
_NINES = (99.0, 999.0, 9999.0, 99999.0, 999999.0, 999.9, 9999.9)
_PLACEHOLDERS = frozenset({*_NINES, *(-code for code in _NINES), -99.9, -99.99, -999.25, -9, -1})
# A spreadsheet counts days from 1900. These are 1 January 2000 and 2035.
_RECENT_DAYS = (36_526, 49_310)
_FEWEST_DATES = 4


def remarks(columns: Sequence[Values], names: Sequence[str]) -> list[str]:
    counters, dates, codes = [], [], {}
    holders: dict[float, list[str]] = {}
    for values, name in zip(map(present, columns), names):
        for code in _placeholders(values):
            holders.setdefault(code, []).append(f"'{name}'")
        if len(names) == 1 or not is_whole(values):
            continue
        if _may_be_dates(values, name):
            dates.append(
                f"'{name}' may hold a spreadsheet's dates: {spelled(values[0])} would be "
                f"{np.datetime64('1899-12-30') + int(values[0])}. If so, --exclude it."
            )
        elif len(values) >= _ENOUGH_ROWS:
            distinct = few_values(values)
            if distinct is not None and 4 * len(distinct) <= len(values):
                codes[f"'{name}'"] = distinct
            elif counts_rows(values):
                counters.append(f"'{name}' counts up by one. If it numbers the rows, --exclude it.")
    placeholders = [
        f"{some(held, 6)} {'holds' if len(held) == 1 else 'hold'} {spelled(code)}. "
        f"If that means no value, give --missing={spelled(code)}."
        for code, held in holders.items()
    ]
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
            f"{some(list(codes), 6)} each hold only a few whole values, so they may be codes "
            "and not measurements. --exclude leaves them out."
        ]
    return [
        f"{name} holds only {some([spelled(value) for value in distinct])}, so it may be a code "
        "and not a measurement. --exclude leaves it out; --truth keeps it as known classes."
        for name, distinct in codes.items()
    ]
