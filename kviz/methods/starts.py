"""Where the centroids begin. Each seed gives the same start alone as among others."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeGuard

import numpy as np

from kviz.errors import KvizError
from kviz.methods.lloyd.centres import track_centres
from kviz.methods.space import Space
from kviz.trace.arrays import Floats, Indices, Labels, blocks, magnitude
from kviz.trace.limits import LARGEST
from kviz.words import count, listing, number


@dataclass(frozen=True)
class Starts:
    centroids: Floats  # (runs, k, d)
    picks: Indices | None = None  # (runs, k)
    labels: Labels | None = None  # (runs, n)

    def only(self, run: int) -> Starts:
        return Starts(
            self.centroids[[run]],
            None if self.picks is None else self.picks[[run]],
            None if self.labels is None else self.labels[[run]],
        )


def random_points(space: Space, k: int, seeds: Sequence[int]) -> Starts:
    picks = np.empty((len(seeds), k), dtype=np.intp)
    for run, seed in enumerate(seeds):
        rng = np.random.default_rng(seed)
        drawn = rng.choice(space.n, k, replace=False)
        found = space.distinct(k, drawn)
        if len(found) < k:
            found = space.distinct(k, np.concatenate([found, rng.permutation(space.n)]))
        picks[run] = found
    return Starts(space.embedded[picks], picks)


def partition(space: Space, k: int, seeds: Sequence[int]) -> Starts:
    labels = np.empty((len(seeds), space.n), dtype=np.uint8)
    first_dealt = np.empty((len(seeds), k), dtype=np.intp)
    for run, seed in enumerate(seeds):
        order = np.random.default_rng(seed).permutation(space.n)
        labels[run, order] = np.arange(space.n) % k
        first_dealt[run] = order[:k]
    centres = track_centres(space, labels, k).locate(labels)
    # A hand whose directions cancel has no centre, and no earlier place to stay at.
    return Starts(np.where(np.isnan(centres), space.embedded[first_dealt], centres), labels=labels)


def spread_out(space: Space, k: int, seeds: Sequence[int], *, by_chance: bool) -> Starts:
    """One point at random, then each by its cost to the nearest pick: by chance, or the most."""
    draws = np.array([np.random.default_rng(seed).random(k) for seed in seeds])
    picks = np.empty((len(seeds), k), dtype=np.intp)
    picks[:, 0] = draw(space.weighted(np.ones((1, space.n))), draws[:, :1])[:, 0]
    costs = np.full((len(seeds), space.n), np.inf)
    for j in range(1, k):
        lower_costs(space, costs, picks[:, j - 1])
        if by_chance:
            picks[:, j] = draw(space.weighted(costs), draws[:, j, None])[:, 0]
        else:
            picks[:, j] = costs.argmax(axis=1)
    return Starts(space.embedded[picks], picks)


def best_of_draws(space: Space, k: int, seeds: Sequence[int]) -> Starts:
    """k-means++ that draws a few points for each pick, and keeps the one that lowers ε most."""
    picks = np.empty((len(seeds), k), dtype=np.intp)
    for row, seed in zip(picks, seeds):
        draws = np.random.default_rng(seed).random((k, 1, 2 + int(math.log(k))))
        costs = np.full((1, space.n), np.inf)
        for j, chances in enumerate(draws):
            odds = space.weighted(costs if j else np.ones_like(costs))
            drawn = draw(odds, chances if j else chances[:, :1])[0]
            trials = costs.repeat(len(drawn), axis=0)
            lower_costs(space, trials, drawn)
            best = space.weighted(trials).sum(axis=1).argmin()
            row[j], costs = drawn[best], trials[best, None]
    return Starts(space.embedded[picks], picks)


def lower_costs(space: Space, costs: Floats, picks: Indices) -> None:
    """Lower the (runs, n) `costs` wherever that run's new pick is nearer."""
    places = space.embedded[picks][:, None]
    for rows in blocks(space.n, len(picks) * space.d, 1 << 16):
        new = space.metric.between(places, space.embedded[rows])
        np.minimum(costs[:, rows], new, out=costs[:, rows])


def draw(weights: Floats, chances: Floats) -> Indices:
    """(runs or 1, n) weights, (runs, m) numbers in [0, 1) -> (runs, m) points in proportion."""
    totals = weights.cumsum(axis=1)
    # Counted from the top, so that a point of no weight is never drawn.
    marks = (1 - chances) * totals[:, -1:]
    if len(totals) == 1:
        return totals[0].searchsorted(marks)
    return (totals[:, None] < marks[..., None]).argmin(axis=2)


STARTS: dict[str, Callable[[Space, int, Sequence[int]], Starts]] = {
    "random": random_points,
    "k-means++": partial(spread_out, by_chance=True),
    "farthest": partial(spread_out, by_chance=False),
    "partition": partition,
}
# Not one of the textbook's starts, but worth its cost when k is in the dozens.
GREEDY = "greedy k-means++"
EVERY_START = {**STARTS, GREEDY: best_of_draws}


def is_start_name(init: object) -> TypeGuard[str]:
    """Whether `init` is meant as a name, rather than as centroids."""
    return isinstance(init, str) and not re.match(r"\s*[-−+.(\[\d]|.*[,;]", init)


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
