"""The common mistakes that could explain a wrong iteration."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kviz.kmeans import METRICS
from kviz.kmeans.arrays import Floats
from kviz.kmeans.scaling import standardized
from kviz.lessons.check.history import written_digits
from kviz.lessons.check.step import Flags, Step, pairing
from kviz.words import count


def mistakes(step: Step) -> Iterator[tuple[str, bool]]:
    """Common mistakes, likeliest first, each with whether it gives the given centroids."""
    metric, raw, k = step.space.metric, step.space.points, step.k
    points, before, right = step.points, step.before, step.expected
    sizes = np.bincount(step.labels, minlength=k)[:, None]
    expected, wrong = step.compared()

    def gives(centres: Floats) -> bool:
        return pairing(step.agreement(metric.embed(centres))) is not None

    def by(labels: np.ndarray) -> Floats:
        return step.centres(labels[None])[0]

    places = int(written_digits(step.written)[0].max())
    coarse = step.if_rounded(places).order() is not None
    unmoved = "The centroids did not move: the update was skipped, or not stored."
    yield unmoved, gives(before) and not coarse
    filled = ~np.isnan(right[:, 0])
    yield (
        "An empty cluster's centroid should stay put, or move to a place among the data.",
        not filled.all() and bool(step.agreement(right)[filled].any(axis=1).all()),
    )
    mean, median = METRICS["euclidean"], METRICS["manhattan"]
    for other in (mean, median):
        used = f"The update takes the {other.centre_name} in place of the {metric.centre_name}."
        yield used, gives(other.centres(raw, step.labels, k))
    for other in METRICS.values():
        if other is metric or np.isnan(other.embed(np.vstack([raw, before]))).any():
            continue
        labels = other.nearest(raw, before)
        names = other.name.capitalize(), metric.name.capitalize()
        yield "Points are assigned by {} distance in place of {}.".format(*names), gives(by(labels))
        both = f"The run uses the {other.name} metric throughout. Try --metric {other.name}."
        yield both, gives(other.centres(raw, labels, k))

    if places < 8:
        cause, unit = "" if places else ", as by integer division or an integer array", 10**places
        cut, floored, near = (
            gives(to(right * unit) / unit) for to in (np.trunc, np.floor, np.rint)
        )
        yield (
            f"The values are cut off to {digits_of(places)}{cause}, not rounded.",
            (cut or floored) and not near,
        )
        yield (
            f"The values may be rounded to {digits_of(places)}, which is coarse for this data. "
            f"If that is meant, use --decimals {places}.",
            coarse,
        )
    costs = metric.costs(points, before)
    yield "Points go to the farthest centroid, not the nearest.", gives(by(costs.argmax(axis=1)))
    if metric is mean:
        sums = right * sizes
        yield "Each sum is not divided by its cluster's size.", gives(sums)
        yield "Each sum is divided by the number of all points.", gives(sums / len(points))
        yield "Each mean includes the old centroid.", gives((sums + before) / (sizes + 1))
        yield (
            "Each sum is divided by a count that is one off.",
            gives(sums / (sizes + 1)) or gives(sums / np.maximum(sizes - 1, 1)),
        )
    yield "The columns are in the opposite order.", gives(right[:, ::-1])
    further = by(metric.nearest(points, np.where(np.isnan(right), before, right)))
    yield "An iteration is missing from the history: these are the next one's.", gives(further)
    if not metric.angular:
        for column, name in enumerate(step.space.dataset.columns[:8]):
            labels = metric.nearest(points[:, [column]], before[:, [column]])
            yield f"Distances use only the column '{name}'.", gives(by(labels))
        scaled, offset, scale = standardized(points)
        yield (
            "The history is of standardized data. Use --standardize.",
            gives(metric.centres(scaled, metric.nearest(scaled, before), k)),
        )
        yield (
            "Distances are taken between standardized values. Give the centroids in those units "
            "too, with --standardize.",
            gives(by(metric.nearest(scaled, (before - offset) / scale))),
        )
    if metric is mean and wrong.sum() <= 2:
        yield from _strays(step, expected, wrong)
    if wrong.sum() == 1 < k:
        j = wrong.argmax()
        yield f"A slip in the {metric.centre_name} of cluster {j + 1}: the others are right.", True
    yield (
        f"Each centroid is put on a data point, not on the {metric.centre_name}.",
        metric is not median and bool(step.on_points().any(axis=1).all()),
    )


def _strays(step: Step, expected: Floats, wrong: Flags) -> Iterator[tuple[str, bool]]:
    """The single points whose leaving one mean, for the other or for none, explains both."""
    clusters = step.space.metric.nearest(expected, np.nan_to_num(step.expected, nan=np.inf))
    members = {j: step.labels == clusters[j] for j in np.flatnonzero(wrong).tolist()}

    def explains(j: int, change: int) -> Flags:
        size = members[j].sum()
        means = (expected[j] * size + change * step.points) / max(size + change, 1)
        return (np.abs(means - step.given[j]) <= step.allowance[j]).all(axis=1)

    for j in members:
        fits, others = members[j] & explains(j, -1), [other for other in members if other != j]
        fate = f"is left out of the mean of cluster {j + 1}"
        if others:
            fits &= explains(others[0], 1)
            fate = f"is put in cluster {others[0] + 1}, but is nearer to centroid {j + 1}"
        row = step.space.dataset.rows[fits.argmax()] + 1
        yield f"The point in row {row:,} {fate}.", bool(fits.any())


def digits_of(decimals: int) -> str:
    return count(decimals, "decimal") if decimals else "whole numbers"
