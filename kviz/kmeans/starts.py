"""Where the centroids begin. Each seed gives the same start alone as among others."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from kviz.kmeans.arrays import Floats, Indices, Labels, blocks
from kviz.kmeans.space import Space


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
    centres = space.centres(labels, k).locate(labels)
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
