"""What looks wrong about a column that is used all the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kviz.data.account import some
from kviz.data.numerals import spelled
from kviz.data.roles import counts_rows, few_values, is_whole, present
from kviz.data.table import Values

_ENOUGH_ROWS = 20
_MOST_REMARKS = 3
_PLACEHOLDERS = (-99.0, -999.0, -9999.0, -99.9, -999.9, -99999.0)


def remarks(columns: Sequence[Values], names: Sequence[str]) -> list[str]:
    notes, codes = [], {}
    for values, name in zip(map(present, columns), names):
        if len(values) < _ENOUGH_ROWS:
            break
        if len(names) > 1 and is_whole(values):
            distinct = few_values(values)
            if distinct is not None and 4 * len(distinct) <= len(values):
                codes[f"'{name}'"] = distinct
            elif counts_rows(values):
                notes.append(f"'{name}' counts up by one. If it numbers the rows, --exclude it.")
        lowest = values.min()
        if lowest in _PLACEHOLDERS and not np.any((values > lowest) & (values < lowest / 2)):
            code = spelled(lowest)
            notes.append(f"'{name}' holds {code}. If that means no value, give --missing={code}.")
    return [*_codes_remark(codes), *notes[:_MOST_REMARKS]]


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
