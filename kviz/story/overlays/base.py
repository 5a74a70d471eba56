"""What an overlay is, and what it is told of the plot that it is drawn in."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from kviz.data.dataset import Points
from kviz.story.marks import Fills, Indices, OverlayMark, Viewport
from kviz.story.theme import Theme
from kviz.story.view.view import View

T = TypeVar("T")
MarksAt = Callable[[float], Sequence[OverlayMark]]  # at each stage of a scene's move, from 0 to 1

GROUND, AXIS, UNDER_POINTS, OVER_POINTS = range(4)  # depths, from the bottom up

MOST_MARKERS = 20_000  # more points are drawn as a density

# Sizes in page units, interpolated between these rows.
_POINT_RADII = [1, 2.5, 3.7, 4.3], [6, 3.4, 1.7, 1.1]  # by log10 of the number of points
_CENTROID_RADII = [25, 60, 130], [6, 10, 14.5]  # by the side of the square that each cluster has
_USUAL_AREA = 2e5  # of a plot, for which the points' radii are meant


def centroid_radius(width: float, height: float, k: int) -> float:
    """For `k` centroids in a plot of this size."""
    room = (width * height / max(k, 1)) ** 0.5
    fitting = 0.032 * min(width, height) + 3  # in a plot that is small whatever k is
    return max(min(float(np.interp(room, *_CENTROID_RADII)), fitting), 6)


class Stage:
    """A view in a viewport, with the sizes that suit them.

    size: the plot's width and height, if the viewport is larger than what will be seen of it.
    shown: the points that are drawn, in order, if not all.
    """

    def __init__(
        self,
        view: View,
        viewport: Viewport,
        theme: Theme,
        size: tuple[float, float] | None = None,
        shown: Indices | None = None,
    ) -> None:
        self.view, self.viewport, self.theme, self._shown = view, viewport, theme, shown
        width, height = size or (viewport.box.width, viewport.box.height)
        n = len(view.xy if shown is None else shown)
        self.dense = n > MOST_MARKERS
        self.hues = theme.hue(view.colour_ids)  # (k,) each cluster's role

        # Markers grow with the plot, but far more slowly.
        roominess = np.clip((width * height / _USUAL_AREA) ** 0.3, 0.55, 1.15)
        self.point_radius = float(np.interp(np.log10(max(n, 1)), *_POINT_RADII) * roominess)
        self.centroid_radius = centroid_radius(width, height, len(view.colour_ids))
        self._last: tuple[Hashable, Any] = (None, None)

    def among_shown(self, points: Indices) -> Indices:
        if self._shown is None:
            return points
        places = np.searchsorted(self._shown, points).clip(max=len(self._shown) - 1)
        return points[self._shown[places] == points]

    def reused(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, unless the last call had this key: one scene often ends as the next begins."""
        if key != self._last[0]:
            self._last = key, make()
        return self._last[1]


class Overlay(ABC):
    """Plain geometry in the view's units. A scatter draws its overlays by depth, then in order."""

    name: ClassVar[str] = ""  # by which `hide` and the player's switches know it
    depth: ClassVar[int] = OVER_POINTS

    @abstractmethod
    def marks(self, stage: Stage) -> MarksAt:
        """Return the same mark objects for what stands still, and painters will skip the work."""

    def travel(self, stage: Stage) -> float:
        """How far any part goes during the scene, at most, in page units. It spares key frames."""
        return math.inf

    def lies_under_points(self, mark: OverlayMark, stage: Stage) -> bool:
        """Lines go under markers, whose colours they would hide, but a density would hide them."""
        return self.depth < OVER_POINTS and (isinstance(mark, Fills) or not stage.dense)


def between(start: Points, end: Points, t: float) -> Points:
    return end if t >= 1 else start + (end - start) * t


def standing(*marks: OverlayMark) -> MarksAt:
    return lambda t: marks


def following(
    start: Points, end: Points, draw: Callable[[Points], Sequence[OverlayMark]]
) -> MarksAt:
    """The marks that `draw` gives for places that glide from `start` to `end`."""
    if np.array_equal(start, end):
        return standing(*draw(end))
    return lambda t: draw(between(start, end, t))
