"""Headers, first rows, last rows and delimiters that could be taken two ways."""

import pytest

from kviz.data import read_bytes
from kviz.errors import KvizError

DECIMALS = "".join(f"{i}.5,{7 * i % 5}.25\n" for i in range(12))


def read_text(text, **options):
    return read_bytes(text.encode(), "data.txt", **options)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1,2\n3,4\n5,9\n", [[1, 2], [3, 4], [5, 9]]),
        ("0,1\n1.5,2.5\n3.5,1.5\n", [[0, 1], [1.5, 2.5], [3.5, 1.5]]),
        ("7\n", [[7]]),
        ("0,0\n1,0\n0,1\n1,1\n2,2\n", [[0, 0], [1, 0], [0, 1], [1, 1], [2, 2]]),
        ("1,2,3,4\n1.5,2.5,0.5,3.5\n", [[1, 2, 3, 4], [1.5, 2.5, 0.5, 3.5]]),
        ("1.5\t2 3\n4\t5 6\n", [[1.5, 2, 3], [4, 5, 6]]),
        ("(2, 10)\n(2, 5)\n", [[2, 10], [2, 5]]),
        ("(2,10,1),\n(2,5,3)\n", [[2, 10, 1], [2, 5, 3]]),
        ("0\n1\n2\n3\n6\n", [[0], [1], [2], [3], [6]]),
        ("1.5 2\n3 4\n", [[1.5, 2], [3, 4]]),
        ("1, 2\n3, 4\n", [[1, 2], [3, 4]]),
        ("1,5;2,5\n3,5;4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("1,5 2,5\n3,5 4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("1,5\n2\n3,25\n4,5\n", [[1.5], [2], [3.25], [4.5]]),
        ("a,1,2\nb,3,5\n", [[1, 2], [3, 5]]),
        ("1990,2001\n1985,1999\n1970,1980\n", [[1990, 2001], [1985, 1999], [1970, 1980]]),
        ("Ann,2000\nBob,3500\nCy,1200\n", [[2000], [3500], [1200]]),
        ("Points\n9 2\n3 4\n5 1\n", [[9, 2], [3, 4], [5, 1]]),
        ("My data\n\n1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("3\n1.5 2\n3 4\n5 1\n", [[1.5, 2], [3, 4], [5, 1]]),
    ],
)
def test_without_a_header_the_first_row_is_a_point(text, points):
    data = read_text(text)
    assert data.points.tolist() == points
    assert data.columns[0].startswith("column ")


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        ("Country,1960,1961\nA,1.5,2\nB,3,4\n", ("1960", "1961"), [1.5, 2]),
        ("2019,2020\n15,22\n31,40\n", ("2019", "2020"), [15, 22]),
        ("id,2019,2020\n7,15,22\n9,31,40\n", ("2019", "2020"), [15, 22]),
        ("Land,2019,note\nA,15,x\nB,31,y\n", ("2019",), [15]),
        (",0,1\n0,1.5,2\n1,3,4\n", ("0", "1"), [1.5, 2]),
        ("0,1\n" + DECIMALS, ("0", "1"), [0.5, 0.25]),
        (
            "sample,400,410,420,430\na,.1,.5,.2,.9\n",
            ("400", "410", "420", "430"),
            [0.1, 0.5, 0.2, 0.9],
        ),
        ("100m,400m\n11.5,49\n10.9,48\n", ("100m", "400m"), [11.5, 49]),
        ("name,1,2,3\na,1.5,2.5,3.1\n", ("1", "2", "3"), [1.5, 2.5, 3.1]),
        ("2,4,8\n" + DECIMALS.replace("\n", ",1.5\n"), ("2", "4", "8"), [0.5, 0.25, 1.5]),
        ("Data,Rate,Rate\nLand,2019,2020\nA,1.5,2\nB,3,4\n", ("2019", "2020"), [1.5, 2]),
        ("x\t\ty\n1.5\t3\n4\t6\n", ("x", "y"), [1.5, 3]),
        ("x y\n1.5\t3\n4\t6\n", ("x", "y"), [1.5, 3]),
        ("form,x\n1A,2\n2B,3\n3C,7\n", ("x",), [2]),
        ("name,x,y\nTotal,9,12\na,1,2\nb,3,4\nc,5,6\n", ("x", "y"), [1, 2]),
        ("Na,Mg\n13.6,4.5\n13.9,3.6\n", ("Na", "Mg"), [13.6, 4.5]),
        ("x,x,\n1.5,2,3\n4,5,7\n", ("x", "x (2)", "column 3"), [1.5, 2, 3]),
        ('"petal\nwidth",y\n1.5,2\n4,5\n', ("petal width", "y"), [1.5, 2]),
        ("#,Name,HP\n1,a,45\n3,b,60\n3,c,80\n", ("HP",), [45]),
        ("# of rooms,price\n3,45\n2,60\n", ("# of rooms", "price"), [3, 45]),
        ("#x,y\n3,45\n2,60\n", ("x", "y"), [3, 45]),
        ("% fat,weight\n3,45\n2,60\n", ("% fat", "weight"), [3, 45]),
        ("mass (g) length (mm)\n3 45\n2 60\n", ("mass (g)", "length (mm)"), [3, 45]),
        ("body mass    bill length\n3.5    45\n2    60\n", ("body mass", "bill length"), [3.5, 45]),
        ("running speed\n8.5\n12\n", ("running speed",), [8.5]),
        ("Author,Ann\n\nsecond,count\n3,45\n2,60\n", ("second", "count"), [3, 45]),
        ("Height, income, and names\nx,y,name\n3,45,a\n2,60,b\n", ("x", "y"), [3, 45]),
        ("tall,heavy\nmetres,kilos\n3,45\n2,60\n", ("tall", "heavy"), [3, 45]),
        ("Rows,2\n\nname,value\na,1.5\nb,3\n", ("value",), [1.5]),
        ("name,score\nPlayer 1,25\nPlayer 2,31\n", ("score",), [25]),
        ("x,y,tags\n1.5,2,3;4;5\n3,4,6;7\n", ("x", "y"), [1.5, 2]),
        ("colour,x\n#ff0000,1.5\n#00ff00,3\n", ("x",), [1.5]),
        ("weight,height\n70 kg,180 cm\n60 kg,170 cm\n", ("weight", "height"), [70, 180]),
    ],
)
def test_a_header_is_found_whatever_its_names(text, columns, first):
    data = read_text(text)
    assert (data.columns, data.points[0].tolist()) == (columns, first)


