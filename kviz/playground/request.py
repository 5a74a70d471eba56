"""A request's fields, each checked as it is taken."""

from __future__ import annotations

import json
from typing import Any, TypeVar

import numpy as np

from kviz.data.dataset import Points
from kviz.errors import KvizError
from kviz.playground.state import Viewport
from kviz.story.view.regions import Bounds
from kviz.trace.limits import whole_number

MOST_PLACES = 5000

_LARGEST = 1e140

T = TypeVar("T")


class Request:
    def __init__(self, body: bytes) -> None:
        try:
            self._values: dict[str, Any] = json.loads(body)
        except (ValueError, RecursionError):
            raise _wrong("body", "JSON") from None
        if not isinstance(self._values, dict):
            raise _wrong("body", "a JSON object")

    def __contains__(self, name: str) -> bool:
        return self._values.get(name) is not None

    def get(self, name: str, kind: type[T]) -> T:
        value = self._values.get(name)
        if type(value) is not kind:
            raise _wrong(name, f"of type {kind.__name__}")
        return value

    def index(self, name: str, count: int) -> int:
        return whole_number(name, self.get(name, int), 0, count - 1)

    def whole(self, name: str) -> int:
        """Sent as typed, since a browser's numbers cannot hold every seed."""
        text = self.get(name, str).strip()
        if not (text.isascii() and text.isdecimal() and len(text) <= 20):
            raise KvizError(f"{name}={text[:24]!r} is not a whole number. Type one such as 3.")
        return int(text)

    def places(self, name: str, most: int = MOST_PLACES) -> Points:
        """(m, 2) finite numbers."""
        try:
            places = np.array(self.get(name, list), dtype=float)
        except (TypeError, ValueError, OverflowError):
            places = np.empty(0)
        if places.shape[1:] != (2,) or len(places) > most or not (abs(places) < _LARGEST).all():
            raise _wrong(name, f"1 to {most:,} pairs of finite numbers")
        return places

    def viewport(self, aspect: float | None) -> Viewport:
        corners = self.places("viewport", 2)
        if len(corners) != 2 or not (corners[1] - corners[0] > 1 / _LARGEST).all():
            raise _wrong("viewport", "a lower left and an upper right corner")
        return Viewport(Bounds(*corners.T.ravel().tolist()), aspect)


def _wrong(name: str, wanted: str) -> KvizError:
    return KvizError(f"The request's {name} is not {wanted}. Reload the page.")
