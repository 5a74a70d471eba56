import numpy as np
import pytest

from kviz.data import read_bytes
from kviz.data.cells import numeral
from kviz.errors import KvizError


def read_text(text, **options):
    return read_bytes(text.encode(), "data.csv", **options)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$103,198,650,298", 103198650298),
        ("76.9%", 76.9),
        ("-$5.50", -5.5),
        ("$-5.50", -5.5),
        ("($1,200.50)", -1200.5),
        ("$ (7.00)", -7),
        ("$ -", 0),
        ("+.5", 0.5),
        ("5.", 5),
        ("12.5°", 12.5),
    ],
)
def test_numbers_are_read_as_people_write_them(text, value):
    assert numeral(text).point == value


@pytest.mark.parametrize(
    "text", ["1.2.3", "1-2", "10²", "1_000", "--1", "(1", "1/2", "<5", "1,23,4", "12 34", "$", "e5"]
)
def test_near_numbers_are_not_guessed_at(text):
    assert numeral(text) is None


@pytest.mark.parametrize("decimal", ".,")
def test_every_digit_of_a_double_survives(decimal):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(200, 2)) * 10.0 ** rng.integers(-30, 30, size=(200, 2))
    text = "".join(f"{x!r};{y!r}\n" for x, y in points.tolist()).replace(".", decimal)
    assert np.array_equal(read_text(text).points, points)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('x,y\n"1,234",5\n"2,500",6\n', 1234),
        ("x,y\n1.234,5\n2.500,6\n", 1.234),
        ("x;y\n1,234;5\n2,500;6\n", 1.234),
        ("x;y\n1.234;5,5\n2.500;6\n", 1234),
        ("x;y\n1.234;5.5\n2.500;6\n", 1.234),
        ("x\ty\n1,234\t5.5\n2,500\t6\n", 1234),
        ("x\ty\n$1,234\t5\n$2,500\t6\n", 1234),
    ],
)
def test_the_rest_of_the_file_tells_thousands_from_decimals(text, first):
    assert read_text(text).points[0, 0] == first


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("x\ty\n1,234\t5\n2,500\t6\n", 1234, 1.234),
        ("x;y\n1.234;5\n950;6\n", 1.234, 1234),
    ],
)
def test_truly_ambiguous_numbers_need_the_decimal_option(text, point, comma):
    with pytest.raises(KvizError, match=r"'1.234', which may be .*decimal="):
        read_text(text)
    assert read_text(text, decimal="point").points[0, 0] == point
    assert read_text(text, decimal="comma").points[0, 0] == comma


def test_a_comma_typed_for_a_point_is_not_taken_for_thousands():
    with pytest.raises(KvizError, match="'3,333'"):
        read_text("x\ty\n3.6\t1\n1.8\t5\n3,333\t2\n")


@pytest.mark.parametrize("typo", ["1O", "4..5", "about 3", "2,5", "1.2k", "tbd", "5 €"])
@pytest.mark.parametrize("row", [1, 3, 5])
@pytest.mark.parametrize("other", ["7", "Ann"])
def test_a_typo_is_reported_with_its_row(typo, row, other):
    cells = ["$1.5", "$2.5", "$3.5", "$4.5", "$5.5"]
    cells[row - 1] = typo
    text = "other;x\n" + "".join(f"{other};{cell}\n" for cell in cells)
    with pytest.raises(KvizError, match=rf"'x' has '{typo}' in row {row} \(line {row + 1}\)"):
        read_text(text)


def test_a_typo_matters_only_in_a_column_that_is_used():
    assert read_text("x,y\n1,2\n3,4o\n5,6\n", exclude="y").points.shape == (3, 1)


def test_fractions_among_percentages_are_reported():
    with pytest.raises(KvizError, match=r"'0\.4' in row 2"):
        read_text("x,y\n50%,2\n0.4,4\n70%,6\n")


@pytest.mark.parametrize("word", ["", "NA", "n/a", "NaN", "null", "?", ".", "-", "#N/A", "#DIV/0!"])
def test_rows_with_a_missing_value_are_dropped_and_counted(word):
    data = read_text(f"x,y\n1,2\n{word},4\n5,6\n")
    assert (data.rows.tolist(), data.account.rows_dropped) == ([0, 2], 1)


def test_more_missing_values_can_be_named():
    data = read_text("x,y\n1,2\ntbd,4\n5,-999.0\n7,8\n9,3\n", missing="TBD,-999")
    assert data.rows.tolist() == [0, 3, 4]


def test_a_likely_placeholder_is_pointed_out():
    text = "x\n" + "".join(f"{i}.5\n" for i in range(30)) + "-999\n"
    assert "missing=-999" in read_text(text).account.notes[0]


@pytest.mark.parametrize("word", ["inf", "-Infinity", "1e999"])
def test_infinity_is_refused(word):
    with pytest.raises(KvizError, match=r"'y' has infinity in row 2 \(line 3\)"):
        read_text(f"x,y\n1,2\n3,{word}\n5,6\n")
