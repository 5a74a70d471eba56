"""What a scene can hold. Panels are in data coordinates; painters lay them out and draw them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kviz.data.dataset import Points
from kviz.story.theme import INK
from kviz.story.view.regions import Bounds
from kviz.story.view.view import View
from kviz.trace import METRICS

_SWEEP_STAGES = 3  # at which a sweeping border is measured; it is taken as steady between

Indices = NDArray[np.integer]

# An iteration's labels (from 0), the known classes, a random partition's deal, or no colour.
Colouring = int | Literal["truth", "deal"] | None


@dataclass(frozen=True, eq=False)
class Measure:
    """One point measured against the centroids."""

    point: int
    nearest: int
    tied: bool
    starts: Points  # (k, 2) a line to each centroid
    ends: Points
    texts: tuple[str, ...]  # (k,) the distances; empty for those that would only crowd


@dataclass(frozen=True, eq=False)
class Scatter:
    """The points of a run. Each pair is (before, after): the scene moves from one to the other."""

    view: View
    colouring: tuple[Colouring, Colouring] = (None, None)
    centroids: tuple[int, int] | None = None  # indices into the view's track
    regions: tuple[int, int] | None = None  # likewise: the centroids whose regions are tinted
    picked: int | None = None  # show only this many centroids
    weights: tuple[int | None, int | None] = (None, None)  # the pick whose odds size the points
    trails: bool = False
    arrows: bool = False  # the old centroids hollow, with arrows to the new
    numbers: bool = True
    rings: Indices | None = None  # points to ring, once the move has ended
    spokes: Indices | None = None  # points joined to their centroids
    guides: bool = False  # lines at each new centroid's x and y
    measure: Measure | None = None
    heading: str = ""
    status: str = ""
    legend: tuple[tuple[str, int], ...] = ()  # (name, slot)

    def groups(self, colouring: Colouring) -> Indices:
        """(n,) each point's cluster or class under `colouring`; -1 for none."""
        trace = self.view.trace
        if colouring is None:
            return np.full(len(self.view.xy), -1, np.int8)
        if colouring == "truth":
            assert trace.truth is not None
            return trace.truth.codes
        labels = trace.start_labels if colouring == "deal" else trace.labels[colouring]
        assert labels is not None
        return labels

    def slots(self, colouring: Colouring, hues: int, points: Indices) -> Indices:
        """The slot of each of these points under `colouring`; -1 for no colour."""
        view = self.view
        slots = view.slots_for(view.class_clusters, hues) if colouring == "truth" else view.slots
        return np.append(slots, -1)[self.groups(colouring)[points]]

    def turning_times(self, points: Indices) -> Points:
        """When, from 0 to 1, each of these points takes its new colour.

        In the first assign step colour spreads out from the centroids. Later, a point turns as
        the border sweeps over it.
        """
        trace = self.view.trace
        before, after = self.colouring
        assert isinstance(after, int)
        distances, data = METRICS[trace.metric].distances, trace.points[points]
        rows, new = np.arange(len(points)), trace.labels[after][points]
        if not isinstance(before, int):
            own = self.view.in_unit_square(self.view.track[after])[new]
            reach = np.hypot(*(self.view.in_unit_square(self.view.xy[points]) - own).T)
            return np.minimum(reach / (np.quantile(reach, 0.98) or 1), 1)
        old = trace.labels[before][points]
        times, undecided = np.ones(len(points)), np.ones(len(points), bool)
        lead = np.zeros(len(points))
        for t in np.linspace(0, 1, _SWEEP_STAGES + 1):
            gaps = distances(data, between(trace.centroids, (before, after), t))
            last, lead = lead, gaps[rows, new] - gaps[rows, old]
            turned = undecided & (lead < 0)
            times[turned] = t + lead[turned] / (last[turned] - lead[turned]) / _SWEEP_STAGES
            undecided &= ~turned
        return times.clip(1e-9, 1)

    def guide_lines(self) -> tuple[Points, Points, Indices]:
        """Starts, ends and clusters of lines through each first centre, as wide as its cluster."""
        view, labels = self.view, self.view.trace.labels[0]
        extra = 0.04 * np.ptp(np.reshape(view.bounds, (2, 2)), axis=1)
        sample = slice(None, None, 1 + len(labels) // 5000)
        lines, clusters = [], list[int]()
        for cluster in np.unique(labels[sample]).tolist():
            (x, y), own = view.track[1, cluster], view.xy[sample][labels[sample] == cluster]
            (left, bottom), (right, top) = own.min(axis=0) - extra, own.max(axis=0) + extra
            if view.kind == "line":
                lines += [[(x, 0), (x, view.bounds.top)]]
            else:
                lines += [[(x, bottom), (x, top)], [(left, y), (right, y)]]
            clusters += [cluster] * (len(lines) - len(clusters))
        ends = np.array(lines)
        return ends[:, 0], ends[:, 1], np.array(clusters)

    def odds(self, pick: int | None) -> Points | None:
        """(n,) each point's weight in that pick, as a share of the greatest."""
        if pick is None:
            return None
        weights = self.view.trace.pick_weights(pick)
        return weights / weights.max()


def between(states: Points, span: tuple[int, int], t: float) -> Points:
    first, last = states[span[0]], states[span[1]]
    return last if t >= 1 else first + (last - first) * t


@dataclass(frozen=True, eq=False)
class Curve:
    x: Points
    y: Points
    reached: int  # how many of its points have happened
    name: str = ""
    role: int = INK
    dashed: bool = False


@dataclass(frozen=True)
class Flag:
    x: float
    y: float
    text: str


@dataclass(frozen=True, eq=False)
class Chart:
    """Curves against whole numbers."""

    curves: tuple[Curve, ...]
    bounds: Bounds
    heading: str
    xlabel: str
    ylabel: str = ""
    future: bool = True  # draw, faintly, what has not been reached
    dots: bool = False
    flag: Flag | None = None


@dataclass(frozen=True)
class Recipe:
    """The algorithm, with its current line lit."""

    lines: tuple[str, ...]
    lit: int | None


@dataclass(frozen=True, eq=False)
class Photo:
    slots: NDArray[np.int16]  # (height, width) each pixel's hue; -1 where it is transparent
    heading: str = ""


@dataclass(frozen=True)
class Swatches:
    """The theme's hues, in this order."""

    slots: tuple[int, ...]
    heading: str


Panel = Scatter | Chart | Recipe | Photo | Swatches
