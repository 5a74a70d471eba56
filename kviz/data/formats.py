"""Which kind of file this is, by its first bytes. A name is no guide to an upload or a pipe."""

from __future__ import annotations

import io
import re
import struct
from typing import BinaryIO

import numpy as np

from kviz.data.arrays import table_from_array
from kviz.data.limits import check_size
from kviz.data.options import Options
from kviz.data.table import Table
from kviz.data.text import table_from_text
from kviz.errors import KvizError

_HEAD = 1 << 20  # bytes; an ARFF file may open with pages of comments
_ARFF_KEYWORD = re.compile(rb"[\r\n][ \t]*@(relation|attribute|data)\s", re.IGNORECASE)
_OCTAVE_TEXT = re.compile(rb"(?:# Created by Octave.*\s+)?# name: \w+\r?\n# type: ")
# What `save` writes under -v7.3, -hdf5 and -binary, which SciPy does not read.
_OTHER_SAVES = {
    "a MATLAB 7.3 file": re.compile(rb"MATLAB.{118}\x00\x02IM", re.DOTALL),
    "an HDF5 file": re.compile(rb"\x89HDF\r\n"),
    "in Octave's own binary format": re.compile(rb"Octave-1-[LB]"),
}
# The options that say how a file is written, and those of them that bear on each format.
_WRITING_OPTIONS = ("sheet", "encoding", "delimiter", "header", "skip")
_OPTIONS_OF = {
    "text": ("encoding", "delimiter", "header", "skip"),
    "a workbook": ("sheet", "header", "skip"),
    "ARFF": ("encoding",),
    "MATLAB data": ("sheet",),
    "Octave data": ("sheet", "encoding"),  # which is also set for a file opened as text
    "Parquet": (),
    "a NumPy array": (),
    "a built-in data set": (),
}


def table_from_file(stream: BinaryIO, name: str, options: Options) -> Table:
    """Read a seekable `stream` from its beginning."""
    size = stream.seek(0, io.SEEK_END)
    if not size:
        raise KvizError(f"'{name}' is empty. Give a file with one point in each row.")
    check_size(size, name)
    stream.seek(0)
    kind = _format(stream.read(_HEAD), name)
    stream.seek(0)
    refuse_idle_options(kind, name, options)
    match kind:
        case "a workbook":
            from kviz.data.workbook import table_from_workbook

            return table_from_workbook(stream, name, options)
        case "MATLAB data":
            from kviz.data.matlab import table_from_mat

            return table_from_mat(stream, name, options)
        case "Parquet":
            from kviz.data.parquet import table_from_parquet

            return table_from_parquet(stream, name, options)
        case "a NumPy array":
            return table_from_array(_load_array(stream, name), options)
        case "ARFF":
            from kviz.data.arff import table_from_arff

            return table_from_arff(stream, name, options)
        case "Octave data":
            from kviz.data.matlab import table_from_octave

            return table_from_octave(stream, name, options)
    return table_from_text(stream, size, name, options)


def _format(head: bytes, name: str) -> str:
    for what, signature in _OTHER_SAVES.items():
        if signature.match(head):
            raise KvizError(
                f"'{name}' is {what}, which kviz does not read. "
                "Save it again as CSV, or in MATLAB or Octave with save -v7."
            )
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # a zip archive; Excel before 2007
        return "a workbook"
    if head.startswith(np.lib.format.MAGIC_PREFIX):
        return "a NumPy array"
    # The control character that opens a page or the footer tells it from a column called PAR1.
    if head.startswith(b"PAR1\x15"):
        return "Parquet"
    if head.startswith(b"MATLAB 5.0 MAT") or head[124:128] in (b"\0\1IM", b"\1\0MI"):
        return "MATLAB data"
    if _is_matlab_4(head):
        return "MATLAB data"
    if _OCTAVE_TEXT.match(head):
        return "Octave data"
    return "ARFF" if _is_arff(head) else "text"


def _is_matlab_4(head: bytes) -> bool:
    """Version 4 has no signature, but opens with five integers and a variable's name."""
    for order in "<>" if len(head) > 20 else "":
        code, _, _, is_complex, length = struct.unpack_from(f"{order}5I", head)
        if code < 2000 and is_complex < 2 and re.fullmatch(rb"\w+\0", head[20 : 20 + length]):
            return True
    return False


def _is_arff(head: bytes) -> bool:
    """Whether lines begin with two of its three keywords, in any encoding."""
    if b"@" not in head:
        return False
    ascii_only = b"\n" + head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    return len({keyword.lower() for keyword in _ARFF_KEYWORD.findall(ascii_only)}) > 1


def refuse_idle_options(kind: str, name: str, options: Options) -> None:
    for option in _WRITING_OPTIONS:
        value = getattr(options, option)
        if value is None or option in _OPTIONS_OF[kind]:
            continue
        if option == "sheet":
            raise KvizError(f"'{name}' is not a workbook, so it has no sheets. Leave out --sheet.")
        flag = "--no-header" if value is False else f"--{option}"
        raise KvizError(f"'{name}' is {kind}, for which {flag} has no meaning. Leave it out.")


def _load_array(stream: BinaryIO, name: str) -> np.ndarray:
    try:
        return np.load(stream, allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise KvizError(
            f"'{name}' is cut short, or holds Python objects. Save an array of numbers again."
        ) from error
