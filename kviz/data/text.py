"""Text files: decode them, then read them as JSON or as a delimited table."""

from __future__ import annotations

import io
import re
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO, TextIO

from kviz.data.delimiters import find_delimiter
from kviz.data.grid import table_from_rows
from kviz.data.layout import LOOK_AHEAD
from kviz.data.options import Options
from kviz.data.records import table_from_json
from kviz.data.splitting import check_quotes, split
from kviz.data.table import Table
from kviz.errors import KvizError

LARGE = 1_000_000  # bytes; below this, importing pandas takes longer than it saves
_TELLING = 50  # lines

# Left to choose among all it knows, chardet misreads short Windows-1252 headers.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = ("ascii", *_UNICODE, "cp1252")
_JSON = re.compile(r'\s*(?:\[\s*[\[{]|\{\s*"|\[[-+\d.,eE\s]*(?:\]\s*)?$)')
# What a download link often gives in place of the data.
_STAND_INS = {
    "a web page": re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE),
    "a Git LFS pointer": re.compile(r"version https://git-lfs"),
}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def table_from_text(stream: BinaryIO, size: int, name: str, options: Options) -> Table:
    text = _decoded(stream, name, options.encoding)
    try:
        opening = text.read(1000).lstrip("\ufeff")
        text.seek(0)
        for what, pattern in _STAND_INS.items():
            if pattern.match(opening):
                raise KvizError(f"'{name}' is {what}, not a table. Download the raw data file.")
        if PurePath(name).suffix.lower() in (".json", ".jsonl", ".ndjson") or _JSON.match(opening):
            return table_from_json(text.read(), name, options)
        return _delimited(text, size, options)
    except UnicodeError as error:
        raise KvizError(
            f"Cannot read '{name}' as {text.encoding}. Try another --encoding."
        ) from error
    finally:
        text.detach()


def _decoded(stream: BinaryIO, name: str, encoding: str | None) -> io.TextIOWrapper:
    if encoding is None:
        import chardet

        head = stream.read(LARGE)
        encoding = chardet.detect(head, max_bytes=LARGE, include_encodings=_ENCODINGS)["encoding"]
        stream.seek(0)
    if encoding is None:
        raise KvizError(
            f"'{name}' is not a table: it holds binary data. "
            "Unpack it if it is compressed, or save it as CSV, xlsx, JSON or npy."
        )
    encoding = "utf-8" if encoding == "ascii" else encoding  # only the head was seen
    try:
        return io.TextIOWrapper(stream, encoding, errors="replace")
    except LookupError as error:
        raise KvizError(f"Unknown encoding '{encoding}'. Try utf-8, cp1251 or gbk.") from error


def _delimited(text: TextIO, size: int, options: Options) -> Table:
    skipped, delimiter = options.skip or 0, options.delimiter
    hint = _EXCEL_HINT.fullmatch(text.readline().lstrip("\ufeff"))
    if hint:
        skipped, delimiter = max(skipped, 1), delimiter or hint[1]
    head = _head(_from_line(text, skipped))
    # In a large file the head's first lines hold any header, and its last ones are surely data.
    telling = head[:_TELLING] + head[_TELLING:][-_TELLING:] if size > LARGE else head
    delimiter = delimiter or find_delimiter(telling, options.decimal)
    if size > LARGE:
        from kviz.data.bulk import Bulk

        bulk = Bulk.plan(split(head, delimiter, skipped), delimiter, options)
        if bulk is not None:
            bulk.check_length(
                _from_line(text, bulk.skipped), size * len(head) // len("".join(head))
            )
            table = bulk.read(_from_line(text, bulk.skipped))
            if table is not None:
                return table
    rows = split(_from_line(text, skipped), delimiter, skipped)
    check_quotes(rows, delimiter)
    return table_from_rows(rows, options, delimiter)


def _from_line(text: TextIO, skipped: int) -> TextIO:
    text.seek(0)
    if text.read(1) != "\ufeff":  # a codec that the caller named may leave it in
        text.seek(0)
    for _ in islice(iter(text.readline, ""), skipped):
        pass
    return text


def _head(text: TextIO) -> list[str]:
    lines = text.readlines(LARGE // 20)
    return lines[:LOOK_AHEAD] + list(islice(text, max(0, 30 - len(lines))))
