"""A way to share out many tied points that gives the written centroids, by integer programming."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kviz.lessons.check.ties import Ties
from kviz.trace.arrays import Floats, Indices, Labels

_MOST_POINTS, _MOST_UNKNOWNS, _MOST_COLUMNS = 100_000, 1500, 16
_MOST_NODES = 200  # of the search; a limit on time would make the verdict depend on the machine


def solved_way(ties: Ties, order: Indices) -> Iterator[Labels]:
    """(1, n) labels, if some are found, that may bring cluster j to written centroid `order[j]`."""
    space, after = ties.space, ties.after
    if len(ties.points) > _MOST_POINTS or space.d > _MOST_COLUMNS:
        return
    # Equal points are alike, so an unknown is how many of those at one place join one cluster.
    places, first, place_of, sizes = np.unique(
        space.embedded[ties.points], True, True, True, axis=0
    )
    if len(places) > _MOST_UNKNOWNS:
        return
    place, cluster = np.nonzero(ties.choices()[first])
    if len(place) > _MOST_UNKNOWNS:
        return
    from scipy.optimize import Bounds, LinearConstraint, milp

    all_join = LinearConstraint(1.0 * (place == np.arange(len(places))[:, None]), sizes, sizes)
    pulls, bounds, on_a_value = [], [], []
    for j in np.unique(cluster):
        centre, allowance = after.state.places[order[j]], after.allowance[order[j]]
        settled, tied = space.embedded[ties.settled[j]], places[place]
        pulls.append(_pulls(ties, tied, centre, allowance) * (cluster == j))
        bounds.append(-_pulls(ties, settled, centre, allowance).sum(axis=1))
        values = np.vstack([settled, tied[cluster == j]])
        on_a_value.append(np.tile((np.abs(values - centre) <= allowance).any(axis=0), 2))
    # A median that is one of the values mostly has fewer than half of them on each side.
    for margin in [0.0] if space.metric.squared else [0.5, 0.0]:
        most = np.concatenate(bounds) - margin * np.concatenate(on_a_value)
        found = milp(
            np.zeros(len(place)),
            integrality=1,
            bounds=Bounds(0, sizes[place]),
            constraints=[all_join, LinearConstraint(np.vstack(pulls), ub=most)],
            options={"node_limit": _MOST_NODES},
        )
        if found.x is not None:
            way = np.empty(len(ties.points), dtype=np.uint8)
            way[place_of.ravel().argsort()] = cluster.repeat(np.rint(found.x).astype(int))
            yield from ties.labelled(iter([way]))


def _pulls(ties: Ties, points: Floats, centre: Floats, allowance: Floats) -> Floats:
    """(2d, n) terms whose sum in each row is at most 0 over points with about this centre."""
    metric = ties.space.metric
    share = (points @ centre)[:, None] if metric.angular else 1.0
    beyond = np.hstack(
        [points - share * (centre + allowance), share * (centre - allowance) - points]
    )
    # No more than half of the points lie beyond a median.
    return np.where(metric.squared, beyond / ties.after.magnitudes.extent, (beyond > 0) - 0.5).T
