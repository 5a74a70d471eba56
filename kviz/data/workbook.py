"""Spreadsheets: xlsx, xls, xlsb and ods."""

from __future__ import annotations

import zipfile
from typing import BinaryIO

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kviz.data.grid import table_from_rows
from kviz.data.limits import check_shape, check_size
from kviz.data.lookup import find
from kviz.data.merges import Merge, unmerge
from kviz.data.objects import as_cell
from kviz.data.options import Options
from kviz.data.rows import filled_rows
from kviz.data.table import Column, Table
from kviz.errors import KvizError
from kviz.words import count

_Corners = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0


def table_from_workbook(stream: BinaryIO, name: str, options: Options) -> Table:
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
            f"Cannot open '{name}' as a workbook: it is damaged, locked or something else. "
            "Unpack it if it is an archive, or save it again as xlsx or CSV."
        ) from error


def _chosen_table(book: CalamineWorkbook, options: Options) -> Table:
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
            table.notes.insert(0, f"Read '{name}', of {sheets}. --sheet picks another.")
        if any(_holds_numbers(column) for column in table.columns):
            return table
        without_numbers.append(table)
    return without_numbers[0] if without_numbers else Table([])


def _holds_numbers(column: Column) -> bool:
    return column.values is not None and int(np.isfinite(column.values).sum()) > 1


def _table(book: CalamineWorkbook, name: str, options: Options) -> Table:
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
