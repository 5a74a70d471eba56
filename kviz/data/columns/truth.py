"""Known classes, from a column or from a sequence."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kviz.data.cells import Cell, as_cells, cell_text, is_missing, numeral
from kviz.data.dataset import Truth
from kviz.data.limits import MAX_CLASSES
from kviz.data.table import Column, Table
from kviz.errors import KvizError, Message, Option
from kviz.words import count


def column_of_classes(classes: Iterable[Any], table: Table) -> Column:
    """From one class for each row of the input. Rows below the data may go without."""
    name = getattr(classes, "name", None)
    cells = as_cells(np.asarray(classes) if hasattr(classes, "__array__") else classes)
    numbers = table.row_numbers()
    # pandas makes one more row of a Ctrl-Z or of NULs at the end of a file.
    surplus = [_label(cell) for cell in cells[table.rows_read :][:2]]
    is_long = surplus not in ([], [""]) or (bool(surplus) and table.lines is None)
    if len(cells) <= numbers[-1] or is_long:
        skipped = table.rows_read - len(table) - table.all_missing
        also = f", with the {skipped:,} that kviz skips" if skipped else ""
        raise KvizError(
            f"truth has {count(len(cells), 'class', 'classes')}, but the data has "
            f"{count(table.rows_read, 'row')}{also}.",
            "Give one class for each row, or a column's name.",
        )
    kept = cells[numbers] if isinstance(cells, np.ndarray) else [cells[n] for n in numbers.tolist()]
    return Column(kept, name=name if isinstance(name, str) and name else "truth")


def known_classes(column: Column, rows: NDArray[np.int64]) -> Truth:
    """The classes of the `rows` that became points."""
    cells = column.cells
    if column.values is not None and not column.reason and not column.strays:
        cells = column.values  # so that 1 and 1.0 are one class
    kept = (
        cells[rows].tolist() if isinstance(cells, np.ndarray) else [cells[r] for r in rows.tolist()]
    )
    labels = {cell: _label(cell) for cell in {cell for cell in kept if cell == cell}}
    classes = sorted(set(labels.values()) - {""}, key=_natural_order)
    if not 0 < len(classes) <= MAX_CLASSES:
        raise KvizError(
            f"'{column.name}' has {len(classes):,} different values, so it cannot be the known "
            "classes.",
            Message("Give {} a column with 1 to {:,}.", Option("truth"), MAX_CLASSES),
        )
    index = {label: code for code, label in enumerate(classes)}
    codes = np.array([index.get(labels.get(cell, ""), -1) for cell in kept], dtype=np.int32)
    codes.flags.writeable = False
    return Truth(column.name, tuple(classes), codes)


def _label(cell: Cell) -> str:
    if isinstance(cell, bool | np.bool_):
        return str(cell)
    # "none" and "unknown" are no numbers, but they are fair names for a class.
    is_class = not is_missing(cell) or cell_text(cell).casefold() in ("none", "unknown")
    return unicodedata.normalize("NFC", cell_text(cell)) if is_class else ""


def _natural_order(label: str) -> tuple[bool, float, str]:
    found = numeral(label)
    return found is None, (found and found.point) or 0.0, label
