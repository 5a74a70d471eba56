"""A sheet's merged cells, whose value is stored only in the first cell of each range."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kviz.data.numerals import Cell, is_number, is_text, spelled

_YEARS = frozenset(map(str, range(1800, 2101)))


class Merge(NamedTuple):
    """A range of merged cells, as indices into the sheet's rows and columns."""

    rows: range
    columns: range


def unmerge(grid: list[list[Cell]], merges: Iterable[Merge], has_header: bool) -> None:
    """Rewrite `grid` as the same table would be written without merged cells."""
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
    return spelled(cell).isdigit()


def _groups(row: list[Cell], below: list[Cell], spans: Sequence[range]) -> list[range]:
    """The spans that head several filled columns. A title is alone in its row, or has a colon."""
    filled = [cell for cell in row if cell != ""]
    if len(filled) < 2 or any(":" in spelled(cell) for cell in filled):
        return []
    return [
        columns
        for columns in spans
        if (is_text(row[columns.start]) or spelled(row[columns.start]) in _YEARS)
        and sum(below[column] != "" for column in columns) > 1
    ]


def _is_upper_header(upper: list[Cell], lower: list[Cell], groups: Sequence[range]) -> bool:
    """Whether both rows hold names. Their only numbers may be years, in or under a group."""
    grouped = {column for columns in groups for column in columns}
    return all(
        column in grouped and spelled(cell) in _YEARS
        for row in (upper, lower)
        for column, cell in enumerate(row)
        if is_number(cell)
    )


def _joined(upper: Cell, lower: Cell) -> str:
    """ "Sepal" over "length" is "Sepal length". A name merged over both rows is said once."""
    above, below = spelled(upper), spelled(lower)
    return above if above.endswith(f" {below}") or above == below else f"{above} {below}".strip()
