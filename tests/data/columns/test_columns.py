import numpy as np
import pytest

from kviz.data import describe, numeric_columns, read, read_bytes, scale_note
from kviz.errors import KvizError

N = 40
RNG = np.random.default_rng(0)
MEASURED = {"a": RNG.normal(size=N), "b": RNG.normal(size=N)}
COUNTING = np.arange(1, N + 1)
SCATTERED = RNG.permutation(9000)[:N] + 10_000
CODES = COUNTING % 3
SHOP = (
    b'id,"Price, net",Annual Income (k$),1960,2,kind\n1,1.5,20,3,9,b\n2,2.5,30,4,7,a\n3,4,9,5,8,\n'
)


def read_with(name, values):
    lines = [f"{name},a,b", *(f"{v},{a},{b}" for v, a, b in zip(values, *MEASURED.values()))]
    return read_bytes("\n".join(lines).encode(), "data.csv")


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("", COUNTING, "row numbers"),
        ("", SCATTERED, "row numbers"),
        ("Unnamed: 0", COUNTING - 1, "row numbers"),
        ("X", COUNTING, "row numbers"),
        ("index", COUNTING[::-1], "row numbers"),
        ("rownames", SCATTERED, "row numbers"),
        ("No.", COUNTING, "row numbers"),
        ("Kunde", COUNTING, "row numbers"),
        ("1", COUNTING + 1, "row numbers"),
        ("Kunde", COUNTING + 1000, "row numbers"),
        ("Kunde", np.delete(np.arange(1, N + 3), [7, 20]), "row numbers"),
        ("顧客", RNG.permutation(COUNTING), "row numbers"),
        ("год", COUNTING + 1980, "dates"),
        ("filial", [f'"{i % 12 + 1:02}"' for i in COUNTING], "codes with leading zeros"),
        ("filial", [f"{3 * i - 2:02}" for i in COUNTING], "codes with leading zeros"),
        ("joined", 30_000 + SCATTERED, "dates"),
        ("CustomerID", SCATTERED, "identifiers"),
        ("customerid", SCATTERED, "identifiers"),
        ("CUST_ID", CODES, "identifiers"),
        ("Invoice No", SCATTERED, "identifiers"),
        ("Sample code number", SCATTERED, "identifiers"),
        ("ZIP Code", SCATTERED, "identifiers"),
        ("student", SCATTERED, "identifiers"),
        ("area", [f"{i:05}" for i in SCATTERED // 7], "codes with leading zeros"),
        ("year", 2007 + CODES, "dates"),
        ("Year_Birth", 1950 + COUNTING, "dates"),
        ("date", 20240100 + COUNTING, "dates"),
        ("date", 45_000 + COUNTING, "dates"),
        ("timestamp", 1_700_000_000 + SCATTERED, "dates"),
        ("when", [f"{i % 28 + 1}.01.2024" for i in COUNTING], "dates"),
        ("when", [f"{i % 28 + 1} Jan" for i in COUNTING], "dates"),
        ("cluster", CODES, "an answer, not a measurement"),
        ("Class", CODES, "an answer, not a measurement"),
        ("true_label", CODES, "an answer, not a measurement"),
        ("target", SCATTERED, "an answer, not a measurement"),
        ("member", ["TRUE", "FALSE"] * 20, "true or false"),
        ("note", [""] * N, "empty"),
    ],
)
def test_what_is_no_measurement_is_left_out_with_a_reason(name, values, why):
    data = read_with(name, values)
    assert data.columns == ("a", "b")
    assert data.account.left_out == ((name or "column 1", why),)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", COUNTING),
        ("x", COUNTING),
        ("depth_m", COUNTING),
        ("pressure (bar)", COUNTING),
        ("возраст", COUNTING),
        ("enrolled", 3 * SCATTERED),
        ("nDeaths", COUNTING - 1),
        ("marks", [f"{i % 13 + 8:02}" for i in COUNTING]),
        ("visits", COUNTING + 17),
        ("income", np.sort(SCATTERED)),
        ("paid", SCATTERED),
        ("lipid", SCATTERED),
        ("ID", MEASURED["a"]),  # an inner diameter
        ("index", SCATTERED),
        ("NO", SCATTERED % 50),
        ("years", COUNTING),
        ("cost per year", 1500 + 10 * COUNTING),
        ("class size", 20 + CODES),
        ("lines of code", SCATTERED),
        ("number of rooms", CODES),
        ("constant", [1] * N),
    ],
)
def test_a_measurement_is_kept_though_whole_or_increasing(name, values):
    assert read_with(name, values).columns == (name, "a", "b")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("ученик,рост / 1,150 / 2,190 / 3,151 / 4,191", ("рост",)),
        ("номер,рост / 1,150 / 2,190 / 3,151 / 4,191", ("рост",)),
        ("öğrenci,a,b / 101,1,2 / 102,8,9 / 103,2,1 / 104,9,8", ("a", "b")),
        ('filial,a,b / "01",1,2 / "02",8,9 / "03",2,1 / "04",9,8', ("a", "b")),
        ("x,y / 1,1 / 2,1 / 3,8 / 4,9", ("x", "y")),
        ("A,B / 1,1 / 2,1 / 3,8 / 4,9", ("A", "B")),
        ("V1,V2 / 1,1 / 2,1 / 3,8 / 4,9", ("V1", "V2")),
        ("1,1 / 2,1 / 3,8 / 4,9", ("column 1", "column 2")),
        ("Tiefe [m],pH / 1,7 / 2,7 / 3,8 / 4,9", ("Tiefe [m]", "pH")),
        ("experience,salary / 1,30 / 2,35 / 3,80 / 4,90", ("experience", "salary")),
        ("Zimmer,Miete / 2,500 / 3,700 / 4,800 / 5,990", ("Zimmer", "Miete")),
        ("judge,jury / 1,2 / 2,1 / 3,4 / 4,3", ("judge", "jury")),
    ],
)
def test_a_short_column_that_counts_up_is_a_counter_unless_it_may_be_a_coordinate(text, columns):
    content = text.replace(" / ", "\n").encode()
    assert read_bytes(content, "a.csv").columns == columns
    assert read_bytes(content, "a.csv", columns=[1]).points.shape == (4, 1)


