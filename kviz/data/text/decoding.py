"""Bytes become text."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO, TextIO

from kviz.data.table import NoPointsError
from kviz.errors import KvizError, Message, Option

# No detector tells other code pages from these on a short header.
_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
_WESTERN = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}
_BLOCK = 1 << 16  # bytes; a multiple of 4, so that UTF-16 and UTF-32 stay aligned

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_NUL_PADDING = re.compile(r"\0{2,}(?=[,;\t|\n])|[\0\x1a]+\Z")
_OPENING = 4096  # characters that are searched for signs of binary data
_MOST_AT_ONCE, _MOST_DIFFERENT = 2, 4  # control characters in text: in two lines, and in all
_BYTE_ORDER_MARKS = ("\ufeff", "ï»¿")  # as it is, and UTF-8's as Windows-1252 shows it


@contextmanager
def decoded(
    stream: BinaryIO, name: str, encoding: str | None
) -> Iterator[tuple[TextIO, list[str]]]:
    """The text of a seekable `stream`, which stays open, and a note if its encoding is a guess."""
    text, notes = _opened(stream, name, encoding)
    try:
        yield text, notes
    except UnicodeError as error:
        raise KvizError(
            f"Cannot read '{name}' as {text.encoding}.",
            Message("Try another {}.", Option("encoding")),
        ) from error
    finally:
        text.detach()


def _opened(
    stream: BinaryIO, name: str, encoding: str | None
) -> tuple[io.TextIOWrapper, list[str]]:
    chosen = encoding or _encoding_of(stream)
    stream.seek(0)
    try:
        text = io.TextIOWrapper(stream, chosen, errors="replace")
    except LookupError as error:
        raise KvizError(f"Unknown encoding '{encoding}'.", "Try utf-8, cp1251 or gbk.") from error
    if encoding:
        return text, []
    if _is_binary(text.read(_OPENING)):
        text.detach()
        cause = f"'{name}' is not a table: it holds binary data."
        unpack = "Unpack it if it is compressed, or save it as CSV, xlsx, Parquet or npy."
        remedy = Message(
            "{}\nIf it is UTF-16 text with no byte order mark, give {}.",
            unpack,
            Option("encoding", "utf-16-le"),
        )
        raise NoPointsError(cause, remedy, finding=f"{cause} {unpack}")
    text.seek(0)
    if chosen in _UNICODE:
        return text, []
    note = Message(
        "Assumed the encoding {}, since the file is not valid UTF-8. "
        "If names look garbled, give {}, such as cp1251, cp932, gbk or utf-8.",
        _WESTERN[chosen],
        Option("encoding"),
    )
    return text, [note]


def _encoding_of(stream: BinaryIO) -> str:
    from charset_normalizer import from_bytes

    stream.seek(0)
    blocks = iter(lambda: stream.read(_BLOCK), b"")
    non_ascii = b"".join(block for block in blocks if not block.isascii())
    # The library ranks by likeness to prose, and so would take "€1,£2" in UTF-8 for Windows-1252.
    # With one character to rank and no threshold, the first encoding that fits every byte wins.
    match = from_bytes(
        non_ascii,
        cp_isolation=[*_UNICODE, *_WESTERN],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    assert match is not None  # Latin-1 fits any bytes
    return match.encoding


def _is_binary(opening: str) -> bool:
    """Text may have a stray control character in each line. Binary data has many, and at once."""
    opening = _NUL_PADDING.sub("", opening)
    at_once = _CONTROL.findall("".join(opening.split("\n")[:2]))
    return len(at_once) > _MOST_AT_ONCE or len(set(_CONTROL.findall(opening))) > _MOST_DIFFERENT


def from_line(text: TextIO, skipped: int) -> TextIO:
    """`text`, set to go on after its first `skipped` lines, and after any byte order mark."""
    text.seek(0)
    opening = text.read(3)
    text.seek(0)
    text.read(sum(len(mark) for mark in _BYTE_ORDER_MARKS if opening.startswith(mark)))
    for _ in islice(iter(text.readline, ""), skipped):
        pass
    return text
