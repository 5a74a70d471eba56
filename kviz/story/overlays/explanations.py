"""The overlays that say why: one point's distances, and what pulls a centroid to its place."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kviz.data.dataset import Points
from kviz.story.marks import Discs, Dots, Indices, Labels, OverlayMark, Strokes, Trimmed
from kviz.story.overlays.base import MarksAt, Overlay, Stage, between, standing
from kviz.story.theme import INK, MUTED, PAPER, SHAPES

_DISTANCE_SIZE = 14.0


@dataclass(frozen=True, eq=False)
class Distances(Overlay):
    """One point measured against the centroids: lines grow to them, and are then labelled."""

    point: Points  # (1, 2)
    centroids: Points  # (k, 2)
    starts: Points  # (k, 2) a line to each centroid; on a number line, level and above it
    ends: Points
    texts: tuple[str, ...]  # (k,) the distances; empty for those that would only crowd
    nearest: int

    def marks(self, stage: Stage) -> MarksAt:
        on_line, best = stage.view.kind == "line", [self.nearest]
        written, hue = np.array(self.texts) != "", stage.hues[best]
        posts: list[OverlayMark] = []
        if on_line:
            feet = np.vstack([self.point, self.centroids[written]])
            posts = [Strokes(feet, np.vstack([self.starts[best], self.ends[written]]), MUTED, 1.0)]
        halo = Discs(self.point, 9, INK, 1.8, PAPER)
        undecided = Dots(self.point, np.array([INK]), np.array([0]), 3.6)
        decided = Dots(self.point, hue, stage.view.colour_ids[best] % len(SHAPES), 4)
        labels = self._labels(stage)

        def at(t: float) -> list[OverlayMark]:
            starts, ends = self.starts, between(self.starts, self.ends, t)
            gap = 0 if on_line else stage.centroid_radius * t  # each stops at its disc's edge
            lines = [
                Trimmed(Strokes(starts[~written], ends[~written], MUTED, 1.0, opacity=0.4), gap),
                Trimmed(Strokes(starts[written], ends[written], INK, 1.4, dashed=True), gap),
            ]
            if t < 1:
                return [*lines, *posts, halo, undecided]
            answer = Trimmed(Strokes(starts[best], ends[best], hue, 3.2), gap)
            return [*lines, *posts, answer, halo, decided, labels]

        return at

    def _labels(self, stage: Stage) -> Labels:
        """The nearest comes first, and in its colour."""
        order = [self.nearest, *(j for j, t in enumerate(self.texts) if t and j != self.nearest)]
        pills = np.full(len(order), PAPER)
        pills[0] = stage.hues[self.nearest]
        return Labels(
            tuple(self.texts[j] for j in order),
            self.starts[order],
            self.ends[order],
            pills,
            _DISTANCE_SIZE,
            avoid=np.vstack([self.centroids, self.point]),
            clearance=0.8 * stage.centroid_radius,
        )


@dataclass(frozen=True, eq=False)
class Spokes(Overlay):
    """Lines from some points to their centroids, which they follow."""

    points: Points  # (m, 2)
    clusters: Indices  # (m,)
    start: Points  # (k, 2) the centroids
    end: Points

    def marks(self, stage: Stage) -> MarksAt:
        view, role = stage.view, INK if stage.dense else stage.hues[self.clusters]

        def at(t: float) -> list[Strokes]:
            now, shades = between(self.start, self.end, t), 2 if t >= 1 else 1
            ends = view.reach(self.points, now[self.clusters])
            marks = [Strokes(self.points, ends, role, 1.0, opacity=0.45, shades=shades)]
            if view.kind == "line":  # the spokes are level, so each centroid needs a post
                tops = np.column_stack([now[:, 0], np.full(len(now), stage.viewport.limits.top)])
                marks.append(Strokes(now, tops, stage.hues, 1.6))
            return marks

        return at


@dataclass(frozen=True, eq=False)
class Guides(Overlay):
    """Dashed lines in their clusters' colours."""

    starts: Points  # (m, 2)
    ends: Points
    clusters: Indices  # (m,)

    def marks(self, stage: Stage) -> MarksAt:
        hues = stage.hues[self.clusters]
        return standing(Strokes(self.starts, self.ends, hues, 1.5, dashed=True))
