"""Whether centroids that were recorded elsewhere follow Lloyd's algorithm.

The submission is a *history*: (m, k, d) centroids, the start first. A right program need not match
kviz digit for digit. It may round what it writes, work in float32, break ties another way, renumber
its clusters, or refill an empty one. So a verdict is reached like this:

1. `history` reads the centroids from a table, an array or a trace; `folder` finds many of them.
2. `evidence` looks for two things, by the means in `simulation`:
   - a *witness*, which is a run of a right program that writes the whole history;
   - a *departure*, which is one iteration that no right program gives, even with every allowance.
3. `causes` runs each of the common `mistakes` as a program, to see which would write the history.
4. `judge` words the `verdict`. The history *follows* if there is a witness, and no mistake that
   would be written the same. It *departs* if there is a departure, or if a mistake gives its very
   values and no right program can. Otherwise it is *undecided*.
"""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from kviz import inputs
from kviz.data import ReadOptions
from kviz.errors import KvizError, Message, Option
from kviz.keywords import check_keywords, keywords_of
from kviz.lessons.check.folder import check_folder
from kviz.lessons.check.history import read_file, read_history
from kviz.lessons.check.judge import judge
from kviz.lessons.check.simulation.programs import Reference
from kviz.lessons.check.verdict import Verdict, Verdicts
from kviz.methods import Space
from kviz.methods.plan import LEAVE_K_OUT
from kviz.methods.starts import given_start
from kviz.output import as_path
from kviz.trace import MAX_K, Trace
from kviz.trace.limits import whole_number
from kviz.words import count

__all__ = ["Verdict", "Verdicts", "check", "is_folder"]

_MOST_DECIMALS = 300  # 10 to the minus this is still a float


def check(
    points: Any,
    history: Any,
    *,
    metric: str | None = None,
    standardize: bool | None = None,
    k: int | None = None,
    init: Any = None,
    decimals: int | None = None,
    partial: bool = False,
    **reading: Any,
) -> Any:
    """Judge (m, k, d) centroids, the start first, or a table of them, against Lloyd's algorithm.

    This gives a `Verdict`; or if `history` is a folder, the `Verdicts` on the submissions in it.

    metric: "euclidean", unless `points` or `history` is a trace with another.
    standardize: whether the history is of the standardized points, and in their units.
    k: needed only for a table with no iteration column.
    init: the centroids that the history must start from, as `kviz.record` takes them.
    decimals: what the history was rounded to, if that should not be inferred.
    partial: whether it may stop before it converges.
    """
    check_keywords(reading, [*keywords_of(check), *ReadOptions.names()])
    if k is not None:
        k = whole_number("k", k, 1, MAX_K)
    if decimals is not None:
        decimals = whole_number("decimals", decimals, 0, _MOST_DECIMALS)
    dataset, own = inputs.read_and_split(points, reading)
    if isinstance(history, str | os.PathLike) and not is_folder(history):
        history = read_file(history)
    if isinstance(history, Trace):
        own = {"metric": history.metric, "standardize": history.standardized}
    space = Space(
        dataset,
        own.get("metric", "euclidean") if metric is None else metric,
        own.get("standardize", False) if standardize is None else standardize,
    )
    reference, given_k = Reference(space), None if init is None else len(given_start(space, init))
    if k and given_k and k != given_k:
        raise KvizError(
            Message(
                "{}, but {} gives {}.", Option("k", k), Option("init"), count(given_k, "centroid")
            ),
            LEAVE_K_OUT,
        )

    def verdict(history: Any) -> Verdict:
        centroids = read_history(history, dataset.columns, k, given_k)
        with np.errstate(all="ignore"):  # a wrong program's arithmetic may overflow or be NaN
            return judge(reference, centroids, init, decimals, partial)

    if is_folder(history):
        return check_folder(as_path(history), dataset, verdict)
    return verdict(history)


def is_folder(history: Any) -> bool:
    return (
        isinstance(history, str | os.PathLike)
        and history != "-"
        and os.path.isdir(as_path(history))
    )
