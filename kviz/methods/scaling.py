"""Standardizing, as scikit-learn's StandardScaler does it."""

from __future__ import annotations

import numpy as np

from kviz.trace.arrays import Floats, blocks


def standardized(points: Floats) -> tuple[Floats, Floats, Floats]:
    """(n, d) -> the points with mean 0 and variance 1, and each column's offset and scale.

    A column that is constant, to within the rounding of its mean, keeps a scale of 1.
    """
    n, d = points.shape
    result, offset, scale = np.empty((n, d)), np.empty(d), np.empty(d)
    eps = np.finfo(np.float64).eps
    for group in blocks(d, n, 1 << 21):
        columns = np.array(points[:, group].T, order="C")
        # An exact change of units, after which no square overflows or vanishes.
        power = np.frexp(np.abs(columns).max(axis=1))[1]
        np.ldexp(columns, -power[:, None], out=columns)
        mean = columns.mean(axis=1)
        mean += (columns - mean[:, None]).mean(axis=1)
        columns -= mean[:, None]
        variance = columns.var(axis=1)
        constant = variance <= n * eps * variance + (n * mean * eps) ** 2
        spread = np.where(constant, 1.0, np.sqrt(variance))
        columns /= spread[:, None]
        columns[constant] = np.ldexp(columns[constant], power[constant, None])
        result[:, group] = columns.T
        offset[group] = np.ldexp(mean, power)
        scale[group] = np.ldexp(spread, np.where(constant, 0, power))
    return result, offset, scale
