"""The one point whose leaving its cluster explains a wrong iteration."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kviz.kmeans import METRICS
from kviz.lessons.check.departure import Transition
from kviz.lessons.check.written import Flags


def stray(transition: Transition) -> tuple[int, str] | None:
    """The point's row and what became of it, if just one point explains the written means."""
    found = list(_strays(transition))
    return found[0] if len(found) == 1 else None


def _strays(transition: Transition) -> Iterator[tuple[int, str]]:
    after, (clusters, expected, differs) = transition.after, transition.compared
    space, labels, wrong = after.space, transition.clusters.labels[0], np.flatnonzero(differs)
    if space.metric is not METRICS["euclidean"] or len(wrong) > 2:
        return

    def explains(j: int, change: int) -> Flags:
        size = np.count_nonzero(labels == clusters[j])
        return after.is_at((expected[j] * size + change * space.points) / max(size + change, 1), j)

    for j in wrong.tolist():
        fits = (labels == clusters[j]) & explains(j, -1)
        fate = f"is left out of the mean of cluster {j + 1}"
        for other in wrong[wrong != j].tolist():
            fits &= explains(other, 1)
            fate = f"is put in cluster {other + 1}, but is nearer to centroid {j + 1}"
        for row in space.dataset.rows[fits][:2].tolist():
            yield row, f"The point in row {row + 1:,} {fate}."
