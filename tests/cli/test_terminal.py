"""What is printed survives pipes, code pages and narrow windows."""

import html
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kviz.cli import terminal
from kviz.cli.tables import laid_out
from kviz.progress import track

KVIZ = [sys.executable, "-m", "kviz"]


@pytest.mark.parametrize(
    ("line", "names"),
    [("record iris", ["l.csv", "l.npz"]), ("plot iris", ["a.png", "b.png"])],
)
def test_files_are_written_though_the_reader_has_left(tmp_path, line, names):
    reading, writing = os.pipe()
    os.close(reading)
    outputs = [word for name in names for word in ("-o", name)]
    done = subprocess.run(
        [*KVIZ, *line.split(), *outputs], cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr, sorted(os.listdir(tmp_path))) == (0, b"", names)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_text_that_cannot_be_stored_is_an_error():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*KVIZ, "datasets"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"No space left" in done.stderr


def redirected_as_on_windows(folder, *arguments):
    (folder / "d.csv").write_text("рост,Größe\n-10.04,1e12\n-10.04,1e12\n5,3e12\n", "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    line = [*KVIZ, arguments[0], "d.csv", "-k", "2", *arguments[1:]]
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, check=True).stdout


def test_a_code_page_loses_no_sign_symbol_or_name(tmp_path):
    text = redirected_as_on_windows(tmp_path, "record").decode()
    header, first, second = map(str.split, text.splitlines()[-3:])
    assert header == ["Cluster", "рост", "Größe", "Size", "Share", "of", "epsilon"]
    assert sorted([first[1:3], second[1:3]]) == [["-10.04", "1e12"], ["5", "3e12"]]


def test_a_snippet_keeps_its_letters_in_any_code_page(tmp_path):
    options = ["--duration", "1", "-o", "a.gif", "--snippet"]
    snippet = redirected_as_on_windows(tmp_path, "animate", *options).decode("ascii")
    assert "Größe against рост" in html.unescape(snippet)


@pytest.mark.parametrize(("k", "d"), [(3, 60), (30, 40)])
@pytest.mark.parametrize("width", [60, 100])
def test_a_wide_table_fits_the_terminal_and_loses_no_column(command, monkeypatch, k, d, width):
    names = [f"measurement_{i}" for i in range(d)]
    values = np.random.default_rng(0).normal(size=(40, d))
    np.savetxt(Path("wide.csv"), values, delimiter=",", header=",".join(names), comments="")
    monkeypatch.setenv("COLUMNS", str(width))
    table = command(f"record wide.csv -k {k}")[1].split("\nClusters\n")[1]
    assert max(map(len, table.splitlines())) <= width
    assert set(names) < set(table.split())


def test_prose_wraps_in_a_terminal_and_stays_on_its_line_in_a_file():
    rows = [("Name", "k", "Why"), ("a", "10", "one two three four five six seven"), ("b", "2", "x")]
    assert list(laid_out(rows, 32, wrap=True)) == [
        "  Name   k  Why",
        "  a     10  one two three four",
        "            five six seven",
        "  b      2  x",
    ]
    assert len(list(laid_out(rows, 32, wrap=False))) == 3


def test_the_bar_shows_work_of_unknown_length(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_BAR_DELAY", 0)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with terminal.reporting():
        list(track(range(3), "Counting"))
    assert "Counting" in capsys.readouterr().err
