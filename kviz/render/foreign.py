"""Text that the bundled font lacks: matplotlib shapes it, in an installed font that has it."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray

from kviz.errors import warn
from kviz.render.mpl_settings import own_settings

_BASE = "DejaVu Sans"  # comes with matplotlib
_MEASURED_AT = 100


def drawable(text: str, size: float, bold: bool) -> tuple[str, FontProperties]:
    """`text` with a box for each character that no installed font has, and its fonts."""
    families = [_family_with(character) for character in text]
    if None in families:
        warn(
            "No installed font has all the characters of the labels, so some are drawn as boxes. "
            "Install Noto Sans for that script (on Debian, fonts-noto-core and fonts-noto-cjk)."
        )
    shown = "".join(c if family else "□" for c, family in zip(text, families))
    names = list(dict.fromkeys([_BASE, *filter(None, families)]))
    # Only the base font is sure to have a bold face.
    weight = "bold" if bold and len(names) == 1 else "normal"
    return shown, _font(names, weight, size)


def width(text: str, bold: bool) -> float:
    """As a share of the size."""
    with own_settings():
        shown, font = drawable(text, _MEASURED_AT, bold)
        extent = RendererAgg(1, 1, 72).get_text_width_height_descent(shown, font, ismath=False)
    return 1.02 * extent[0] / _MEASURED_AT


def mask(
    text: str, size: float, bold: bool, shape: tuple[int, int], origin: tuple[int, int]
) -> NDArray[np.uint8]:
    with own_settings():
        shown, font = drawable(text, size, bold)
        renderer = RendererAgg(shape[1], shape[0], 72)
        renderer.draw_text(renderer.new_gc(), *origin, shown, font, 0)
    return np.array(renderer.buffer_rgba())[..., 3]


def _font(families: list[str], weight: str = "normal", size: float = 10) -> FontProperties:
    """Every property is named, so that none comes from the host's settings."""
    plain = dict.fromkeys(("style", "variant", "stretch"), "normal")
    return FontProperties(family=families, weight=weight, size=size, **plain)  # type: ignore[arg-type]


@cache
def _family_with(character: str) -> str | None:
    base = font_manager.findfont(_font([_BASE]))
    if _has(base, character) or unicodedata.category(character) == "Cf":
        return _BASE
    for path in _installed():
        if _has(path, character):
            # matplotlib's own list is cached on disk, and misses fonts installed since.
            if path not in {font.fname for font in font_manager.fontManager.ttflist}:
                font_manager.fontManager.addfont(path)
            return FT2Font(path).family_name
    return None


@cache
def _installed() -> list[str]:
    """Font files, the plain sans-serif ones first."""

    def fanciness(path: str) -> tuple[bool, bool, str]:
        return "sans" not in path.lower(), "regular" not in path.lower(), path

    return sorted(font_manager.findSystemFonts(), key=fanciness)


def _has(path: str, character: str) -> bool:
    font = _open(path)
    return font is not None and font.scalable and font.get_char_index(ord(character)) != 0


@lru_cache(32)
def _open(path: str) -> FT2Font | None:
    try:
        return FT2Font(path)
    except (OSError, RuntimeError):
        return None
