"""What the page is showing: data, options and a start. Each change makes a new one."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from kviz import api
from kviz.data import Dataset
from kviz.data.dataset import Points
from kviz.errors import KvizError
from kviz.kmeans import STARTS, Trace
from kviz.playground.sources import Source, given, held
from kviz.story.style import Style
from kviz.story.view.regions import Bounds

DEFAULT_K = 3
MOST_SETUPS = 300
MOST_VALUES = 30_000_000  # in the data sets that are kept for Undo

_DEFAULTS = {
    "k": DEFAULT_K,
    "init": "random",
    "seed": 0,
    "metric": "euclidean",
    "standardize": False,
}


class Frame(NamedTuple):
    """What the plot shows, held still while the user works in it."""

    bounds: Bounds
    aspect: float | None


@dataclass(frozen=True, eq=False)
class Setup:
    data: Dataset
    source: Source  # whose columns are on offer
    style: Style
    options: Mapping[str, Any] = field(default_factory=_DEFAULTS.copy)  # of kviz.record
    placed: Points | None = None  # (k, d) in the data's units: a start in place of `init`
    frame: Frame | None = None
    saved: Trace | None = None  # a run already recorded, shown until something changes
    waiting: bool = False  # for a choice of the source's columns; until then `data` is the old one

    def changed(self, **changes: Any) -> Setup:
        return replace(self, saved=None, **changes)

    def with_options(self, **options: Any) -> Setup:
        return self.changed(options={**self.options, **options})

    def with_data(self, data: Dataset, source: Source | None = None) -> Setup:
        setup = self.with_options(k=data.natural_k or self.options["k"])
        return setup.with_columns(data).changed(source=source or held(data))

    def with_columns(self, data: Dataset) -> Setup:
        """Keeps the options, but not what was said of the old columns."""
        style = replace(self.style, axes=None, xlabel=None, ylabel=None, units="data")
        return self.changed(data=data, style=style, placed=None, frame=None, waiting=False)

    def with_trace(self, trace: Trace) -> Setup:
        options = {name: getattr(trace, name) for name in ("seed", "metric", "tol", "max_iter")}
        options |= {"k": trace.k, "standardize": trace.standardized}
        if trace.init in STARTS:
            options["init"] = trace.init
        placed = None if trace.init in STARTS else centroids_of(trace, 0)
        return replace(self, options=_DEFAULTS | options, placed=placed, saved=trace)

    def run(self, **more: Any) -> Trace:
        if self.saved is not None:
            return self.saved
        if not len(self.data.points):
            raise KvizError("There are no points yet. Paint some, or choose a data set.")
        options = {**self.options, **more}
        if self.placed is not None:
            if not len(self.placed):
                raise KvizError("There are no centroids yet. Click the plot to place some.")
            options |= {"k": None, "init": self.placed, "n_init": 1}
        return api.record(self.data, **options)


def first_setup(
    source: Dataset | Trace,
    options: Mapping[str, Any],
    style: Style,
    reading: Mapping[str, Any] | None,
) -> Setup:
    """Raises if the user's own options cannot run."""
    data = api.read(source)
    setup = Setup(data, given(data, reading), style).with_options(k=data.natural_k or DEFAULT_K)
    if isinstance(source, Trace):
        setup = setup.with_trace(source)
    if not options:
        return setup
    setup = setup.with_options(**options)
    if "k" in options or "init" in options:
        setup = setup.changed(placed=None)
    init = setup.options["init"]
    if not (isinstance(init, str) and init in STARTS):
        trace = setup.with_options(k=options.get("k")).run()
        setup = setup.with_options(k=trace.k, init=_DEFAULTS["init"])
        return setup.changed(placed=centroids_of(trace, 0))
    return replace(setup, saved=setup.run())


def centroids_of(trace: Trace, state: int) -> Points:
    """(k, d) in the data's units. A direction is put as far out as a typical point."""
    centroids = trace.centroids[state]
    if trace.metric == "cosine":
        centroids = centroids * np.median(np.linalg.norm(trace.points, axis=1))
    return trace.to_data_units(centroids)


class Setups:
    """The latest setups, under names that cannot be guessed. Pages and Undo refer to them."""

    def __init__(self) -> None:
        self._kept: dict[str, Setup] = {}
        self._lock = threading.Lock()

    def keep(self, setup: Setup) -> str:
        with self._lock:
            known = (name for name, other in self._kept.items() if other is setup)
            name = next(known, None) or secrets.token_hex(12)
            self._kept[name] = setup
            while len(self._kept) > 2 and self._too_many():
                del self._kept[next(iter(self._kept))]
            return name

    def find(self, name: str) -> Setup:
        with self._lock:
            if name not in self._kept:
                raise KvizError("The server no longer holds that state. Reload the page.")
            self._kept[name] = self._kept.pop(name)
            return self._kept[name]

    def _too_many(self) -> bool:
        setups = self._kept.values()
        values = sum(data.points.size for data in {setup.data for setup in setups})
        values += sum(source.values for source in {setup.source for setup in setups})
        return len(self._kept) > MOST_SETUPS or values > MOST_VALUES
