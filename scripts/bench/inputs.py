"""Seeded inputs for the benchmark."""

from __future__ import annotations

import numpy as np


def blobs(n: int, groups: int, d: int = 2, seed: int = 0) -> np.ndarray:
    rng = np.random.default_rng(seed)
    centres = rng.uniform(-10, 10, (groups, d))
    return centres[rng.integers(groups, size=n)] + rng.normal(0, 1.2, (n, d))
