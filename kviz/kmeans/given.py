"""Centroids that a user gives."""

from __future__ import annotations

import numpy as np

from kviz.errors import KvizError
from kviz.kmeans.arrays import Floats, magnitude
from kviz.kmeans.limits import LARGEST
from kviz.kmeans.space import Space
from kviz.words import count, listing, number


def given_start(space: Space, init: object) -> Floats:
    """An array, or text such as "0,0;5,5", in the data's units -> (k, d) embedded centroids."""
    if init is None or callable(init):
        raise KvizError(f"init={init!r} is no start. Name a method, or give the centroids.")
    columns = list(space.dataset.columns)
    if sorted(map(str, getattr(init, "columns", ()))) == sorted(columns):  # a frame, in any order
        order = [list(map(str, init.columns)).index(name) for name in columns]  # type: ignore[attr-defined]
        init = np.asarray(init)[:, order]
    centroids = as_numbers("init", _parse(init, space.d) if isinstance(init, str) else init)
    if centroids.ndim == 1:
        centroids = centroids[:, None] if space.d == 1 else centroids[None]
    if centroids.ndim != 2 or not centroids.size:
        raise KvizError(
            f"init has shape {centroids.shape}. Name a method, or give one row of "
            f"{count(space.d, 'number')} for each centroid."
        )
    with np.errstate(over="ignore"):
        check_width("init", centroids, space)
        return embedded("init", (centroids - space.offset) / space.scale, space)


def as_numbers(name: str, values: object) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO" or values is None:
            raise TypeError
        numbers = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise KvizError(
            f"{name} is not a regular array of real numbers. "
            "Give every centroid the same number of coordinates."
        ) from None
    if not np.isfinite(numbers).all():
        where = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0].tolist()
        raise KvizError(f"{name}{where} is NaN or infinite. Give finite coordinates.")
    return numbers


def check_width(name: str, centroids: Floats, space: Space) -> None:
    if centroids.shape[-1] != space.d:
        columns = space.dataset.columns
        names = f" ({listing(columns)})" if len(columns) <= 6 else ""
        raise KvizError(
            f"{name} gives {count(centroids.shape[-1], 'coordinate')} for each centroid, but the "
            f"data has {count(space.d, 'column')}{names}. Give one coordinate for each column."
        )


def embedded(name: str, centroids: Floats, space: Space) -> Floats:
    if (largest := magnitude(centroids)) > LARGEST:
        raise KvizError(
            f"{name} reaches {number(largest)}, and the limit is {number(LARGEST)}. "
            "Give centroids nearer to the data."
        )
    result = space.metric.embed(centroids)
    if np.isnan(result).any():
        cluster = np.argwhere(np.isnan(result))[0][-2] + 1
        raise KvizError(
            f"Centroid {cluster} of {name} is at the origin, so it has no direction for the "
            "cosine metric. Move it, or choose another metric."
        )
    return result


def _parse(text: str, d: int) -> list[list[float]]:
    parts = [part for part in text.replace("−", "-").split(";") if part.strip()]
    try:
        rows = [[float(cell) for cell in part.strip(" ()[]").split(",")] for part in parts]
    except ValueError:
        raise KvizError(
            f'Cannot read init={text!r} as centroids. Write them as in "0,0;5,5;9,1".'
        ) from None
    # With one column, "0,10,100" can only mean three centroids.
    return [[value] for value in rows[0]] if d == 1 and len(rows) == 1 else rows
