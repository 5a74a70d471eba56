"""Whatever a caller gives, as a Dataset or a Trace. Shared by the API and the lessons."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kviz import data as sources
from kviz.data import Dataset, ReadOptions, surprises
from kviz.errors import DataWarning, KvizError, Message, Option, joined, warn
from kviz.keywords import check_keywords
from kviz.output import StrPath
from kviz.trace import Trace, load


def is_trace(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return Path(source).suffix.lower() == ".npz" if is_path else isinstance(source, Trace)


def as_trace(source: Trace | StrPath) -> Trace:
    if not is_trace(source):
        raise KvizError(
            f"This needs a trace, not {type(source).__name__!r} data.",
            "Make one with kviz.record(data, k=3).",
        )
    return source if isinstance(source, Trace) else load(source)


def as_dataset(data: Any, **options: Any) -> Dataset:
    """Any source as a Dataset, with a warning of anything unexpected. A trace gives its points."""
    check_keywords(options, ReadOptions.names())
    given = ReadOptions.given(options)
    if given and (is_trace(data) or isinstance(data, Dataset)):
        raise KvizError(
            "These points have been read already.", Message("Leave out {}.", Option(given[0]))
        )
    if isinstance(data, Dataset):
        return data
    if is_trace(data):
        trace = as_trace(data)
        points = trace.to_data_units(trace.points) if trace.standardized else trace.points
        about = trace.account, trace.name, trace.truth, trace.k, trace.path, trace.source
        return Dataset(points, trace.columns, trace.rows, *about, trace.join_caveat)
    dataset = sources.read(data, **options)
    if lines := surprises(dataset.account):
        warn(joined(lines, "\n"), DataWarning)
    return dataset


def read_and_split(
    data: Any, options: dict[str, Any], keywords: Sequence[str] = ()
) -> tuple[Dataset, dict[str, Any]]:
    """`data` read with those `options` that concern reading, and the other options.

    A trace also lends its metric and scaling. With `keywords`, the others must be among them, and
    the caller is warned of a column that decides the clusters.
    """
    if keywords:
        check_keywords(options, [*keywords, *ReadOptions.names()])
    reading = {name: options[name] for name in ReadOptions.names() if name in options}
    rest = {name: value for name, value in options.items() if name not in reading}
    if is_trace(data):
        data = as_trace(data)
        rest = {"metric": data.metric, "standardize": data.standardized} | rest
    dataset = as_dataset(data, **reading)
    if keywords:
        advise_on_scale(data, dataset, rest.get("standardize", False))
    return dataset, rest


def advise_on_scale(source: Any, dataset: Dataset, standardize: bool) -> None:
    """Warn if one column of a table decides the clusters. Bare numbers are taken as meant."""
    if standardize or isinstance(source, np.ndarray | list | tuple | Dataset | Trace):
        return
    if advice := sources.scale_note(dataset.points, dataset.columns):
        warn(advice, DataWarning)
