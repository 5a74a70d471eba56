"""JSON, and its likes in Python: a list of records, or a mapping of columns."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kviz.data.grid import table_from_rows
from kviz.data.limits import check_shape
from kviz.data.objects import as_cell, table_from_columns
from kviz.data.options import Options
from kviz.data.rows import filled_rows
from kviz.data.table import Table
from kviz.errors import KvizError
from kviz.words import listing


def table_from_json(text: str, name: str, options: Options) -> Table:
    try:
        documents = list(_documents(text.lstrip("\ufeff")))
        return _table(documents[0] if len(documents) == 1 else documents, name, options)
    except json.JSONDecodeError as error:
        raise KvizError(
            f"'{name}' is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{error.msg}. Mend it, or save it as CSV."
        ) from error
    except RecursionError as error:
        raise KvizError(f"'{name}' is nested too deeply. Give a list of flat records.") from error


def _documents(text: str) -> Iterator[Any]:
    """One document, or one for each line of JSON Lines."""
    decoder, end = json.JSONDecoder(parse_int=float), 0
    while True:
        while end < len(text) and text[end].isspace():
            end += 1
        if end == len(text):
            return
        document, end = decoder.raw_decode(text, end)
        yield document


def _table(document: Any, name: str, options: Options) -> Table:
    if isinstance(document, list):
        if any(isinstance(item, dict) for item in document):
            return table_from_records(document, options)
        if not any(isinstance(item, list) for item in document):
            return table_from_columns([""], [document], options)
        rows = (item if isinstance(item, list) else [item] for item in document)
        cells = ([as_cell("NA" if value is None else value) for value in row] for row in rows)
        return table_from_rows(list(filled_rows(enumerate(cells, start=1))), options)
    if not isinstance(document, dict):
        raise KvizError(f"'{name}' holds one value, not a table. Give a list of records.")

    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _table([list(map(str, document["columns"])), *document["data"]], name, options)
    tables = [key for key, value in document.items() if _is_list_of_rows(value)]
    if len(tables) > 1 and "data" not in tables:
        raise KvizError(f"'{name}' holds several tables: {listing(tables)}. Save one on its own.")
    if tables:
        return _table(document["data" if "data" in tables else tables[0]], name, options)
    if document and all(isinstance(value, dict) for value in document.values()):
        return _table_from_nested(document, options)
    return table_from_mapping(document, options)


def _is_list_of_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _table_from_nested(document: dict[str, dict[str, Any]], options: Options) -> Table:
    """pandas' {column: {row: value}} or {row: {column: value}}: rows are the longer side."""
    inner = list(dict.fromkeys(key for value in document.values() for key in value))
    numbered = [all(key.isdigit() for key in keys) for keys in (document, inner)]
    if numbered[0] > numbered[1] or (numbered[0] == numbered[1] and len(document) > len(inner)):
        return table_from_records(list(document.values()), options)
    columns = [[column.get(key) for key in inner] for column in document.values()]
    return table_from_columns(list(document), columns, options)


def table_from_mapping(mapping: Mapping[Any, Any], options: Options) -> Table:
    columns = {
        name: values
        for name, values in mapping.items()
        if isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    }
    if mapping and not columns:
        return table_from_records([mapping], options)
    return table_from_columns(list(columns), list(columns.values()), options)


def table_from_records(records: Sequence[Any], options: Options) -> Table:
    flat = []
    for number, record in enumerate(records, start=1):
        if record is not None and not isinstance(record, Mapping):
            raise KvizError(
                f"Row {number:,} is {str(record)[:40]!r}, but others are records with names. "
                "Write every row alike."
            )
        flat.append(dict(_fields(record or {})))
    names = list(dict.fromkeys(name for record in flat for name in record))
    check_shape(len(flat), len(names))
    return table_from_columns(names, [[row.get(name) for row in flat] for name in names], options)


def _fields(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """{"at": {"x": 1}, "size": [2, 3]} has the fields at.x, size.1 and size.2."""
    for key, value in record.items():
        if isinstance(value, list | tuple):
            value = dict(enumerate(value, start=1))
        if isinstance(value, Mapping):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
