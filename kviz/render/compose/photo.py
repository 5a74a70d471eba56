"""A photo and its palette as marks."""

from __future__ import annotations

import math

import numpy as np

from kviz.story.marks import SOLID, Bars, Box, Layer, Picture
from kviz.story.panels import Photo, Swatches
from kviz.story.theme import FAINT, Theme


def photo_layer(box: Box, panel: Photo, theme: Theme, scale: float) -> Layer:
    """As large as fits in `box`. Pixels are picked, never mixed: mixing would add colours."""
    height, width = panel.colour_ids.shape
    zoom = min(box.width / width, box.height / height)
    dx, dy = (box.width - width * zoom) / 2, (box.height - height * zoom) / 2
    box = box.inset(dx, dy, dx, dy).snapped(scale)
    rows, columns = (
        ((np.arange(max(round(side * scale), 1)) + 0.5) / (zoom * scale))
        .astype(int)
        .clip(0, most - 1)
        for side, most in ((box.height, height), (box.width, width))
    )
    colour_ids = panel.colour_ids[rows][:, columns]
    levels = np.where(colour_ids < 0, 0, SOLID).astype(np.uint8)
    return Layer.fixed(box, [Picture(theme.hue(colour_ids), levels, 1)])


def swatches_layer(box: Box, panel: Swatches, theme: Theme) -> Layer:
    count = len(panel.colour_ids)
    if not count:
        return Layer.fixed(box, [])

    def side(columns: int) -> float:
        return min(box.width / columns, box.height / math.ceil(count / columns))

    rows = math.ceil(count / max(range(count, 0, -1), key=side))
    columns = math.ceil(count / rows)
    step = np.array([box.width / columns, min(box.height / rows, box.width / columns)])
    cells = np.column_stack(np.divmod(np.arange(count), columns)[::-1]) * step + box[:2]
    corners = np.stack([cells, cells + step - min(3, step[1] / 8)], axis=1)
    inner = corners + np.array([[1.0], [-1.0]])
    return Layer.fixed(
        box, [Bars(corners, FAINT), Bars(inner, theme.hue(np.array(panel.colour_ids)))]
    )
