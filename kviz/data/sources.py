"""Any source of data becomes a Dataset."""

from __future__ import annotations

import csv
import os
from pathlib import Path
from typing import Any

import numpy as np

from kviz.data.builtin import BUILT_INS
from kviz.data.dataset import Account, Dataset, Truth
from kviz.errors import KvizError


def read(
    source: Any,
    *,
    columns: Any = None,
    exclude: Any = None,
    truth: Any = None,
    sheet: Any = None,
    encoding: Any = None,
    n: Any = None,
    delimiter: Any = None,
    decimal: Any = None,
    header: Any = None,
    skip: Any = None,
) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if not isinstance(source, str | os.PathLike):
        points = np.array(source, dtype=float)
        points = points.reshape(len(points), -1)
        if not np.isfinite(points).all():
            raise KvizError("The data holds NaN or infinity. Remove those rows.")
        d = points.shape[1]
        points.flags.writeable = False
        names = tuple("xyz"[:d]) if d <= 3 else tuple(f"x{i + 1}" for i in range(d))
        return Dataset(points, names, np.arange(len(points)), Account(len(points)))
    path = Path(source)
    if path.is_file():
        return _dataset(
            _columns(path.read_bytes()), truth, name=path.name, path=str(path.resolve())
        )
    if source not in BUILT_INS:
        raise KvizError(f"There is no file '{source}'.")
    built_in = BUILT_INS[str(source)]
    table = built_in.generate(n) if built_in.generated else _columns(built_in.content())
    return _dataset(table, truth, name=built_in.title, natural_k=built_in.k)


def read_bytes(content: bytes, name: str, **options: Any) -> Dataset:
    return _dataset(_columns(content), options.get("truth"), name=name)


def _columns(content: bytes) -> dict[str, Any]:
    return {name: cells for name, *cells in zip(*csv.reader(content.decode().splitlines()))}


def _dataset(table: dict[str, Any], truth: Any, **about: Any) -> Dataset:
    numbers, left_out = {}, []
    for name, cells in table.items():
        try:
            numbers[name] = np.array([np.nan if c == "NA" else c for c in cells], dtype=float)
        except ValueError:
            left_out.append((name, "text"))
    points = np.column_stack(list(numbers.values()))
    rows = np.flatnonzero(np.isfinite(points).all(axis=1))
    known = None
    if truth is not None:
        classes, codes = np.unique(np.array(table[truth])[rows], return_inverse=True)
        known = Truth(truth, tuple(map(str, classes)), codes.astype(np.int32))
    account = Account(len(points), len(points) - len(rows), tuple(left_out))
    return Dataset(points[rows], tuple(numbers), rows, account, truth=known, **about)
