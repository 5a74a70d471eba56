"""The variables in a MATLAB file, through SciPy, or in Octave's text. Each is loaded on use."""

from __future__ import annotations

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any, BinaryIO, Literal

import numpy as np

from kviz.data.limits import check_size
from kviz.errors import KvizError

_NUMBERS = re.compile(r"double|single|u?int\d+|logical|sparse")
_HEADER, _TAG = 128, 8  # bytes that open a version 5 file, and each variable in it
_MATRIX, _COMPRESSED = 14, 15  # the types in such a tag
_VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # integers, floats and Unicode
_FLAGS = (6, 8)  # a tag for 8 bytes of unsigned integers
_OCTAVE_VARIABLE = re.compile(
    rb"# name: (\w+)\s+# type: (?:global )?([\w ]+)\s+"
    rb"(?:# rows: (\d+)\s+# columns: (\d+)\s([^#]*)|# ndims: \d+\s+([\d ]+)\s([^#]*))?"
)
_OCTAVE_MATRIX = re.compile(rb"(?:(?:float|bool|u?int\d+) )?matrix")


class Content(Enum):
    """What a variable holds. The value is its name in a message."""

    NUMBERS = "numbers"
    TEXT = "text"
    STRUCT = "struct"
    OBJECT = "object"


_CONTENTS = {"char": Content.TEXT, "cell": Content.TEXT, "struct": Content.STRUCT}


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    shape: tuple[int, ...]  # for an array of characters, only the number of its rows
    content: Content
    load: Callable[[], np.ndarray]
    description: str = ""  # for a message, if there is more to say than `content`

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """SciPy and NumPy meet a damaged file with a dozen kinds of error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except KvizError:
        raise
    except Exception as error:
        raise KvizError(
            f"Cannot read '{name}' as a MATLAB or Octave file: it is damaged or cut short.",
            "Get a whole copy, or save it again with save -v7.",
        ) from error


def variables_in(stream: BinaryIO, name: str) -> list[Variable]:
    """The variables, with a struct's fields in its place under names such as `data.X`."""
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    def load(part: BinaryIO, variable: str, size: int) -> np.ndarray:
        check_size(size, name)
        with _reading(name):
            return _plain(loadmat(part, variable_names=[variable])[variable])

    variables: list[Variable] = []
    with _reading(name):
        is_version_4 = matfile_version(stream)[0] == 0
        for part, size in [(stream, 0)] if is_version_4 else _one_file_each(stream):
            try:
                listed = whosmat(part)
            except TypeError:  # MATLAB's tables, strings and categoricals have no shape
                if is_version_4:
                    raise
                listed = [("a table or the like", (), "object")]
            for label, shape, declared in listed:
                is_numeric = _NUMBERS.fullmatch(declared)
                content = Content.NUMBERS if is_numeric else _CONTENTS.get(declared, Content.OBJECT)
                if min(shape, default=0) < 0 or (is_numeric and len(shape) < 2):
                    raise ValueError(f"{label} has the shape {shape}")
                if not label.startswith("__"):
                    variable = Variable(label, shape, content, partial(load, part, label, size))
                    variables += _fields(variable, name)
    return variables


def _one_file_each(stream: BinaryIO) -> Iterator[tuple[BinaryIO, int]]:
    """Each variable as a file of its own, so that an odd one spoils no other, and its full size."""
    header = stream.read(_HEADER)
    tags = struct.Struct("<2I" if header.endswith(b"IM") else ">2I")  # a type and a size
    while tag := stream.read(_TAG):
        kind, size = tags.unpack(tag)
        body = stream.read(size)
        if len(body) < size:
            raise EOFError
        if kind == _COMPRESSED:
            _, size = tags.unpack(zlib.decompressobj().decompress(body, _TAG))
        else:
            _check_types(body, tags)
        yield io.BytesIO(header + tag + body), size


def _check_types(body: bytes, tags: struct.Struct) -> None:
    """SciPy ends the process at an unknown type. Only compressed data has a checksum."""
    at = 0
    while at + _TAG <= len(body):
        kind, size = tags.unpack_from(body, at)
        # A matrix holds its parts, each with a tag, and the first of them is its flags.
        is_matrix = kind == _MATRIX and (not size or tags.unpack_from(body, at + _TAG) == _FLAGS)
        if kind > 0xFFFF:  # a small value lies in its tag, and its size in the type's upper half
            kind, size = kind & 0xFFFF, 0
        if not is_matrix and kind not in _VALUE_TYPES:
            raise ValueError(f"unknown type {kind}")
        at += _TAG if is_matrix else _TAG + size + -size % _TAG


def _plain(value: Any) -> np.ndarray:
    """A full array for a sparse one, and text or numbers for the cells of a cell array."""
    if hasattr(value, "toarray"):
        value.tocsc().check_format()
        return value.toarray()
    if value.dtype != object:
        return value
    items = [cell.item() if getattr(cell, "size", 0) == 1 else None for cell in value.ravel()]
    return np.array(
        [item if isinstance(item, str | int | float) else None for item in items], object
    )


def _fields(variable: Variable, name: str) -> Iterator[Variable]:
    if variable.content is not Content.STRUCT or variable.shape != (1, 1):
        yield variable
        return

    def load(value: Any) -> np.ndarray:
        with _reading(name):
            return _plain(value)

    record = variable.load()
    for label in record.dtype.names or ():
        value = record[label].item()
        if value.dtype.kind in "biufc":
            content = Content.NUMBERS
        else:
            content = Content.TEXT if value.dtype.kind in "UO" else Content.STRUCT
        field = Variable(f"{variable.name}.{label}", value.shape, content, partial(load, value))
        yield from _fields(field, name)


def variables_in_text(text: bytes, name: str) -> list[Variable]:
    """The variables in what Octave's `save` writes by default. Only full matrices can be loaded."""

    def load(body: bytes, shape: tuple[int, ...], order: Literal["C", "F"]) -> np.ndarray:
        with _reading(name):
            return np.loadtxt(body.replace(b"NA", b"nan").splitlines()).reshape(shape, order=order)

    variables = []
    for label, declared, rows, columns, by_row, sizes, by_column in _OCTAVE_VARIABLE.findall(text):
        shape = tuple(map(int, (rows, columns) if rows else sizes.split()))
        loader = partial(load, by_row or by_column, shape, "C" if rows else "F")
        if len(shape) > 1 and _OCTAVE_MATRIX.fullmatch(declared):
            variables.append(Variable(label.decode(), shape, Content.NUMBERS, loader))
        elif declared != b"scalar":
            description = f"{declared.decode()} as text, which needs save -v7"
            variables.append(Variable(label.decode(), shape, Content.OBJECT, loader, description))
    return variables
