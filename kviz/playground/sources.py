"""Where a setup's data came from, so that it can be read again with other columns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kviz.data import Dataset, numeric_columns, read, read_bytes


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    columns: tuple[str, ...]  # those that can be chosen
    read: Callable[[list[str]], Dataset]
    values: int  # about how many it keeps in memory


def held(data: Dataset) -> Source:
    """Points with no file behind them."""

    def narrowed(columns: list[str]) -> Dataset:
        points = data.points.take([data.columns.index(name) for name in columns], axis=1)
        points.flags.writeable = False
        return replace(data, points=points, columns=tuple(columns))

    return Source(data.name, data.columns, narrowed, data.points.size)


def uploaded(content: bytes, name: str) -> Source:
    return Source(
        name,
        numeric_columns(content, name),
        lambda columns: read_bytes(content, name, columns=columns),
        len(content) // 8,
    )


def given(data: Dataset, reading: Mapping[str, Any] | None) -> Source:
    """The command's data. `reading` holds the options of `read` that it was read with."""
    if reading is None or data.path is None or not data.account.rows_dropped:
        return held(data)
    return Source(
        data.name,
        data.columns,
        lambda columns: read(data.path, **{**reading, "columns": columns}),
        0,
    )
