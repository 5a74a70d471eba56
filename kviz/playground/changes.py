"""Each thing that the page can ask for, as a step from one setup to the next."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from kviz.data import BUILT_INS, Dataset, read_built_in
from kviz.data.dataset import Points
from kviz.errors import KvizError
from kviz.kmeans import MAX_K, METRICS, STARTS
from kviz.kmeans.limits import MAX_SEED, whole_number
from kviz.playground import edits
from kviz.playground.boards import board_of
from kviz.playground.fields import Fields
from kviz.playground.setups import Setup, centroids_of
from kviz.words import check_choice

BLANK, BY_HAND = "blank", "hand"


def built_in(name: str) -> Dataset:
    check_choice("data set", name, [*BUILT_INS, BLANK])
    return edits.blank() if name == BLANK else read_built_in(name)


def choose(setup: Setup, fields: Fields) -> Setup:
    return setup.with_data(built_in(fields.get("name", str)))


def narrow(setup: Setup, fields: Fields) -> Setup:
    chosen = fields.get("columns", list)
    if not chosen:
        raise KvizError("There is nothing to cluster without a column. Keep at least one.")
    if not all(name in setup.source.columns for name in chosen):
        raise KvizError("The data has no such column. Reload the page.")
    return setup.with_columns(setup.source.read(list(dict.fromkeys(chosen))))


def configure(setup: Setup, fields: Fields) -> Setup:
    """A new k, seed or method gives up centroids that were placed by hand."""
    if "k" in fields:
        k = whole_number("k", fields.whole("k"), 1, MAX_K)
        setup = setup.with_options(k=k).changed(placed=None)
    if "seed" in fields:
        seed = whole_number("seed", fields.whole("seed"), 0, MAX_SEED)
        setup = setup.with_options(seed=seed).changed(placed=None)
    if "init" in fields:
        check_choice("start", init := fields.get("init", str), [*STARTS, BY_HAND])
        if init == BY_HAND:
            setup = setup.changed(placed=np.empty((0, len(setup.data.columns))))
        else:
            setup = setup.with_options(init=init).changed(placed=None)
    if "metric" in fields:
        check_choice("metric", metric := fields.get("metric", str), METRICS)
        setup = setup.with_options(metric=metric).changed(frame=None)
    if "standardize" in fields:
        setup = setup.with_options(standardize=fields.get("standardize", bool)).changed(frame=None)
    return setup


def paint(setup: Setup, fields: Fields) -> Setup:
    data = edits.painted(setup.data, board_of(setup).view, fields.places("places"))
    return _held(setup, fields, data=data)


def erase(setup: Setup, fields: Fields) -> Setup:
    (radius,) = fields.places("radius", 1)
    if not (radius > 0).all():
        raise KvizError("The eraser has no size. Reload the page.")
    data = edits.erased(setup.data, board_of(setup).view, fields.places("places"), radius)
    if len(data.points) == len(setup.data.points):
        return setup
    if not len(data.points) and len(data.columns) > 2:
        return setup.with_data(edits.blank())
    return _held(setup, fields, data=data)


def move(setup: Setup, fields: Fields) -> Setup:
    centroids = _centroids(setup, fields)
    centroids[fields.index("centroid", len(centroids))] = _place(setup, fields)
    return _started(setup, fields, centroids)


def place(setup: Setup, fields: Fields) -> Setup:
    centroids = np.vstack([_centroids(setup, fields), _place(setup, fields)])
    whole_number("k", len(centroids), 1, MAX_K)
    return _started(setup, fields, centroids)


def remove(setup: Setup, fields: Fields) -> Setup:
    centroids = _centroids(setup, fields)
    return _started(
        setup, fields, np.delete(centroids, fields.index("centroid", len(centroids)), 0)
    )


CHANGES: dict[str, Callable[[Setup, Fields], Setup]] = {
    change.__name__: change
    for change in (choose, narrow, configure, paint, erase, move, place, remove)
}


def _centroids(setup: Setup, fields: Fields) -> Points:
    """Those that the page is showing: of the state that it names, or none."""
    trace = board_of(setup).trace
    if trace is None or "state" not in fields:
        return np.empty((0, len(setup.data.columns)))
    return centroids_of(trace, fields.index("state", len(trace.centroids)))


def _place(setup: Setup, fields: Fields) -> Points:
    return edits.in_data_units(board_of(setup).view, fields.places("places", 1))[0]


def _started(setup: Setup, fields: Fields, centroids: Points) -> Setup:
    """Refuses a start that cannot run, so that the centroids so far stay."""
    setup = _held(setup, fields, placed=centroids)
    if len(centroids):
        setup.run(iterations=1)
    return setup.with_options(k=len(centroids) or setup.options["k"])


def _held(setup: Setup, fields: Fields, **changes: object) -> Setup:
    return setup.changed(frame=fields.frame(board_of(setup).view.aspect), **changes)
