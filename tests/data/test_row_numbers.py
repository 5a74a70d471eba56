"""A label always finds its row: `rows` counts as pandas does, from a file and from its frame."""

import io

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from kviz.data import read, read_bytes
from kviz.errors import KvizError
from tests.data.ugly import ugly_table

HEADER, A, B, C, D, E = "name,x,y", "A,1,1", "B,2,1", "C,8,9", "D,9,9", "E,1,2"
POINTS = [[1, 1], [2, 1], [8, 9], [9, 9], [1, 2]]
FILES = {
    "an empty row": ([A, B, ",,", C, D, E], [0, 1, 3, 4, 5]),
    "blank lines": (["", A, B, "", " \t", C, D, E, ""], [0, 1, 2, 3, 4]),
    "a quoted nothing": ([A, '""', B, C, D, E], [0, 2, 3, 4, 5]),
    "units": ([",cm,kg", A, B, C, D, E], [1, 2, 3, 4, 5]),
    "units after a gap": ([",,", ",cm,kg", A, B, C, D, E], [2, 3, 4, 5, 6]),
    "units and types": ([",cm,kg", "str,int,int", A, B, C, D, E], [2, 3, 4, 5, 6]),
    "descriptions": (["Who?,How far?,How high?", A, B, C, D, E], [1, 2, 3, 4, 5]),
    "comments": (["# first", A, B, "# more", C, D, E], [1, 2, 4, 5, 6]),
    "the header again": ([A, B, HEADER, C, D, E], [0, 1, 3, 4, 5]),
    "a subtotal": ([A, B, "Subtotal,3,2", C, D, E], [0, 1, 3, 4, 5]),
    "ruled lines": (["---,---,---", A, B, "=====", C, D, E], [1, 2, 4, 5, 6]),
    "a leading total": (["Total,21,22", A, B, C, D, E], [1, 2, 3, 4, 5]),
    "a total": ([A, B, C, D, E, ",,", "Total,21,22"], [0, 1, 2, 3, 4]),
    "a sum with no label": ([A, B, C, D, E, ",21,22", ",,"], [0, 1, 2, 3, 4]),
    "line breaks": ([A, '"B\n\nb",2,1', C, D, E], [0, 1, 2, 3, 4]),
    "mostly empty rows": ([A, B, C, D, E, *[",,"] * 20], [0, 1, 2, 3, 4]),
    "a gap and an empty row": ([A, "Z,,4", ",,", B, C, D, E], [0, 3, 4, 5, 6]),
}


def content_of(form):
    return "\n".join([HEADER, *FILES[form][0], ""]).encode()


@pytest.mark.parametrize("form", FILES)
def test_a_file_and_its_frame_give_the_same_rows(form, either_path):
    frame = pd.read_csv(io.BytesIO(content_of(form)))
    from_json = read_bytes(frame.to_json(orient="records").encode(), "a.json")
    for data in (read_bytes(content_of(form), "a.csv"), read(frame), from_json):
        assert (data.points.tolist(), data.rows.tolist()) == (POINTS, FILES[form][1])
        assert data.account.rows_read == len(frame)
        assert [name[0] for name in frame["name"][data.rows]] == list("ABCDE")


def test_a_polars_frame_skips_units_and_totals_too():
    frame = pl.read_csv(f"{HEADER}\n,cm,kg\n{A}\n{B}\n{C}\nTotal,11,11\n".encode())
    assert read(frame).rows.tolist() == [1, 2, 3]


@pytest.mark.parametrize("seed", range(60))
def test_generated_files_are_counted_as_pandas_counts(seed, either_path):
    table = ugly_table(seed, rows=(5, 30, 450), faults=False)
    content, header = table.text.encode(), 0 if table.has_header else None
    frame = pd.read_csv(io.BytesIO(content), sep=table.delimiter, header=header)
    data = read_bytes(content, "a.csv", header=table.has_header)
    cells = frame[list(data.columns)] if table.has_header else frame.iloc[:, positions(data)]
    texts = cells.loc[data.rows].astype(str).to_numpy().tolist()
    assert [[float(cell) for cell in row] for row in texts] == data.points.tolist()
    if table.has_header:
        again = read(frame)
        assert np.array_equal(again.rows, data.rows)
        assert np.array_equal(again.points, data.points)


def positions(data):
    return [int(name.removeprefix("column ")) - 1 for name in data.columns]


