"""A run as it lies on the plane of the picture: fixed for all of its scenes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kviz.data import find_columns
from kviz.data.dataset import Points
from kviz.errors import KvizError
from kviz.story.style import Style
from kviz.story.view.colours import Slots, spread_slots
from kviz.story.view.projection import histogram, principal_plane
from kviz.story.view.regions import Bounds, regions
from kviz.trace import Trace
from kviz.trace.metrics import unit_vectors
from kviz.trace.pairing import match
from kviz.words import count, listing

_MARGIN = 0.055
_FARTHEST = 2  # data spans; making room for a centroid beyond that would leave the data a speck
_DISTRIBUTION = 20  # points; the outline of fewer is only clutter
_SLIVER = (1 / 4.5, 2.3)  # the range of height over width that is drawn to scale
_UNDER_LINE = 0.02  # extra room under a number line, as a share of the tallest pile


@dataclass(frozen=True, eq=False)
class View:
    """Positions are in the units of the axes."""

    trace: Trace
    kind: Literal["plane", "line", "projection"]
    xy: Points  # (n, 2)
    track: Points  # (n_iter + 1, k, 2) the centroids
    bounds: Bounds
    aspect: float | None  # the length of one y unit over one x unit; None to fill the panel
    xlabel: str
    ylabel: str
    slots: Slots  # (k,) each cluster's colour and shape
    note: str  # what a reader must know about the plane
    off_plot: tuple[int, ...]  # the centroids that start too far away to be drawn in their place
    columns: tuple[int, ...]  # the clustered columns on the axes; none on a PCA plane
    offset: Points  # (2,) axis units = clustered units × scale + offset
    scale: Points
    outline: Points  # (m, 2) of the histogram on a number line; otherwise empty

    def fit(self, width: float, height: float) -> Bounds:
        """The limits of a panel of this size: `bounds`, widened to keep the aspect."""
        if self.aspect is None:
            return self.bounds
        left, right, bottom, top = self.bounds
        per_pixel = max((right - left) / width, (top - bottom) * self.aspect / height)
        dx = (per_pixel * width - (right - left)) / 2
        dy = (per_pixel * height / self.aspect - (top - bottom)) / 2
        return Bounds(left - dx, right + dx, bottom - dy, top + dy)

    def regions(self, centroids: Points, limits: Bounds) -> list[Points]:
        """(k, d) centroids as clustered -> their k regions within `limits`. Not for projections."""
        sites = np.zeros((len(centroids), 2))
        sites[:, : len(self.columns)] = centroids[:, self.columns]
        low, high = (np.reshape(limits, (2, 2)).T - self.offset) / self.scale
        metric = self.trace.metric
        if self.kind == "line" and metric == "manhattan":
            metric = "euclidean"  # the same borders, found faster
        cells = regions(sites, Bounds(low[0], high[0], low[1], high[1]), metric)
        return [cell * self.scale + self.offset for cell in cells]

    def reach(self, points: Points, centroids: Points) -> Points:
        """Where lines from points to centroids end: on a number line, level with each point."""
        if self.kind == "line":
            return np.column_stack([centroids[:, 0], points[:, 1]])
        return centroids

    def in_unit_square(self, xy: Points) -> Points:
        left, right, bottom, top = self.bounds
        return (xy - [left, bottom]) / [right - left, top - bottom]

    @property
    def has_rays(self) -> bool:
        """Whether centroids are directions, drawn as rays from the origin."""
        return self.trace.metric == "cosine" and self.kind == "plane"

    @cached_property
    def class_clusters(self) -> Slots:
        """The cluster that each known class is paired with; k and up for those left over."""
        trace, truth = self.trace, self.trace.truth
        assert truth is not None
        return match(truth.codes, len(truth.classes), trace.labels[-1], trace.k)

    def coloured_like(self, other: View, hues: int) -> View:
        """This view with each cluster in the colour of its counterpart in `other`."""
        partners = match(self.trace.labels[-1], self.trace.k, other.trace.labels[-1], other.trace.k)
        return replace(self, slots=other.slots_for(partners, hues))

    def slots_for(self, clusters: Slots, hues: int) -> Slots:
        """The slots of `clusters`, where numbers from k up stand for further groups."""
        k = self.trace.k
        return np.where(clusters < k, self.slots[np.minimum(clusters, k - 1)], clusters % hues)


def make_view(trace: Trace, style: Style, farthest: float = _FARTHEST) -> View:
    """A centroid more than `farthest` data spans outside the data waits at the plot's edge."""
    if style.units == "standardized" and not trace.standardized:
        raise KvizError("This run is not standardized. Add --standardize, or leave out --units.")
    columns = _chosen_columns(trace, style)
    points, track = trace.points, trace.centroids
    offset, scale = np.zeros(2), np.ones(2)
    if trace.metric == "cosine":
        directions, track = unit_vectors(points), unit_vectors(track)
        if columns:  # a centroid is only a direction: it is drawn as far out as a typical point
            track = track * np.median(np.einsum("nd,nd->n", points, directions))
        else:
            points = directions

    d, outline = points.shape[1], np.empty((0, 2))
    if columns:
        labels = [trace.columns[column] for column in columns]
        if style.units == "data":
            offset[: len(columns)] = trace.offset[list(columns)]
            scale[: len(columns)] = trace.scale[list(columns)]
        else:
            labels = [f"{label} (standardized)" for label in labels]
        xy, track = points[:, columns], track[..., columns]
        note = f"2 of {d} columns shown" if d > 2 else ""
    else:
        centre, axes, shares = principal_plane(points)
        xy, track = _project(points, centre, axes), (track - centre) @ axes
        labels = [f"PC {i + 1} ({_percent(share)} of variance)" for i, share in enumerate(shares)]
        note = f"{d} columns on a PCA plane"
    if d == 1:
        heights, outline = histogram(xy[:, 0])
        tallest = max(heights.max() + 0.5, 6)
        xy = np.column_stack([xy, heights])
        track = np.dstack([track, np.zeros(track.shape[:2])])
        labels.append("Points, stacked")
        outline = outline[: None if len(xy) >= _DISTRIBUTION else 0]
    xy *= scale
    xy += offset
    track = track * scale + offset

    origin = offset if trace.metric == "cosine" and d == 2 else None
    low, high, far = _extent(xy, track, origin, farthest)
    if far.any():
        note = " · ".join(filter(None, ["far centroids are drawn at the edge", note]))
    width, height = (high - low) / scale
    if d == 1:
        low[1], high[1] = -_UNDER_LINE * tallest, tallest
    margin = _MARGIN * (high - low)
    return View(
        trace=trace,
        kind="line" if d == 1 else "plane" if d == 2 else "projection",
        xy=xy,
        track=np.clip(track, low, high),
        bounds=Bounds(*np.column_stack([low - margin, high + margin]).ravel().tolist()),
        aspect=scale[0] / scale[1] if d > 1 and _SLIVER[0] < height / width < _SLIVER[1] else None,
        xlabel=labels[0] if style.xlabel is None else str(style.xlabel),
        ylabel=labels[1] if style.ylabel is None else str(style.ylabel),
        slots=spread_slots((track - low) / (high - low), style.look),
        note=note,
        off_plot=tuple(np.flatnonzero(far[0]).tolist()),
        columns=columns,
        offset=offset,
        scale=scale,
        outline=np.clip(outline * scale + offset, low - margin, high + margin),
    )


