import datetime
import io
import sys
from decimal import Decimal

import pandas as pd
import pytest

from kviz.data import limits, read_bytes
from kviz.errors import KvizError

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

POINTS = [[1, 1.5], [1.5, 1], [8, 8.5], [8.5, 9]]
FRAME = pd.DataFrame(POINTS, columns=["x", "y"])


def parquet(**columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream, row_group_size=3)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("frame", "left_out"),
    [
        (FRAME, ()),
        (FRAME.set_axis([70, 3, 12, 5]), ()),
        (FRAME.set_axis(pd.Index([70, 3, 12, 5], name="shop")), (("shop", "the index"),)),
        (FRAME.assign(c=pd.Categorical([5, 9, 9, 5])), (("c", "categories"),)),
        (FRAME.assign(c=pd.Categorical(list("abab"))), (("c", "text"),)),
        (FRAME.assign(c=pd.date_range("2024", periods=4, tz="UTC")), (("c", "dates"),)),
        (FRAME.assign(c=[datetime.date(9999, 1, 2)] * 4), (("c", "dates"),)),
        (FRAME.assign(c=pd.period_range("2024", periods=4, freq="M")), (("c", "dates"),)),
        (FRAME.assign(c=pd.to_timedelta([1, 2, 3, 5], "h")), (("c", "text"),)),
        (FRAME.assign(c=[True, None, False, True]), (("c", "true or false"),)),
        (FRAME.assign(c=[[1], [], [2, 3], None]), (("c", "text"),)),
        (FRAME.assign(c=[b"\x89PNG"] * 4), (("c", "text"),)),
    ],
    ids=range(12),
)
def test_only_measurements_are_used(frame, left_out):
    data = read_bytes(frame.to_parquet(), "upload")
    assert (data.points.tolist(), data.account.left_out) == (POINTS, left_out)
    assert data.rows.tolist() == [0, 1, 2, 3]


def test_a_named_index_serves_as_classes():
    content = FRAME.set_axis(pd.Index(list("aabb"), name="kind")).to_parquet()
    assert read_bytes(content, "a.parquet", truth="kind").truth.classes == ("a", "b")


def test_decimals_and_nullable_integers_are_numbers():
    frame = pd.DataFrame(
        {
            "price": [Decimal("1.25"), Decimal("2"), Decimal("3")],
            "m": pd.array([7, None, 2], "Int64"),
        }
    )
    data = read_bytes(frame.to_parquet(), "a.parquet")
    assert (data.points.tolist(), data.rows.tolist()) == ([[1.25, 7], [3, 2]], [0, 2])


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ([*POINTS, None], ("v.1", "v.2")),
        (pa.array(POINTS, pa.list_(pa.float32(), 2)), ("v.1", "v.2")),
        ([None, *({"x": x, "y": y} for x, y in POINTS)], ("v.x", "v.y")),
    ],
    ids=["list", "fixed list", "struct"],
)
def test_nested_numbers_become_columns(column, names):
    data = read_bytes(parquet(v=column), "a.parquet")
    assert (data.points.tolist(), data.columns) == (POINTS, names)


def test_without_pyarrow_the_install_command_is_given(monkeypatch):
    content = FRAME.to_parquet()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(KvizError, match=r"pip install pyarrow$"):
        read_bytes(content, "a.parquet")


def test_a_file_that_is_cut_short_or_has_no_rows_is_refused():
    with pytest.raises(KvizError, match="cut short"):
        read_bytes(FRAME.to_parquet()[:-20], "a.parquet")
    with pytest.raises(KvizError, match="no rows"):
        read_bytes(FRAME[:0].to_parquet(), "a.parquet")


def test_the_limits_are_checked_from_the_metadata(monkeypatch):
    content = parquet(v=[list(range(50))] * 4)
    monkeypatch.setattr(pq.ParquetFile, "read", None)
    monkeypatch.setattr(limits, "MAX_VALUES", 100)
    with pytest.raises(KvizError, match="has 200 values"):
        read_bytes(content, "a.parquet")


def test_an_option_for_text_is_refused():
    with pytest.raises(KvizError, match="header=False has no meaning"):
        read_bytes(FRAME.to_parquet(), "a.parquet", header=False)


def test_a_csv_may_begin_like_a_parquet_file():
    assert read_bytes(b"PAR1,PAR2\n1.5,2\n3,4\n", "a.csv").columns == ("PAR1", "PAR2")
