"""Each row's final cluster as CSV: by the row's number, or beside the input's own cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import count, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kviz.data import SourceTable, is_number
from kviz.errors import Message, Option, warn
from kviz.output.signature import LABELS_HEADER
from kviz.trace.arrays import blocks

if TYPE_CHECKING:
    from kviz.trace.trace import Trace

# What a spreadsheet takes for the start of a formula. A dash alone is no formula.
_FORMULA = re.compile(r"\s*(?:[=@＝＠]|[-+－＋](?!-*\s*$))")


def write_labels(trace: Trace, path: Path) -> None:
    if trace.source is None:
        _write_by_number(trace, path)
        if trace.join_caveat:
            remedy = Message(
                "Mind that in a join, or use {}, which needs none.", Option("with_data", True)
            )
            warn(Message("{} {}", trace.join_caveat, remedy))
        return
    try:
        _write_with_data(trace, trace.source, path, "ascii")
    except UnicodeEncodeError:  # Excel reads UTF-8 as such only after a byte order mark
        _write_with_data(trace, trace.source, path, "utf-8-sig")


def repeats_input(path: Path, trace: Trace) -> bool:
    """Whether `path` holds only the rows that `trace` was read from, with some run's clusters."""
    if trace.source is None or not path.is_file():
        return False
    source = trace.source
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.reader(file, delimiter=source.delimiter)
            return next(lines, None) == _header(source) and all(
                old and new and old[:-2] == new[1] and _is_cluster(*old[-2:])
                for old, new in zip_longest(lines, _guarded_rows(source))
            )
    except (OSError, ValueError, csv.Error):
        return False


def _write_by_number(trace: Trace, path: Path) -> None:
    labels = trace.labels[-1]
    with path.open("w", encoding="ascii", newline="") as file:
        file.write(f"{LABELS_HEADER}\n")
        for part in blocks(len(labels)):
            clusters = labels[part].astype(np.int64)
            table = np.column_stack([trace.rows[part], clusters, clusters + 1])
            file.write("%d,%d,%d\n" * len(table) % tuple(table.ravel().tolist()))


def _write_with_data(trace: Trace, source: SourceTable, path: Path, encoding: str) -> None:
    clusters = np.full(trace.rows.max() + 1, -1, np.int16)
    clusters[trace.rows] = trace.labels[-1]
    by_row = clusters.tolist()
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=source.delimiter)
        writer.writerow(_header(source))
        for row, cells in _guarded_rows(source):
            cluster = by_row[row] if row < len(by_row) else -1
            writer.writerow([*cells, cluster, cluster + 1] if cluster >= 0 else [*cells, "", ""])


def _is_cluster(cluster: str, name: str) -> bool:
    return name == (str(int(cluster) + 1) if cluster else "")


def _header(source: SourceTable) -> list[str]:
    """The input's names and kviz's two, which are numbered where the input has them already."""
    taken = {name.strip().casefold() for name in source.header}
    endings = ("" if n == 1 else f"_{n}" for n in count(1))
    pairs = ([f"cluster{ending}", f"cluster_name{ending}"] for ending in endings)
    return [
        *map(escape_formula, source.header),
        *next(pair for pair in pairs if taken.isdisjoint(pair)),
    ]


def _guarded_rows(source: SourceTable) -> Iterator[tuple[int, list[str]]]:
    return ((row, [*map(escape_formula, cells)]) for row, cells in source.rows())


def escape_formula(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell
