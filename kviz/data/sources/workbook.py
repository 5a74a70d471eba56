"""Spreadsheets (xlsx, xls, xlsb and ods), and their merged cells."""

from __future__ import annotations

import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import BinaryIO, NamedTuple

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kviz.data.cells import YEARS, Cell, as_cell, cell_text, is_number, is_text
from kviz.data.columns.lookup import find
from kviz.data.limits import check_shape, check_size
from kviz.data.options import ReadOptions
from kviz.data.table import Column, Table
from kviz.data.text.rows import filled_rows
from kviz.data.text.tabulate import table_from_rows
from kviz.errors import KvizError, Message, Option
from kviz.words import count

_Corners = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0

_YEAR_NAMES = frozenset(map(str, YEARS))


def table_from_workbook(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    """The sheet that was asked for, or else the first visible one with a table of numbers."""
    try:
        if zipfile.is_zipfile(stream):
            with zipfile.ZipFile(stream) as archive:
                check_size(sum(member.file_size for member in archive.infolist()), name)
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as book:
            return _chosen_table(book, options)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise KvizError(
            f"Cannot open '{name}' as a workbook: it is damaged, locked or something else.",
            "Unpack it if it is an archive, or save it again as xlsx or CSV.",
        ) from error


def _chosen_table(book: CalamineWorkbook, options: ReadOptions) -> Table:
    if options.sheet is not None:
        names = book.sheet_names
        return _table(book, names[find(options.sheet, names, "sheet")], options)
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    without_numbers = []
    for name in names:
        table = _table(book, name, options)
        if len(names) > 1:
            sheets = count(len(names), "sheet")
            table.notes.insert(
                0, Message("Read '{}', of {}. {} picks another.", name, sheets, Option("sheet"))
            )
        if any(_holds_numbers(column) for column in table.columns):
            return table
        without_numbers.append(table)
    return without_numbers[0] if without_numbers else Table([])


def _holds_numbers(column: Column) -> bool:
    return column.values is not None and int(np.isfinite(column.values).sum()) > 1


def _table(book: CalamineWorkbook, name: str, options: ReadOptions) -> Table:
    sheet, merged = _load(book, name)
    check_shape(sheet.height - 1, sheet.width)
    top, left = sheet.start or (0, 0)
    grid = [[as_cell(value) for value in values] for values in sheet.to_python()]
    skipped = max(0, (options.skip or 0) - top)
    grid, top = grid[skipped:], top + skipped
    merges = (
        Merge(
            range(first_row - top, min(last_row + 1 - top, len(grid))),
            range(first_column - left, min(last_column + 1 - left, sheet.width)),
        )
        for (first_row, first_column), (last_row, last_column) in merged
        if first_row >= top and first_column >= left
    )
    unmerge(grid, [m for m in merges if m.rows and m.columns], options.header is not False)
    return table_from_rows(list(filled_rows(enumerate(grid, start=top + 1))), options)


def _load(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[_Corners]]:
    """A sheet and its merged ranges, where calamine can tell them."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except TypeError:  # before 0.12, calamine loads them unasked
        sheet = book.get_sheet_by_name(name)
    except CalamineError:  # it refuses to look for them in an ods file
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges or []


class Merge(NamedTuple):
    """A range of merged cells, as indices into the sheet's rows and columns."""

    rows: range
    columns: range


def unmerge(grid: list[list[Cell]], merges: Iterable[Merge], has_header: bool) -> None:
    """Rewrite `grid` as the same table would be written without merged cells.

    A sheet stores the value of a merged range in its first cell only.
    """
    merges = [merge for merge in merges if _value(grid, merge) != ""]
    _fill_down(grid, [merge for merge in merges if len(merge.rows) > 1])
    spans: dict[int, list[range]] = defaultdict(list)
    for merge in merges:
        if len(merge.columns) > 1 and merge.rows.stop < len(grid):
            spans[merge.rows[-1]].append(merge.columns)
    groups = {row: _groups(grid[row], grid[row + 1], spans[row]) for row in sorted(spans)}
    for row, over in groups.items():
        for columns in over:
            grid[row][columns.start : columns.stop] = [grid[row][columns.start]] * len(columns)
    for row, over in groups.items():
        if has_header and over and _is_upper_header(grid[row], grid[row + 1], over):
            grid[row + 1] = [_joined(*pair) for pair in zip(grid[row], grid[row + 1])]
            grid[row] = [""] * len(grid[row])


def _value(grid: list[list[Cell]], merge: Merge) -> Cell:
    return grid[merge.rows.start][merge.columns.start]


def _fill_down(grid: list[list[Cell]], merges: Sequence[Merge]) -> None:
    """Repeat text, and the numbers of groups, in the rows that hold something of their own."""
    numbered = Counter(m.columns.start for m in merges if _is_whole(_value(grid, m)))
    # Where most of a column's numbers are whole and merged, they number groups of rows.
    grouping = {
        column
        for column, merged in numbered.items()
        if 2 * merged > sum(is_number(row[column]) for row in grid)
    }
    fills = []
    for merge in merges:
        value, column = _value(grid, merge), merge.columns.start
        if not is_number(value):
            rows = [row for row in merge.rows[1:] if any(cell != "" for cell in grid[row])]
        elif column in grouping:
            rows = [row for row in merge.rows[1:] if any(map(is_number, grid[row]))]
        else:
            continue  # one measurement, which is not to be counted twice
        fills += [(row, column, value) for row in rows]
    for row, column, value in fills:
        grid[row][column] = value


def _is_whole(cell: Cell) -> bool:
    return cell_text(cell).isdigit()


def _groups(row: list[Cell], below: list[Cell], spans: Sequence[range]) -> list[range]:
    """The spans that head several filled columns. A title is alone in its row, or has a colon."""
    filled = [cell for cell in row if cell != ""]
    if len(filled) < 2 or any(":" in cell_text(cell) for cell in filled):
        return []
    return [
        columns
        for columns in spans
        if (is_text(row[columns.start]) or cell_text(row[columns.start]) in _YEAR_NAMES)
        and sum(below[column] != "" for column in columns) > 1
    ]


def _is_upper_header(upper: list[Cell], lower: list[Cell], groups: Sequence[range]) -> bool:
    """Whether both rows hold names. Their only numbers may be years, in or under a group."""
    grouped = {column for columns in groups for column in columns}
    return all(
        column in grouped and cell_text(cell) in _YEAR_NAMES
        for row in (upper, lower)
        for column, cell in enumerate(row)
        if is_number(cell)
    )


def _joined(upper: Cell, lower: Cell) -> str:
    """Two rows' names as one, such as "Sepal length". One merged over both is said once."""
    above, below = cell_text(upper), cell_text(lower)
    return above if above.endswith(f" {below}") or above == below else f"{above} {below}".strip()
