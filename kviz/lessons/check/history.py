"""Somebody else's centroids as they were written down: their table, and their precision."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kviz import api, data
from kviz.data import Dataset
from kviz.data.limits import check_size
from kviz.errors import KvizError
from kviz.kmeans import MAX_K, Space
from kviz.kmeans.arrays import Floats
from kviz.kmeans.limits import whole_number
from kviz.output import as_path
from kviz.words import count, listing, number

_NUMBERED = r"(?: ?(?:id|no|nr|num|number|index))?"
_ITERATION = re.compile(rf"(?:iteration|iter|it|step|round|epoch){_NUMBERED}")
_CLUSTER = re.compile(rf"(?:cluster|centroid|cent(?:er|re)|label|k){_NUMBERED}")
_EXTRA = re.compile(r"sse|wcss|inertia|epsilon|ε|cost|size|count|n|index|id|unnamed.*")
_FORM = "Give the columns iteration, cluster and one for each coordinate."
_NAN = "The mean of an empty cluster is NaN: keep its old centroid, or move it to a point."

_DIGITS = 13  # a float64 with more is not a rounded one
_BY_HAND = 4  # decimals; up to here people mix precisions, as in 2.33 beside 3.667


def read_history(history: Any, columns: Sequence[str], k: int | None = None) -> Any:
    """The (m, k, d) centroids in a trace, a file or a data frame. An array is passed through."""
    if k is not None:
        k = whole_number("k", k, 1, MAX_K)
    if api.is_trace(history):
        history = api.as_trace(history).centroids
    elif isinstance(history, str | os.PathLike):
        history = _centroids(_read_file(history), columns, k)
    elif hasattr(history, "columns") or isinstance(history, Mapping):
        history = _centroids(_read_frame(history), columns, k)
    try:
        array = np.asarray(history, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        return history  # a trace of it will say what is wrong
    if array.ndim in (2, 3) and np.isnan(array[1:]).any():
        iteration, cluster = np.argwhere(np.isnan(array[1:]))[0][:2] + 1
        raise KvizError(f"Centroid {cluster} is NaN after iteration {iteration}. {_NAN}")
    if k is not None and array.ndim in (2, 3) and array.shape[1] != k:
        raise KvizError(
            f"k={k}, but the history has {count(array.shape[1], 'centroid')} in each iteration. "
            "Leave k out, or make them agree."
        )
    return history


def _read_file(path: str | os.PathLike[str]) -> Dataset:
    file = as_path(path)
    name = "standard input" if path == "-" else file.name
    try:
        if path != "-":
            check_size(file.stat().st_size, name)
        content = sys.stdin.buffer.read() if path == "-" else file.read_bytes()
    except OSError as error:
        raise KvizError(
            f"Cannot read the history '{path}': {error.strerror}. Name a file of centroids."
        ) from error
    # Columns must be asked for, or those that count iterations and clusters would be left out.
    if not (names := data.numeric_columns(content, name)):
        raise KvizError(f"The history '{name}' holds no numbers. {_FORM}")
    try:
        return data.read_bytes(content, name, columns=list(names))
    except KvizError as error:  # its remedies are options, and those apply to the points
        raise KvizError(f"In the history '{name}': {str(error).splitlines()[0]}") from error


def _read_frame(frame: Any) -> Dataset:
    return data.read(frame, columns=[str(name) for name in getattr(frame, "columns", frame)])


def _centroids(table: Dataset, columns: Sequence[str], k: int | None) -> Floats:
    if table.account.rows_dropped:
        row = np.setdiff1d(np.arange(table.account.rows_read), table.rows)[0]
        raise KvizError(f"Row {row + 1} of the history has a blank or a NaN. {_NAN}")
    d = len(columns)
    iterations, clusters, coordinates = _roles(table, columns)
    width = coordinates.shape[1]
    one_row_each = iterations is None or len(np.unique(iterations)) == len(iterations)
    if width > d and width % d == 0 and one_row_each and clusters is None:
        rows = coordinates if iterations is None else coordinates[iterations.argsort()]
        return rows.reshape(len(rows), -1, d)
    if width != d:
        raise KvizError(
            f"The history has {count(width, 'column')} of coordinates, but the data has {d} "
            f"({listing(columns[:8])}).\n{_FORM} --columns picks the data's."
        )
    if iterations is None:
        k = k or (None if clusters is None else len(np.unique(clusters)))
        if k is None:
            raise KvizError(f"The history has no iteration column. Say -k, or add one.\n{_FORM}")
        iterations = np.arange(len(coordinates), dtype=float) // k
    return _grouped(iterations, clusters, coordinates)


def _roles(table: Dataset, columns: Sequence[str]) -> tuple[Floats | None, Floats | None, Floats]:
    """The iteration of each row, its cluster and its coordinates: by name, or else by place."""
    own = [_plain(name) for name in columns]
    names = [_plain(name) for name in table.columns]
    values, rest = table.points, list(range(len(names)))

    def take(pattern: re.Pattern[str]) -> Floats | None:
        for i in rest:
            if pattern.fullmatch(names[i]) and names[i] not in own:
                rest.remove(i)
                return values[:, i]
        return None

    iterations, clusters = take(_ITERATION), take(_CLUSTER)
    headless = all(re.fullmatch(r"column \d+", name) for name in names)
    if not headless and len(set(own)) == len(own) and set(own) <= set(names):
        named = [names.index(name) for name in own]
    else:
        named = None
    while len(rest) > len(own) and take(_EXTRA) is not None:
        pass
    if len(rest) > len(own) and not headless and names[rest[0]] == "column 1":
        del rest[0]  # a data frame's index
    spare = [i for i in rest if i not in named] if named else rest[: len(rest) - len(own)]
    if iterations is None and spare and _counts_iterations(values[:, spare[0]], len(spare)):
        iterations = values[:, spare[0]]
        rest.remove(spare.pop(0))
    if iterations is not None and clusters is None and len(spare) == 1:
        found = values[:, spare[0]]
        if 1 < len(np.unique(found)) == (iterations == iterations[0]).sum():
            clusters = found
            rest.remove(spare[0])
    return iterations, clusters, values[:, named or rest]


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold())) or name


def _counts_iterations(values: Floats, spare: int) -> bool:
    """Whether a column runs 0, 0, 1, 1, ...; or 0, 1, 2, ... if it is the only spare one."""
    states, sizes = np.unique(values, return_counts=True)
    rising = values[0] in (0, 1) and np.isin(np.diff(values), (0, 1)).all()
    return bool(rising and len(states) > 1 and (spare == 1 or sizes[0] > 1))


def _grouped(iterations: Floats, clusters: Floats | None, coordinates: Floats) -> Floats:
    states, sizes = np.unique(iterations, return_counts=True)
    if (odd := sizes != sizes[0]).any():
        raise KvizError(
            f"The history has {count(sizes[0], 'centroid')} in iteration {number(states[0])}, but "
            f"{sizes[odd][0]:,} in iteration {number(states[odd][0])}.\nGive every centroid in "
            "every iteration; repeat the place of one whose cluster is empty."
        )
    if (gaps := np.diff(states) != 1).any():
        before, after = (number(state) for state in states[gaps.argmax() :][:2])
        raise KvizError(
            f"The history jumps from iteration {before} to {after}. Give every iteration in turn."
        )
    order = np.lexsort((iterations if clusters is None else clusters, iterations))
    if clusters is not None:
        listed = clusters[order].reshape(len(states), -1)
        if (twice := np.argwhere(np.diff(listed) == 0)).size:
            raise KvizError(
                f"The history has cluster {number(listed[tuple(twice[0])])} twice in iteration "
                f"{number(states[twice[0, 0]])}. Give one run, with each centroid once."
            )
    return coordinates[order].reshape(len(states), sizes[0], -1)


@dataclass(frozen=True, eq=False)
class Precision:
    allowance: Floats  # (m, k, d) how far each written value may be from the true one
    decimals: int | None  # what it was rounded to; None if it is taken as exact


def precision_of(centroids: Floats, space: Space, decimals: int | None = None) -> Precision:
    """Rounding is believed only where it is fine beside the data: else it would excuse anything."""
    points = np.vstack([space.points, np.zeros(space.d)]) if space.metric.angular else space.points
    extent = 2.0 if space.metric.angular else float(np.ptp(points, axis=0).max())
    places, digits = written_digits(centroids)
    with np.errstate(over="ignore"):
        single = np.mean((digits <= 9)[1:] | (centroids.astype(np.float32) == centroids)[1:]) > 0.5
    # What a plain running sum loses, in the arithmetic that these values came from.
    lost = np.abs(points).max(axis=0) * space.n**0.5 * (2.0**-22 if single else 2.0**-51)
    noise = np.minimum(lost, 1e-4 * extent) + 1e-9 * extent + 4 * np.spacing(np.abs(centroids))
    if decimals is not None:
        decimals = whole_number("decimals", decimals, 0, 300)
        return Precision(noise + 0.5 * 10.0**-decimals, decimals)

    # Trailing zeros are not written, so an iteration is as fine as a typical one at least.
    finest = places.max(axis=(1, 2), keepdims=True)
    usual = int(np.sort(finest[1:].ravel())[(len(finest) - 1) // 2])
    floor = min(usual, 2) if usual <= _BY_HAND else usual
    unit = 10.0 ** -np.maximum(places if usual <= _BY_HAND else finest, floor) + 0 * centroids
    unit[unit > extent / np.where(unit < 1, 8, 50)] = 0
    if 3 <= (most := digits[1:].max()) < _DIGITS:
        significant = np.where(centroids == 0, 0, 10.0 ** (_powers(centroids) + 1 - most))
        unit = np.maximum(unit, significant * (significant <= extent / 50) * (digits <= most))
    rounded = unit[1:].any() and digits[1:].max() < _DIGITS
    return Precision(noise + unit / 2, usual if rounded else None)


def written_digits(values: Floats) -> tuple[np.ndarray, np.ndarray]:
    """How many decimals, and how many significant digits, it takes to write each value."""
    texts = [f"{abs(value):.14e}".partition("e") for value in values.ravel().tolist()]
    digits = np.reshape(
        [len(text.replace(".", "").rstrip("0")) for text, _, _ in texts], values.shape
    )
    return np.maximum(digits - 1 - _powers(values), 0), digits


def _powers(values: Floats) -> np.ndarray:
    return np.floor(np.log10(np.abs(values) + (values == 0)) + 1e-15).astype(int)
