"""Each centroid's region: the part of a rectangle that is nearer to it than to any other."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from kviz.data.dataset import Points

_COLUMNS = 4096  # at which Manhattan borders are found: one for each pixel of the widest picture


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


def regions(centroids: Points, bounds: Bounds, metric: str) -> list[Points]:
    """(k, 2) -> k polygons (m, 2) that fill `bounds`. Ties go to the lowest index."""
    if metric == "cosine":
        # Between unit vectors, nearest by angle is nearest by distance.
        lengths = np.hypot(*centroids.T)[:, None]
        reach = max(map(abs, bounds))
        centroids = centroids / np.where(lengths > 0, lengths, 1) * reach
    # Working about the corner in units of the width keeps far-off and tiny data exact.
    corner, unit = np.array([bounds.left, bounds.bottom]), bounds.right - bounds.left
    cells = _manhattan if metric == "manhattan" else _euclidean
    polygons = cells((centroids - corner) / unit, (bounds.top - bounds.bottom) / unit)
    return [polygon * unit + corner for polygon in polygons]


def _euclidean(centroids: Points, height: float) -> list[Points]:
    sites = centroids.tolist()
    gaps = np.hypot(*(centroids[:, None] - centroids).T)
    nearest_first = np.argsort(gaps, axis=1, kind="stable").tolist()
    polygons = []
    for own, (x, y) in enumerate(sites):
        cell = [(0.0, 0.0), (1.0, 0.0), (1.0, height), (0.0, height)]
        reach = math.inf  # squared, to its farthest corner: no site twice as far away can cut it
        for other in nearest_first[own]:
            dx, dy = sites[other][0] - x, sites[other][1] - y
            if dx == dy == 0:
                cell = [] if other < own else cell
            elif not cell or dx * dx + dy * dy > 4 * reach:
                break
            else:
                clipped = _clip(cell, dx, dy, dx * (x + dx / 2) + dy * (y + dy / 2))
                if clipped is not cell:
                    cell = clipped
                    reach = max([(px - x) ** 2 + (py - y) ** 2 for px, py in cell], default=0)
        polygons.append(np.array(cell).reshape(-1, 2))
    return polygons


def _clip(
    cell: list[tuple[float, float]], a: float, b: float, limit: float
) -> list[tuple[float, float]]:
    """The part of a convex polygon where a·x + b·y ≤ limit: the same list, if that is all."""
    for x, y in cell:
        if a * x + b * y > limit:
            break
    else:
        return cell
    kept = []
    px, py = cell[-1]
    before = a * px + b * py - limit
    for x, y in cell:
        beyond = a * x + b * y - limit
        if (before > 0) != (beyond > 0):
            share = before / (before - beyond)
            kept.append((px + (x - px) * share, py + (y - py) * share))
        if beyond <= 0:
            kept.append((x, y))
        px, py, before = x, y, beyond
    return kept


def _manhattan(centroids: Points, height: float) -> list[Points]:
    """Along a vertical line each distance is a V of slope 1, which is lowest on one interval."""
    order = np.argsort(centroids[:, 1], kind="stable")
    x = np.linspace(0, 1, _COLUMNS)
    across, level = centroids[order, :1], centroids[order, 1:]
    # Manhattan distances can tie over whole areas; the nudge gives those to the lowest index.
    tip = np.abs(x - across) + order[:, None] * 1e-12
    rising, falling = tip - level, tip + level
    wins = (rising < _least_before(rising)) & (falling < _least_before(falling[::-1])[::-1])
    # A border lies where a winner's arm crosses that of the next winner below or above it.
    below = _least_before(np.where(wins, rising, np.inf))
    above = _least_before(np.where(wins, falling, np.inf)[::-1])[::-1]
    bottom = np.maximum((falling - below) / 2, 0)
    top = np.minimum((above - rising) / 2, height)
    wins &= bottom < top

    polygons = [np.empty((0, 2))] * len(order)
    for row, cluster in enumerate(order):
        if (columns := np.flatnonzero(wins[row])).size:
            span = slice(columns[0], columns[-1] + 1)
            lower, upper = _corners(x[span], bottom[row, span]), _corners(x[span], top[row, span])
            polygon = np.concatenate([lower, upper[::-1]])
            # The first column moves back to the last one of the region before: no gap is left.
            polygon[[0, -1], 0] = x[max(columns[0] - 1, 0)]
            polygons[cluster] = polygon
    return polygons


def _least_before(values: Points) -> Points:
    """For each row, the least of the rows before it."""
    least = np.full_like(values, np.inf)
    for row in range(1, len(values)):
        np.minimum(least[row - 1], values[row - 1], out=least[row])
    return least


def _corners(x: Points, y: Points) -> Points:
    bends = np.flatnonzero(np.abs(y[2:] - 2 * y[1:-1] + y[:-2]) > 1e-9) + 1
    keep = np.concatenate([[0], bends, [len(x) - 1]])
    return np.column_stack([x[keep], y[keep]])
