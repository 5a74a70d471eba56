"""JSON and arrays as one compressed text, which static/unpack.js reads."""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]

_FLOAT = 8  # the width that marks float64; whole numbers are narrower


class Packer:
    """Arrays go into one block, each only once. The JSON holds references to them."""

    def __init__(self) -> None:
        self._starts: dict[bytes, int] = {}
        self._size = 0

    def ints(self, values: ArrayLike) -> Json:
        """Whole numbers below 2**53, flattened. Their bytes go plane by plane, to deflate well."""
        flat = np.asarray(values).astype("<i8").ravel()
        low = int(flat.min()) if flat.size else 0
        flat -= low
        width = (int(flat.max(initial=0)).bit_length() + 7) // 8
        planes = flat.view(np.uint8).reshape(-1, 8)[:, :width].T
        return self._add(planes.tobytes(), flat.size, width, low)

    def floats(self, values: ArrayLike) -> Json:
        flat = np.asarray(values, "<f8").ravel()
        return self._add(flat.tobytes(), flat.size, _FLOAT, 0)

    def text(self, root: Json) -> str:
        """Base64 holds nothing that HTML would read as markup, whatever the data is named."""
        head = json.dumps(root, allow_nan=False, separators=(",", ":")).encode()
        whole = b"".join([len(head).to_bytes(4, "little"), head, *self._starts])
        return base64.b64encode(zlib.compress(whole, 9 if len(whole) < 1 << 18 else 4)).decode()

    def _add(self, raw: bytes, length: int, width: int, low: int) -> Json:
        if raw not in self._starts:
            self._starts[raw] = self._size
            self._size += len(raw)
        return {"$": [self._starts[raw], length, width, low]}


class Series:
    """Arrays of one length, each stored as its differences from the one before."""

    def __init__(self, packer: Packer, length: int) -> None:
        self._packer, self._last = packer, np.zeros(length, np.intp)
        self.changes: list[list[Json]] = []

    def add(self, values: np.ndarray) -> int:
        changed = np.flatnonzero(values != self._last)
        gaps = np.diff(changed, prepend=-1)
        self.changes.append([self._packer.ints(gaps), self._packer.ints(values[changed])])
        self._last = values
        return len(self.changes) - 1
