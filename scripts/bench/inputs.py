"""Seeded inputs for the benchmark."""

from __future__ import annotations

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image


def blobs(n: int, groups: int, d: int = 2, seed: int = 0) -> np.ndarray:
    rng = np.random.default_rng(seed)
    centres = rng.uniform(-10, 10, (groups, d))
    return centres[rng.integers(groups, size=n)] + rng.normal(0, 1.2, (n, d))


def photo(pixels: int) -> np.ndarray:
    """An enlarged photo with a sensor's noise, which gives it as many colours as a real one."""
    height = round((pixels / 1.5) ** 0.5)
    image = Image.fromarray(load_sample_image("china.jpg")).resize((pixels // height, height))
    noise = np.random.default_rng(0).integers(-3, 4, (height, image.width, 3), dtype=np.int16)
    return (np.asarray(image) + noise).clip(0, 255).astype(np.uint8)
