"""The pandas path for large files must agree with the path that small files take."""

import random

import numpy as np
import pytest

from kviz.data import limits, read, read_bytes
from kviz.data.sources import text_files
from kviz.data.text import large_files
from kviz.errors import KvizError
from tests.data.ugly import outcome, ugly_table

POINTS = np.random.default_rng(0).normal(size=(1500, 2)) * [1, 5000]
CLEAN = "id,name,x,y\n" + "".join(
    f"{row},n{row % 3},{x!r},{y!r}\n" for row, (x, y) in enumerate(POINTS.tolist())
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
LATE = "\n1400,n2,"

REGULAR = {
    "clean": CLEAN,
    "no header": CLEAN.partition("\n")[2],
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "late accent": CLEAN.replace(LATE, "\n1400,Zoë,"),
    "quoted line break": CLEAN.replace(LATE, '\n1400,"two\nlines",'),
    "late minus": CLEAN.replace(LATE, "\n9,n1,−1.5,1" + LATE),
    "late thousands": GERMAN.replace("\n1400;", "\n9;n1;1;12.500\n1400;"),
    "titled": "A title\n\n" + CLEAN,
    "German": "sep=;\n" + GERMAN,
    "aligned": CLEAN.replace(",", "   ").replace("\n", "\n  "),
    "trailing commas": CLEAN.replace("\n", ",\n") + ",,,,\n",
    "money": CLEAN.replace("\n", " €\n"),
    "total": CLEAN + "Total,,1.5,2.5\n\nSource: a survey\n",
    "missing": CLEAN.replace(LATE, "\n9,n1,NA,1\n8,n1,,2" + LATE),
    "late comment": CLEAN.replace(LATE, "\n# a comment" + LATE),
    "late header": CLEAN.replace(LATE, "\nid,name,x,y" + LATE),
    "late subtotal": CLEAN.replace(LATE, "\n9,Subtotal,1,2" + LATE),
    "late empty row": CLEAN.replace(LATE, "\n,,,\n" + LATE),
    "units": CLEAN.replace("x,y\n", "x,y\n,,cm,kg\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
}
IRREGULAR = {
    "late doubled tab": CLEAN.replace(LATE, LATE + ",").replace(",", "\t"),
}


@pytest.fixture(params=["file", "upload"])
def read_as_large(request, monkeypatch, tmp_path):
    def read_large(content, **options):
        monkeypatch.setattr(text_files, "LARGE", 20_000)
        monkeypatch.setattr(large_files, "_MANY", 100)
        if request.param == "upload":
            return read_bytes(content.encode(), "a.csv", **options)
        (tmp_path / "a.csv").write_bytes(content.encode())
        return read(tmp_path / "a.csv", **options)

    return read_large


@pytest.mark.parametrize("form", REGULAR | IRREGULAR)
def test_large_and_small_files_read_alike(form, read_as_large, monkeypatch):
    content = (REGULAR | IRREGULAR)[form]
    small = read_bytes(content.encode(), "a.csv", truth=2)
    if form in REGULAR:
        monkeypatch.delattr(text_files, "table_from_rows")
    large = read_as_large(content, truth=2)
    assert np.array_equal(large.points[-50:], POINTS[-50:])
    assert np.array_equal(large.points, small.points)
    assert np.array_equal(large.rows, small.rows)
    assert np.array_equal(large.truth.codes, small.truth.codes)
    assert (large.columns, large.account) == (small.columns, small.account)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(100))
def test_generated_tables_read_alike(seed, tmp_path, monkeypatch):
    table, path = ugly_table(seed), tmp_path / "a.csv"
    path.write_bytes(table.text.encode())
    choices = [{}, {"truth": 1}, {"columns": 1}, {"missing": "tbd,-999"}, {"with_data": True}]
    options = random.Random(seed).choice(choices) | {"allow_sparse": True}
    small = outcome(read, path, **options)
    monkeypatch.setattr(text_files, "LARGE", 0)
    assert outcome(read, path, **options) == small


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        (lambda row: str(row % 3 == 0), "true or false"),
        (lambda row: f"{row % 12 + 1:02}", "codes with leading zeros"),
        (lambda row: f"{row % 7:05}", "codes with leading zeros"),
        (lambda row: f"{99_999 - 3 * row:05}", "codes with leading zeros"),
        (lambda row: "" if row < 500 else f"{row % 9}.5", None),
        (lambda row: "" if row < 500 else "True", "true or false"),
        (lambda row: "low" if row < 500 else "high" if row % 7 else "1", "text"),
    ],
    ids=["flags", "months", "codes", "falling codes", "late numbers", "late flags", "words"],
)
def test_a_file_over_a_megabyte_has_the_columns_of_a_small_one(cell, why, tmp_path, monkeypatch):
    path = tmp_path / "a.csv"
    path.write_text("x,c\n" + "".join(f"{row / 7:.25f},{cell(row)}\n" for row in range(33_000)))
    assert path.stat().st_size > text_files.LARGE
    monkeypatch.delattr(text_files, "table_from_rows")
    data = read(path)
    assert dict(data.account.left_out).get("c") == why
    assert data.rows.tolist() == list(range(0 if why else 500, 33_000))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace(LATE, LATE + "x"), r"in row 1,401 \(line 1,402\)"),
        (CLEAN.replace(LATE, LATE + "1,"), "Line 1,402 has 5 values"),
        (CLEAN.replace(LATE, "\n9,n1,5" + LATE).replace(",", " "), "Line 1,402 has 3 values"),
        (CLEAN.replace(LATE, '\n1400,"n2,').replace("1450,n1", '1450,n1"'), "not closed"),
    ],
    ids=["typo", "long row", "short row", "stray quotes"],
)
def test_a_fault_far_down_a_large_file_is_placed(content, message, read_as_large):
    with pytest.raises(KvizError, match=message):
        read_as_large(content)


def test_a_long_row_is_found_where_pandas_begins_a_chunk():
    width, chunk = 64, 2**13  # pandas takes about 2**19 cells at a time
    lines = [",".join(["1.5"] * width)] * (chunk + 10)
    lines[chunk] += ",9"
    with pytest.raises(KvizError, match=f"Line {chunk + 1:,} has 65 values"):
        read_bytes("\n".join(lines).encode(), "a.csv")


def test_too_many_rows_are_refused_before_any_are_parsed(read_as_large, monkeypatch):
    monkeypatch.setattr(limits, "MAX_POINTS", 1000)
    monkeypatch.delattr(large_files.LargeFile, "read")
    with pytest.raises(KvizError, match="1,500 rows; kviz takes 1,000"):
        read_as_large(CLEAN)
