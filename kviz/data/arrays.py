"""Arrays and lists of numbers, in which every column is a coordinate."""

from __future__ import annotations

from typing import Any

import numpy as np

from kviz.data.limits import check_shape
from kviz.data.objects import table_from_columns
from kviz.data.options import Options
from kviz.data.table import Table
from kviz.errors import KvizError


def table_from_array(source: Any, options: Options) -> Table:
    array = _as_array(source)
    if array.dtype.names:
        names = array.dtype.names
        return table_from_columns(names, [array[name].ravel() for name in names], options)
    if array.ndim == 0:
        raise KvizError(
            f"Cannot read points from a value of type {type(source).__name__}. "
            "Give an array, a list, a data frame, a path or a built-in name."
        )
    if array.ndim > 2:
        raise KvizError(
            f"The array has shape {array.shape}, but points are the rows of a table. "
            "Reshape it to (points, columns)."
        )
    if array.ndim == 1:
        array = array[:, np.newaxis]
    check_shape(*array.shape)
    if array.dtype.kind not in "biufOU":
        raise KvizError(f"Cannot cluster values of type {array.dtype}. Give real numbers.")
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    d = array.shape[1]
    axes = list("xyz"[:d]) if d <= 3 else [f"x{position + 1}" for position in range(d)]
    table = table_from_columns(axes, list(array.T), options)
    table.bare = True
    return table


def _as_array(source: Any) -> np.ndarray:
    if np.ma.isMaskedArray(source) and source.dtype.kind in "biuf":
        return np.ma.filled(source.astype(float), np.nan)
    if hasattr(source, "toarray"):  # scipy.sparse
        check_shape(source.shape[0], source.shape[-1])
        return source.toarray()
    try:
        array = np.asarray(source)
    except ValueError as error:
        raise KvizError(_uneven(source)) from error
    # Beside text, NumPy turns numbers into text too.
    return np.asarray(source, dtype=object) if array.dtype.kind == "U" else array


def _uneven(rows: Any) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    odd = next((row for row, length in enumerate(lengths) if length != lengths[0]), None)
    if odd is None:
        return "The rows are not all flat lists of numbers. Give one such list for each point."
    return (
        f"Row {odd + 1:,} has length {lengths[odd]}, but row 1 has length {lengths[0]}. "
        "Give every point the same number of values."
    )
