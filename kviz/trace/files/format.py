"""Version 1 of the trace file: what its header holds, and the type and shape of each array."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kviz.errors import KvizError, as_flag, worded

if TYPE_CHECKING:
    from kviz.trace.trace import Trace

FORMAT = "kviz-trace"
VERSION = 1
METHOD = "lloyd"  # of every trace in this version, whose header therefore names none

INITS = ("random", "k-means++", "farthest", "partition", "greedy k-means++", "given", "external")
STOP_REASONS = ("converged", "oscillation", "tolerance", "max_iter", "iterations", "external")

# These have the same name and value in the header as in the trace.
PLAIN_KEYS = (
    *("name", "standardized", "metric", "init", "seed", "n_init", "tol", "max_iter"),
    *("stop_reason", "converged_at"),
)
OPTIONAL_ARRAYS = ("picks", "start_labels", "weights")

Header = dict[str, Any]


def plain_arrays(n: int, d: int, k: int, n_iter: int) -> dict[str, tuple[str, tuple[int, ...]]]:
    """The type and shape of each array that is stored just as the trace holds it."""
    return {
        "points": ("<f8", (n, d)),
        "offset": ("<f8", (d,)),
        "scale": ("<f8", (d,)),
        "centroids": ("<f8", (n_iter + 1, k, d)),
        "assign_epsilon": ("<f8", (n_iter,)),
        "epsilon": ("<f8", (n_iter,)),
        "picks": ("<i8", (k,)),
        "start_labels": ("u1", (n,)),
        "weights": ("<f8", (n,)),
    }


def header_of(trace: Trace) -> Header:
    """The facts that are not arrays, as both .npz and .json files hold them."""
    if trace.method != METHOD:
        raise KvizError(
            f"A trace file cannot hold a run of the method '{trace.method}'.",
            "Save its clusters as .csv.",
        )
    report, truth = trace.account, trace.truth
    return {
        "format": FORMAT,
        "version": VERSION,
        "n": len(trace.points),
        "k": trace.k,
        "n_iter": trace.n_iter,
        "columns": trace.columns,
        **{key: getattr(trace, key) for key in PLAIN_KEYS},
        "empty_clusters": [event._asdict() for event in trace.empty_clusters],
        # A file holds plain text, so its notes name options as the command line does.
        "account": {
            "rows_read": report.rows_read,
            "rows_dropped": report.rows_dropped,
            "left_out": [(column, worded(why, as_flag)) for column, why in report.left_out],
            "notes": [worded(note, as_flag) for note in report.notes],
        },
        "truth": truth and {"column": truth.column, "classes": truth.classes},
    }
