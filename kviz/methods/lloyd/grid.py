"""Equal cells over points in few dimensions. Most cells lie wholly inside one cluster."""

from __future__ import annotations

import math

import numpy as np

from kviz.methods.lloyd.float32 import SPECK, Screen, Singles, filter_for
from kviz.methods.space import Space
from kviz.trace.arrays import Labels, blocks

_POINTS_PER_CELL = 14
_MOST_CELLS = 1 << 16
_MOST_ALONG = 1024  # so that float32 puts a point in its cell to well within the margin
_MARGIN = 1.01


def suits_a_grid(n: int, d: int) -> bool:
    return d <= 3 and n >= (300_000 if d == 3 else 20_000)


def grid_for(space: Space) -> Grid | None:
    return Grid(filter_for(space)) if suits_a_grid(space.n, space.d) else None


class Grid:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        coordinates = screen.coordinates
        d, n = coordinates.shape
        low = coordinates.min(axis=1)
        spans = (coordinates.max(axis=1) - low).tolist()
        width = max(*spans, SPECK) / _MOST_ALONG
        while math.prod(span // width + 1 for span in spans) > min(
            n / _POINTS_PER_CELL, _MOST_CELLS
        ):
            width *= 1.05
        shape = [int(span / width * (1 + 1e-6)) + 1 for span in spans]
        strides = np.array([math.prod(shape[axis + 1 :]) for axis in range(d)], dtype=np.float32)
        self._cell = np.empty(n, dtype=np.intp)
        for part in blocks(n):
            steps = (coordinates[:, part] - low[:, None]) / width
            self._cell[part] = strides @ np.floor(steps, out=steps)
        middles = (np.indices(shape).reshape(d, -1) + 0.5) * width + low[:, None]
        self._table = screen.table_of(middles)
        self._diameter = screen.diagonal(d) * width * _MARGIN

    def guess(self, factors: Singles, leads: Singles) -> Labels:
        """(1, n) labels of each point's cell. Fills in (n,) leads, as `Screen.guess` has them."""
        labels, cell_leads = self._screen.judge(factors, self._table)
        # Half a diameter from the middle, a point may be that much worse off for both centroids.
        (cell_leads[0] - self._diameter).take(self._cell, out=leads, mode="clip")
        return labels[0].take(self._cell, mode="clip")[None]
