"""A scatter panel as marks: regions, points, explanations, trails and centroids, in that order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from kviz.data.dataset import Points
from kviz.render.compose.cloud import Cloud
from kviz.render.text.glyphs import width
from kviz.story.marks import (
    PILL_PAD,
    STEPS,
    Discs,
    Dots,
    Fills,
    Mark,
    Marks,
    Strokes,
    Text,
    Viewport,
)
from kviz.story.panels import Measure, Scatter, between
from kviz.story.theme import BORDER, INK, MUTED, PAPER, SHAPES, Theme
from kviz.story.view.regions import Bounds
from kviz.story.view.view import View

_DISTANCE_SIZE = 14.0
# Where a distance may be written: how far along its line, and how many of its own sizes aside.
_ALONG = np.array([0.55, 0.7, 0.4, 0.82, 0.28])[:, None]
_ASIDE = np.array(sorted(product(range(-2, 3), range(-3, 4)), key=lambda xy: np.hypot(*xy)))


class Stage:
    """One view in one viewport. It keeps what its scenes share."""

    def __init__(self, view: View, viewport: Viewport, scale: float) -> None:
        self.view, self.viewport = view, viewport
        self._cloud = Cloud(view, viewport, scale)
        room = (viewport.box.width * viewport.box.height / view.trace.k) ** 0.5
        fits = 0.032 * min(viewport.box.width, viewport.box.height) + 3
        self._radius = max(min(float(np.interp(room, [25, 60, 130], [6, 10, 14.5])), fits), 6)
        self._last_regions: tuple[object, list[Mark]] = (None, [])

    def marks(self, panel: Scatter, theme: Theme) -> Marks:
        points = self._cloud.marks(panel, theme)
        hues = theme.hue(self.view.slots)
        guides = self._guides(panel, hues)
        past, starts = self._trails(panel)
        # Rings go beneath markers, whose colours a crowd of them would hide, but over a density.
        under, over = ([], self._rings(panel)) if self._cloud.dense else (self._rings(panel), [])
        labels = self._distances(panel.measure, theme) if panel.measure else []
        moving = panel.centroids is not None and panel.centroids[0] != panel.centroids[1]
        standing = None if moving else self._centroids(panel, 1.0, hues)
        axis = self._number_line()

        def at(t: float) -> Sequence[Mark]:
            regions = self._regions(panel, t, theme)
            marks = [*regions, *axis, *(under if t >= 1 else ()), *points(t)]
            if self._cloud.dense and regions:
                marks.append(marks.pop(len(regions) - 1))  # a density would hide the borders
            if panel.centroids is None:
                return marks
            marks += [*guides, *(over if t >= 1 else ()), *past, *self._ties(panel, t, hues)]
            marks += self._move(panel, t, hues) if moving else []
            marks += [*starts, *(standing or self._centroids(panel, t, hues))]
            if panel.measure:
                marks += self._measured(panel.measure, t, theme) + (labels if t >= 1 else [])
            return marks

        return at

    def _regions(self, panel: Scatter, t: float, theme: Theme) -> list[Mark]:
        if panel.regions is None:
            return []
        first, last = panel.regions
        still = t >= 1 or first == last
        key = (last if still else (first, t)), theme
        if key != self._last_regions[0]:
            # A little past the panel, so that no region's outer edge is drawn as a border.
            dx, dy = 3 * np.abs(self.viewport.per_unit)
            left, right, bottom, top = self.viewport.limits
            cells = self.view.regions(
                between(self.view.trace.centroids, panel.regions, t),
                Bounds(left - dx, right + dx, bottom - dy, top + dy),
            )
            fills = Fills(cells, theme.tint(self.view.slots))
            self._last_regions = key, [fills, self._borders(cells, theme, still)]
        return self._last_regions[1]

    def _borders(self, cells: list[Points], theme: Theme, still: bool) -> Strokes:
        starts = np.concatenate(cells)
        ends = np.concatenate([part for cell in cells for part in (cell[1:], cell[:1])])
        a, b = self.viewport.within(starts), self.viewport.within(ends)
        size = self.viewport.box.width, self.viewport.box.height
        outer = ((np.maximum(a, b) < 0) | (np.minimum(a, b) > size)).any(axis=1)
        # Two regions walk their shared border in opposite directions; one of them draws it.
        own = ((b - a) @ (1, 0.137) > 0) & ~outer
        on_paper = theme.colours[BORDER] == theme.colours[PAPER]
        shades = (2 if still else 1) if on_paper else STEPS
        thickness = 2.4 if on_paper and not self._cloud.dense else 1.5
        return Strokes(starts[own], ends[own], BORDER, thickness, shades=shades)

    def _number_line(self) -> list[Mark]:
        if self.view.kind != "line":
            return []
        (left, right, _, _), outline = self.viewport.limits, self.view.outline
        return [
            Strokes(outline[:-1], outline[1:], MUTED, 1.0, opacity=0.4),
            Strokes(np.array([[left, 0]]), np.array([[right, 0]]), MUTED, 1.4),
        ]

    def _rings(self, panel: Scatter) -> list[Mark]:
        if panel.rings is None or (self._cloud.dense and len(panel.rings) > 20):
            return []
        radius = max(1.45 * self._cloud.radius + 2.2, 4)
        return [Discs(self.view.xy[panel.rings], radius, INK, min(radius / 6, 1.1))]

    def _guides(self, panel: Scatter, hues: np.ndarray) -> list[Mark]:
        if not panel.guides:
            return []
        starts, ends, clusters = panel.guide_lines()
        return [Strokes(starts, ends, hues[clusters], 1.5, dashed=True)]

    def _ties(self, panel: Scatter, t: float, hues: np.ndarray) -> list[Mark]:
        """Lines to the centroids: from points, or from the origin where they are directions."""
        assert panel.centroids is not None
        view, marks = self.view, list[Mark]()
        now = between(view.track, panel.centroids, t)
        if view.has_rays:
            shown = now[: panel.picked]
            origin = np.broadcast_to(view.offset, shown.shape)
            marks.append(Strokes(origin, shown, hues[: panel.picked], 1.6, dashed=True))
        if panel.spokes is not None:
            labels, points = view.trace.labels[0][panel.spokes], view.xy[panel.spokes]
            role = INK if self._cloud.dense else hues[labels]
            ends, shades = view.reach(points, now[labels]), 2 if t >= 1 else 1
            marks.append(Strokes(points, ends, role, 1.0, opacity=0.45, shades=shades))
            if view.kind == "line":
                tops = np.column_stack([now[:, 0], np.full(len(now), self.viewport.limits.top)])
                marks.append(Strokes(now, tops, hues, 1.6))
        return marks

    def _trails(self, panel: Scatter) -> tuple[list[Mark], list[Mark]]:
        """The paths so far, and the marks where they (or this move's arrows) begin."""
        if panel.centroids is None:
            return [], []
        first, last = panel.centroids
        track, paths, starts = self.view.track, list[Mark](), list[Mark]()
        if panel.trails and first:
            route = track[np.unique(np.linspace(0, first, 60).round().astype(int))]
            a, b = route[:-1].reshape(-1, 2), route[1:].reshape(-1, 2)
            role = MUTED if panel.arrows else INK
            paths.append(Strokes(a, b, role, self._pen * (0.7 if panel.arrows else 1)))
        if panel.trails and (first if panel.arrows else last):
            starts.append(Discs(track[0], 1.2 + 1.5 * self._pen, INK, 0.8 * self._pen, PAPER))
        return paths, starts

    def _move(self, panel: Scatter, t: float, hues: np.ndarray) -> list[Mark]:
        assert panel.centroids is not None
        old, now = self.view.track[panel.centroids[0]], between(self.view.track, panel.centroids, t)
        if panel.arrows:
            return self._arrows(old, now, hues)
        return [Strokes(old, now, INK, self._pen)] if panel.trails else []

    def _arrows(self, old: Points, new: Points, hues: np.ndarray) -> list[Mark]:
        a, b = self.viewport.within(old), self.viewport.within(new)
        length = np.hypot(*(b - a).T)[:, None]
        hollow = 0.55 * self._radius
        marks: list[Mark] = [Discs(old, hollow, hues, 1.5 * self._pen, PAPER)]
        if (long := length[:, 0] > self._radius + hollow + 2).any():
            a, b, length = a[long], b[long], length[long]
            along = (b - a) / length
            tip, side = b - along * (self._radius + 0.5), along[:, ::-1] * (1, -1)
            tail = a + along * hollow
            barb = np.minimum(length - self._radius - hollow, 0.55 * self._radius)
            starts = [tail, tip - barb * (along + 0.55 * side), tip - barb * (along - 0.55 * side)]
            at = self.viewport.at
            marks.append(
                Strokes(at(np.vstack(starts)), at(np.vstack([tip] * 3)), INK, 1.2 * self._pen)
            )
        return marks

    @property
    def _pen(self) -> float:
        return 1.6 if self._radius > 11 else 1.2

    def _centroids(self, panel: Scatter, t: float, hues: np.ndarray) -> list[Mark]:
        if panel.centroids is None:
            return []
        now = between(self.view.track, panel.centroids, t)[: panel.picked]
        numbered = panel.numbers and self._radius >= 8
        texts = [str(j + 1) for j in range(len(now))] if numbered else []
        radius = self._radius if panel.numbers else max(0.7 * self._radius, 6)
        edge = PAPER if numbered else INK
        return [Discs(now, radius, edge, 0.15 * radius, hues[: len(now)], texts)]

    def _measured(self, measure: Measure, t: float, theme: Theme) -> list[Mark]:
        starts, ends = self.viewport.within(measure.starts), self.viewport.within(measure.ends)
        length = np.maximum(np.hypot(*(ends - starts).T)[:, None], 1e-9)
        short = 0 if self.view.kind == "line" else np.minimum(self._radius / length, 1)
        reached = measure.starts + (measure.ends - measure.starts) * (1 - short) * t
        written, best = np.array(measure.texts) != "", [measure.nearest]
        point = self.view.xy[[measure.point]]
        marks: list[Mark] = [
            Strokes(measure.starts[~written], reached[~written], MUTED, 1.0, opacity=0.4),
            Strokes(measure.starts[written], reached[written], INK, 1.4, dashed=True),
        ]
        if self.view.kind == "line":
            feet = np.vstack([point, self.view.track[0][written]])
            heads = np.vstack([measure.starts[best], measure.ends[written]])
            marks.append(Strokes(feet, heads, MUTED, 1.0))
        marks.append(Discs(point, 9, INK, 1.8, PAPER))
        slot = self.view.slots[best]
        if t < 1:
            return [*marks, Dots(point, np.array([INK]), np.array([0]), 3.6)]
        line = Strokes(measure.starts[best], reached[best], theme.hue(slot), 3.2)
        return [*marks[:-1], line, marks[-1], Dots(point, theme.hue(slot), slot % len(SHAPES), 4)]

    def _distances(self, measure: Measure, theme: Theme) -> list[Mark]:
        """Each distance on its line, or beside it with a leader; the nearest in its colour."""
        box, within = self.viewport.box, self.viewport.within
        spots = np.vstack([self.view.track[0], self.view.xy[[measure.point]]])
        taken = [(x, y, 0.8 * self._radius, 0.8 * self._radius) for x, y in within(spots).tolist()]
        leaders, labels = list[Mark](), list[Mark]()
        for j in sorted(range(len(measure.texts)), key=lambda j: j != measure.nearest):
            if not (text := measure.texts[j]):
                continue
            dx = width(text, _DISTANCE_SIZE, True) / 2 + PILL_PAD[0] * _DISTANCE_SIZE + 1
            dy = (0.5 + PILL_PAD[1]) * _DISTANCE_SIZE + 1
            start, end = within(measure.starts[j]), within(measure.ends[j])
            anchors = np.tile(start + (end - start) * _ALONG, (len(_ASIDE), 1))
            tries = anchors + _ASIDE.repeat(len(_ALONG), axis=0) * (dx + 8, dy + 8)
            tries = tries.clip((dx, dy), (box.width - dx, box.height - dy))
            for anchor, (x, y) in zip(anchors, tries.tolist()):
                if all(abs(x - a) >= dx + w or abs(y - b) >= dy + h for a, b, w, h in taken):
                    taken.append((x, y, dx, dy))
                    pill = int(theme.hue(self.view.slots[j])) if j == measure.nearest else PAPER
                    foot, head = self.viewport.at(np.array([[anchor], [(x, y)]]))
                    leaders.append(Strokes(foot, head, INK, 1.0))
                    role, (x, y) = theme.legible_on(pill), head[0]
                    labels.append(Text(x, y, text, _DISTANCE_SIZE, role, "center", True, pill=pill))
                    break
        return leaders + labels
