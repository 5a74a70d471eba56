"""Any source of data becomes a Dataset."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import IO, Any

import numpy as np

from kviz.data import limits
from kviz.data.arrays import table_from_array
from kviz.data.builtin import BUILT_INS
from kviz.data.dataset import Dataset
from kviz.data.formats import refuse_idle_options, table_from_file
from kviz.data.frames import is_frame, table_from_frame
from kviz.data.options import Key, Keys, Options
from kviz.data.records import table_from_mapping, table_from_records
from kviz.data.selection import select
from kviz.errors import KvizError
from kviz.output import as_path


def read(
    source: Any,
    *,
    columns: Keys | None = None,
    exclude: Keys | None = None,
    truth: Key | Iterable[Any] | None = None,
    sheet: Key | None = None,
    encoding: str | None = None,
    n: int | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    missing: str | float | Iterable[str | float] | None = None,
    allow_sparse: bool = False,
    with_data: bool = False,
) -> Dataset:
    """Read a path, "-", an open file, a built-in name, a list, an array or a frame.

    columns, exclude: names or positions from 1, as a list or as one string with commas.
    truth: the column of known classes, or a sequence with one class for each row.
    sheet: a workbook's sheet, by name or position from 1.
    encoding: needed only beyond UTF-8, UTF-16, UTF-32 and Windows-1252.
    n: how many points a generated data set has.
    delimiter: one character, or "comma", "semicolon", "tab", "space" or "none".
    decimal: "point" or "comma".
    header: whether the table's first row names its columns.
    skip: how many lines at the top to ignore.
    missing: more words or numbers that stand for a missing value.
    allow_sparse: go on even if most rows are dropped for missing values.
    with_data: keep the input's own rows as text, in `Dataset.source`.
    """
    if isinstance(source, Dataset):
        return source
    options = Options(
        columns=columns,
        exclude=exclude,
        truth=truth,
        sheet=sheet,
        encoding=encoding,
        n=n,
        delimiter=delimiter,
        decimal=decimal,
        header=header,
        skip=skip,
        missing=missing,
        allow_sparse=allow_sparse,
        with_data=with_data,
    )
    if isinstance(source, str) and source in BUILT_INS and not os.path.isfile(source):
        return read_built_in(source, options)
    _refuse_n(options)
    if isinstance(source, str) and source == "-":
        return _read_standard_input(options)
    if isinstance(source, str | os.PathLike):
        return _read_path(os.fsdecode(source), options)
    if not is_frame(source) and hasattr(source, "read"):
        return _read_open_file(source, options)
    return _read_object(source, options)


def read_bytes(content: bytes, name: str, **options: Any) -> Dataset:
    """Read a file's content, with `read`'s options. `name` is never opened or looked up."""
    checked = Options(**options)
    _refuse_n(checked)
    return _read_content(content, name, checked)


def numeric_columns(content: bytes, name: str, **options: Any) -> tuple[str, ...]:
    """The columns that `read_bytes` could be asked for, even if its own choice would fail."""
    table = table_from_file(io.BytesIO(content), name, Options(**options))
    return tuple(
        column.name
        for column in table.columns
        if column.values is not None and np.isfinite(column.values).any()
    )


def _refuse_n(options: Options) -> None:
    if options.n is not None:
        raise KvizError("--n sizes only generated data sets, such as blobs. Leave it out here.")


def read_built_in(name: str, options: Options | None = None) -> Dataset:
    """Unlike `read`, this never prefers a file of that name."""
    built_in, options = BUILT_INS[name], options or Options()
    refuse_idle_options("a built-in data set", name, options)
    if built_in.generated:
        table = table_from_mapping(built_in.generate(options.n), options)
    else:
        _refuse_n(options)
        own = replace(options, encoding="utf-8", delimiter=",")
        table = table_from_file(io.BytesIO(built_in.content()), built_in.title, own)
    table.columns[-1].kind = "known classes"
    return replace(select(table, options, built_in.title), natural_k=built_in.k)


def _read_path(given: str, options: Options) -> Dataset:
    path = as_path(given)
    try:
        if path.is_dir():
            raise KvizError(f"'{given}' is a folder. Name a data file.")
        with path.open("rb") as stream:
            if not path.is_file():  # a pipe, as from the shell's <(...)
                return _read_stream(stream, path.name, options)
            table = table_from_file(stream, path.name, options)
    except FileNotFoundError as error:
        raise _not_found(given, path) from error
    except OSError as error:
        raise KvizError(
            f"Cannot read '{given[:200]}': {error.strerror}. Check the name and its permissions."
        ) from error
    return replace(select(table, options, path.name), path=str(path.resolve()))


def _not_found(given: str, path: Path) -> KvizError:
    if "://" in given:
        return KvizError(f"kviz does not download '{given}'. Save the file, and give its path.")
    beside = (
        os.listdir(path.parent) if path.parent.is_dir() and os.access(path.parent, os.R_OK) else []
    )
    near = get_close_matches(path.name, [*beside, *BUILT_INS], n=1, cutoff=0.7)
    hint = f"Did you mean '{near[0]}'?" if near else "`kviz datasets` lists the built-in ones."
    return KvizError(f"There is no file or data set '{given}'. {hint}")


def _read_standard_input(options: Options) -> Dataset:
    if sys.stdin is None or sys.stdin.isatty():
        raise KvizError("'-' reads standard input, but nothing is piped in. Name a file instead.")
    return _read_stream(getattr(sys.stdin, "buffer", sys.stdin), "standard input", options)


def _read_open_file(stream: IO[Any], options: Options) -> Dataset:
    path = getattr(stream, "name", None)
    if not isinstance(path, str) or not os.path.isfile(path):
        return _read_stream(stream, "the open file", options)
    dataset = _read_stream(stream, os.path.basename(path), options)
    return replace(dataset, path=os.path.realpath(path))


def _read_stream(stream: IO[Any], name: str, options: Options) -> Dataset:
    content = io.BytesIO()
    try:
        while block := stream.read(1 << 20):
            if isinstance(block, str):
                block, options = block.encode(errors="replace"), replace(options, encoding="utf-8")
            content.write(block)
            limits.check_size(content.tell(), name)
    except KvizError:
        raise
    except (OSError, ValueError) as error:
        raise KvizError(f"Cannot read '{name}': {error}. Open it with mode 'rb'.") from error
    return _read_content(content.getvalue(), name, options)


def _read_content(content: bytes, name: str, options: Options) -> Dataset:
    return select(table_from_file(io.BytesIO(content), name, options), options, name)


def _read_object(source: Any, options: Options) -> Dataset:
    if is_frame(source):
        return select(table_from_frame(source, options), options)
    if isinstance(source, Mapping):
        return select(table_from_mapping(source, options), options)
    if isinstance(source, Iterator):
        source = list(source)
    if isinstance(source, list | tuple) and source and isinstance(source[0], Mapping):
        return select(table_from_records(source, options), options)
    table = table_from_array(source, options)
    return select(table, options, may_drop=not table.bare)
