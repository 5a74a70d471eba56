"""Checking a history of a million points, right or wrong, beside recording it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

import kviz
from bench.measure import Result, allocated, best_time

POINTS, ITERATIONS = 1_000_000, 20


def run() -> Iterator[Result]:
    points = np.random.default_rng(0).normal(size=(POINTS, 2))
    for k in (100, 256):
        yield from _compare(points, k)


def _compare(points: np.ndarray, k: int) -> Iterator[Result]:
    def record() -> kviz.Trace:
        return kviz.record(points, k, max_iter=ITERATIONS)

    right, seconds, megabytes = record().centroids, best_time(record, 1), allocated(record)
    wrong = right.copy()
    wrong[ITERATIONS // 2, :3] += 0.01
    for name, history in (("exact", right), ("to 6 decimals", right.round(6)), ("wrong", wrong)):

        def check(history: np.ndarray = history) -> str:
            return kviz.check(points, history, partial=True).status

        yield Result(
            f"check, k={k}, {name}: {check()}",
            best_time(check, 1),
            "record",
            seconds,
            note=f"{allocated(check):.0f} MB allocated; record {megabytes:.0f} MB",
        )