def test_header_and_skip_overrule_the_search():
    assert read_text("5,9\n1,2\n3,4\n", header=True).columns == ("5", "9")
    assert len(read_text("0,1\n" + DECIMALS, header=False).points) == 13
    assert read_text("2 2\n1 5\n3 4\n", skip=1).points.tolist() == [[1, 5], [3, 4]]
    assert read_text("1:2\n3:4\n", delimiter=":").points.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("row", ["a,,", "a,NA,NA", "a,,2", "a,1"])
def test_incomplete_first_and_last_rows_are_counted(row):
    data = read_text(f"name,x,y\n{row}\nb,1,2\nc,3,4\nd,5,7\n{row}\n")
    assert (data.account.rows_read, data.rows.tolist()) == (5, [1, 2, 3])


def test_a_person_called_max_is_no_statistic():
    assert len(read_text("name,x\nAnn,1.5\nBob,3\nMax,2\n").points) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 values where the table has 2"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "Line 3 has 2 values.*Write NA"),
        ("x y z\n4 5\n1 2 3\n6 7 8\n", "Line 2 has 2 values"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Line 1 names 2 columns, but line 2 has 4"),
        ("x,y\n1,200,5\n900,4\n1,300,7\n", "Line 1 names 2 columns"),
        ('n,x\na,1\n"b,2\nc,3\nd,4\n', "quote.*line 3 is not closed"),
        ("height\n1,75\n1,62\n", "'1,75' on line 2.*decimal='comma' or delimiter='comma'"),
        ("0\n" + "".join(f"{i}.5\n" for i in range(12)), "header=False or header=True"),
        ("3 2\n1.5 2 1\n3 4 7\n5 1 2\n", "Line 1 has 2 values.*skip="),
        ("x,y\n1,2\n3,4\n\nu,v\n10,20\n30,40\n", r"'u' in row 3 \(line 5\)"),
        ("", "is empty"),
        ("\n \n", "has no rows"),
        ("x,y\n", "column names but no rows"),
        ("a,b\nc,d\ne,f\n", r"no column of measurements.*a \(text\)"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(text, message):
    with pytest.raises(KvizError, match=message):
        read_text(text)


def test_the_named_option_settles_one_number_or_two():
    text = "height\n1,75\n1,62\n"
    assert read_text(text, decimal="comma").points.tolist() == [[1.75], [1.62]]
    assert read_text(text, delimiter="comma").points.shape == (2, 2)