def _percent(share: float) -> str:
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def _project(points: Points, centre: Points, axes: Points) -> Points:
    rows = max(1, 2**18 // points.shape[1])  # in blocks, to hold no centred copy of all the data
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
    flat = high - low <= 1e-14 * np.maximum(size, (high - low).max())
    room = np.where(flat, np.maximum((high - low)[~flat].sum() / 4 or 1, 1e-9 * size), 0)
    low, high = low - room, high + room
    span = high - low
    far = (np.maximum(low - track, track - high) / span > farthest).any(axis=2)
    drawn = np.where(far[..., None], track.clip(low - span / 6, high + span / 6), track)
    return np.minimum(low, drawn.min(axis=(0, 1))), np.maximum(high, drawn.max(axis=(0, 1))), far


def _chosen_columns(trace: Trace, style: Style) -> tuple[int, ...]:
    d = len(trace.columns)
    if style.axes is None:
        return tuple(range(d)) if d <= 2 else ()
    columns = tuple(find_columns(style.axes, trace.columns))
    if len(columns) != min(d, 2) or len(set(columns)) != len(columns):
        raise KvizError(
            f"--axes needs {count(min(d, 2), 'different column')}, but got {style.axes!r}. "
            f"Choose from {listing(trace.columns[:12])}."
        )
    return columns
