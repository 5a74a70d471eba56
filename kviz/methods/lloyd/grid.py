"""Equal cells over points in few dimensions. Most cells lie wholly inside one cluster.

It gains little at k=8, but saves a third of the time for a million points at k=30 or k=100.
"""

from __future__ import annotations

import math

import numpy as np

from kviz.methods.lloyd.float32 import TINY, Float32Filter, Float32s, filter_for
from kviz.methods.space import Space
from kviz.trace.arrays import Labels, blocks

_FEWEST_POINTS = {1: 20_000, 2: 20_000, 3: 300_000}  # for which a grid pays, by their columns
_POINTS_PER_CELL = 14
_MOST_CELLS = 1 << 16
_MOST_ALONG = 1024  # so that float32 puts a point in its cell to well within the margin
_MARGIN = 1.01  # on a cell's diameter


def grid_for(space: Space) -> Grid | None:
    """The one grid that all runs on these points share, if they suit one."""
    return space.cached(_new_grid) if space.n >= _FEWEST_POINTS.get(space.d, math.inf) else None


def _new_grid(space: Space) -> Grid:
    return Grid(filter_for(space), space.metric.squared)


class Grid:
    def __init__(self, float32: Float32Filter, squared: bool) -> None:
        self._filter, coordinates = float32, float32.coordinates
        d, n = coordinates.shape
        low = coordinates.min(axis=1)
        spans = (coordinates.max(axis=1) - low).tolist()
        width, most = max(*spans, TINY) / _MOST_ALONG, min(n / _POINTS_PER_CELL, _MOST_CELLS)
        while math.prod(span // width + 1 for span in spans) > most:
            width *= 1.05
        # A hair more, lest rounding put the farthest point past the last cell.
        shape = [int(span / width * (1 + 1e-6)) + 1 for span in spans]
        strides = np.array([math.prod(shape[axis + 1 :]) for axis in range(d)], dtype=np.float32)
        self._cell = np.empty(n, dtype=np.intp)
        for part in blocks(n):
            steps = (coordinates[:, part] - low[:, None]) / width
            self._cell[part] = strides @ np.floor(steps, out=steps)
        middles = (np.indices(shape).reshape(d, -1) + 0.5) * width + low[:, None]
        self._table = float32.table_of(middles)
        self._diameter = (math.sqrt(d) if squared else d) * width * _MARGIN

    def guess(self, factors: Float32s, gaps: Float32s) -> Labels:
        """(1, n) labels of each point's cell. Fills in (n,) gaps, as the filter's `guess` does."""
        labels, cell_gaps = self._filter.two_nearest(factors, self._table)
        # Half a diameter from the middle, a point may be that much worse off for both centroids.
        (cell_gaps[0] - self._diameter).take(self._cell, out=gaps, mode="clip")
        return labels[0].take(self._cell, mode="clip")[None]
