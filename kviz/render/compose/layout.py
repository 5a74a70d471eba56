"""Where the parts of a page go, at any size. Lengths are in page units."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from kviz.render.text.fitting import leading
from kviz.story.marks import Box
from kviz.story.panels import Algorithm, Chart, Panel, Swatches

GAP = 26  # between columns of panels; rows have a third of it

_SMALLEST_SCALE = 0.7  # below it text is too small to read, so parts are left out instead
_PAGE_WIDTHS = [2 / 3, 1, 16 / 9, 5], [420, 680, 960, 2700]  # by the picture's width over height
_WIDE = 600  # a narrower page has thin margins, and its subtitle under its title
_MARGIN, _THIN_MARGIN = 24, 12
_HEADER, _TWO_LINE_HEADER, _LOW_HEADER = 46.0, 54, 32
_CAPTION_LETTERS, _LETTER_WIDTH = 140, 0.5  # that a caption has room for; as a share of the size
_LEAST_PLOT = 120  # in height; a caption that would leave less is left out
_LANDSCAPE = 1.2  # the width over height from which side panels stand beside the plots
_LEAST_SIDE_PANEL = 88  # in height
_ALGORITHM_LINE = 36


@dataclass(frozen=True)
class PageLayout:
    header: Box | None
    caption: Box | None
    caption_size: float
    panels: tuple[Box, ...]
    side: tuple[Box | None, ...]  # None where there is no room


def scale_for(pixels: tuple[int, int]) -> float:
    """Pixels in a page unit. Narrow pictures are for narrow screens, so their type is larger."""
    width, height = pixels
    units = np.interp(width / height, *_PAGE_WIDTHS)
    return max(width / float(units), _SMALLEST_SCALE)


def lay_out(
    page: Box, header: bool, caption: bool, count: int, side: tuple[Panel, ...]
) -> PageLayout:
    margin = _MARGIN if page.width >= _WIDE and (header or caption or side) else _THIN_MARGIN
    body = page.inset(margin, _THIN_MARGIN, margin, _THIN_MARGIN)
    header_box = caption_box = None
    if header:
        is_tall = page.height >= 330  # enough to spare a second line
        height = _HEADER if page.width >= _WIDE else _TWO_LINE_HEADER if is_tall else _LOW_HEADER
        header_box, body = body._replace(bottom=body.top + height), body.inset(top=height + 4)

    size, height = _caption_room(page, body.width)
    if caption and body.height - height >= _LEAST_PLOT:
        caption_box, body = body._replace(top=body.bottom - height), body.inset(bottom=height + 8)

    if page.width >= _LANDSCAPE * page.height:
        body, side_boxes = _beside(body, side, count)
    else:
        body, side_boxes = _beneath(body, side)
    return PageLayout(header_box, caption_box, size, grid(body, count), side_boxes)


def _caption_room(page: Box, width: float) -> tuple[float, float]:
    """Its type's size and its height: full size on a roomy page, and more lines on a phone's."""
    size = 18.0 if min(page.width, page.height) >= 440 else 17 if page.height >= 500 else 14.5
    needed = math.ceil(_CAPTION_LETTERS * _LETTER_WIDTH * size / width)
    return size, min(needed, 3 if width > 380 else 6) * leading(size)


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
    """A column at the right: a third of the width beside one plot, or a quarter beside more."""
    if not side or body.width < 560:  # too narrow to share
        return body, (None,) * len(side)
    width = min(max(0.315 * body.width, 232), 380) if count == 1 else max(0.26 * body.width, 200)
    column = body._replace(left=body.right - width)
    boxes: list[Box | None] = []
    for index, panel in enumerate(side):
        rest = len(side) - index
        height = column.height / rest
        if isinstance(panel, Algorithm):
            height = min(
                _ALGORITHM_LINE * len(panel.lines), 0.42 * column.height if rest > 1 else math.inf
            )
        elif isinstance(panel, Swatches):
            height = max(0.24 * column.height, _LEAST_SIDE_PANEL)
        elif isinstance(panel, Chart):
            height = min(height, 1.5 * width)  # a taller one would make every fall a cliff
        fits = height >= _LEAST_SIDE_PANEL
        boxes.append(column._replace(bottom=column.top + height) if fits else None)
        if fits:
            column = column.inset(top=height + 14)
    return body.inset(right=width + GAP), tuple(boxes)


def _beneath(body: Box, side: tuple[Panel, ...]) -> tuple[Box, tuple[Box | None, ...]]:
    """One row under the plots where that is wide enough, and else a strip for each."""
    if not side or body.height < 400:  # too low to share
        return body, (None,) * len(side)
    if body.width >= 540:
        row = body._replace(top=body.bottom - 136)
        return body.inset(bottom=row.height + 8), grid(
            row, len(side), aspect=0.01
        )  # never two rows
    boxes: list[Box | None] = []
    for panel in reversed(side):
        height = {Algorithm: 32, Swatches: 60}.get(type(panel)) or max(118, 0.24 * body.height)
        boxes.append(body._replace(top=body.bottom - height))
        body = body.inset(bottom=height + 4)
    return body, tuple(reversed(boxes))
