"""Reading a clean CSV of a million rows, beside a bare pandas.read_csv."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from bench.measure import Result, best_time
from kviz.data import read

ROWS = 1_000_000


def run() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    points = pd.DataFrame(rng.normal(50, 10, size=(ROWS, 2)), columns=["x", "y"])
    labelled = points.round(3).assign(kind=rng.choice(["red", "green", "blue"], ROWS))
    labelled.insert(0, "id", range(ROWS))
    tables = {"2 columns of 17 digits": points, "an id, 2 short numbers and a word": labelled}
    with TemporaryDirectory() as folder:
        path = Path(folder) / "points.csv"
        for what, table in tables.items():
            table.to_csv(path, index=False)
            yield Result(
                f"Read {ROWS:,} rows of CSV: {what}",
                best_time(partial(read, path), 9),
                peer="pandas.read_csv",
                peer_seconds=best_time(partial(pd.read_csv, path), 9),
                target=1 / 1.5,
            )
