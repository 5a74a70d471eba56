"""The catalogue of what pictures and the player say, and the function that looks it up."""

from __future__ import annotations

import re
from numbers import Integral

from kviz.story.locales.en import CATALOGUE

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def phrase(key: str, /, **values: object) -> str:
    """The catalogue's text for `key`, with its placeholders filled from `values`.

    `n` chooses between a singular and a plural. Whole numbers get thousands separators.
    """
    entry = CATALOGUE[key]
    if not isinstance(entry, str):
        singular, plural = entry
        entry = singular if values["n"] == 1 else plural
    return PLACEHOLDER.sub(lambda found: _written(values[found[1]]), entry)


def sentences(*texts: str) -> str:
    """Whole sentences as one caption. Empty ones are left out."""
    return " ".join(filter(None, texts))


def _written(value: object) -> str:
    return f"{value:,}" if isinstance(value, Integral) else str(value)