def read_unnamed(*columns):
    lines = (" ".join(map(str, row)) for row in zip(*columns))
    return read_bytes("\n".join(lines).encode(), "data.txt")


@pytest.mark.parametrize("codes", [(1, 2, 3, 4), (1, -1), (2, 0, 1, 3)])
def test_unnamed_codes_in_runs_at_either_end_are_known_classes(codes):
    runs, (a, b) = np.repeat(codes, N // len(codes)), MEASURED.values()
    assert read_unnamed(a, b, runs).account.left_out == (("column 3", "known classes"),)
    assert read_unnamed(runs, a, b).account.left_out == (("column 1", "known classes"),)


@pytest.mark.parametrize(
    "columns",
    [
        (*MEASURED.values(), CODES),
        (*MEASURED.values(), np.repeat([10, 20, 30, 40], 10)),
        (MEASURED["a"], np.sort(CODES), MEASURED["b"]),
        (np.sort(CODES), SCATTERED, SCATTERED[::-1]),
        (np.sort(CODES), MEASURED["a"]),
    ],
    ids=["not in runs", "doses", "in the middle", "beside whole numbers", "one of two"],
)
def test_other_unnamed_whole_numbers_are_measurements(columns):
    assert read_unnamed(*columns).account.left_out == ()


def notes_on(name, values):
    return read({"a": np.arange(len(values)) / 3, name: values}).account.notes


def test_a_spreadsheet_s_dates_are_pointed_out_under_any_name():
    (note,) = notes_on("Beitritt", [45292, 44197, 45001, 43831])
    assert note.startswith("'Beitritt' may hold a spreadsheet's dates: 45292 would be 2024-01-01")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("salary", [45292, 44197, 45001, 43831]),
        ("Gehalt", [45000, 44500, 41250, 43800]),
        ("Gehalt", [45292, 28197, 61001, 43831]),
    ],
)
def test_money_of_that_size_is_not_taken_for_dates(name, values):
    assert notes_on(name, values) == ()


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([70, -999, 82, -999, -999], [-999]),
        ([70, -999], [-999]),
        ([70, -999, 82, -9999], [-9999, -999]),
        ([70, 9999, 82, 64], [9999]),
        ([70, 9999, 82], [9999]),
        ([70, -1, 82, -1, 64, 75], [-1]),
        ([1, 2, 99, 5, 99, 3], [99]),
        ([-999, -870, -20, 300], []),
        ([499, 999, 299, 799], []),
        ([-1, 0, 1, 2, -1, 3], []),
        ([-1, 1, -1, 1], []),
        ([-1, 5, 6, 7], []),
        ([1, 2, 3, 99], []),
    ],
)
def test_a_placeholder_is_pointed_out_where_it_stands_apart(values, codes):
    assert notes_on("weight", values) == tuple(
        f"'weight' holds {code}. If that means no value, give missing={code}." for code in codes
    )


def test_one_remark_names_every_column_with_the_placeholder():
    (note,) = read({name: [1.5, -999, 2] for name in "abcde"}).account.notes
    assert note.startswith("'a', 'b', 'c', 'd' and 'e' hold -999.")


def test_a_column_of_few_whole_values_is_pointed_out():
    (note,) = read_with("region", CODES).account.notes
    assert note.startswith("'region' holds only 0, 1 and 2, so it may be a code")


