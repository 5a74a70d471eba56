"""Spreadsheets: xlsx, xls, xlsb and ods."""

from __future__ import annotations

import zipfile
from typing import BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kviz.data.grid import table_from_rows
from kviz.data.limits import check_shape, check_size
from kviz.data.lookup import find
from kviz.data.objects import as_cell
from kviz.data.options import Options
from kviz.data.rows import filled_rows
from kviz.data.table import Column, Table
from kviz.errors import KvizError
from kviz.words import count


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
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_shape(sheet.height - 1, sheet.width)
    top = sheet.start[0] if sheet.start else 0
    lines = (
        (line, [as_cell(value) for value in values])
        for line, values in enumerate(sheet.to_python(), start=top + 1)
        if line > (options.skip or 0)
    )
    return table_from_rows(list(filled_rows(lines)), options)
