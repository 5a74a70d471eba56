"""pandas and polars frames and series, read without importing either library."""

from __future__ import annotations

from typing import Any

import numpy as np

from kviz.data.limits import check_shape
from kviz.data.objects import table_from_columns
from kviz.data.options import Options
from kviz.data.table import Table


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
    if hasattr(type(source), "iloc"):
        series = [source.iloc[:, position] for position in range(source.shape[1])]
        columns = [_pandas_values(each) for each in series]
    else:
        series = source.get_columns()
        columns = [_polars_values(each) for each in series]
    table = table_from_columns(list(source.columns), columns, options)
    for column, each in zip(table.columns, series):
        if str(each.dtype) == "category" and not column.kind:
            column.kind = "categories"
    return table


def _pandas_values(series: Any) -> Any:
    if series.dtype.kind in "iuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return series.astype(object).to_numpy(na_value=None)


def _polars_values(series: Any) -> Any:
    return series.to_numpy() if series.dtype.is_numeric() else series.to_list()
