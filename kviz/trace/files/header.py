"""The facts about a trace that are not arrays, as both .npz and .json files hold them."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from kviz.data.dataset import ReadReport
from kviz.data.limits import MAX_COLUMNS, MAX_POINTS, MAX_VALUES
from kviz.errors import as_flag, worded
from kviz.trace import limits
from kviz.trace.metrics import METRICS
from kviz.trace.trace import Trace

FORMAT = "kviz-trace"
VERSION = 1

INITS = ("random", "k-means++", "farthest", "partition", "greedy k-means++", "given", "external")
STOP_REASONS = ("converged", "oscillation", "tolerance", "max_iter", "iterations", "external")

Header = dict[str, Any]

# These have the same name and value in the header as in the trace.
PLAIN = (
    *("name", "standardized", "metric", "init", "seed", "n_init", "tol", "max_iter"),
    *("stop_reason", "converged_at"),
)


class Inconsistent(Exception):
    """What is wrong with a file, as a clause."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Inconsistent(complaint)


def header_of(trace: Trace) -> Header:
    truth = trace.truth
    notes = [worded(note, as_flag) for note in trace.account.notes]
    return {
        "format": FORMAT,
        "version": VERSION,
        "n": len(trace.points),
        "k": trace.k,
        "n_iter": trace.n_iter,
        "columns": trace.columns,
        **{key: getattr(trace, key) for key in PLAIN},
        "empty_clusters": [event._asdict() for event in trace.empty_clusters],
        "account": asdict(trace.account) | {"notes": notes},
        "truth": truth and {"column": truth.column, "classes": truth.classes},
    }


def check_header(header: Header) -> None:
    """Raises Inconsistent, or KeyError or TypeError where the structure itself is wrong."""
    require(_texts(header["columns"]) and header["columns"], "its column names are not text")
    n, k, n_iter, d = header["n"], header["k"], header["n_iter"], len(header["columns"])
    _within("the number of columns", d, 1, MAX_COLUMNS)
    _within("the number of points", n, 1, min(MAX_POINTS, MAX_VALUES // d))
    _within("k", k, 1, limits.MAX_K)
    _within("the number of iterations", n_iter, 1, limits.most_iterations(k, d))
    _within("seed", header["seed"], 0, limits.MAX_SEED)
    _within("n_init", header["n_init"], 1, limits.MAX_STARTS)
    _within("max_iter", header["max_iter"], 1, limits.MAX_ITERATIONS)
    if header["converged_at"] is not None:
        _within("converged_at", header["converged_at"], 1, n_iter)
    for key, valid in {
        "name": isinstance(header["name"], str),
        "standardized": isinstance(header["standardized"], bool),
        "tol": type(header["tol"]) in (int, float) and 0 <= header["tol"] < 1,
        "metric": header["metric"] in METRICS,
        "init": header["init"] in INITS,
        "stop_reason": header["stop_reason"] in STOP_REASONS,
    }.items():
        require(valid, f"its {key} cannot be {header[key]!r:.40}")
    for event in header["empty_clusters"]:
        for key, size in {"iteration": n_iter, "cluster": k, "point": n}.items():
            _within(f"the {key} of an empty cluster", event[key], 0, size - 1)
    if (truth := header["truth"]) is not None:
        require(_texts([truth["column"]]) and _texts(truth["classes"]), "its classes are not text")


def account_of(header: Header) -> ReadReport:
    account = header["account"]
    counts, left_out = (account["rows_read"], account["rows_dropped"]), account["left_out"]
    require(
        all(type(rows) is int and rows >= 0 for rows in counts)
        and _texts(account["notes"])
        and all(_texts(pair) and len(pair) == 2 for pair in left_out),
        "its account of the data is malformed",
    )
    return ReadReport(*counts, tuple(map(tuple, left_out)), tuple(account["notes"]))


def _within(what: str, value: object, low: int, high: int) -> None:
    require(
        type(value) is int and low <= value <= high,
        f"{what} is {value!r:.40}, outside the limits of {low} to {high:,}",
    )


def _texts(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)