@pytest.mark.parametrize(
    ("keys", "columns"),
    [
        ("price, net,1960", ("Price, net", "1960")),
        (" annual_income(K$) , ID", ("Annual Income (k$)", "id")),
        ("annual income", ("Annual Income (k$)",)),
        (["Price, net", 1960], ("Price, net", "1960")),
        ("4,3", ("1960", "Annual Income (k$)")),
        ("3-4", ("Annual Income (k$)", "1960")),
        ("2", ("2",)),
        (3, ("Annual Income (k$)",)),
    ],
)
def test_columns_are_chosen_by_name_before_position(keys, columns):
    assert read_bytes(SHOP, "shop.csv", columns=keys).columns == columns


def test_exclude_takes_from_the_default_choice():
    data = read_bytes(SHOP, "shop.csv", exclude="1960,Price, net")
    assert data.columns == ("Annual Income (k$)", "2")
    assert ("1960", "excluded") in data.account.left_out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "kinds"}, "no column 'kinds'. Did you mean 'kind'\\?\n.*id, Price, net"),
        ({"exclude": [0]}, "position from 1 to 6"),
        ({"columns": "kind"}, "holds text, such as 'b'"),
        ({"columns": "id,1960", "truth": "id"}, "both columns= and truth="),
        ({"columns": []}, "no column of measurements"),
        ({"truth": ["a"]}, "1 class, but the data has 3 rows"),
        ({"decimal": ";"}, "Unknown decimal mark"),
        ({"delimiter": "::"}, "one character"),
        ({"encoding": "klingon"}, "Unknown encoding"),
        ({"header": 0}, "True or False"),
        ({"skip": -1}, "Cannot skip"),
        ({"sheet": 1}, "not a workbook"),
        ({"n": 50}, "only generated"),
    ],
)
def test_a_wrong_option_says_what_is_right(options, message):
    with pytest.raises(KvizError, match=message):
        read_bytes(SHOP, "shop.csv", **options)


def test_true_and_false_are_one_and_zero_when_asked_for():
    data = read_bytes(b"x,ok\n1,TRUE\n2,false\n", "a.csv", columns="ok")
    assert data.points.tolist() == [[1], [0]]


def test_known_classes_are_kept_beside_the_points():
    truth = read_bytes(SHOP, "shop.csv", truth="KIND").truth
    assert (truth.column, truth.classes, truth.codes.tolist()) == ("kind", ("a", "b"), [1, 0, -1])


def test_numeric_classes_sort_as_numbers_and_are_not_clustered_on():
    data = read_bytes(b"x,g\n1,10\n2,2.0\n3,2\n", "a.csv", truth="g")
    assert (data.columns, data.truth.classes) == (("x",), ("2", "10"))


def test_a_sequence_of_classes_loses_the_same_rows_as_the_data():
    data = read({"x": [1, None, 3]}, truth=np.array([7, 8, 9]))
    assert (data.truth.classes, data.truth.codes.tolist()) == (("7", "9"), [0, 1])


def test_losing_most_rows_stops_and_names_the_sparse_column():
    content = b"x,rare\n1,\n2,\n5,7\n4,\n"
    with pytest.raises(KvizError, match=r"3 of 4 rows.*rare \(3 missing\)"):
        read_bytes(content, "a.csv")
    assert len(read_bytes(content, "a.csv", exclude="rare").points) == 4
    assert read_bytes(content, "a.csv", allow_sparse=True).points.tolist() == [[5, 7]]
    assert numeric_columns(content, "a.csv") == ("x", "rare")


def test_the_report_tells_what_was_read_and_left():
    data = read_bytes(b"Pets\n\nid,x,y,kind\n7,1,2,cat\n8,,4,cat\n9,5,6,dog\n", "a.csv", truth=4)
    assert describe(data) == [
        "Read 3 rows from a.csv; dropped 1 with missing values, leaving 2.",
        "Using 2 columns: x and y.",
        "Known classes, from kind: cat and dog.",
        "Left out: id (identifiers); kind (the known classes).",
        "Skipped 1 line of text above line 4.",
        "The dropped rows lack x (1 missing). exclude= leaves a column out, and keeps its rows.",
    ]


def test_a_column_with_nearly_all_the_variance_is_named():
    note = scale_note(np.array([[0.0, 0], [1, 5]]), ["small", "large"])
    assert note.startswith("'large' carries 96% of the variance")
    assert "standardize=True" in note


@pytest.mark.parametrize("points", [[[0, 0], [1, 2]], [[1, 1], [1, 1]], [[0], [9]]])
def test_balanced_constant_or_single_columns_need_no_advice(points):
    assert scale_note(np.array(points, dtype=float), "xy"[: len(points[0])]) is None


def test_a_frames_index_is_left_out_wherever_it_was_moved():
    data = read_bytes(b"x,y,\n1.5,2,0\n3.5,1,1\n4,7,2\n", "data.csv")
    assert data.account.left_out == (("column 3", "row numbers"),)


def test_the_report_tells_when_some_rows_are_no_points():
    data = read_bytes(b"x,y\ncm,kg\n1.5,2\n3.5,1\n", "data.csv")
    assert describe(data)[0] == "Read 3 rows from data.csv, which hold 2 points."
