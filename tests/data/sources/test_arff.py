import io

import pytest

from kviz.data import limits, read, read_bytes
from kviz.errors import KvizError

POINTS = [[1, 1.5], [1.5, 1], [8, 8.5], [8.5, 9]]
PLAIN = """@relation toy
@attribute x real
@attribute y real
@attribute class {1,2}
@data
1.0,1.5,1
1.5,1.0,1
8.0,8.5,2
8.5,9.0,2
"""


def with_third(declared, cells):
    rows = "".join(f"{x},{y},{cell}\n" for (x, y), cell in zip(POINTS, cells))
    return (
        f"@relation r\n@attribute x real\n@attribute y real\n@attribute {declared}\n@data\n{rows}"
    )


FORMS = {
    "plain": PLAIN.encode(),
    "comment with commas": f"% red, green, blue\n{PLAIN}".encode(),
    "unused classes": f"% one, two, three\n{PLAIN.replace('{1,2}', '{1,2,3,4,5,6,7,8}')}".encode(),
    "pages of comments": ("% it's 1, 2, 3 and so on\n" * 5000 + PLAIN).encode(),
    "comments anywhere": PLAIN.replace("\n", " % note\n  %\n\n").encode(),
    "upper case": PLAIN.replace("@attribute", "@ATTRIBUTE").replace("@data", "@DATA").encode(),
    "indented": PLAIN.replace("\n", "\n \t").encode(),
    "CRLF and BOM": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "UTF-16": PLAIN.encode("utf-16"),
    "spaces by the commas": PLAIN.replace(",", " , ").replace("}", " }").encode(),
    "tabs": PLAIN.replace(",", "\t").encode(),
    "commas at the ends": PLAIN.replace(",1\n", ",1,\n").encode(),
    "quoted names": PLAIN.replace(" x ", " 'x' ").replace(" y ", ' "y" ').encode(),
    "no space before the brace": PLAIN.replace(" {", "{").encode(),
    "KEEL": PLAIN.replace("real", "real [0, 9]").replace("@data", "@inputs x, y\n@data").encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_points_and_classes(form):
    data = read_bytes(FORMS[form], "upload")
    assert (data.points.tolist(), data.columns) == (POINTS, ("x", "y"))
    assert data.account.left_out == (("class", "categories"),)
    assert read_bytes(FORMS[form], "upload", truth="class").truth.codes.tolist() == [0, 0, 1, 1]


def test_an_open_text_file_is_read():
    assert read(io.StringIO(PLAIN)).points.tolist() == POINTS


def test_a_nominal_attribute_is_no_measurement_unless_asked_for():
    content = with_third("doors {2,4}", [2, 4, 4, 2]).encode()
    assert read_bytes(content, "a.arff").columns == ("x", "y")
    assert read_bytes(content, "a.arff", columns="doors").points.ravel().tolist() == [2, 4, 4, 2]


@pytest.mark.parametrize(
    ("declared", "cells", "classes"),
    [
        ("c {a,'b, c'}", ["a", "'b, c'", "a", "?"], ("a", "b, c")),
        ("c {été,'冬'}", ["été", "冬", "'été'", '"冬"'], ("été", "冬")),
        ("c {<=50K,'>50%'}", ["<=50K", "'>50\\%'", "<=50K", "'>50%'"], ("<=50K", ">50%")),
        ("c {big cat, it's}", ["big cat", "it's", "it's", "it's"], ("big cat", "it's")),
        ("c string", ["'O\\'Neil'", "Ann", "?", "Ann"], ("Ann", "O'Neil")),
        ("c date", ["2024-01-02T03:04:05"] * 4, ("2024-01-02T03:04:05",)),
        ("c DATE 'yyyy'", [2020, 2021, 2020, 2021], ("2020", "2021")),
    ],
)
def test_text_of_any_kind_is_left_out_and_serves_as_classes(declared, cells, classes):
    content = with_third(declared, cells).encode()
    assert read_bytes(content, "a.arff").points.tolist() == POINTS
    assert read_bytes(content, "a.arff", truth="c").truth.classes == classes


def test_names_keep_their_spaces_and_letters():
    text = with_third("'рост (см), 100%' integer", [5, 3, 8, 1])
    data = read_bytes(text.encode("cp1251"), "a.arff", encoding="cp1251")
    assert data.columns == ("x", "y", "рост (см), 100%")


def test_a_question_mark_drops_its_row():
    data = read_bytes(PLAIN.replace("1.5,1.0", "?,1.0").encode(), "a.arff")
    assert data.rows.tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "{0 1.5, 2 1}\n", "line 10: the row is sparse.*CSV"),
        (PLAIN + "1,2,1,4\n", "line 10: the row has 4 values for 3 attributes"),
        (PLAIN[:-4], "line 9: the row has 2 values.*cut short"),
        (PLAIN[:46], "line 3: .*has no type"),
        (PLAIN.partition("@data")[0], "no @data line"),
        (PLAIN.partition("1.0")[0], "no rows"),
        (PLAIN.replace("8.0", "8..0"), "line 8: '8..0' is no number"),
        (PLAIN.replace("9.0,2", "9.0,é"), "line 9: 'é' is not listed"),
        (PLAIN.replace("y real", "y relational"), "line 3: .*has no type"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_placed_by_its_line(text, message):
    with pytest.raises(KvizError, match=message):
        read_bytes(text.encode(), "a.arff")


def test_too_many_rows_are_refused_before_any_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_POINTS", 3)
    with pytest.raises(KvizError, match="has 4 rows"):
        read_bytes(PLAIN.replace("8.0", "oops").encode(), "a.arff")


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"skip": 1}, "skip="),
        ({"header": False}, "header=False"),
        ({"delimiter": ";"}, "delimiter="),
    ],
)
def test_an_option_for_plain_text_is_refused(options, flag):
    with pytest.raises(KvizError, match=f"is ARFF, for which {flag}"):
        read_bytes(PLAIN.encode(), "a.arff", **options)


def test_a_csv_that_mentions_a_keyword_is_still_a_csv():
    assert read_bytes(b"who,x\n@data fan,1\n@bob,5\n", "a.csv").points.tolist() == [[1], [5]]


def test_a_guessed_encoding_is_told():
    data = read_bytes(PLAIN.replace(" x ", " coût ").encode("cp1252"), "a.arff")
    assert data.columns == ("coût", "y")
    assert "encoding=" in data.account.notes[0]


def test_an_encoding_that_cannot_fit_is_refused():
    with pytest.raises(KvizError, match="another encoding="):
        read_bytes(PLAIN.encode(), "a.arff", encoding="utf-16")
