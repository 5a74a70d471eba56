"""`with_data` keeps the input's own rows, as they were written."""

import csv
import datetime
import io
import sys
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from kviz.data import read, read_bytes
from kviz.data.columns.selection import select
from kviz.data.dataset import Reason
from kviz.data.options import ReadOptions
from kviz.data.table import Column, Table
from tests.data.ugly import ugly_table

LONG_ID = "1234567890123456789"
SHOP = f'''\
A title

id,code, Price  ,price,"note, if any"
,,USD,USD,
{LONG_ID},007,"$1,200",1.50," two
lines "
2,010,NA,2.0, padded
,,,,

3,123,$5,3e0,"say ""so"""
# a, comment, with, more, than, five, cells
Total,,"$1,205",6.5
'''


def kept(source, **options):
    """The header and the rows, after a check that they are numbered in order."""
    if isinstance(source, bytes):
        source = io.BytesIO(source)
    data = read(source, with_data=True, **options)
    numbers, rows = zip(*data.source.rows())
    assert numbers == tuple(range(data.account.rows_read))
    return [list(data.source.header), *rows]


def test_every_row_and_cell_of_a_text_file_is_kept_as_written(either_path):
    assert kept(SHOP.encode()) == [
        ["id", "code", " Price  ", "price", "note, if any"],
        ["", "", "USD", "USD", ""],
        [LONG_ID, "007", "$1,200", "1.50", " two\nlines "],
        ["2", "010", "NA", "2.0", " padded"],
        ["", "", "", "", ""],
        ["3", "123", "$5", "3e0", 'say "so"'],
        ["# a", " comment", " with", " more", " than, five, cells"],
        ["Total", "", "$1,205", "6.5", ""],
    ]
    assert read_bytes(SHOP.encode(), "a.csv", with_data=True).rows.tolist() == [1, 4]


@pytest.mark.parametrize("seed", range(30))
def test_generated_files_keep_the_rows_that_pandas_sees(seed, either_path):
    table = ugly_table(seed, rows=(5, 30, 450), faults=False)
    content = table.text.rstrip("\0\x1a").encode()
    frame = pd.read_csv(
        io.BytesIO(content), sep=table.delimiter, header=None, dtype=str, keep_default_na=False
    )
    rows = kept(content, header=table.has_header)
    assert rows[not table.has_header :] == frame.fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("1.50,2\n3,4\n", [["column 1", "column 2"], ["1.50", "2"]]),
        (",x,x\n0,1.50,2\n1,3,4\n", [["", "x", "x"], ["0", "1.50", "2"]]),
        ("x,y,\n1.50,2,\n3,4,\n", [["x", "y", ""], ["1.50", "2", ""]]),
        ("x,y\n1.50,2,\n3,4,\n", [["x", "y"], ["1.50", "2"]]),
        ("x y\na 1.50 2\nb 3 4\n", [["", "x", "y"], ["a", "1.50", "2"]]),
        ("# x y\n 1.50   2\n 3 4\n", [["x", "y"], ["1.50", "2"]]),
        ("at x\nNew York 1.50\nRome 3\nOslo 4\n", [["at", "x"], ["New York", "1.50"]]),
        ("x\ty\n1.50\t\t2\n3\t4\n5\t6\n", [["x", "y"], ["1.50", "2"]]),
        ("sep=;\nx;y\n1,50;2\n3;4\n", [["x", "y"], ["1,50", "2"]]),
    ],
)
def test_each_cell_stands_under_its_name(content, rows, either_path):
    assert kept(content.encode())[:2] == rows


@pytest.mark.parametrize(("mark", "kept_mark"), [(";", ";"), (",", ","), ("\t", ","), ("|", ",")])
def test_only_semicolons_stay_the_delimiter(mark, kept_mark):
    content = "x,y\n1,2\n3,4\n".replace(",", mark).encode("utf-16")
    assert read_bytes(content, "a.csv", with_data=True).source.delimiter == kept_mark


def test_a_cell_may_be_longer_than_the_csv_module_allows():
    outline, limit = "1 2," * 50_000, csv.field_size_limit()
    assert kept(f'x,shape\n1.5,"{outline}"\n3,b\n'.encode())[1] == ["1.5", outline]
    assert csv.field_size_limit() == limit


