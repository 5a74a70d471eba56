"""A chart panel as marks."""

from __future__ import annotations

import numpy as np

from kviz.render.text.fitting import fit
from kviz.render.text.glyphs import width
from kviz.story.marks import PILL_PAD, Discs, Mark, Strokes, Text, Viewport
from kviz.story.panels import Chart, Curve, Flag
from kviz.story.theme import FAINT, FIRST_HUE, INK, PAPER

_FLAG_SIZE = 14.5
_MOST_DOTS = 60  # more would merge into a thick line
_FLAG_ROLE = FIRST_HUE + 1
_BADGE_RADIUS = 8.5


def chart_marks(chart: Chart, viewport: Viewport) -> list[Mark]:
    routes = [np.column_stack([curve.x, curve.y]) for curve in chart.curves]
    marks: list[Mark] = []
    if chart.future:
        marks += [Strokes(xy[:-1], xy[1:], FAINT, 2.0) for xy in routes]
    if chart.flag:
        marks += _flag(chart.flag, viewport)
    for curve, xy in zip(chart.curves, routes):
        marks += _curve(curve, xy[: curve.reached], chart.dots)
    if chart.flag:
        spot = np.array([[chart.flag.x, chart.flag.y]])
        marks.append(Discs(spot, 8, PAPER, 1.5, _FLAG_ROLE))
    return marks + _names(chart, routes, viewport)


def _curve(curve: Curve, xy: np.ndarray, dots: bool) -> list[Mark]:
    if not len(xy):
        return []
    spots = xy if dots and len(curve.x) <= _MOST_DOTS else xy[-1:]
    line = Strokes(xy[:-1], xy[1:], curve.role, 2.0, curve.dashed)
    return [line] if curve.name else [line, Discs(spots, 4.5, curve.role, 1, curve.role)]


def _names(chart: Chart, routes: list[np.ndarray], viewport: Viewport) -> list[Mark]:
    """A lettered disc at the head of each named curve, moved along where heads would overlap."""
    radius, box = _BADGE_RADIUS, viewport.box
    heads = [
        (viewport.within(xy[c.reached - 1]), c)
        for c, xy in zip(chart.curves, routes)
        if c.name and c.reached
    ]
    placed: list[np.ndarray] = []
    marks: list[Mark] = []
    for head, curve in sorted(heads, key=lambda pair: -pair[0][1]):
        head = np.clip(head, radius, (box.width - radius, box.height - radius))
        shifts = [(n, 0) for n in (0, 1, 2, 3, -1, -2, -3)]
        tries = np.clip(
            head + 2 * radius * np.array(shifts), radius, (box.width - radius, box.height)
        )
        free = (xy for xy in tries if all(np.hypot(*(xy - at)) > 1.9 * radius for at in placed))
        placed.append(next(free, head))
        marks.append(
            Discs(viewport.at(placed[-1])[None], radius, PAPER, 0.8, curve.role, [curve.name])
        )
    return marks


def _flag(flag: Flag, viewport: Viewport) -> list[Mark]:
    box, pad = viewport.box, PILL_PAD[0] * _FLAG_SIZE + 2
    text, size = fit(flag.text, _FLAG_SIZE, box.width - 2 * pad)
    half = width(text, size) / 2 + pad
    middle = np.clip(viewport.within(np.array([flag.x, flag.y]))[0], half, box.width - half)
    x, y = viewport.at(np.array([middle, size + 1]))
    pole = np.array([[flag.x, y], [flag.x, viewport.limits.bottom]])
    return [
        Strokes(pole[:1], pole[1:], _FLAG_ROLE, 1.5, dashed=True),
        Text(x, y, text, size, PAPER, "center", pill=INK),
    ]
