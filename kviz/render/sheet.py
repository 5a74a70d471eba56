"""Many stills as a grid on one page."""

from __future__ import annotations

import math
from collections.abc import Sequence

from kviz.errors import KvizError
from kviz.render import lettering
from kviz.render.compose import Composer
from kviz.render.layout import GAP, grid
from kviz.render.marks import Box, Page
from kviz.story.scene import Scene
from kviz.story.style import Style

MOST_CELLS = 150

_CELL = 320, 330
_MARGIN, _HEADER, _CAPTION = 24, 50, 56
_SCALE = 1.5


def sheet_page(scenes: Sequence[Scene], style: Style) -> Page:
    """The page grows with the number of scenes, unless the style has a size of its own."""
    count = len(scenes)
    if count > MOST_CELLS:
        raise KvizError(
            f"{count:,} pictures are too many for one page, which takes {MOST_CELLS}. "
            "Choose some with --only 1-10, or write a PDF with --slides."
        )
    pixels, scale = _page_size(count, style)
    composer, theme = Composer(style, scale), style.look
    body = Box(0, 0, pixels[0] / scale, pixels[1] / scale).inset(_MARGIN, 12, _MARGIN, 12)
    layers = []
    if style.shows("title") or style.title is not None:
        header, body = body._replace(bottom=body.top + _HEADER - 4), body.inset(top=_HEADER)
        title = style.title or "k-means, step by step"
        layers.append(composer.written(header, lettering.header, title, scenes[0].subtitle))
    for scene, cell in zip(scenes, grid(body, count, _CELL[0] / _CELL[1])):
        if style.shows("title"):
            step = f": {scene.kind}" if scene.iteration else ""
            line, cell = lettering.first_line(cell)
            layers.append(composer.written(line, lettering.heading, scene.title + step))
        if style.shows("caption"):
            below, cell = cell._replace(top=cell.bottom - _CAPTION), cell.inset(bottom=_CAPTION)
            layers.append(composer.written(below, lettering.caption, scene.caption, 13.5, 0))
        layers += composer.panel(scene.panels[0], cell, theme, ())
    return Page(pixels, scale, theme, tuple(layers))


def _page_size(count: int, style: Style) -> tuple[tuple[int, int], float]:
    def natural(columns: int) -> tuple[float, float]:
        rows = math.ceil(count / columns)
        width = columns * (_CELL[0] + GAP) - GAP + 2 * _MARGIN
        return width, rows * (_CELL[1] + GAP / 3) + _HEADER + 24

    if style.size is None and style.preset == "blog":
        width, height = natural(min(count, max(3, math.ceil(count**0.5))))
        return (round(width * _SCALE), round(height * _SCALE)), _SCALE
    width, height = style.pixels
    scale = max(min(width / w, height / h) for w, h in map(natural, range(1, count + 1)))
    if scale < 0.6:
        raise KvizError(
            f"{count:,} pictures would be unreadable in {width}x{height}. "
            "Leave out --size and --preset, or choose fewer with --only."
        )
    return style.pixels, scale
