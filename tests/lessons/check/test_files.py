import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import kviz
from kviz.cli.commands.exercises import check

POINTS = "x,y\n1,1\n2,1\n4,3\n5,4\n"
RIGHT = [[[1, 1], [2, 1]], [[1, 1], [3.67, 2.67]], [[1.5, 1], [4.5, 3.5]]]
ROWS = [(i, j, x, y) for i, state in enumerate(RIGHT) for j, (x, y) in enumerate(state)]


def table(header, row, rows=ROWS):
    return header + "".join(row.format(*cells, n=n) + "\n" for n, cells in enumerate(rows))


PLAIN = table("iteration,cluster,x,y\n", "{},{},{},{}")
WIDE = [(i, *a, *b) for i, (a, b) in enumerate(RIGHT)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points.csv").write_text(POINTS)
    return tmp_path


def judge(folder, text, **options):
    (folder / "history.csv").write_text(text)
    return kviz.check("points.csv", "history.csv", **options)


def run(*arguments):
    return CliRunner().invoke(check, ["points.csv", *arguments], standalone_mode=False)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        table("", "{},{},{},{}"),
        table("", "{0},{2},{3}"),
        table("Y,Cluster ID,X,Step\n", "{3},{1},{2},{0}", ROWS[::-1]),
        table(",iter,centroid,c0,c1,sse\n", "{n},{},{},{},{},7.5"),
        table("iteration,cluster,x,y\n", "{},c{},{},{}"),
        table("cluster,x,y\n", "{1},{2},{3}"),
        table("t,j,x,y\n", "{},{},{},{}"),
        PLAIN.replace(",", ";").replace(".", ","),
        table("iteration,x1,y1,x2,y2\n", "{},{},{},{},{}", WIDE),
        table("", "{1} {2} {3} {4}", WIDE),
    ],
)
def test_each_form_of_table_gives_the_same_centroids(folder, text):
    verdict = judge(folder, text)
    assert verdict and verdict.trace.centroids.tolist() == RIGHT


def test_bare_coordinates_need_k(folder):
    text = table("x,y\n", "{2},{3}")
    assert judge(folder, text, k=2)
    with pytest.raises(kviz.KvizError, match="Say k="):
        judge(folder, text)


def test_a_data_frame_is_a_history():
    assert kviz.check("points.csv", pd.DataFrame(ROWS, columns=["iteration", "cluster", "x", "y"]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("1,1,3.67,2.67\n", ""), "2 centroids in iteration 0, but 1 in iteration 1"),
        (PLAIN.replace("\n2,", "\n3,"), "jumps from iteration 1 to 3"),
        (PLAIN.replace("1,1,3.67", "1,0,3.67"), "cluster 0 twice in iteration 1"),
        (PLAIN.replace("3.67,2.67", "nan,nan"), "Row 4 of the history"),
        (table("iteration,cluster,x\n", "{},{},{}"), "1 column of coordinates"),
        (PLAIN.replace("4.5", "about 4"), "In the history 'history.csv': Column 'x'"),
        ("a,b\nc,d\n", "no numbers"),
    ],
)
def test_a_faulty_table_is_refused(folder, text, message):
    with pytest.raises(kviz.KvizError, match=message):
        judge(folder, text)


def test_a_missing_history_is_named():
    with pytest.raises(kviz.KvizError, match="Cannot read the history 'absent"):
        kviz.check("points.csv", "absent.csv")


def test_the_command_saves_a_history_whether_or_not_it_follows(folder):
    (folder / "right.csv").write_text(PLAIN)
    (folder / "wrong.csv").write_text(PLAIN.replace("3.67,2.67", "4,3"))
    assert run("right.csv").return_value == 0
    result = run("wrong.csv", "-o", "run.npz")
    assert result.return_value == 3
    assert "Iteration 1 departs" in result.output and "median" in result.output
    assert kviz.load("run.npz").centroids[1, 1].tolist() == [4, 3]


def test_the_command_never_replaces_the_history(folder):
    (folder / "history.csv").write_text(PLAIN)
    assert "is the input" in str(run("history.csv", "-o", "history.csv").exception)
    assert (folder / "history.csv").read_text() == PLAIN


def test_the_exit_status_tells_an_undecided_history_from_a_wrong_one(folder):
    (folder / "coarse.csv").write_text(
        table("iteration,x1,y1,x2,y2\n", "{},{},{},{},{}", [(i, *np.rint(r)) for i, *r in WIDE])
    )
    result = run("coarse.csv")
    assert result.return_value == 4
    assert "cannot be judged" in result.output and "more digits" in result.output


def test_the_command_takes_the_start(folder):
    (folder / "history.csv").write_text(PLAIN)
    assert run("history.csv", "--init", "1,1;2,1").return_value == 0
    result = run("history.csv", "--init", "1,1;5,4")
    assert result.return_value == 3
    assert "expected (5, 4), given (2, 1)" in result.output


def test_the_start_gives_k_to_bare_coordinates(folder):
    assert judge(folder, table("x,y\n", "{2},{3}"), init=RIGHT[0])


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("h.npy", lambda path: np.save(path, RIGHT)),
        ("h.npy", lambda path: np.save(path, ROWS)),
        ("h.npz", lambda path: np.savez(path, RIGHT)),
        ("h.npz", lambda path: np.savez(path, *RIGHT)),
        ("h.npz", lambda path: np.savez(path, labels=[0, 0, 1, 1], history=RIGHT)),
        ("h.npz", lambda path: kviz.check("points.csv", RIGHT).trace.save(path)),
        ("h.json", lambda path: path.write_text(json.dumps(RIGHT))),
        ("h.json", lambda path: path.write_text(json.dumps({"centroids": RIGHT}))),
        ("h.json", lambda path: kviz.check("points.csv", RIGHT).trace.save(path)),
    ],
)
def test_a_saved_array_is_a_history(folder, name, save):
    save(folder / name)
    verdict = kviz.check("points.csv", name)
    assert verdict and verdict.trace.centroids.tolist() == RIGHT


def test_pickled_and_unnamed_arrays_are_refused():
    np.save("h.npy", np.array([RIGHT, None], dtype=object))
    np.savez("h.npz", a=RIGHT, b=RIGHT)
    with pytest.raises(kviz.KvizError, match="Python objects"):
        kviz.check("points.csv", "h.npy")
    with pytest.raises(kviz.KvizError, match="arrays a and b"):
        kviz.check("points.csv", "h.npz")
