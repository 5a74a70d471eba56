import csv

import numpy as np
import pytest
from click.testing import CliRunner

import kviz
from kviz.cli.commands.exercises import check

POINTS = "x,y\n1,1\n2,1\n4,3\n5,4\n"
START = "iteration,cluster,x,y\n0,0,1,1\n0,1,2,1\n"
RIGHT = START + "1,0,1,1\n1,1,3.67,2.67\n2,0,1.5,1\n2,1,4.5,3.5\n"
WRONG = START + "1,0,1,1\n1,1,11,8\n"
COARSE = START + "1,0,1,1\n1,1,4,3\n2,0,2,1\n2,1,4,4\n"


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points.csv").write_text(POINTS)

    def write(files):
        for name, content in files.items():
            path = tmp_path / "class" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


def run(*arguments):
    return CliRunner().invoke(check, ["points.csv", "class", *arguments], standalone_mode=False)


def statuses(**options):
    return {name: v.status for name, v in kviz.check("points.csv", "class", **options).items()}


def test_a_download_gives_a_row_for_each_student(hand_in):
    hand_in(
        {
            "s1/history.csv": RIGHT,
            "s1/code.ipynb": "{}",
            "s1/data.csv": POINTS,
            "s1/.ipynb_checkpoints/history-checkpoint.csv": WRONG,
            "s2/out/History.CSV": WRONG,
            "s3/report.pdf": b"%PDF-1.7",
            "s4.csv": COARSE,
            "s4.py": "print()",
            "s5.xlsx": b"PK\x03\x04cut short",
            "s6.zip": b"PK\x03\x04",
            "s7.pdf": b"%PDF-1.7",
            "s8.csv": "",
            "s9.npz": b"\0\1",
            "points.csv": POINTS,
            "~$s5.xlsx": b"\0",
            ".DS_Store": b"\0",
            "__MACOSX/s1/._history.csv": b"\0",
        }
    )
    unreadable = ("s3", "s5.xlsx", "s6.zip", "s7.pdf", "s8.csv", "s9.npz")
    assert statuses() == {
        "s1/history.csv": "follows",
        "s2/out/History.CSV": "departs",
        "s4.csv": "undecided",
        **dict.fromkeys(unreadable, "unreadable"),
    }
    verdicts = kviz.check("points.csv", "class")
    assert not verdicts and not verdicts.ok
    assert verdicts.skipped == (
        "points.csv",
        "s1/code.ipynb",
        "s1/data.csv",
        "s3/report.pdf",
        "s4.py",
    )
    cause = "Each sum is not divided by its cluster's size."
    assert ("s2/out/History.CSV", "departs", "1", cause) in verdicts.table.rows
    assert cause in str(verdicts)


def test_a_wrapping_folder_hides_no_student(hand_in):
    hand_in({"all/s1/h.csv": RIGHT, "all/s2/h.pdf": "", "__MACOSX/._all": ""})
    assert statuses() == {"all/s1/h.csv": "follows", "all/s2": "unreadable"}


def test_the_points_are_read_once(hand_in):
    hand_in({"a.csv": RIGHT, "b.csv": RIGHT})
    result = CliRunner().invoke(check, ["-", "class"], input=POINTS, standalone_mode=False)
    assert result.return_value == 0 and "follows 2" in result.output


def test_submissions_do_not_affect_one_another(hand_in, tmp_path):
    points = np.random.default_rng(0).normal(size=(300, 2))
    hand_in({".keep": ""})
    for seed in range(9):
        history = kviz.record(points, 2 + seed // 3, seed=seed).centroids
        np.save(tmp_path / "class" / f"{seed}.npy", history * (1e9 if seed % 3 == 1 else 1))
    assert [v.ok for v in kviz.check(points, "class").values()] == [True, False, True] * 3


def test_a_submitted_trace_does_not_choose_the_metric(hand_in):
    hand_in({".keep": ""})
    kviz.record("iris", 3, metric="manhattan").save("class/a.npz")
    assert "metric='manhattan'" in kviz.check("iris", "class")["a.npz"].mistake


@pytest.mark.parametrize(
    ("other", "status"), [(RIGHT, 0), (WRONG, 3), (COARSE, 4), ("no numbers", 4)]
)
def test_the_exit_status(hand_in, other, status):
    hand_in({"a.csv": RIGHT, "b.csv": other})
    result = run()
    assert result.return_value == status
    assert "a.csv" in result.output and "b.csv" in result.output


def test_the_verdicts_are_saved_as_text_and_are_no_submission(hand_in):
    hand_in({"=1+1.csv": RIGHT, "é.csv": WRONG})
    assert run("-o", "class/verdicts.csv").return_value == 3
    with open("class/verdicts.csv", encoding="utf-8-sig", newline="") as file:
        rows = [row[:3] for row in csv.reader(file)]
    assert rows[1:] == [["'=1+1.csv", "follows", ""], ["é.csv", "departs", "1"]]
    assert list(statuses()) == ["=1+1.csv", "é.csv"]


def test_no_output_replaces_a_submission(hand_in, tmp_path):
    hand_in({"a.csv": RIGHT})
    assert "is the input" in str(run("-o", "class/a.csv", "--force").exception)
    assert "End its name in .csv" in str(run("-o", "run.npz").exception)
    assert (tmp_path / "class" / "a.csv").read_text() == RIGHT


def test_faults_of_the_whole_folder_are_errors(hand_in):
    hand_in({"points.csv": POINTS.replace("\n", "\r\n")})
    with pytest.raises(kviz.KvizError, match="no submissions"):
        statuses()
    hand_in({"a.csv": RIGHT})
    for options, message in [({"init": "1,2,3"}, "3 coordinates"), ({"decimals": -1}, "small")]:
        with pytest.raises(kviz.KvizError, match=message):
            statuses(**options)


def test_a_summary_keeps_the_options_in_the_first_line_of_its_error(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1.5,1\n2.5,1\n1.5,2\n2.5,2\n")
    verdicts = kviz.check([[1, 1], [2, 1], [5, 4]], tmp_path)
    assert verdicts["a.csv"].summary == "The history has no iteration column. Say k=, or add one."
    saved = verdicts.save(tmp_path / "verdicts.csv").read_text()
    assert "Say -k, or add one." in saved and "Give the columns" not in saved
