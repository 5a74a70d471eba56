import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

import kviz
from kviz.cli import cli

KVIZ = [sys.executable, "-m", "kviz"]


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("name,[red]x,=1+1\na,0,0\nb,1,2\nc,,3\nd,10,900\ne,12,950\nf,0,0\n")
    return path


def test_one_command_writes_several_animations(command, data, tmp_path):
    status, output, errors = command(
        "animate data.csv -k 2 --duration 2 -o a.gif -o a.mp4 -o a.html"
    )
    assert (status, errors) == (0, "")
    assert output.count("Wrote a.") == len(list(tmp_path.glob("a.*"))) == 3


def test_record_prints_the_account_and_the_tables_with_names_as_they_are(command, data):
    _, output, _ = command("record data.csv --init 0,0;9,9")
    assert "dropped 1 with missing values" in output
    assert "Left out: name (text)" in output
    assert "--standardize" in output
    assert "Converged after 2 iterations" in output
    assert ["Cluster", "[red]x", "=1+1", "Size", "Share", "of", "ε"] in map(
        str.split, output.splitlines()
    )
    assert output.splitlines()[-1].split()[:4] == ["2", "11", "925", "2"]


def test_a_fixed_count_runs_past_convergence(command):
    _, output, _ = command("record blobs --iterations 20")
    assert any(
        line.split()[:1] + line.split()[2:] == ["20", "0", "0"] for line in output.splitlines()
    )


def test_python_callers_are_warned_of_dropped_rows(data):
    with pytest.warns(kviz.KvizWarning, match="Dropped 1 row") as caught:
        kviz.record(data, 2)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "line",
    [
        "animate {} --duration 2 -o {}.gif",
        "plot {} --at 2:assign -o {}.png",
        "epsilon {} --sqrt -o {}.svg",
        "sheet {} --only 1 -o {}.png",
    ],
)
def test_a_saved_trace_draws_the_same_picture(command, tmp_path, line):
    source = "penguins --standardize --truth species --init k-means++"
    command(f"record {source} -o run.npz")
    assert (
        command(line.format(source, "direct"))[0]
        == command(line.format("run.npz", "saved"))[0]
        == 0
    )
    (direct,), (saved,) = tmp_path.glob("direct.*"), tmp_path.glob("saved.*")
    assert direct.read_bytes() == saved.read_bytes()


def test_a_saved_trace_refuses_options_that_would_change_it(command):
    command("record blobs -o run.npz")
    assert command("record run.npz -k 3")[0] == 0
    assert "finished run" in command("record run.npz -k 4")[2]


def test_the_bare_data_needs_no_k(command, data, tmp_path):
    assert command("plot data.csv --at data -o data.png")[0] == 0
    assert (tmp_path / "data.png").exists()


def test_frames_take_a_format_and_a_range(command, tmp_path):
    command("frames blobs -o out --format pdf --only 2-3")
    assert sorted(os.listdir(tmp_path / "out")) == ["iteration-002.pdf", "iteration-003.pdf"]


def test_a_snippet_is_alone_on_standard_output(command):
    _, output, errors = command("animate blobs --duration 1 -o run.gif --snippet")
    assert output.startswith("<img ") and output.count("\n") == 1
    assert "Wrote run.gif" in errors


def test_datasets_lists_each_with_its_k(command):
    assert any(line.split()[:2] == ["moons", "2"] for line in command("datasets")[1].splitlines())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("animate missing.csv -k 2 -o a.gif", "missing.csv"),
        ("animate data.csv -o a.gif", "-k 3"),
        ("animate data.csv -k 0 -o a.gif", "-k 0 is too small"),
        ("animate data.csv -k 5 -o a.gif", "distinct points"),
        ("animate data.csv -k two -o a.gif", "two"),
        ("animate data.csv -k 2", "-o"),
        ("animate data.csv -k 2 -o a.gif -o b.avi", ".mp4"),
        ("animate data.csv -k 2 -o a.gif -o nowhere/b.gif", "no folder 'nowhere'"),
        ("animate data.csv -k 2 -o a.gif --max-size big", "500KB"),
        ("record data.csv -k 2 -o ./data.csv", "is the input"),
        ("frames data.csv -k 2 -o data.csv", "is a file"),
        ("plot data.csv -k 2 -o a.png --at 99", "no iteration 99"),
        ("plot data.csv -k 2 -o a.png --at truth", "--truth"),
        ("sheet data.csv -k 2 -o a.png --slides", ".pdf"),
        ("elbow data.csv -k 1-9", "only 4 distinct"),
        ("compare blobs -o a.gif", "2 to 4 runs"),
        ("compare blobs moons -k 2 -o a.gif", "different data"),
        ("compare blobs --seed 1,2,3 -k 2,3 -o a.gif", "Give 1 or 3"),
        ("quantize data.csv -o a.png", "not a picture"),
        ("animat", "No such command"),
    ],
)
def test_a_mistake_gets_a_line_or_two_and_harms_nothing(command, data, tmp_path, line, words):
    before = data.read_bytes()
    status, _, errors = command(line)
    assert status != 0
    assert words in errors
    assert 1 <= errors.count("\n") <= 2
    assert (list(tmp_path.iterdir()), data.read_bytes()) == ([data], before)


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_has_help(command, name):
    status, output, _ = command(f"{name} --help")
    assert (status, output.split()[:3]) == (0, ["Usage:", "kviz", name])


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], {"numpy", "rich"}),
        (["animate", "blobs", "-o", "a.gif"], {"matplotlib", "pandas", "rich"}),
    ],
)
def test_a_command_imports_only_what_it_needs(tmp_path, arguments, unneeded):
    line = [sys.executable, "-X", "importtime", *KVIZ[1:], *arguments]
    log = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert not unneeded & {row.split()[-1] for row in log.splitlines()}


def test_standard_input_is_a_source_and_is_not_overwritten(data):
    def run(*more):
        with data.open() as stdin:
            return subprocess.run(
                [*KVIZ, "record", "-", "-k", "2", *more], stdin=stdin, capture_output=True
            )

    assert b"Read 6 rows" in run().stdout
    assert b"is the input" in run("-o", data).stderr


SLOW = [
    "animate",
    "blobs",
    "--size",
    "1920x1080",
    "--duration",
    "600",
    "--fps",
    "50",
    "-o",
    "a.gif",
]


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_long_work_shows_a_bar_on_a_terminal_and_stops_cleanly(tmp_path, stop):
    ours, theirs = pytest.importorskip("pty").openpty()
    options = {"cwd": tmp_path, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([*KVIZ, *SLOW], preexec_fn=_interruptible, **options) as process:
        os.close(theirs)
        shown = b""
        while b"Drawing" not in shown:
            shown += os.read(ours, 4096)
        time.sleep(0.1)
        process.send_signal(getattr(signal, stop))
        with suppress(OSError):  # reading fails once the other side has closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert process.returncode == 130
    assert b"Traceback" not in shown
    assert not list(tmp_path.iterdir())


def _interruptible():
    """A job in the background of a shell inherits ignored signals."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
