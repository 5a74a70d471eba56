"""Epsilon after an update, from the centroids alone.

Under a squared metric, epsilon and the scatter of the centres add up to a constant. So one cost
summed over the points gives every other, as long as rounding leaves enough of the difference.
"""

from __future__ import annotations

import numpy as np

from kviz.methods.space import Space
from kviz.trace.arrays import Floats, magnitude

_FEW_VALUES = 2_000  # up to here, every cost is summed as it would be by hand
_MOST_LOSS = 1e5  # of float64's 1e16


def costs_from_first(
    space: Space, first: float, centres: Floats, stiffness: Floats | None
) -> Floats | None:
    """(m, k, d) centres, their (m, k) stiffness and the first one's cost -> (m,) costs.

    None where they have to be summed over the points.
    """
    if stiffness is None or space.points.size <= _FEW_VALUES:
        return None
    offsets = centres if space.metric.angular else centres - centres[0].mean(axis=0)
    scatter = (stiffness * np.square(offsets).sum(axis=2)).sum(axis=1)
    costs = first + (scatter[0] - scatter)
    # A centre's rounding grows with its distance from zero, and counts once for every point.
    total = stiffness.sum(axis=1).max()
    rounded = max(
        first, magnitude(centres) * (magnitude(offsets) * total + first**0.5 * total**0.5)
    )
    return costs if rounded < _MOST_LOSS * costs.min() else None
