import io

import openpyxl
import pytest

from kviz.data import read_bytes

_ = None
POINTS = [[1.5, 2], [2.5, 1], [8.5, 9], [9.5, 7]]
WIDE = [[*point, *point] for point in POINTS]


def read_sheet(rows, merged, margin=0, **options):
    book = openpyxl.Workbook()
    for row in [[]] * margin + rows:
        book.active.append([_] * margin + row)
    for corners in merged.split():
        cells = openpyxl.worksheet.cell_range.CellRange(corners)
        cells.shift(margin, margin)
        book.active.merge_cells(cells.coord)
    stream = io.BytesIO()
    book.save(stream)
    return read_bytes(stream.getvalue(), "a.xlsx", **options)


def labelled(labels, points=POINTS):
    return [[label, *point] for label, point in zip(labels, points)]


@pytest.mark.parametrize("margin", [0, 2])
def test_classes_reach_every_row_and_two_levels_of_names_are_joined(margin):
    head = [["Species", "Sepal", _, "Petal", _], [_, "length", "width", "length", "width"]]
    rows = head + labelled(["a", _, "b", _], WIDE)
    data = read_sheet(rows, "A1:A2 B1:C1 D1:E1 A3:A4 A5:A6", margin, truth="Species")
    assert data.columns == ("Sepal length", "Sepal width", "Petal length", "Petal width")
    assert (data.points.tolist(), data.truth.codes.tolist()) == (WIDE, [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("head", "merged", "names"),
    [
        ([["GDP", _, "Debt", _], [2019, 2020] * 2], "A1:B1 C1:D1", ("GDP 2019", "Debt 2020")),
        ([[2019, _, 2020, _], ["low", "high"] * 2], "A1:B1 C1:D1", ("2019 low", "2020 high")),
        ([["From", _, "To", _]], "A1:B1 C1:D1", ("From", "To (2)")),
        (
            [["Trial", _, _, _], ["A", _, "B", _], ["x", "y"] * 2],
            "A1:D1 A2:B2 C2:D2",
            ("A x", "B y"),
        ),
        (
            [["Left", _, _, "z"], ["Arm", _, "leg", _], ["x", "y", _, _]],
            "A1:C1 A2:B2 C2:C3 D1:D3",
            ("Left Arm x", "z"),
        ),
    ],
)
def test_the_first_and_last_names_under_merged_headers(head, merged, names):
    data = read_sheet(head + WIDE, merged)
    assert ((data.columns[0], data.columns[-1]), data.points.tolist()) == (names, WIDE)


@pytest.mark.parametrize(
    ("title", "merged"),
    [
        ([["Field notes"]], "A1:D1"),
        ([["Field notes"], []], "A1:D2"),
        ([["Site: north", _, "Season: dry"]], "A1:B1 C1:D1"),
    ],
)
def test_a_merged_title_stays_a_title(title, merged):
    assert read_sheet([*title, list("abcd"), *WIDE], merged).columns == tuple("abcd")


def test_a_merged_title_names_no_columns():
    data = read_sheet([["Field notes"], *POINTS], "A1:B1")
    assert (data.columns, data.points.tolist()) == (("column 1", "column 2"), POINTS)


def test_a_name_over_two_columns_of_text_does_not_swallow_the_first_point():
    rows = [["Name", _, "x", "y"], *(["Ann", "Lee", *point] for point in POINTS)]
    assert read_sheet(rows, "A1:B1").points.tolist() == POINTS


def test_numbers_that_mark_groups_reach_every_row():
    data = read_sheet([["group", "x", "y"], *labelled([1, _, 2, _])], "A2:A3 A4:A5", truth="group")
    assert data.truth.codes.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(("gap", "merged"), [([_, 5], "A3:A4"), ([4, _], "A4:B4")])
def test_a_merged_measurement_is_not_repeated(gap, merged):
    data = read_sheet([["x", "y"], [1, 2], [3, 1], gap, [8, 9], [9, 7]], merged)
    assert data.points.tolist() == [[1, 2], [3, 1], [8, 9], [9, 7]]


def test_points_that_are_two_rows_high_count_once():
    rows = [["name", "x", "y"], ["a", 1, 2], [], ["b", 8, 9], [], ["c", 3, 1], []]
    merged = " ".join(f"{column}{row}:{column}{row + 1}" for column in "ABC" for row in (2, 4, 6))
    data = read_sheet(rows, merged)
    assert (data.points.tolist(), data.account.rows_dropped) == ([[1, 2], [8, 9], [3, 1]], 0)


def test_a_skipped_row_gives_no_names():
    head = [["Sepal", _, "Petal", _], list("abcd")]
    assert read_sheet(head + WIDE, "A1:B1 C1:D1", skip=1).columns == tuple("abcd")
