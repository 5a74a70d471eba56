"""Points as directions from the origin."""

from __future__ import annotations

import numpy as np

from kviz.kmeans.arrays import Floats, blocks


def unit(vectors: Floats) -> Floats:
    """(..., d) scaled to length 1; NaN for a zero vector. Applying it twice changes nothing."""
    d = vectors.shape[-1]
    flat = vectors.reshape(-1, d)
    units = np.empty(flat.shape)
    with np.errstate(invalid="ignore", over="ignore", under="ignore"):
        for rows in blocks(len(flat), d):
            block = np.ascontiguousarray(flat[rows])
            # Dividing by the largest entry first keeps the squares in range at any scale.
            scaled = block / np.abs(block).max(axis=1, keepdims=True)
            scaled /= np.sqrt(np.square(scaled).sum(axis=1, keepdims=True))
            already = np.abs(np.square(block).sum(axis=1, keepdims=True) - 1) < 4e-15
            units[rows] = np.where(already, block, scaled)
    return units.reshape(vectors.shape)