@pytest.mark.parametrize(
    ("content", "options", "rows"),
    [
        ("A title\n\nx,y\n,\n1,5\n3,4\n", {}, [1, 2]),
        ("sep=;\nx;y\n1;5\n;\n3;4\n", {}, [0, 2]),
        ("9,9\nx,y\n1,5\n,\n3,4\n", {"skip": 1}, [0, 2]),
        ("A title\n\n1,5\n,\n3,4\n", {}, [0, 2]),
        (";\n1;5\n3;4\n", {}, [1, 2]),
        ("x\ty\n1\t5\n\t\n \n3\t4\n", {}, [0, 2]),
        ("x y\n1 5\n\t\n# note\n3 4\n", {}, [0, 2]),
        ("[[1, 5], [], [null, null], [3, 4]]", {}, [0, 3]),
        ('[["x", "y"], ["", ""], [1, 5], [3, 4]]', {}, [1, 2]),
        ('{"x": 1, "y": 5}\n\n{}\n{"x": 3, "y": 4}\n', {}, [0, 2]),
    ],
)
def test_rows_count_from_below_the_header_or_else_from_the_data(content, options, rows):
    data = read_bytes(content.encode(), "a", **options)
    assert (data.points.tolist(), data.rows.tolist()) == ([[1, 5], [3, 4]], rows)


@pytest.mark.filterwarnings("ignore:The default engine")
@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ([["x", "y"], ["cm", "kg"], [1, 5], [], [], [3, 4], ["---"], [7, 2]], 0),
        ([["A title"], [], ["x", "y"], [], [1, 5], [3, 4], [], [7, 2]], 2),
        ([[], [], [1, 5], [], [3, 4], [7, 2]], None),
    ],
)
def test_a_sheet_is_counted_as_read_excel_counts(rows, header):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    data, frame = read_bytes(content.getvalue(), "a.xlsx"), pd.read_excel(content, header=header)
    assert frame.loc[data.rows].to_numpy().tolist() == [[1, 5], [3, 4], [7, 2]]
    assert data.account.rows_read == len(frame)


@pytest.mark.parametrize("end", [b"", b"\x1a"])
@pytest.mark.parametrize("form", ["units", "an empty row", "a leading total", "a total"])
def test_truth_has_one_class_for_each_row_of_the_frame(form, end, either_path):
    content = content_of(form) + end
    truth = read_bytes(content, "a.csv", truth=pd.read_csv(io.BytesIO(content))["name"]).truth
    assert (truth.classes, truth.codes.tolist()) == (tuple("ABCDE"), [0, 1, 2, 3, 4])


@pytest.mark.parametrize("classes", ["ABCDE", "ABCDEFG"])
def test_truth_of_another_length_is_refused(classes):
    with pytest.raises(KvizError, match="has 6 rows, with the 1 that kviz skips"):
        read_bytes(content_of("units"), "a.csv", truth=list(classes))


def test_an_error_counts_rows_in_the_same_way_but_from_one(either_path):
    content = b"x,y\ncm,kg\n1,2\n\n,\n3,4..5\n5,6\n7,8\n"
    with pytest.raises(KvizError, match=r"in row 4 \(line 6\)"):
        read_bytes(content, "a.csv")
    with pytest.raises(KvizError, match="in row 4,"):
        read(pd.read_csv(io.BytesIO(content)))


def test_the_report_explains_every_row_that_is_no_point(either_path):
    lines = [HEADER, ",cm,kg", A, ",,", B, "# more", "Z,,4", C, D, "Total,20,24"]
    account = read_bytes("\n".join(lines).encode(), "a.csv").account
    assert (account.rows_read, account.rows_dropped) == (9, 1)
    assert account.notes == (
        "Skipped 1 line of text above line 3.",
        "Skipped 1 line of comments, names or subtotals in the data.",
        "Skipped 1 line below the data, from 'Total'.",
        "Skipped 1 empty row.",
        "The dropped rows lack x (1 missing). exclude= leaves a column out, and keeps its rows.",
    )


def test_the_columns_that_made_rows_drop_are_named_with_their_counts():
    content = b"age,income,churned\n20,30,0\n22,35,\n50,90,1\n55,,\n30,40,0\n"
    for data in (read_bytes(content, "a.csv"), read(pd.read_csv(io.BytesIO(content)))):
        (note,) = data.account.notes
        assert note.startswith("The dropped rows lack churned (2 missing) and income (1 missing).")


def test_a_row_of_a_frame_with_no_values_counts_as_dropped():
    account = read(pd.DataFrame({"x": [1, None, 3], "y": [5, None, 4]})).account
    assert (account.rows_read, account.rows_dropped) == (3, 1)
    assert "x (1 missing) and y (1 missing)" in account.notes[0]
