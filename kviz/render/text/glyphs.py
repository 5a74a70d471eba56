"""Text as widths and as coverage masks, in the bundled font."""

from __future__ import annotations

import math
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Mask = NDArray[np.uint8]

CAP_HEIGHT = 0.727  # these three are shares of the size
ASCENT, DESCENT = 1.0, 0.3

_MASTER = 128  # each glyph is drawn once at this size, and reduced to every other
_SHEET = 9 * _MASTER // 4  # the side of a master's image, with room for accents and descenders
_ORIGIN = _MASTER // 2, 3 * _MASTER // 2  # the glyph's origin in it
_PHASES = 3  # places within a pixel at which a glyph can start
# Latin with its European and Vietnamese accents, Greek, Cyrillic, punctuation and some signs.
_BUNDLED = re.compile(
    "[ -~\xa0-\xac\xae-\u0148\u014a-\u017f\u0218-\u021b\u0391-\u03a1\u03a3-\u03ce\u0400-\u045f"
    "\u1ea0-\u1ef9\u2010-\u2026\u2070\u2074-\u2089€₹™←→−√∞≈≠≤≥]*"
)


def font_file(bold: bool) -> str:
    weight = "SemiBold" if bold else "Regular"
    return str(Path(__file__).with_name("fonts") / f"Inter-{weight}.ttf")


def is_bundled(text: str) -> bool:
    """Whether the bundled font has all of `text`. Other scripts are set by `fallback`."""
    return _BUNDLED.fullmatch(text) is not None


def one_line(text: str) -> str:
    """`text` with its accents composed, and its control characters as spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", unicodedata.normalize("NFC", text))


@lru_cache(4096)
def width(text: str, size: float, bold: bool = False) -> float:
    if not is_bundled(text):
        from kviz.render.text import fallback

        return fallback.width(text, bold) * size
    return sum([_advance(character, bold) for character in text]) * size


@lru_cache(256)
def mask(text: str, size: float, bold: bool) -> tuple[Mask, int, int]:
    """The coverage of `text` at `size` pixels, and the column and row of its origin."""
    pad, baseline = math.ceil(size / 4) + 1, math.ceil(ASCENT * size) + 1
    shape = baseline + math.ceil(DESCENT * size) + 1, math.ceil(width(text, size, bold)) + 2 * pad
    if not is_bundled(text):
        from kviz.render.text import fallback

        return fallback.mask(text, size, bold, shape, (pad, baseline)), pad, baseline
    line = np.zeros((shape[0] + 2 * pad, shape[1] + 2 * pad), np.uint8)
    pen = 2.0 * pad
    for character in text:
        if character != " ":
            column, phase = divmod(round(pen * _PHASES), _PHASES)
            glyph, left, top = _glyph(character, size, bold, phase)
            x, y = column + left, pad + baseline + top
            place = line[y : y + glyph.shape[0], x : x + glyph.shape[1]]
            np.maximum(place, glyph, out=place)
        pen += _advance(character, bold) * size
    return line[pad:-pad, pad:-pad], pad, baseline


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    # The basic layout does not depend on which shaping libraries a machine has.
    return ImageFont.truetype(font_file(bold), _MASTER, layout_engine=ImageFont.Layout.BASIC)


@cache
def _advance(character: str, bold: bool) -> float:
    return _font(bold).getlength(character) / _MASTER


@cache
def _master(character: str, bold: bool) -> tuple[Image.Image, tuple[float, ...]]:
    """The glyph at the master size, and its left, top, right and bottom from its origin."""
    image = Image.new("L", (_SHEET, _SHEET))
    ImageDraw.Draw(image).text(_ORIGIN, character, 255, _font(bold), anchor="ls")
    box = image.getbbox() or (*_ORIGIN, _ORIGIN[0] + 1, _ORIGIN[1] + 1)
    return image, tuple(edge - start for edge, start in zip(box, _ORIGIN * 2))


@lru_cache(4096)
def _glyph(character: str, size: float, bold: bool, phase: int) -> tuple[Mask, int, int]:
    """The glyph's coverage at `size` pixels, and its left and top from its origin."""
    image, box = _master(character, bold)
    ratio, shift = size / _MASTER, phase / _PHASES
    left, right = math.floor(box[0] * ratio + shift), math.ceil(box[2] * ratio + shift)
    top, bottom = math.floor(box[1] * ratio), math.ceil(box[3] * ratio)
    x = np.clip((np.array([left, right]) - shift) / ratio + _ORIGIN[0], 0, image.width)
    y = np.clip(np.array([top, bottom]) / ratio + _ORIGIN[1], 0, image.height)
    source = x[0], y[0], x[1], y[1]
    glyph = image.resize((right - left, bottom - top), Image.Resampling.BOX, source)
    return np.asarray(glyph), left, top
