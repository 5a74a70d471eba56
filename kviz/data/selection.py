"""A Table becomes a Dataset: choose the columns, drop incomplete rows, and account for both."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from kviz.data.dataset import Account, Dataset, Points
from kviz.data.lookup import find, find_all
from kviz.data.numerals import is_missing, spelled
from kviz.data.options import Options
from kviz.data.remarks import remarks
from kviz.data.roles import why_left_out
from kviz.data.table import Column, Table, Values
from kviz.data.truth import column_of_classes, known_classes
from kviz.data.verbatim import source_from_table
from kviz.errors import KvizError
from kviz.words import count, some

_CACHED_VALUES = 1 << 16


def select(table: Table, options: Options, name: str = "", may_drop: bool = True) -> Dataset:
    subject = f"'{name}'" if name else "The data"
    if not len(table):
        has = "column names but no rows" if table.columns and not table.bare else "no rows"
        raise KvizError(f"{subject} has {has}. Give one point in each row.")
    truth = _truth_column(table, options)
    used, left_out = _choose(table, options, truth)
    if not used:
        reasons = some([f"{column} ({why})" for column, why in left_out], 8)
        raise KvizError(
            f"{subject} has no column of measurements to cluster. Left out: {reasons or 'none'}.\n"
            "Name some with --columns, or say how the file is written with --delimiter or --skip."
        )
    values = [_numbers(column, table) for column in used]
    points, rows = _complete_rows(values, used, table, may_drop)
    if not len(rows) or (2 * len(rows) < len(table) and not options.allow_sparse):
        raise _too_sparse(values, used, table, len(rows))
    numbers = rows if table.numbers is None else table.numbers[rows]
    points.flags.writeable = numbers.flags.writeable = False
    names = tuple(column.name for column in used)
    notes = list(table.notes)
    if dropped := len(table) - len(rows) + table.all_missing:
        remedy = " --exclude leaves a column out, and keeps its rows." if len(used) > 1 else ""
        notes.append(f"The dropped rows lack {_gaps(values, used, table)}.{remedy}")
    notes += remarks(values, names) if may_drop else []
    account = Account(table.rows_read, dropped, tuple(left_out), tuple(notes))
    known = None if truth is None else known_classes(truth, rows)
    source = (table.source or source_from_table(table)) if options.with_data else None
    return Dataset(
        points, names, numbers, account, name, known, source=source, join_caveat=table.join_caveat
    )


def _truth_column(table: Table, options: Options) -> Column | None:
    if options.truth is None:
        return None
    if isinstance(options.truth, Iterable) and not isinstance(options.truth, str):
        return column_of_classes(options.truth, table)
    return table.columns[find(options.truth, [column.name for column in table.columns])]


def _choose(
    table: Table, options: Options, truth: Column | None
) -> tuple[list[Column], list[tuple[str, str]]]:
    """The columns to use, in the order asked for, and the others with their reasons."""
    names = [column.name for column in table.columns]
    excluded = set() if options.exclude is None else set(find_all(options.exclude, names))
    asked = None if options.columns is None else find_all(options.columns, names)
    for index in asked or ():
        if table.columns[index] is truth:
            raise KvizError(f"'{names[index]}' is in both --columns and --truth. Keep it in one.")
    reasons = {}
    for index, column in enumerate(table.columns):
        if column is truth:
            reasons[index] = "the known classes"
        elif index in excluded:
            reasons[index] = "excluded"
        elif asked is not None and index not in asked:
            reasons[index] = "not asked for"
        elif asked is None and (why := why_left_out(column, table)):
            reasons[index] = why
    order = range(len(names)) if asked is None else dict.fromkeys(asked)
    used = [table.columns[index] for index in order if index not in reasons]
    return used, [(names[index], why) for index, why in reasons.items()]


def _numbers(column: Column, table: Table) -> Values:
    if column.values is None:
        example = next((spelled(cell) for cell in column.cells if not is_missing(cell)), "")
        raise KvizError(
            f"Column '{column.name}' holds {column.kind}, such as '{example[:40]}', and not "
            "numbers. Leave it out of --columns, or keep it as known classes with --truth."
        )
    if column.doubt:
        raise KvizError(
            f"Column '{column.name}' has {column.doubt}. "
            "Say which with --decimal point or --decimal comma."
        )
    if column.strays:
        row, others = column.strays[0], len(column.strays) - 1
        more = f", and {count(others, 'more such cell')}" if others else ""
        raise KvizError(
            f"Column '{column.name}' has '{spelled(column.cells[row])[:40]}' in {table.place(row)}"
            f"{more}, unlike its other numbers.\n"
            "Correct it, give it to --missing to drop such rows, or --exclude the column."
        )
    return column.values


def _complete_rows(
    values: Sequence[Values], used: Sequence[Column], table: Table, may_drop: bool
) -> tuple[Points, NDArray[np.int64]]:
    points = np.empty((len(table), len(used)))
    step, all_finite = max(64, _CACHED_VALUES // len(used)), True
    for start in range(0, len(table), step):  # in blocks, since columns lie across the rows
        block = points[start : start + step]
        for position, numbers in enumerate(values):
            block[:, position] = numbers[start : start + step]
        all_finite = all_finite and bool(np.isfinite(block).all())
    if all_finite:
        return points, np.arange(len(table), dtype=np.int64)

    complete = np.ones(len(table), dtype=bool)
    for column, numbers in zip(used, values):
        finite = np.isfinite(numbers)
        refused = np.isinf(numbers) if may_drop else ~finite
        if refused.any():
            row = int(refused.argmax())
            what = "NaN" if np.isnan(numbers[row]) else "infinity"
            raise KvizError(
                f"Column '{column.name}' has {what} in {table.place(row)}, and k-means needs "
                "finite numbers. Correct or remove that row."
            )
        complete &= finite
    return points[complete], np.flatnonzero(complete).astype(np.int64, copy=False)


def _gaps(values: Sequence[Values], used: Sequence[Column], table: Table) -> str:
    """The columns with missing values, the worst first: "age (7 missing) and x (1 missing)"."""
    gaps = {c.name: table.all_missing + int(np.isnan(v).sum()) for c, v in zip(used, values)}
    worst = sorted((name for name in gaps if gaps[name]), key=lambda name: -gaps[name])
    return some([f"{name} ({gaps[name]:,} missing)" for name in worst], 6)


def _too_sparse(
    values: Sequence[Values], used: Sequence[Column], table: Table, complete: int
) -> KvizError:
    total = len(table) + table.all_missing
    go_on = f" --allow-sparse goes on with the other {complete:,}." if complete else ""
    return KvizError(
        f"{total - complete:,} of {count(total, 'row')} would be dropped for missing values. "
        f"The sparse columns are {_gaps(values, used, table)}.\n"
        f"Leave them out with --exclude, or pick others with --columns.{go_on}"
    )
