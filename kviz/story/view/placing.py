"""Choosing the plane, its limits and its labels for some points and their centroids."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from kviz.data import find_columns
from kviz.data.dataset import Points
from kviz.errors import KvizError, Message, Option
from kviz.story.locales import phrase
from kviz.story.style import Style
from kviz.story.view.colours import distinct_colour_ids
from kviz.story.view.projection import histogram, principal_plane
from kviz.story.view.regions import Bounds
from kviz.story.view.view import Measurements, View
from kviz.trace.metrics import unit_vectors
from kviz.words import count, listing

_MARGIN = 0.055  # around the data, as a share of its span
_FARTHEST = 2  # data spans; making room for a centroid beyond that would leave the data a speck
_DISTRIBUTION = 20  # points; the outline of fewer is only clutter
_SLIVER = (1 / 4.5, 2.3)  # the range of height over width that is drawn to scale
_LOWEST_PILE = 6  # points that a number line has room for, at least
_BLOCK_VALUES = 2**18
_UNDER_LINE = 0.02  # extra room under a number line, as a share of the tallest pile


def make_view(
    data: Measurements, centroids: Points, style: Style, farthest: float = _FARTHEST
) -> View:
    """`centroids` are (states, k, d) as clustered; k may be 0.

    One that lies more than `farthest` data spans outside the data waits at the plot's edge.
    """
    if style.units == "standardized" and not data.standardized:
        raise KvizError(
            "This run is not standardized.",
            Message(
                "Run the data with {}, or leave out {}.",
                Option("standardize", True),
                Option("units"),
            ),
        )
    columns = _chosen_columns(data, style)
    points, track = data.points, centroids
    offset, scale = np.zeros(2), np.ones(2)
    if data.metric == "cosine":
        directions, track = unit_vectors(points), unit_vectors(track)
        if columns:  # a centroid is only a direction: it is drawn as far out as a typical point
            track = track * np.median(np.einsum("nd,nd->n", points, directions))
        else:
            points = directions

    d, outline = points.shape[1], np.empty((0, 2))
    if columns:
        labels = [data.columns[column] for column in columns]
        if style.units == "data":
            offset[: len(columns)] = data.offset[list(columns)]
            scale[: len(columns)] = data.scale[list(columns)]
        else:
            labels = [phrase("axis.standardized", label=label) for label in labels]
        xy, track = points[:, columns], track[..., columns]
        notes = [phrase("subtitle.two_columns", n=d)] if d > 2 else []
    else:
        centre, axes, shares = principal_plane(points)
        xy, track = _project(points, centre, axes), (track - centre) @ axes
        labels = [_component_label(i, share) for i, share in enumerate(shares, 1)]
        notes = [phrase("subtitle.pca", n=d)]
    if d == 1:
        heights, outline = histogram(xy[:, 0])
        tallest = max(heights.max() + 0.5, _LOWEST_PILE)
        xy = np.column_stack([xy, heights])
        track = np.dstack([track, np.zeros(track.shape[:2])])
        labels.append(phrase("axis.stacked"))
        outline = outline[: None if len(xy) >= _DISTRIBUTION else 0]
    xy *= scale
    xy += offset
    track = track * scale + offset

    origin = offset if data.metric == "cosine" and d == 2 else None
    low, high, far = _extent(xy, track, origin, farthest)
    if far.any():
        notes.insert(0, phrase("subtitle.far_centroids"))
    width, height = (high - low) / scale
    if d == 1:
        low[1], high[1] = -_UNDER_LINE * tallest, tallest
    margin = _MARGIN * (high - low)
    return View(
        data=data,
        kind="line" if d == 1 else "plane" if d == 2 else "projection",
        xy=xy,
        centroids=centroids,
        track=np.clip(track, low, high),
        bounds=Bounds(*np.column_stack([low - margin, high + margin]).ravel().tolist()),
        aspect=scale[0] / scale[1] if d > 1 and _SLIVER[0] < height / width < _SLIVER[1] else None,
        xlabel=labels[0] if style.xlabel is None else str(style.xlabel),
        ylabel=labels[1] if style.ylabel is None else str(style.ylabel),
        colour_ids=distinct_colour_ids((track - low) / (high - low), style.look),
        notes=tuple(notes),
        off_plot=tuple(np.flatnonzero(far[0]).tolist()),
        columns=columns,
        offset=offset,
        scale=scale,
        outline=np.clip(outline * scale + offset, low - margin, high + margin),
    )


def _component_label(number: int, share: float) -> str:
    """A share of the variance is never rounded to all of it, or to none."""
    if share > 0.99:
        return phrase("axis.component_most", number=number)
    if share < 0.01:
        return phrase("axis.component_least", number=number)
    return phrase("axis.component", number=number, share=f"{share:.0%}")


def _project(points: Points, centre: Points, axes: Points) -> Points:
    rows = max(
        1, _BLOCK_VALUES // points.shape[1]
    )  # in blocks, to hold no centred copy of all the data
    blocks = (points[start : start + rows] for start in range(0, len(points), rows))
    return np.concatenate([(block - centre) @ axes for block in blocks])


def _extent(
    xy: Points, track: Points, origin: Points | None, farthest: float
) -> tuple[Points, Points, NDArray[np.bool_]]:
    """The corners of the box around the points, the centroids and, for directions, the origin.

    Also (states, k): which centroids are too far away for it.
    """
    low = np.array([xy[:, 0].min(), xy[:, 1].min()])
    high = np.array([xy[:, 0].max(), xy[:, 1].max()])
    if origin is not None:
        low, high = np.minimum(low, origin), np.maximum(high, origin)
    size = np.maximum(np.abs(low), np.abs(high))
    # An axis with no spread beyond rounding takes its span from the other, or else from nothing.
    flat = high - low <= 1e-14 * np.maximum(size, (high - low).max())
    room = np.where(flat, np.maximum((high - low)[~flat].sum() / 4 or 1, 1e-9 * size), 0)
    low, high = low - room, high + room
    span = high - low
    far = (np.maximum(low - track, track - high) / span > farthest).any(axis=2)
    # Those wait a sixth of the span outside the data.
    drawn = np.where(far[..., None], track.clip(low - span / 6, high + span / 6), track)
    everything = np.vstack([low, high, drawn.reshape(-1, 2)])
    return everything.min(axis=0), everything.max(axis=0), far


def _chosen_columns(data: Measurements, style: Style) -> tuple[int, ...]:
    d = len(data.columns)
    if style.axes is None:
        return tuple(range(d)) if d <= 2 else ()
    columns = tuple(find_columns(style.axes, data.columns))
    if len(columns) != min(d, 2) or len(set(columns)) != len(columns):
        raise KvizError(
            Message(
                "{} needs {}, but got {!r}.",
                Option("axes"),
                count(min(d, 2), "different column"),
                style.axes,
            ),
            f"Choose from {listing(data.columns[:12])}.",
        )
    return columns
