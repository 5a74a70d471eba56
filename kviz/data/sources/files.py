"""Which kind of file this is, by its first bytes. A name is no guide to an upload or a pipe."""

from __future__ import annotations

import io
import re
import struct
from enum import Enum
from typing import BinaryIO

import numpy as np

from kviz.data.limits import check_size
from kviz.data.options import ReadOptions
from kviz.data.sources.objects import table_from_array
from kviz.data.sources.text_files import table_from_text
from kviz.data.table import NoPointsError, Table
from kviz.errors import KvizError, Message, Option

_HEAD = 1 << 20  # bytes; an ARFF file may open with pages of comments
_ARFF_KEYWORD = re.compile(rb"[\r\n][ \t]*@(relation|attribute|data)\s", re.IGNORECASE)
_OCTAVE_TEXT = re.compile(rb"(?:# Created by Octave.*\s+)?# name: \w+\r?\n# type: ")
# What `save` writes under -v7.3, -hdf5 and -binary, which SciPy does not read.
_OTHER_SAVES = {
    "a MATLAB 7.3 file": re.compile(rb"MATLAB.{118}\x00\x02IM", re.DOTALL),
    "an HDF5 file": re.compile(rb"\x89HDF\r\n"),
    "in Octave's own binary format": re.compile(rb"Octave-1-[LB]"),
}


class FileFormat(Enum):
    """The value is its name in a message."""

    TEXT = "text"
    WORKBOOK = "a workbook"
    ARFF = "ARFF"
    MATLAB = "MATLAB data"
    OCTAVE = "Octave data"
    PARQUET = "Parquet"
    NUMPY = "a NumPy array"
    BUILT_IN = "a built-in data set"


# The options that say how a file is written, and the formats on which each of them bears.
_BEARS_ON = {
    "sheet": {FileFormat.WORKBOOK, FileFormat.MATLAB, FileFormat.OCTAVE},
    # An encoding is also set for any file that was opened as text.
    "encoding": {FileFormat.TEXT, FileFormat.ARFF, FileFormat.OCTAVE},
    "delimiter": {FileFormat.TEXT},
    "header": {FileFormat.TEXT, FileFormat.WORKBOOK},
    "skip": {FileFormat.TEXT, FileFormat.WORKBOOK},
}


def table_from_file(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    """Read a seekable `stream` from its beginning."""
    size = stream.seek(0, io.SEEK_END)
    if not size:
        raise NoPointsError(f"'{name}' is empty.", "Give a file with one point in each row.")
    check_size(size, name)
    stream.seek(0)
    kind = _format(stream.read(_HEAD), name)
    stream.seek(0)
    refuse_idle_options(kind, name, options)
    match kind:  # each reader is imported on use, since most need a heavy library
        case FileFormat.WORKBOOK:
            from kviz.data.sources.workbook import table_from_workbook

            return table_from_workbook(stream, name, options)
        case FileFormat.MATLAB:
            from kviz.data.sources.matlab import table_from_mat

            return table_from_mat(stream, name, options)
        case FileFormat.PARQUET:
            from kviz.data.sources.parquet import table_from_parquet

            return table_from_parquet(stream, name, options)
        case FileFormat.NUMPY:
            return table_from_array(_load_array(stream, name), options)
        case FileFormat.ARFF:
            from kviz.data.sources.arff import table_from_arff

            return table_from_arff(stream, name, options)
        case FileFormat.OCTAVE:
            from kviz.data.sources.matlab import table_from_octave

            return table_from_octave(stream, name, options)
    return table_from_text(stream, size, name, options)


def _format(head: bytes, name: str) -> FileFormat:
    for what, signature in _OTHER_SAVES.items():
        if signature.match(head):
            raise KvizError(
                f"'{name}' is {what}, which kviz does not read.",
                "Save it again as CSV, or in MATLAB or Octave with save -v7.",
            )
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # a zip archive; Excel before 2007
        return FileFormat.WORKBOOK
    if head.startswith(np.lib.format.MAGIC_PREFIX):
        return FileFormat.NUMPY
    # The control character that opens a page or the footer tells it from a column called PAR1.
    if head.startswith(b"PAR1\x15"):
        return FileFormat.PARQUET
    # Version 5 ends its 128-byte header with a version number and a mark of the byte order.
    if head.startswith(b"MATLAB 5.0 MAT") or head[124:128] in (b"\0\1IM", b"\1\0MI"):
        return FileFormat.MATLAB
    if _is_matlab_4(head):
        return FileFormat.MATLAB
    if _OCTAVE_TEXT.match(head):
        return FileFormat.OCTAVE
    return FileFormat.ARFF if _is_arff(head) else FileFormat.TEXT


def _is_matlab_4(head: bytes) -> bool:
    """Version 4 has no signature, but opens with five integers and a variable's name."""
    size = struct.calcsize("<5I")
    if len(head) <= size:
        return False
    for order in "<>":
        code, _, _, is_complex, length = struct.unpack_from(f"{order}5I", head)
        # The code's thousands are the number format: 0 and 1 are IEEE, in either byte order.
        if code < 2000 and is_complex < 2 and re.fullmatch(rb"\w+\0", head[size : size + length]):
            return True
    return False


def _is_arff(head: bytes) -> bool:
    """Whether lines begin with two of its three keywords, in any encoding."""
    if b"@" not in head:
        return False
    ascii_only = b"\n" + head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    return len({keyword.lower() for keyword in _ARFF_KEYWORD.findall(ascii_only)}) > 1


def refuse_idle_options(kind: FileFormat, name: str, options: ReadOptions) -> None:
    for keyword, formats in _BEARS_ON.items():
        value = getattr(options, keyword)
        if value is None or kind in formats:
            continue
        option = Option(keyword, value if isinstance(value, bool) else None)
        if keyword == "sheet":
            raise KvizError(
                f"'{name}' is not a workbook, so it has no sheets.",
                Message("Leave out {}.", option),
            )
        raise KvizError(
            Message("'{}' is {}, for which {} has no meaning.", name, kind.value, option),
            "Leave it out.",
        )


def _load_array(stream: BinaryIO, name: str) -> np.ndarray:
    try:
        return np.load(stream, allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise KvizError(
            f"'{name}' is cut short, or holds Python objects.", "Save an array of numbers again."
        ) from error
