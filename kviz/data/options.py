"""What a caller can say about how to read a source."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Key = str | int  # a column's name, or its position from 1
Keys = Key | Iterable[Key]


@dataclass(frozen=True, eq=False)
class Options:
    columns: Keys | None = None
    exclude: Keys | None = None
    truth: Key | Iterable[Any] | None = None
    sheet: Key | None = None
    encoding: str | None = None
    n: int | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
