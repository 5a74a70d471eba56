"""Which colour and shape each cluster gets."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from kviz.data.dataset import Points
from kviz.story.theme import Theme

ColourIds = NDArray[np.intp]

_GRID = 96  # cells a side, on which neighbours are found
_STATES, _ENDING_WEIGHT = 6, 30  # that are looked at; the last counts as this many
_ALIKE = 30  # the distance in RGB over which two hues come to differ
_EVENNESS = 0.05  # the cost of using a hue once more
_PASSES = 3


def distinct_colour_ids(track: Points, theme: Theme) -> ColourIds:
    """(states, k, 2) in the unit square -> (k,). Past the last hue, neighbours get unlike ones."""
    k = track.shape[1]
    if k <= len(theme.hues):
        return np.arange(k)
    earlier = np.unique(np.linspace(0, len(track) - 1, _STATES).astype(int))
    closeness = _ENDING_WEIGHT * _closeness(track[-1]) + sum(_closeness(track[i]) for i in earlier)
    hues = np.array(theme.hues, float)
    likeness = np.exp(-np.linalg.norm(hues[:, None] - hues, axis=2) / _ALIKE)
    chosen = np.zeros((k, len(hues)))
    for _ in range(_PASSES):
        for cluster in range(k):
            chosen[cluster] = 0
            cost = closeness[cluster] @ chosen @ likeness + _EVENNESS * chosen.sum(axis=0)
            chosen[cluster, cost.round(9).argmin()] = 1
    return chosen.argmax(axis=1)


def _closeness(centroids: Points) -> Points:
    """(k, 2) -> (k, k): at least 1 for clusters that share a border, fading with distance."""
    line = np.linspace(0, 1, _GRID, dtype=np.float32)[:, None]
    across, up = ((line - centroids[:, axis].astype(np.float32)) ** 2 for axis in (0, 1))
    owner = (across[:, None] + up).argmin(axis=2)
    touching = np.zeros((len(centroids),) * 2)
    touching[owner[1:], owner[:-1]] = touching[owner[:, 1:], owner[:, :-1]] = 1
    gaps = np.linalg.norm(centroids[:, None] - centroids, axis=2)
    return np.maximum(touching, touching.T) + 0.1 * np.exp(-gaps * len(centroids) ** 0.5)
