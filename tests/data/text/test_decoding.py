"""Encodings, stray control characters, and files that are no text at all."""

import bz2
import gzip
import io
import lzma
import pickle

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from kviz.data import read_bytes
from kviz.errors import KvizError

BODY = "\n1.5,2\n3,4\n"
POINTS = [[1.5, 2], [3, 4]]
LONG = "name,x,y\n" + "some name of a thing,1.5,2\n" * 45_000  # over a megabyte
WESTERN = ["Temp (°C),x", "Größe,Coût (€)", "é,x", "µm,Å", "m²,m³", "Ã,É", "€,£", "naïve’s,“y”"]


def encoding_notes(data):
    return [note for note in data.account.notes if "encoding=" in note]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("header", [*WESTERN, "x,y", "身高,体重", "номер,рост", "😀,−±"])
def test_unicode_is_read_without_a_word(header, encoding):
    data = read_bytes((header + BODY).encode(encoding), "a.csv")
    assert (",".join(data.columns), data.points.tolist()) == (header, POINTS)
    assert data.account.notes == ()


@pytest.mark.parametrize("header", WESTERN)
def test_windows_1252_is_read_and_named(header):
    data = read_bytes((header + BODY).encode("cp1252"), "a.csv")
    assert ",".join(data.columns) == header
    assert "Windows-1252" in encoding_notes(data)[0]


def test_symbols_in_every_cell_do_not_hide_utf_8():
    data = read_bytes("a,b\n€1,−2\n€3,−4\n".encode(), "a.csv")
    assert data.points.tolist() == [[1, -2], [3, -4]]


@pytest.mark.parametrize(
    ("header", "encoding", "assumed"),
    [
        ("вес,рост", "cp1251", "Windows-1252"),
        ("身長,体重", "cp932", "Latin-1"),
        ("身高,体重", "gbk", "Windows-1252"),
    ],
)
def test_another_encoding_gets_a_note_and_can_be_named(header, encoding, assumed):
    content = (header + BODY).encode(encoding)
    guessed, named = read_bytes(content, "a.csv"), read_bytes(content, "a.csv", encoding=encoding)
    assert guessed.points.tolist() == POINTS
    assert assumed in encoding_notes(guessed)[0]
    assert (",".join(named.columns), named.account.notes) == (header, ())


@pytest.mark.parametrize("text", ["name,x,y\nZoë,1.5,2\n", LONG, LONG.replace("thing", "thïng")])
def test_one_bad_byte_anywhere_gets_a_note(text):
    data = read_bytes(text.encode() + b"Ren\xe9,3,4\n", "a.csv", truth="name")
    assert data.points[-2:].tolist() == POINTS
    assert "René" in data.truth.classes
    assert len(encoding_notes(data)) == 1


def test_an_accent_after_the_first_megabyte_is_still_utf_8():
    data = read_bytes(f"{LONG}Zoë,3,4\n".encode(), "a.csv", truth="name")
    assert ("Zoë" in data.truth.classes, encoding_notes(data)) == (True, [])


@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8"}])
def test_a_byte_order_mark_never_hides_the_first_number(options):
    data = read_bytes(b"\xef\xbb\xbf1.5,2,a\n3,4,\xe9\n", "a.csv", **options)
    assert data.points.tolist() == POINTS


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_asks_for_the_option(encoding):
    content = f"x,y{BODY}".encode(encoding)
    with pytest.raises(KvizError, match="encoding='utf-16-le'"):
        read_bytes(content, "a.csv")
    assert read_bytes(content, "a.csv", encoding=encoding).points.tolist() == POINTS


@pytest.mark.parametrize("start", ["name,x,y\na,1.5,2\n", LONG], ids=["small", "large"])
@pytest.mark.parametrize(
    "end",
    [
        "b,3,4\n\x1a",
        "b,3,4\x1a",
        "b,3,4\n" + "\x1a" * 100,
        "b,3,4\0\0",
        "b,3,4\n" + "\0" * 200_000,
        "b\x01c,3,4\n",
        "b\0c,3,4\n",
        "\x1b[1mb\x1b[0m,3,4\n",
        "b\0\0\0\0,3,4\x0c\n",
    ],
    ids=range(9),
)
def test_end_marks_and_control_characters_leave_a_table_a_table(start, end):
    data = read_bytes((start + end).encode(), "a.csv")
    assert data.points[-2:].tolist() == POINTS
    assert data.account.rows_read == len(data.points) == start.count("\n")


def test_a_control_character_in_a_name_is_not_passed_on():
    assert read_bytes(f"a\x1bb,y{BODY}".encode(), "a.csv").columns == ("a b", "y")


def test_json_may_end_in_an_end_mark():
    assert read_bytes(b"[[1.5, 2], [3, 4]]\n\x1a", "a.json").points.tolist() == POINTS


def picture(form):
    content = io.BytesIO()
    Image.new("RGB", (8, 8), "teal").save(content, form)
    return content.getvalue()


BINARY = {
    **{form: picture(form) for form in ("png", "jpeg", "gif", "bmp", "tiff", "webp")},
    **{each.__name__: each.compress(f"x,y{BODY}".encode()) for each in (gzip, bz2, lzma)},
    **{f"pickle {p}": pickle.dumps(POINTS, protocol=p) for p in (2, 4)},
    "pickled frame": pickle.dumps(pd.DataFrame(POINTS)),
    "floats": np.random.default_rng(0).normal(size=100).tobytes(),
}


@pytest.mark.parametrize("form", BINARY)
def test_binary_files_are_refused(form):
    with pytest.raises(KvizError, match="holds binary data"):
        read_bytes(BINARY[form], "a.csv")
