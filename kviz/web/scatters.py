"""A view and the scatter panels that show it, as the page's data."""

from __future__ import annotations

import numpy as np

from kviz.story.panels import Colouring, Indices, Measure, Scatter
from kviz.story.view.view import View
from kviz.web.packing import Json, Packer, Series
from kviz.web.plane import ladder, on_grid, widest
from kviz.web.readings import readings, sent_columns
from kviz.web.sweeps import Sweeps
from kviz.words import count

MOST_POINTS = 100_000
MOST_VALUES = 2_000_000

_MOMENTS = 32  # at which a point can turn
_LEVELS = 4  # of a pick's weight, to each doubling
_TOP_LEVEL = 250


def shown_points(view: View) -> Indices:
    """The points that the page holds: all, or a fair sample that is the same each time."""
    n = len(view.xy)
    most = min(MOST_POINTS, MOST_VALUES // len(sent_columns(view)))
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False))


class ViewData:
    """Holds only what the panels that it is given have asked for."""

    def __init__(self, view: View, number: int, hues: int, packer: Packer) -> None:
        self._view, self._number, self._hues, self._packer = view, number, hues, packer
        self._shown = shown_points(view)
        self._sweeps = Sweeps(view)
        self._groups, self._weights = (Series(packer, len(self._shown)) for _ in range(2))
        self._colourings: dict[Colouring, Json] = {}
        self._picks: dict[int, int] = {}
        self._heaviest = 0.0
        self._last_state = 0
        self._states: dict[int, int] = {}

    def panel(self, panel: Scatter) -> Json:
        before, after = panel.colouring
        data: Json = {
            "type": "scatter",
            "view": self._number,
            "colouring": [self._colouring(panel, before), self._colouring(panel, after)],
            "heading": panel.heading,
            "status": panel.status,
            "legend": panel.legend,
        }
        if before != after and isinstance(after, int):
            data["turns"] = self._turns(panel)
        if panel.weights != (None, None):
            data["weights"] = [None if j is None else self._pick(j) for j in panel.weights]
        if panel.regions is not None:
            data["regions"] = self._sweeps.frames(panel.regions)
        if panel.centroids is not None:
            self._last_state = max(self._last_state, *panel.centroids)
            data["centroids"] = panel.centroids
            data["centres"] = self._states.setdefault(panel.centroids[1], len(self._states))
            data |= {"picked": panel.picked, "trails": panel.trails, "numbers": panel.numbers}
            data |= self._explanations(panel)
        return data

    def packed(self, tooltips: bool) -> Json:
        view, packer, shown = self._view, self._packer, self._shown
        bounds, reach, n = view.bounds, widest(view), len(view.xy)
        x, y = on_grid(view.xy[shown], bounds).T
        ratio = (bounds.top - bounds.bottom) / (bounds.right - bounds.left)
        thinned = (
            f"Showing {len(shown):,} of {count(n, 'point')}. All figures are for the whole run."
        )
        return {
            "kind": view.kind,
            "bounds": bounds,
            "aspect": view.aspect,
            "shape": view.aspect and view.aspect * ratio,
            "xlabel": view.xlabel,
            "ylabel": view.ylabel,
            "xticks": ladder(bounds[:2], reach[:2]),
            "yticks": ladder(bounds[2:], reach[2:], whole=view.kind == "line"),
            "x": packer.ints(x),
            "y": packer.ints(y),
            "outline": on_grid(view.outline, bounds).tolist(),
            "note": thinned if len(shown) < n else "",
            "slots": view.slots.tolist(),
            "track": packer.ints(on_grid(view.track[: self._last_state + 2], bounds)),
            "origin": on_grid(view.offset, bounds).tolist() if view.has_rays else None,
            "colourings": list(self._colourings.values()),
            "groups": self._groups.changes,
            "weights": self._weights.changes,
            "levels": _LEVELS,
            "moments": _MOMENTS,
            "regions": self._sweeps.packed(packer),
            "readings": readings(view, shown, list(self._states), packer) if tooltips else None,
        }

    def _colouring(self, panel: Scatter, colouring: Colouring) -> int:
        """In the page, groups count from 1, and 0 is none."""
        if colouring not in self._colourings:
            trace, everyone = self._view.trace, panel.groups(colouring)
            groups = everyone[self._shown].astype(np.intp) + 1
            slots = np.full(groups.max(initial=0) + 1, -1)
            slots[groups] = panel.slots(colouring, self._hues, self._shown)
            about: Json = {"number": self._groups.add(groups), "slots": slots.tolist()}
            if colouring == "truth" and trace.truth is not None:
                about["classes"] = trace.truth.classes
            elif colouring is not None:
                about["sizes"] = self._packer.ints(np.bincount(everyone, trace.weights, trace.k))
            self._colourings[colouring] = about
        return self._colourings[colouring]["number"]

    def _turns(self, panel: Scatter) -> Json:
        """When each point that changes its group does so."""
        old, new = (panel.groups(colouring)[self._shown] for colouring in panel.colouring)
        turning = self._shown[old != new]
        times = panel.turning_times(turning) if turning.size else turning
        return self._packer.ints(np.rint(times * _MOMENTS))

    def _pick(self, j: int) -> int:
        """Weights on one logarithmic scale, so that a pick changes only those near it."""
        if j not in self._picks:
            weights = self._view.trace.pick_weights(j)
            self._heaviest = self._heaviest or weights.max()
            with np.errstate(divide="ignore"):
                levels = _TOP_LEVEL + _LEVELS * np.log2(weights[self._shown] / self._heaviest)
            self._picks[j] = self._weights.add(np.rint(levels.clip(0)).astype(np.intp))
        return self._picks[j]

    def _explanations(self, panel: Scatter) -> Json:
        data: Json = {}
        if panel.rings is not None:
            data["rings"] = self._held(panel.rings)
        if panel.spokes is not None:
            # A thinned page holds few of those that were chosen, so it ties as many of its own.
            spokes = np.linspace(0, len(self._shown) - 1, len(panel.spokes)).astype(int)
            whole = len(self._shown) == len(self._view.xy)
            data["spokes"] = self._packer.ints(panel.spokes if whole else spokes)
        if panel.guides:
            starts, ends, clusters = panel.guide_lines()
            lines = (on_grid(xy, self._view.bounds).tolist() for xy in (starts, ends))
            data["guides"] = list(zip(*lines, clusters.tolist()))
        if panel.measure is not None:
            data["measure"] = self._measure(panel.measure)
        return data

    def _held(self, points: Indices) -> Json:
        """Those of `points` that the page holds, by their places in it."""
        places = np.searchsorted(self._shown, points).clip(max=len(self._shown) - 1)
        return self._packer.ints(places[self._shown[places] == points])

    def _measure(self, measure: Measure) -> Json:
        bounds = self._view.bounds
        return {
            "point": on_grid(self._view.xy[measure.point], bounds).tolist(),
            "nearest": measure.nearest,
            "starts": on_grid(measure.starts, bounds).tolist(),
            "ends": on_grid(measure.ends, bounds).tolist(),
            "texts": measure.texts,
        }
