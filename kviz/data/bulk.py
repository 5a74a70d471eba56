"""The fast way through a large, regular file: pandas reads what the first rows have shown."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np
import pandas as pd

from kviz.data import limits
from kviz.data.footers import LOOK_BACK, find_footer
from kviz.data.grid import finish, is_aside
from kviz.data.layout import Layout, find_layout
from kviz.data.numerals import MISSING, is_missing
from kviz.data.options import SPACES, Options
from kviz.data.parsing import SAMPLE, Style, parse_column
from kviz.data.rows import Row, filled_rows
from kviz.data.splitting import swallows_rows
from kviz.data.table import Column, Table

_MISSING = sorted({form(word) for word in MISSING for form in (str, str.upper)} | {"NaN", "None"})
_SWAP = str.maketrans(",.", ".,")


@dataclass(frozen=True)
class Bulk:
    layout: Layout
    skipped: int  # lines above the data
    fields: int  # in a line, with any empty ones at its end
    delimiter: str
    style: Style
    decimal: str
    plain: frozenset[int]  # the columns whose numbers pandas reads just as parse_column does
    repetitive: frozenset[int]  # the columns with few different cells

    @classmethod
    def plan(cls, head: Sequence[Row], delimiter: str, options: Options) -> Bulk | None:
        if len(head) < 3 or not delimiter.isascii():
            return None
        limits.check_shape(0, head[len(head) // 2].width)
        layout = find_layout(head, options.header, delimiter)
        body = head[layout.start : -1][:SAMPLE]  # the last may be cut short inside quotes
        if not body or any(is_aside(row, layout) for row in body):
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
        repetitive = frozenset(p for p, c in enumerate(columns) if 4 * len(set(c)) < len(c))
        fields = max(layout.width, *(len(row.cells) for row in body))
        return cls(layout, body[0].line - 1, fields, delimiter, style, decimal, plain, repetitive)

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
        width = self.layout.width
        end, notes = self._end_of_data(frame)
        frame = frame.iloc[:end]
        if frame.iloc[:, width:].notna().to_numpy().any():
            return None
        if self.delimiter == SPACES and frame[width - 1].hasnans:
            return None  # a short line, and no telling which value it lacks
        columns = []
        for position in range(width):
            read = self._numbers if position in self.plain else self._text
            column = read(frame, position)
            if column is None:
                return None
            columns.append(column)
        return finish(Table(columns, self.layout.notes + notes), self.layout)

    def _end_of_data(self, frame: pd.DataFrame) -> tuple[int, list[str]]:
        rows = _rows(frame.iloc[-LOOK_BACK:])
        footer, notes = find_footer(rows, self.layout)
        return (rows[-footer - 1].line + 1 if rows else len(frame)), notes

    def _text(self, frame: pd.DataFrame, position: int) -> Column | None:
        series = frame[position]
        texts = series.cat.categories if series.dtype == "category" else series.dropna()
        broken = (
            [cell for cell in texts if "\n" in cell] if "\n" in "".join(texts.to_numpy()) else []
        )
        if any(swallows_rows(cell, self.delimiter, self.layout.width) for cell in broken):
            return None
        return parse_column(series.to_numpy(), self.style)

    def _numbers(self, frame: pd.DataFrame, position: int) -> Column | None:
        series = frame[position]
        if series.dtype.kind in "iuf":
            return parse_column(series.to_numpy(), self.style)
        # One odd cell makes pandas keep many as text. Only the odd ones need a closer look.
        cells = series.to_numpy(dtype=object)
        if self.decimal == ",":
            series = series.map(
                lambda cell: cell.translate(_SWAP) if isinstance(cell, str) else cell
            )
        values = np.array(pd.to_numeric(series, errors="coerce"), dtype=np.float64)
        odd = np.flatnonzero(np.isnan(values) & series.notna().to_numpy())
        if any(is_aside(row, self.layout) for row in _rows(frame.iloc[odd])):
            return None
        usual = np.flatnonzero(~np.isnan(values))[: max(SAMPLE, 5 * len(odd))]
        rows = np.union1d(odd, usual)
        part = parse_column(cells[rows], self.style)
        if part.values is None:
            return None
        values[rows] = part.values
        kept = parse_column(values, self.style).values  # without the caller's missing codes
        return Column(cells, kept, strays=rows[part.strays].tolist(), doubt=part.doubt)

    def _frame(self, text: TextIO) -> pd.DataFrame | None:
        # Given a path, pandas reads on all cores, but it counts lines in its own way: only a
        # lone header line is safely skipped.
        path = getattr(text, "name", None)
        by_path = path is not None and self.skipped <= 1 and text.newlines in ("\n", "\r\n")
        as_text = set(range(self.fields)) - self.plain
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            try:
                return pd.read_csv(
                    os.path.abspath(str(path)) if by_path else text,
                    skiprows=self.skipped if by_path else 0,
                    compression=None,
                    encoding=text.encoding,
                    encoding_errors="replace",
                    sep=r"\s+" if self.delimiter == SPACES else self.delimiter,
                    header=None,
                    names=range(self.fields),
                    dtype={p: "category" if p in self.repetitive else object for p in as_text},
                    decimal=self.decimal if self.plain else ".",
                    na_values=_MISSING,
                    keep_default_na=False,
                    skipinitialspace=True,
                )
            except pd.errors.ParserError:
                return None


def _rows(frame: pd.DataFrame) -> list[Row]:
    """Rows whose `line` is their index in the frame."""
    cells = frame.astype(object).fillna("").to_numpy().tolist()
    return list(filled_rows(zip(frame.index, cells)))
