"""Which kind of file this is, by its first bytes."""

from __future__ import annotations

import io
from typing import BinaryIO

import numpy as np

from kviz.data.arrays import table_from_array
from kviz.data.limits import check_size
from kviz.data.options import Options
from kviz.data.table import Table
from kviz.data.text import table_from_text
from kviz.errors import KvizError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive; Excel before 2007


def table_from_file(stream: BinaryIO, name: str, options: Options) -> Table:
    """Read a seekable `stream` from its beginning."""
    size = stream.seek(0, io.SEEK_END)
    if not size:
        raise KvizError(f"'{name}' is empty. Give a file with one point in each row.")
    check_size(size, name)
    stream.seek(0)
    signature = stream.read(6)
    stream.seek(0)
    if signature.startswith(_WORKBOOKS):
        from kviz.data.workbook import table_from_workbook

        return table_from_workbook(stream, name, options)
    if options.sheet is not None:
        raise KvizError(f"'{name}' is not a workbook, so it has no sheets. Leave out --sheet.")
    if signature == np.lib.format.MAGIC_PREFIX:
        return table_from_array(_load_array(stream, name), options)
    return table_from_text(stream, size, name, options)


def _load_array(stream: BinaryIO, name: str) -> np.ndarray:
    try:
        return np.load(stream, allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise KvizError(
            f"'{name}' is cut short, or holds Python objects. Save an array of numbers again."
        ) from error
