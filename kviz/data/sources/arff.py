"""Weka's ARFF files, read by SciPy.

SciPy takes a part of the format: ASCII only, the quotes that the first row happens to show, no
space beside a value, no strings and few kinds of date. So each line reaches it in a plain form,
with text escaped, and the cells of strings and dates are set aside.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, TextIO
from urllib.parse import quote, unquote

import numpy as np
from scipy.io.arff import ArffError, loadarff

from kviz.data.dataset import Reason
from kviz.data.limits import check_shape
from kviz.data.options import ReadOptions
from kviz.data.table import Table
from kviz.data.text.decoding import decoded, from_line
from kviz.data.text.tabulate import table_from_columns
from kviz.errors import KvizError
from kviz.words import count

# Quoted text, a comment, or a character that SciPy cannot take or that `_escaped` writes.
_SPECIAL = re.compile(r"""(?<![^\s,{])(['"])((?:\\.|(?!\1)[^\\])*)\1|%.*|[^\t -~]|['"=]""")
_ATTRIBUTE = re.compile(r"@attribute\s+([^\s{]+)\s*(\{.*\}|\w+)", re.IGNORECASE)
_NUMERIC = ("numeric", "real", "integer", "int")
_SET_ASIDE = {"string": Reason.TEXT, "date": Reason.DATES}
_ESCAPE = "="  # in place of the % of a URL, which would begin a comment


@dataclass
class _Attribute:
    name: str
    declared: str  # its type, for SciPy
    reason: Reason | None = None  # why it is no measurement
    cells: list[str] | None = None  # if they are set aside


class _PlainLines(io.TextIOBase):
    """The open file that SciPy reads. It knows the line that SciPy is at."""

    def __init__(self, text: TextIO) -> None:
        self.number = 0
        self.attributes: list[_Attribute] = []
        self._lines = self._rewritten(self._filled(text))

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return next(self._lines, "")

    def _filled(self, text: TextIO) -> Iterator[str]:
        for line in text:
            self.number += 1
            if plain := _SPECIAL.sub(_escaped, line.strip("\x1a\0 \t\r\n")).strip():
                yield plain

    def _rewritten(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            if line.lower().startswith("@data"):
                break
            if line.lower().startswith("@attribute"):
                self.attributes.append(_attribute(line))
        else:
            raise KvizError("the file ends with no @data line.", "Get a whole copy.")
        for position, attribute in enumerate(self.attributes):  # SciPy needs distinct names
            yield f"@attribute a{position} {attribute.declared}\n"
        yield "@data\n"
        aside = [(p, a.cells) for p, a in enumerate(self.attributes) if a.cells is not None]
        for line in lines:
            cells = _row(line, len(self.attributes))
            for position, kept in aside:
                kept.append(_unescaped(cells[position]))
                cells[position] = "?"
            yield ",".join(cells) + "\n"


def table_from_arff(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    with decoded(stream, name, options.encoding) as (text, notes):
        _check_limits(from_line(text, 0))
        table = _table(from_line(text, 0), name, options)
    table.notes[:0] = notes
    return table


def _table(text: TextIO, name: str, options: ReadOptions) -> Table:
    lines = _PlainLines(text)
    try:
        records, _ = loadarff(lines)
    except (ArffError, ValueError) as error:
        cause, remedy = _explained(error.__cause__ or error)
        raise KvizError(
            f"Cannot read '{name}' as ARFF, at line {lines.number:,}: {cause}", remedy
        ) from error
    attributes = lines.attributes
    columns = [_cells(each, records[f"a{position}"]) for position, each in enumerate(attributes)]
    table = table_from_columns([each.name for each in attributes], columns, options)
    for column, attribute in zip(table.columns, attributes):
        column.reason = attribute.reason
    return table


def _check_limits(text: TextIO) -> None:
    rows = attributes = 0
    for line in text:
        start = line.lstrip()[:10].lower()
        attributes += start == "@attribute"
        rows += start[:1] not in "@%"
    check_shape(rows, attributes)


def _escaped(found: re.Match[str]) -> str:
    if found[0].startswith("%"):
        return ""
    text = found[0] if found[1] is None else re.sub(r"\\[nrt]|\\(.)", _backslashed, found[2])
    return quote(text, safe="?+").replace("%", _ESCAPE) or "?"


def _backslashed(found: re.Match[str]) -> str:
    return found[1] or " "


def _unescaped(text: str) -> str:
    return unquote(text.replace(_ESCAPE, "%"))


def _split(line: str) -> list[str]:
    """Weka splits at white space too, but people put it in the values between their commas."""
    cells = line.rstrip(", \t").split("," if "," in line else None)
    return [" ".join(cell.split()) for cell in cells]


def _attribute(line: str) -> _Attribute:
    parts = _ATTRIBUTE.match(line)
    name, declared = (_unescaped(parts[1]), parts[2]) if parts else ("", "")
    if declared.startswith("{"):
        values = ",".join(_split(declared[1:-1])) or "?"
        return _Attribute(name, f"{{{values}}}", Reason.CATEGORIES)
    if declared.lower() in _SET_ASIDE:
        return _Attribute(name, "numeric", _SET_ASIDE[declared.lower()], cells=[])
    if declared.lower() in _NUMERIC:
        return _Attribute(name, "numeric")
    raise KvizError(
        f"'{_unescaped(line)[:60]}' has no type that kviz reads.",
        "Give it numeric, string, date or {a,b}, and put quotes around a name with spaces.",
    )


def _row(line: str, width: int) -> list[str]:
    if line.startswith("{") or line.endswith("}"):
        raise KvizError(
            "the row is sparse or has a weight, in braces.",
            "Save the data as CSV in Weka, or apply its SparseToNonSparse filter.",
        )
    cells = _split(line)
    if len(cells) != width:
        raise KvizError(
            f"the row has {count(len(cells), 'value')} for {count(width, 'attribute')}.",
            "Correct it, with ? for a missing value, or get a whole copy if the file is cut short.",
        )
    return cells


def _explained(error: BaseException) -> tuple[str, str]:
    """A cause and a remedy. SciPy names a bad value nowhere but in the text of its error."""
    if isinstance(error, KvizError):
        return error.cause, error.remedy
    words = str(error)
    if found := re.match(r"could not convert string to float: '(.*)'", words):
        return (
            f"'{_unescaped(found[1])[:40]}' is no number.",
            "Correct it, or write ? for no value.",
        )
    if found := re.match(r"(.*) value not in ", words):
        value = _unescaped(found[1])[:40]
        return f"'{value}' is not listed in its @attribute line.", "Add it there."
    return f"{words}.", ""


def _cells(attribute: _Attribute, parsed: np.ndarray) -> np.ndarray | list[str]:
    if attribute.cells is not None:
        return attribute.cells
    if not attribute.reason:
        return parsed
    escaped = parsed.tolist()
    texts = {cell: _unescaped(cell.decode()) for cell in set(escaped)}
    return [texts[cell] for cell in escaped]
