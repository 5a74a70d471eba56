"""Whether the parts of a trace that was read from a file agree with each other."""

from __future__ import annotations

import math

import numpy as np

from kviz.trace.arrays import magnitude
from kviz.trace.files.header import require
from kviz.trace.limits import LARGEST
from kviz.trace.trace import Trace


def check_trace(trace: Trace) -> None:
    _check_values(trace)
    _check_indices(trace)
    _check_switches(trace)
    _check_ending(trace)


def _check_values(trace: Trace) -> None:
    for name in ("points", "centroids", "offset", "scale", "epsilon", "assign_epsilon"):
        largest = magnitude(getattr(trace, name))
        require(math.isfinite(largest), f"'{name}' holds NaN or infinity")
        if name in ("points", "centroids") and trace.metric != "cosine":
            require(largest <= LARGEST, f"'{name}' holds a value past the limit of {LARGEST:g}")
    require(trace.scale.min() > 0, "a scale is not positive")
    require(min(trace.epsilon.min(), trace.assign_epsilon.min()) >= 0, "an epsilon is negative")
    if (weights := trace.weights) is not None:
        require(
            weights.min() >= 1 and weights.max() < 2**32 and (weights == weights.round()).all(),
            "a weight is not a whole number from 1",
        )


def _check_indices(trace: Trace) -> None:
    n, labels = len(trace.points), trace.labels
    ranges: list[tuple[str, np.ndarray | None, int, int]] = [
        ("a label", labels.first, 0, trace.k),
        ("a label", labels.clusters, 0, trace.k),
        ("a label", trace.start_labels, 0, trace.k),
        ("a point that switches", labels.points, 0, n),
        ("a picked point", trace.picks, 0, n),
        ("a row number", trace.rows, 0, 2**53),
    ]
    if trace.truth:
        ranges.append(("a class", trace.truth.codes, -1, len(trace.truth.classes)))
    for what, values, low, end in ranges:
        if values is not None and len(values):
            require(low <= int(values.min()) and int(values.max()) < end, f"{what} is out of range")
    picked = trace.init not in ("partition", "given", "external")
    require(
        (trace.picks is not None, trace.start_labels is not None)
        == (picked, trace.init == "partition"),
        f"its arrays do not fit the start '{trace.init}'",
    )


def _check_switches(trace: Trace) -> None:
    labels = trace.labels.first.copy()
    for i in trace.switched.nonzero()[0][1:].tolist():
        points, clusters = trace.switches(i)
        require(
            (points[1:] > points[:-1]).all() and (labels[points] != clusters).all(),
            f"the switches of iteration {i + 1} do not follow from the labels before it",
        )
        labels[points] = clusters


def _check_ending(trace: Trace) -> None:
    if trace.stop_reason not in ("iterations", "external"):
        expected = trace.n_iter if trace.stop_reason == "converged" else None
        require(trace.converged_at == expected, "its stop_reason contradicts its converged_at")
    if trace.stop_reason != "external":
        costs = np.column_stack([trace.assign_epsilon, trace.epsilon]).ravel()
        require((costs[1:] <= costs[:-1]).all(), "its epsilon rises")
    if trace.converged_at is not None:
        still = trace.centroids[trace.converged_at - 1 :]
        require((still == still[0]).all(), "it claims to have converged while centroids move")
    with np.errstate(over="ignore"):
        cost = trace.cluster_epsilon().sum()
    require(
        math.isclose(cost, trace.epsilon[-1], rel_tol=1e-6, abs_tol=1e-300),
        "its last epsilon does not follow from its points, labels and centroids",
    )
