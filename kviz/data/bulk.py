"""The fast way through a large, regular file: pandas reads what the first rows have shown."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np
import pandas as pd

from kviz.data import limits
from kviz.data.footers import LOOK_BACK, find_footer
from kviz.data.grid import finish
from kviz.data.layout import Layout, find_layout
from kviz.data.numerals import MISSING, is_missing
from kviz.data.options import SPACES, Options
from kviz.data.parsing import Style, parse_column
from kviz.data.rows import Row
from kviz.data.splitting import swallows_rows
from kviz.data.table import Table

_MISSING = sorted({form(word) for word in MISSING for form in (str, str.upper)} | {"NaN", "None"})


@dataclass(frozen=True)
class Bulk:
    layout: Layout
    skipped: int  # lines above the data
    fields: int  # in a line, with any empty ones at its end
    delimiter: str
    style: Style
    decimal: str
    plain: frozenset[int]  # the columns whose numbers pandas reads just as parse_column does

    @classmethod
    def plan(cls, head: Sequence[Row], delimiter: str, options: Options) -> Bulk | None:
        if len(head) < 3:
            return None
        limits.check_shape(0, head[len(head) // 2].width)
        layout = find_layout(head, options.header, delimiter)
        body = head[layout.start : -1]  # the last may be cut short inside quotes
        if not body or any(row.is_comment for row in body):
            return None
        columns = [[row.at(position) for row in body] for position in range(layout.width)]
        style = Style.of(columns, options, delimiter)
        decimal = options.decimal or min(style.shown, default=".")
        form = re.compile(rf"[-+]?(?!0\d)\d*(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?")
        plain = frozenset(
            position
            for position in layout.numeric
            if all(is_missing(cell) or form.fullmatch(str(cell)) for cell in columns[position])
            and not parse_column(columns[position], style).doubt
            and (decimal == "." or delimiter != ",")
        )
        fields = max(layout.width, *(len(row.cells) for row in body))
        return cls(layout, body[0].line - 1, fields, delimiter, style, decimal, plain)

    def check_length(self, text: TextIO, estimate: int) -> None:
        """Refuse a file past the limits without parsing it."""
        if 2 * estimate > min(limits.MAX_POINTS, limits.MAX_VALUES // self.layout.width):
            lines = sum(block.count("\n") for block in iter(lambda: text.read(1 << 20), ""))
            limits.check_shape(lines, self.layout.width)

    def read(self, text: TextIO) -> Table | None:
        """None if the rest of the file is less regular than its first rows."""
        frame = self._frame(text)
        if frame is None:
            return None
        cells = [frame[position].to_numpy() for position in range(self.fields)]
        filled = np.flatnonzero(frame.iloc[-LOOK_BACK:].notna().any(axis=1))
        end = max(0, len(frame) - LOOK_BACK) + filled.max(initial=-1) + 1
        tail = frame.iloc[max(0, end - LOOK_BACK) : end].astype(object).fillna("").to_numpy()
        footer, notes = find_footer([Row(0, list(row)) for row in tail], self.layout)
        cells = [column[: end - footer] for column in cells]

        width = self.layout.width
        if not all(pd.isna(extra).all() for extra in cells[width:]):
            return None
        if self.delimiter == SPACES and pd.isna(cells[width - 1]).any():
            return None  # a short line, and no telling which value it lacks
        for position, column in enumerate(cells[:width]):
            if position not in self.plain:
                broken = (cell for cell in column if isinstance(cell, str) and "\n" in cell)
                if any(swallows_rows(cell, self.delimiter, width) for cell in broken):
                    return None
            elif column.dtype.kind not in "iuf":
                try:
                    cells[position] = pd.to_numeric(column)
                except (ValueError, TypeError):
                    return None
        columns = [parse_column(column, self.style) for column in cells[:width]]
        return finish(Table(columns, self.layout.notes + notes), self.layout)

    def _frame(self, text: TextIO) -> pd.DataFrame | None:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            try:
                return pd.read_csv(
                    text,
                    sep=r"\s+" if self.delimiter == SPACES else self.delimiter,
                    header=None,
                    names=range(self.fields),
                    dtype={p: object for p in range(self.fields) if p not in self.plain},
                    decimal=self.decimal if self.plain else ".",
                    na_values=_MISSING,
                    keep_default_na=False,
                    skipinitialspace=True,
                )
            except pd.errors.ParserError:
                return None