def test_standard_input_is_kept(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x\n1.50\n3\n")))
    assert kept("-") == [["x"], ["1.50"], ["3"]]


def test_a_sheet_is_kept():
    book, content = openpyxl.Workbook(), io.BytesIO()
    day = datetime.date(2024, 1, 2)
    for row in ([], ["Title"], ["code", "x", "on"], ["007", 1.5, day], [], ["010", 3, day]):
        book.active.append(row)
    book.save(content)
    assert kept(content.getvalue()) == [
        ["code", "x", "on"],
        ["007", "1.5", "2024-01-02"],
        ["", "", ""],
        ["010", "3", "2024-01-02"],
    ]


@pytest.mark.parametrize(
    "document",
    [
        '[{"id": ID, "x": 1.50}, {"id": 2}, {"id": 3, "x": 4}]',
        '{"id": [ID, 2, 3], "x": [1.50, null, 4]}',
        '[["id", "x"], [ID, 1.50], [2, null], [3, 4]]',
        '{"columns": ["id", "x"], "index": [0, 1, 2], "data": [[ID, 1.50], [2, null], [3, 4]]}',
    ],
)
def test_json_keeps_its_digits(document):
    rows = kept(document.replace("ID", LONG_ID).encode())
    assert rows == [["id", "x"], [LONG_ID, "1.50"], ["2", ""], ["3", "4"]]


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_json_keeps_the_names_of_its_rows(orient):
    content = pd.DataFrame({"x": [1.5, 3.5]}, index=["Ann", "Bob"]).to_json(orient=orient)
    assert kept(content.encode()) == [["index", "x"], ["Ann", "1.5"], ["Bob", "3.5"]]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, dict])
def test_a_frame_keeps_its_own_values(library):
    columns = {
        "id": [int(LONG_ID), 2, 3],
        "x": np.array([0.1, np.nan, 4], dtype=np.float32),
        "code": ["007", None, "010"],
        "ok": [True, False, True],
    }
    assert kept(library(columns)) == [
        ["id", "x", "code", "ok"],
        [LONG_ID, "0.1", "007", "True"],
        ["2", "", "", "False"],
        ["3", "4.0", "010", "True"],
    ]


def test_a_pandas_index_is_kept_unless_it_only_counts():
    frame = pd.DataFrame({"a": ["p", "q"], "b": pd.array([7, None], "Int64"), "x": [1.5, 3.5]})
    assert kept(frame[["x"]]) == [["x"], ["1.5"], ["3.5"]]
    assert kept(frame[["x"]][::-1]) == [["index", "x"], ["1", "3.5"], ["0", "1.5"]]
    assert kept(frame.set_index("a")["x"]) == [["a", "x"], ["p", "1.5"], ["q", "3.5"]]
    assert kept(frame, columns="x")[2] == ["q", "", "3.5"]
    assert kept(frame.set_index(["a", "b"]))[:2] == [["a", "b", "x"], ["p", "7", "1.5"]]


def test_arrays_and_built_ins_are_kept():
    assert kept(np.array([[1, 2], [3, 4]])) == [["x", "y"], ["1", "2"], ["3", "4"]]
    assert kept({"x": iter([1.5, 3])}) == [["x"], ["1.5"], ["3"]]
    assert kept("blobs")[0] == ["x", "y", "group"]
    assert len(kept("penguins")) == 1 + 344


def test_any_table_can_be_kept():
    values = np.array([1.5, np.nan, 3])
    table = Table(
        [Column(values, values, name="x"), Column(list("abc"), reason=Reason.TEXT, name="n")]
    )
    source = select(table, ReadOptions(with_data=True)).source
    assert source.header == ("x", "n")
    assert list(source.rows()) == [(0, ["1.5", "a"]), (1, ["", "b"]), (2, ["3.0", "c"])]


def test_the_rows_are_a_snapshot_that_can_be_read_again(tmp_path):
    path, array, frame = tmp_path / "a.csv", np.array([1.5, 3.5]), pd.DataFrame({"x": [1.5, 3.5]})
    path.write_text("x\n1.5\n3.5\n")
    sources = [read(each, with_data=True).source for each in (path, array, frame)]
    path.write_text("x\n9\n")
    array[0] = frame.iloc[0, 0] = 9
    for source in sources:
        assert list(zip(source.rows(), source.rows())) == [((0, ["1.5"]),) * 2, ((1, ["3.5"]),) * 2]


def test_nothing_is_kept_unasked():
    assert read("iris").source is None


def test_a_large_file_is_kept_in_about_its_own_size(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("name,x\n" + "".join(f"number {i} of many,{i}.5\n" for i in range(50_000)))
    read(path)  # so that imports are not counted
    tracemalloc.start()
    source = read(path, with_data=True).source
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 1.5 * path.stat().st_size
    assert sum(1 for _ in source.rows()) == 50_000
