"""A quick guess at the nearest centroid under a squared metric, with a proof where it is right.

One float32 matrix product gives every squared distance, with an error that has a known bound
whatever the order of its sums. Where the runner-up is farther by more than that bound, the guess is
the exact answer. So the BLAS decides how much is left to do exactly, and never a label.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from kviz.kmeans.arrays import Floats, Indices, Labels, blocks, differences

Singles = NDArray[np.float32]

_ROUNDING = 2.0**-24
_UNDERFLOW = 1e-30
_FARTHEST = 1e15  # in the screen's units; the square of more would overflow a float32
_TABLE_VALUES = 1 << 17


class Screen:
    def __init__(self, points: Floats, scale: float) -> None:
        """`scale` brings the differences between the (n, d) points to about 1 or less."""
        n, d = points.shape
        sample = np.sort(points[:: max(1, n // 255)], axis=0)
        self._origin = sample[len(sample) // 2]
        self._scale = scale
        # The product errs by at most g(|x|² + |c|²), and |c|² <= 2|x|² + 2|x - c|². That makes one
        # part known for each point, 3g|x|², and one part relative to the result, 2g.
        self._g = (3 * d + 12) * _ROUNDING
        self._rows = np.empty((n, d + 2), dtype=np.float32)
        for rows in blocks(n, d):
            block = self._rows[rows]
            centred = differences(points[rows], self._origin)
            centred *= scale
            np.positive(centred.T, out=block[:, :d].T, order="C" if d < 8 else "F")
            block[:, d] = np.einsum("ij,ij->i", centred, centred) * (1 + 3 * self._g) + _UNDERFLOW
            block[:, d + 1] = 1

    def factors(self, centroids: Floats) -> Singles | None:
        """(runs, k, d) centroids as `guess` wants them, or None if one is too far away."""
        centred = centroids - self._origin
        if np.abs(centred).max() > _FARTHEST / self._scale:
            return None
        centred *= self._scale
        factors = np.ones((*centred.shape[:2], centred.shape[2] + 2), dtype=np.float32)
        factors[..., :-2] = -2 * centred
        factors[..., -1] = np.einsum("rkd,rkd->rk", centred, centred)
        return factors

    def guess(self, factors: Singles, which: slice | Indices) -> tuple[Labels, Singles]:
        """(runs, m) labels, and the least lead of each over its runner-up, as a scaled length.

        A label is certain where its lead is positive.
        """
        rows = self._rows[which] if isinstance(which, slice) else self._rows.take(which, axis=0)
        runs, k, width = factors.shape
        index_mask = (1 << (k - 1).bit_length()) - 1
        index = np.arange(k, dtype=np.uint32)[:, None]
        best, second = both = np.empty((2, runs, len(rows)), dtype=np.uint32)
        for part in blocks(len(rows), min(runs * k, 64), _TABLE_VALUES):
            table = factors.reshape(-1, width) @ rows[part].T
            # Floats that are not negative sort as their bits do. With the centroid's index in the
            # lowest bits, one minimum finds both the distance and the label.
            keys = table.view(np.uint32).reshape(runs, k, -1)
            keys &= np.uint32(0x7FFFFFFF ^ index_mask)
            keys |= index
            beyond = np.minimum.reduce(keys, axis=1, out=best[:, part]) + np.uint32(1)
            keys -= beyond[:, None]  # the winner wraps round to the largest value
            np.minimum.reduce(keys, axis=1, out=second[:, part])
            second[:, part] += beyond
        labels = best.astype(np.uint8)
        labels &= np.uint8(index_mask)
        near, far = squares = both.view(np.float32)
        far -= rows[:, -2] * np.float32(7 * self._g) + np.float32(3 * _UNDERFLOW)
        np.maximum(far, near, out=far)
        np.sqrt(squares, out=squares)
        far *= np.float32(1 - 3 * self._g - (4 * index_mask + 16) * _ROUNDING)
        far -= near
        return labels, far


def scale_for(extent: float) -> float:
    """The power of two that brings `extent` just below 1."""
    return math.ldexp(1.0, -math.frexp(extent)[1])
