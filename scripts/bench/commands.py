"""Every command and output at a usual size and ten times that: in Python, and as a process."""

from __future__ import annotations

import io
import shlex
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import kviz
from bench.inputs import blobs, photo
from bench.measure import Result, best_time, process
from kviz.cli import cli

IMPORT = "from matplotlib.figure import Figure; from matplotlib.backends.backend_agg import *"
USUAL = 1_000  # points; a picture has 500 times as many pixels
DATA = "data.csv -k 5"

COMMANDS = [
    *(f"animate {DATA} -o out.{suffix}" for suffix in ("gif", "mp4", "webp", "html")),
    f"animate {DATA} --metric manhattan --theme dark --preset slides -o out.gif",
    "animate wide.csv -k 12 --standardize -o out.gif",
    f"frames {DATA} --only 1-4 -o png",
    f"frames {DATA} --only 1-4 --format svg -o svg",
    f"plot {DATA} -o out.png",
    f"plot {DATA} -o out.pdf",
    f"epsilon {DATA} -o out.png",
    f"sheet {DATA} --only 1-4 -o out.png",
    f"sheet {DATA} --only 1-4 --slides -o out.pdf",
    f"record {DATA} -o run.npz",
    "record run.npz",
    "elbow data.csv -o out.gif",
    f"restarts {DATA} -o out.png",
    f"compare {DATA} --seed 1,2 -o out.gif",
    "quantize photo.jpg -o out.png",
    "quantize photo.jpg -o out.gif",
    "worksheet --variants {variants} -o out.pdf",
    "check data.csv history.csv",
]


def run() -> Iterator[Result]:
    with TemporaryDirectory() as folder, chdir(folder):
        yield from _targets()
        for n in (USUAL, 10 * USUAL):
            _write_inputs(n)
            for line in COMMANDS:
                yield _both_ways(line.format(variants=3 * n // USUAL), n)


def _targets() -> Iterator[Result]:
    peer, _ = process(["-c", IMPORT], 7)
    _write_csv("data.csv", blobs(300, 3))
    seconds, memory = process(["-m", "kviz", "animate", "data.csv", "-k", 3, "-o", "out.gif"], 7)
    work = "300-row CSV to GIF, whole process"
    yield Result(work, seconds, "importing matplotlib", peer, 1 / 3.5, f"{memory:.0f} MB")
    seconds, memory = process(["-m", "kviz", "--help"], 7)
    yield Result("`kviz --help`", seconds, "importing matplotlib", peer, 2, f"{memory:.0f} MB")
    for n, limit in ((100_000, 200), (1_000_000, 500)):
        _write_csv("data.csv", blobs(n, 8))
        seconds, memory = process(
            ["-m", "kviz", "animate", "data.csv", "-k", 8, "-o", "out.gif"], 2
        )
        note = f"{memory:.0f} MB, against a limit of {limit}" + " **missed**" * (memory >= limit)
        yield Result(f"{n:,}-row CSV to GIF, whole process", seconds, note=note)


def _both_ways(line: str, n: int) -> Result:
    arguments = shlex.split(line)
    with redirect_stdout(io.StringIO()):
        inside = best_time(lambda: cli.main(arguments, standalone_mode=False), 2)
    seconds, memory = process(["-m", "kviz", *arguments], 1)
    size = (
        f"{n / 2000:g} megapixels"
        if "photo" in line
        else ""
        if "worksheet" in line
        else f"{n:,} rows"
    )
    note = f"{memory:.0f} MB; {inside:.2f} s in a running Python"
    return Result(", ".join(filter(None, [f"`{line}`", size])), seconds, note=note)


def _write_inputs(n: int) -> None:
    _write_csv("data.csv", blobs(n, 5, seed=1))
    _write_csv("wide.csv", blobs(n, 12, d=20, seed=2))
    history = kviz.record("data.csv", 5).centroids
    iterations = np.arange(len(history)).repeat(5)
    rows = np.column_stack([iterations, history.reshape(-1, 2)])
    np.savetxt("history.csv", rows, "%.10g", ",", header="iteration,x1,x2", comments="")
    Image.fromarray(photo(500 * n)).save("photo.jpg", quality=90)


def _write_csv(name: str, points: np.ndarray) -> None:
    header = ",".join(f"x{column + 1}" for column in range(points.shape[1]))
    np.savetxt(name, points, "%.6f", ",", header=header, comments="")
