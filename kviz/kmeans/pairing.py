"""Pairing the groups of two labellings, and how far clusters agree with known classes."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kviz.kmeans.arrays import Indices

if TYPE_CHECKING:
    from kviz.kmeans.trace import Trace


class Agreement(NamedTuple):
    """Of the points with a known class, how many are in the cluster paired with that class."""

    agreeing: int
    known: int

    @property
    def share(self) -> str:
        """100% only if all agree."""
        percent = round(100 * self.agreeing / self.known)
        return f"{percent if self.agreeing == self.known else min(percent, 99)}%"


def agreement(trace: Trace) -> Agreement:
    truth, labels = trace.truth, trace.labels[-1]
    assert truth is not None
    known = truth.codes >= 0
    clusters = match(truth.codes, len(truth.classes), labels, trace.k)
    return Agreement(int((clusters[truth.codes[known]] == labels[known]).sum()), int(known.sum()))


def match(labels: NDArray[np.integer], count: int, to: NDArray[np.integer], k: int) -> Indices:
    """Pair `count` groups with the `k` groups of `to` so that most points keep their pair.

    Groups left over get the numbers from k up. Negative labels are ignored.
    """
    known = labels >= 0
    pairs = labels[known].astype(np.intp) * k + to[known]
    groups, others = _best_pairs(np.bincount(pairs, minlength=count * k).reshape(count, k))
    partner = np.full(count, -1, np.intp)
    partner[groups] = others
    partner[partner < 0] = np.arange(k, count)
    return partner


def _best_pairs(shared: NDArray[np.intp]) -> tuple[Indices, Indices]:
    """The rows and columns of the one-to-one pairing with the largest sum."""
    if len(shared) > shared.shape[1]:
        return _best_pairs(shared.T)[::-1]
    # If no two rows want the same column, nothing is better, and SciPy's slow import is spared.
    favourites = shared.argmax(axis=1)
    if len(set(favourites.tolist())) == len(shared):
        return np.arange(len(shared)), favourites
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(shared, maximize=True)
