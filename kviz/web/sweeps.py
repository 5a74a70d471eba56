"""A view's regions as key frames, between which the page only has to slide corners."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kviz.story.panels import between
from kviz.story.view.view import View
from kviz.web.packing import Json, Packer
from kviz.web.plane import GRID, on_grid, widest

Cells = list[NDArray[np.int64]]  # a polygon (m, 2) on the grid for each centroid
Frame = tuple[float, Cells]

_UNSEEN = GRID / 400  # about a pixel and a half
_MOST_HALVINGS = 4
_MOST_CELLS = 60_000  # in all of a run's sweeps; a long run with many clusters gets fewer frames


class Sweeps:
    def __init__(self, view: View) -> None:
        self._view, self._limits = view, widest(view)
        self._standing: dict[int, Cells] = {}
        self._frames: dict[int, tuple[int, Cells]] = {}  # by identity; holding them keeps it unique
        self._sweeps: dict[tuple[int, int], list[tuple[float, int]]] = {}
        self._room = _MOST_CELLS

    def frames(self, span: tuple[int, int]) -> list[tuple[float, int]]:
        """(t, frame number) as the regions of one state of the centroids become another's."""
        if span not in self._sweeps:
            first, last = (0.0, self._state(span[0])), (1.0, self._state(span[1]))
            frames = [last]
            if span[0] != span[1]:
                halvings = _MOST_HALVINGS if self._room > 0 else 0
                frames = [first, *self._inner(span, first, last, halvings), last]
                self._room -= (len(frames) - 2) * self._view.trace.k
            self._sweeps[span] = [(t, self._number(cells)) for t, cells in frames]
        return self._sweeps[span]

    def packed(self, packer: Packer) -> Json:
        cells = [cell for _, frame in self._frames.values() for cell in frame]
        corners = np.concatenate([np.empty((0, 2), np.int64), *cells])
        # Neighbours share corners, so each is stored once and named by how lately it was new.
        numbers: dict[tuple[int, int], int] = {}
        ages = [
            len(numbers) - numbers.setdefault((x, y), len(numbers)) for x, y in corners.tolist()
        ]
        return {
            "counts": packer.ints([len(cell) for cell in cells]),
            "ages": packer.ints(ages),
            "x": packer.ints([x for x, _ in numbers]),
            "y": packer.ints([y for _, y in numbers]),
        }

    def _number(self, cells: Cells) -> int:
        return self._frames.setdefault(id(cells), (len(self._frames), cells))[0]

    def _state(self, state: int) -> Cells:
        if state not in self._standing:
            self._standing[state] = self._cells((state, state), 1)
        return self._standing[state]

    def _cells(self, span: tuple[int, int], t: float) -> Cells:
        view = self._view
        polygons = view.regions(between(view.trace.centroids, span, t), self._limits)
        corners = on_grid(np.concatenate(polygons), view.bounds)
        ends = np.cumsum([0, *map(len, polygons)]).tolist()
        return [corners[start:end] for start, end in pairwise(ends)]

    def _inner(self, span: tuple[int, int], a: Frame, b: Frame, halvings: int) -> list[Frame]:
        """The frames needed between `a` and `b`."""
        start, end = on_grid(self._view.track[list(span)], self._view.bounds)
        if not halvings or np.abs(end - start).max() * (b[0] - a[0]) < _UNSEEN:
            return []
        t = (a[0] + b[0]) / 2
        middle = t, self._cells(span, t)
        if _lies_halfway(a[1], middle[1], b[1]):
            return []
        before = self._inner(span, a, middle, halvings - 1)
        return [*before, middle, *self._inner(span, middle, b, halvings - 1)]


def _lies_halfway(a: Cells, middle: Cells, b: Cells) -> bool:
    if not all(len(x) == len(y) == len(z) for x, y, z in zip(a, middle, b)):
        return False
    for first, half, last in zip(a, middle, b):
        if len(half):
            errors = _turned(first, half) + _turned(last, half) - 2 * half
            if np.abs(errors).max() > 6 * _UNSEEN:
                return False
    return True


def _turned(polygon: NDArray[np.int64], like: NDArray[np.int64]) -> NDArray[np.int64]:
    """`polygon`, begun at the corner that matches the first of `like`."""
    steps = np.arange(len(polygon))
    turns = polygon[(steps[:, None] + steps) % len(polygon)]
    return turns[np.abs(turns - like).sum(axis=(1, 2)).argmin()]
