"""The short account of a reading that commands print."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from kviz.data.dataset import Account, Points, Truth
from kviz.words import count, listing

NEARLY_ALL = 0.9


class Reading(Protocol):
    """A Dataset or a Trace."""

    @property
    def name(self) -> str: ...
    @property
    def points(self) -> Points: ...
    @property
    def columns(self) -> tuple[str, ...]: ...
    @property
    def account(self) -> Account: ...
    @property
    def truth(self) -> Truth | None: ...


def describe(data: Reading) -> list[str]:
    """Rows read and dropped, columns used and left out, and any notes: one line each."""
    account = data.account
    rows = f"Read {count(account.rows_read, 'row')}" + (f" from {data.name}" if data.name else "")
    if account.rows_dropped:
        rows += f"; dropped {account.rows_dropped:,} with missing values, leaving "
        rows += f"{len(data.points):,}"
    lines = [f"{rows}.", f"Using {count(len(data.columns), 'column')}: {some(data.columns)}."]
    if data.truth is not None:
        lines.append(f"Known classes, from {data.truth.column}: {some(data.truth.classes)}.")
    by_reason: dict[str, list[str]] = {}
    for column, why in account.left_out:
        by_reason.setdefault(why, []).append(column)
    if by_reason:
        groups = (f"{some(columns, 6)} ({why})" for why, columns in by_reason.items())
        lines.append(f"Left out: {'; '.join(groups)}.")
    return [*lines, *account.notes]


def scale_note(points: Points, columns: Sequence[str]) -> str | None:
    """A word of advice when one column all but decides the distances, or else None."""
    if len(columns) < 2:
        return None
    variances = [float(column.var()) for column in points.T]
    total, largest = sum(variances), max(variances)
    if not largest > NEARLY_ALL * total:
        return None
    share = "over 99%" if largest > 0.99 * total else f"{largest / total:.0%}"
    return (
        f"'{columns[variances.index(largest)]}' carries {share} of the variance, so it all but "
        "decides the clusters. --standardize gives each column the same weight."
    )


def some(items: Sequence[str], most: int = 12) -> str:
    """A listing that stays short: "a, b, c and 40 more"."""
    if len(items) <= most + 1:
        return listing(items)
    return listing([*items[:most], f"{len(items) - most:,} more"])
