"""pandas and polars frames and series, read without importing either library."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from kviz.data.dataset import SourceTable
from kviz.data.limits import check_shape
from kviz.data.objects import label_text, table_from_columns
from kviz.data.options import Options
from kviz.data.table import Table
from kviz.data.verbatim import source_from_columns
from kviz.errors import KvizError

OWN_INDEX = "`row` is a position in the table, and not its pandas index."


def is_frame(source: Any) -> bool:
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    is_table = any(hasattr(type(source), name) for name in ("to_frame", "columns"))
    return bool(libraries & {"pandas", "polars"}) and is_table


def table_from_frame(source: Any, options: Options) -> Table:
    kind = type(source)  # a column's name is an attribute of a pandas frame, but not of its type
    if hasattr(kind, "collect"):
        source = source.collect()
    elif hasattr(kind, "to_frame"):
        source = source.to_frame("x" if source.name in (None, "") else source.name)
    check_shape(*source.shape)
    names = list(source.columns)
    if hasattr(type(source), "iloc"):
        series = [source.iloc[:, position] for position in range(source.shape[1])]
        columns = [_pandas_values(each) for each in series]
    else:
        series = source.get_columns()
        columns = [_polars_values(each) for each in series]
    table = table_from_columns(
        names, columns, replace(options, with_data=False), may_have_asides=True
    )
    for column, each in zip(table.columns, series):
        if str(each.dtype) == "category" and not column.kind:
            column.kind = "categories"
    if (index := _index_of(source)) is not None:
        _check_order(index, _index_of(options.truth))
        table.join_caveat = "" if _counts_from_zero(index) else OWN_INDEX
    if options.with_data:
        table.source = _source(source, names, series)
    return table


def _source(frame: Any, names: list[Any], series: list[Any]) -> SourceTable:
    """The frame's own values, in which a long integer has all its digits, and its index."""
    if not hasattr(type(frame), "iloc"):
        values = [each.to_numpy().copy() if each.dtype.is_float() else each for each in series]
        return source_from_columns(list(map(label_text, names)), values)
    index = frame.index
    if any(name is not None for name in index.names) or not _counts_from_zero(index):
        names = [*("index" if name is None else name for name in index.names), *names]
        series = [*map(index.get_level_values, range(index.nlevels)), *series]
    return source_from_columns(list(map(label_text, names)), [each.array for each in series])


def _index_of(source: Any) -> Any:
    return source.index if hasattr(type(source), "iloc") else None


def _check_order(rows: Any, classes: Any) -> None:
    """pandas would pair the two by their labels, and scikit-learn by their positions."""
    if classes is None or len(classes) != len(rows) or classes.equals(rows):
        return
    if rows.nlevels == classes.nlevels and rows.isin(classes).all():
        raise KvizError(
            "truth has the frame's index, but in another order. Give truth.loc[frame.index] to "
            "pair them by index, or truth.to_numpy() to pair them by position."
        )


def _counts_from_zero(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _pandas_values(series: Any) -> Any:
    if series.dtype.kind in "iuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return series.astype(object).to_numpy(na_value=None)


def _polars_values(series: Any) -> Any:
    return series.to_numpy() if series.dtype.is_numeric() else series.to_list()
