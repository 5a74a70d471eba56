"""A MATLAB or Octave file becomes a Table: one matrix, and the vectors beside it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from kviz.data.columns.lookup import find
from kviz.data.dataset import Reason
from kviz.data.limits import check_shape
from kviz.data.options import ReadOptions
from kviz.data.sources.matfile import Content, Variable, variables_in, variables_in_text
from kviz.data.table import NoPointsError, Table
from kviz.data.text.tabulate import table_from_columns
from kviz.errors import KvizError, Message, Option
from kviz.words import count, some

_COLOURS = ("red", "green", "blue")
# A matrix of at most 4 rows, and 5 times as many columns, has a point in each column.
_FEW_ROWS, _FAR_WIDER = 4, 5


def table_from_mat(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    return _table(variables_in(stream, name), name, options)


def table_from_octave(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    return _table(variables_in_text(stream.read(), name), name, options)


def _table(variables: Sequence[Variable], name: str, options: ReadOptions) -> Table:
    chosen = _chosen(variables, name, options)
    rows, width, note = _orientation(chosen, name)
    beside = [v for v in variables if v is not chosen and _is_vector(v) and v.size == rows]
    check_shape(rows, width + len(beside))
    matrix = chosen.load()
    if np.iscomplexobj(matrix):
        raise KvizError(
            f"'{chosen.name}' in '{name}' holds complex numbers.",
            f"Save [real({chosen.name}(:)) imag({chosen.name}(:))] instead.",
        )
    if matrix.ndim == 2 and len(matrix) != rows:
        matrix = matrix.T
    names = _column_names(chosen, width)
    vectors = {v.name: cells for v in beside if not np.iscomplexobj(cells := v.load().ravel())}
    columns = [*matrix.reshape(rows, width).astype(np.float64, copy=False).T, *vectors.values()]
    table = table_from_columns([*names, *vectors], columns, options)
    if width > 1 or options.sheet is not None:  # else the vectors together are the table
        for column in table.columns:
            column.named = False  # so that they are judged as in a file with no header
        for column in table.columns[width:]:
            column.reason = Reason.OTHER_VARIABLE
    unused = set(variables) - {chosen, *beside}
    if any(v.size != 1 or v.content is not Content.NUMBERS for v in unused):
        template = "Read '{}', of {}. {} picks another."
        table.notes.append(Message(template, chosen.name, _listed(variables), Option("sheet")))
    if note:
        table.notes.append(note)
    return table


def _is_vector(variable: Variable) -> bool:
    length = max(variable.shape, default=0)
    return variable.content in (Content.NUMBERS, Content.TEXT) and variable.size == length


def _holds_points(variable: Variable) -> bool:
    return variable.content is Content.NUMBERS and variable.size > 1


def _is_matrix(variable: Variable) -> bool:
    return _holds_points(variable) and not _is_vector(variable)


def _chosen(variables: Sequence[Variable], name: str, options: ReadOptions) -> Variable:
    """The variable that was asked for, or else the matrix called X, or else the largest."""
    offered = variables
    if options.sheet is not None and variables:
        offered = [variables[find(options.sheet, [v.name for v in variables], "variable")]]
    usable = [variable for variable in offered if _holds_points(variable)]
    if not usable:
        subject = (
            f"'{offered[0].name}' in '{name}' is" if offered is not variables else f"'{name}' has"
        )
        raise NoPointsError(
            f"{subject} no matrix of numbers. The variables are {_listed(variables) or 'none'}.\n",
            "Save a matrix with one point in each row, or write a table as CSV with writetable.",
        )
    return max(usable, key=lambda v: (_is_matrix(v), len(v.shape) == 2, v.name == "X", v.size))


def _listed(variables: Sequence[Variable]) -> str:
    return some([f"{variable.name} ({_described(variable)})" for variable in variables], 8)


def _described(variable: Variable) -> str:
    if variable.content is Content.NUMBERS:
        return _shape(variable)
    return variable.description or variable.content.value


def _shape(variable: Variable) -> str:
    return "×".join(map(str, variable.shape))


def _orientation(variable: Variable, name: str) -> tuple[int, int, str]:
    """How many points and columns a variable has, and a note if its rows are not plainly those."""
    subject = f"'{variable.name}' is {_shape(variable)}"
    rows, columns, *layers = variable.shape
    if _is_vector(variable):
        return variable.size, 1, ""
    if layers == [len(_COLOURS)]:
        return rows * columns, len(_COLOURS), f"{subject}, so each pixel of this image is a point."
    if layers:
        raise NoPointsError(
            f"In '{name}', {subject}, but points are the rows of a table.",
            Message(
                "Reshape it to points × columns, or pick another variable with {}.", Option("sheet")
            ),
            finding=f"In '{name}', {subject}.",
        )
    if rows <= _FEW_ROWS and columns >= _FAR_WIDER * rows:
        return columns, rows, f"{subject}, so each of its columns is a point."
    note = f"{subject}, which is {count(rows, 'point')}. If its columns are, save its transpose."
    return rows, columns, note if columns > rows else ""


def _column_names(variable: Variable, width: int) -> Sequence[str]:
    if width == 1:
        return [variable.name]
    if len(variable.shape) > 2:
        return _COLOURS
    stem = variable.name + ("_" if variable.name[-1:].isdigit() else "")
    return [f"{stem}{position}" for position in range(1, width + 1)]
