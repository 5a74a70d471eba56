"""The report of a reading, as the lines that commands print and Python warns of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from kviz.data.dataset import Points, ReadReport, Truth
from kviz.words import count, some

NEARLY_ALL = 0.9
_SAMPLE = 200_000  # values; enough to tell each column's share of the variance

# Nobody expects these to be clustered on.
_EXPECTED = ("text", "known classes", "the known classes", "excluded", "not asked for")


class Reading(Protocol):
    """A Dataset or a Trace."""

    @property
    def name(self) -> str: ...
    @property
    def points(self) -> Points: ...
    @property
    def columns(self) -> tuple[str, ...]: ...
    @property
    def account(self) -> ReadReport: ...
    @property
    def truth(self) -> Truth | None: ...


def describe(data: Reading) -> list[str]:
    """Rows read and dropped, columns used and left out, and any notes: one line each."""
    account = data.account
    rows = f"Read {count(account.rows_read, 'row')}" + (f" from {data.name}" if data.name else "")
    if account.rows_dropped:
        rows += f"; dropped {account.rows_dropped:,} with missing values, leaving "
        rows += f"{len(data.points):,}"
    elif len(data.points) < account.rows_read:
        rows += f", which hold {count(len(data.points), 'point')}"
    lines = [f"{rows}.", f"Using {count(len(data.columns), 'column')}: {some(data.columns)}."]
    if data.truth is not None:
        lines.append(f"Known classes, from {data.truth.column}: {some(data.truth.classes)}.")
    return [*lines, *_left_out(account.left_out), *account.notes]


def surprises(account: ReadReport) -> list[str]:
    """The parts of an account that a caller may not expect: one line each."""
    lines = []
    if account.rows_dropped:
        lines.append(f"Dropped {count(account.rows_dropped, 'row')} with missing values.")
    unexpected = [(column, why) for column, why in account.left_out if why not in _EXPECTED]
    return [*lines, *_left_out(unexpected), *account.notes]


def _left_out(columns: Sequence[tuple[str, str]]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column, why in columns:
        by_reason.setdefault(why, []).append(column)
    groups = [f"{some(names, 6)} ({why})" for why, names in by_reason.items()]
    return [f"Left out: {'; '.join(groups)}."] if groups else []


def scale_note(points: Points, columns: Sequence[str]) -> str | None:
    """A word of advice when one column all but decides the distances, or else None."""
    if len(columns) < 2:
        return None
    # At random, since rows may repeat a pattern that an even stride would fall in with.
    wanted = max(_SAMPLE // len(columns), 1000)
    if len(points) > wanted:
        points = points[np.random.default_rng(0).integers(len(points), size=wanted)]
    variances = points.var(axis=0).tolist()
    total, largest = sum(variances), max(variances)
    if not largest > NEARLY_ALL * total:
        return None
    share = "over 99%" if largest > 0.99 * total else f"{largest / total:.0%}"
    return (
        f"'{columns[variances.index(largest)]}' carries {share} of the variance, so it all but "
        "decides the clusters. --standardize gives each column the same weight."
    )
