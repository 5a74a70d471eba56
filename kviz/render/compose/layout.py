"""Where the parts of a page go, at any size. Lengths are in page units."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from kviz.render.text.fitting import leading
from kviz.story.marks import Box
from kviz.story.panels import Algorithm, Chart, Panel, Swatches

_SMALLEST_SCALE = 0.7  # below it text is too small to read, so parts are left out instead
_CAPTION_LETTERS = 140
_LEAST_PLOT = 120
GAP = 26


@dataclass(frozen=True)
class Layout:
    header: Box | None
    caption: Box | None
    caption_size: float
    panels: tuple[Box, ...]
    side: tuple[Box | None, ...]  # None where there is no room


def scale_for(pixels: tuple[int, int]) -> float:
    """Pixels in a page unit. Narrow pictures are for narrow screens, so their type is larger."""
    width, height = pixels
    units = np.interp(width / height, [2 / 3, 1, 16 / 9, 5], [420, 680, 960, 2700])
    return max(width / float(units), _SMALLEST_SCALE)


def lay_out(page: Box, header: bool, caption: bool, count: int, side: tuple[Panel, ...]) -> Layout:
    margin = 24 if page.width >= 600 and (header or caption or side) else 12
    body = page.inset(margin, 12, margin, 12)
    header_box = caption_box = None
    if header:
        height = 46.0 if page.width >= 600 else 54 if page.height >= 330 else 32
        header_box, body = body._replace(bottom=body.top + height), body.inset(top=height + 4)

    size = 18.0 if min(page.width, page.height) >= 440 else 17 if page.height >= 500 else 14.5
    lines = min(math.ceil(_CAPTION_LETTERS * 0.5 * size / body.width), 3 if body.width > 380 else 6)
    height = lines * leading(size)
    if caption and body.height - height >= _LEAST_PLOT:
        caption_box, body = body._replace(top=body.bottom - height), body.inset(bottom=height + 8)

    if page.width >= 1.2 * page.height:
        body, side_boxes = _beside(body, side, count)
    else:
        body, side_boxes = _beneath(body, side)
    return Layout(header_box, caption_box, size, grid(body, count), side_boxes)


def grid(box: Box, count: int, aspect: float = 1.25) -> tuple[Box, ...]:
    """`count` equal cells, in the rows and columns that give most room to a shape of `aspect`."""

    def cell(columns: int) -> tuple[float, float]:
        rows = math.ceil(count / columns)
        return (box.width + GAP) / columns, (box.height + GAP / 3) / rows

    columns = max(range(1, count + 1), key=lambda c: min(cell(c)[0] / aspect, cell(c)[1]))
    width, height = cell(columns)
    corners = [
        (box.left + i % columns * width, box.top + i // columns * height) for i in range(count)
    ]
    return tuple(Box(x, y, x + width - GAP, y + height - GAP / 3) for x, y in corners)


def _beside(body: Box, side: tuple[Panel, ...], count: int) -> tuple[Box, tuple[Box | None, ...]]:
    if not side or body.width < 560:
        return body, (None,) * len(side)
    width = min(max(0.315 * body.width, 232), 380) if count == 1 else max(0.26 * body.width, 200)
    column = body._replace(left=body.right - width)
    boxes: list[Box | None] = []
    for index, panel in enumerate(side):
        rest = len(side) - index
        height = column.height / rest
        if isinstance(panel, Algorithm):
            height = min(36 * len(panel.lines), 0.42 * column.height if rest > 1 else math.inf)
        elif isinstance(panel, Swatches):
            height = max(0.24 * column.height, 88)
        elif isinstance(panel, Chart):
            height = min(height, 1.5 * width)
        fits = height >= 88
        boxes.append(column._replace(bottom=column.top + height) if fits else None)
        column = column.inset(top=(height + 14) * fits)
    return body.inset(right=width + GAP), tuple(boxes)


def _beneath(body: Box, side: tuple[Panel, ...]) -> tuple[Box, tuple[Box | None, ...]]:
    if not side or body.height < 400:
        return body, (None,) * len(side)
    if body.width >= 540:
        row = body._replace(top=body.bottom - 136)
        return body.inset(bottom=row.height + 8), grid(row, len(side), aspect=0.01)
    boxes: list[Box | None] = []
    for panel in reversed(side):
        height = {Algorithm: 32, Swatches: 60}.get(type(panel)) or max(118, 0.24 * body.height)
        boxes.append(body._replace(top=body.bottom - height))
        body = body.inset(bottom=height + 4)
    return body, tuple(reversed(boxes))
