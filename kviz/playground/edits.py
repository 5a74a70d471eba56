"""What a hand does in the plot. Places arrive in the units of the view's axes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kviz.data import Account, Dataset
from kviz.data.dataset import Points
from kviz.errors import KvizError
from kviz.story.view.view import View

EDITED = " (edited)"
_FINENESS = 2000  # a painted value is rounded to about this share of the plot


def painted(data: Dataset, view: View, places: Points) -> Dataset:
    if view.kind == "projection":
        raise KvizError(
            f"This data has {len(data.columns)} columns, and a place in the plot gives only two. "
            "Choose two of them to paint on, or start from a blank sheet."
        )
    left, right, bottom, top = view.bounds
    corners = in_data_units(view, np.array([[left, bottom], [right, top]]))
    decimals = np.ceil(np.log10(_FINENESS / np.ptp(corners, axis=0))).astype(int)
    new = np.column_stack([*map(np.round, in_data_units(view, places).T, decimals)])
    rows = max(data.account.rows_read, data.rows.max(initial=-1) + 1) + np.arange(len(new))
    return _edited(
        data,
        np.concatenate([data.points, new]),
        np.concatenate([data.rows, rows]),
        lambda codes: np.pad(codes, (0, len(new)), constant_values=-1),
        data.account.rows_read + len(new),
    )


def erased(data: Dataset, view: View, places: Points, radius: Points) -> Dataset:
    """Without the points that lie within `radius`, (2,) along each axis, of any of `places`."""
    kept = np.ones(len(view.xy), bool)
    for x, y in places:
        near = np.flatnonzero(np.abs(view.xy[:, 0] - x) <= radius[0])
        kept[near] &= np.hypot(*((view.xy[near] - (x, y)) / radius).T) > 1
    return _edited(
        data, data.points[kept], data.rows[kept], lambda codes: codes[kept], data.account.rows_read
    )


def blank() -> Dataset:
    return Dataset(np.empty((0, 2)), ("x", "y"), np.empty(0, np.int64), Account(0), "Blank sheet")


def in_data_units(view: View, places: Points) -> Points:
    """(m, 2) -> (m, d). A place in a projection stands for the point that is shown nearest it."""
    trace = view.trace
    if view.kind == "projection":
        shown = view.in_unit_square(view.xy) if view.aspect is None else view.xy / view.scale
        wanted = view.in_unit_square(places) if view.aspect is None else places / view.scale
        nearest = [np.hypot(*(shown - place).T).argmin() for place in wanted]
        return trace.to_data_units(trace.points[nearest])
    clustered = np.empty((len(places), len(view.columns)))
    clustered[:, view.columns] = ((places - view.offset) / view.scale)[:, : len(view.columns)]
    return trace.to_data_units(clustered)


def _edited(
    data: Dataset,
    points: Points,
    rows: NDArray[np.int64],
    recode: Callable[[NDArray[np.int32]], NDArray[np.int32]],
    rows_read: int,
) -> Dataset:
    points.flags.writeable = False
    truth = None
    if data.truth is not None and ((codes := recode(data.truth.codes)) >= 0).any():
        truth = replace(data.truth, codes=codes)
    name = data.name.removesuffix(EDITED) + EDITED
    account = replace(data.account, rows_read=rows_read)
    return replace(data, points=points, rows=rows, truth=truth, name=name, account=account)
