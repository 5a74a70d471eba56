"""What is said of one history, and of a folder of them."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from kviz.data import Dataset
from kviz.errors import as_flag, worded
from kviz.output import StrPath, check_output, write_text
from kviz.story.narrate.summary import TextTable
from kviz.trace import Trace
from kviz.trace.arrays import Floats
from kviz.trace.files.labels_csv import escape_formula

Status = Literal["follows", "departs", "undecided", "unreadable"]

HEADER = ("name", "verdict", "iteration", "cause")


@dataclass(frozen=True, eq=False)
class Verdict:
    """True only if the history follows Lloyd's algorithm."""

    status: Status  # only a folder's submissions are "unreadable"
    trace: Trace | None  # the history, right or wrong, with any renumbering undone
    report: str = field(repr=False)
    summary: str = ""  # the cause, the remedy or a remark, for a table
    iteration: int | None = None  # the first that departs, from 1; 0 is the start
    expected: Floats | None = None  # (k, d), in the order of `given`
    given: Floats | None = None
    mistake: str | None = None  # the likely cause, where just one explains the whole history

    @property
    def ok(self) -> bool:
        return self.status == "follows"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.report


@dataclass(frozen=True, eq=False)
class Verdicts(Mapping[str, Verdict]):
    """A folder's verdicts, by each submission's path within it. True only if all follow."""

    _verdicts: dict[str, Verdict]
    data: Dataset  # the points that all were judged on
    skipped: tuple[str, ...] = ()  # other files, such as a notebook beside a history
    _inputs: tuple[Path, ...] = ()

    def __getitem__(self, name: str) -> Verdict:
        return self._verdicts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._verdicts)

    def __len__(self) -> int:
        return len(self._verdicts)

    @property
    def ok(self) -> bool:
        return all(self.values())

    def __bool__(self) -> bool:
        return self.ok

    @property
    def table(self) -> TextTable:
        totals = Counter(verdict.status for verdict in self.values())
        title = ", ".join(f"{status} {total:,}" for status, total in totals.most_common())
        rows = (
            (name, each.status, "" if each.iteration is None else str(each.iteration), each.summary)
            for name, each in self.items()
        )
        return TextTable(f"Verdicts: {title}", HEADER, tuple(rows))

    def save(self, path: StrPath, *, force: bool = False) -> Path:
        """Write the table as .csv."""
        target = check_output(path, (".csv",), self.data.path, *self._inputs, force=force)
        stream = io.StringIO()
        for row in (HEADER, *self.table.rows):  # worded as the command line's, whoever saves it
            csv.writer(stream).writerow(escape_formula(worded(cell, as_flag)) for cell in row)
        text = stream.getvalue()
        # Excel reads UTF-8 as such only after a byte order mark.
        write_text(target, text if text.isascii() else f"\ufeff{text}")
        return target

    def __repr__(self) -> str:
        table = self.table
        rows = (table.header, *table.rows)
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([table.title, *lines])

    def _repr_html_(self) -> str:
        return self.table._repr_html_()
