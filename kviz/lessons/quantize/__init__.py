"""A picture in k colours."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kviz import export
from kviz.keywords import check_keywords
from kviz.lessons.quantize.palette import PALETTE_KEYWORDS, find_palette, nearest_colour
from kviz.lessons.quantize.photos import Photograph, read_photo
from kviz.lessons.quantize.recolouring import recolouring
from kviz.output import MOVIE_SUFFIXES, StrPath, check_output, whole_file
from kviz.story.narrate.summary import TextTable
from kviz.story.style import Style
from kviz.story.theme import to_hex
from kviz.trace import Trace
from kviz.words import count

QUANTIZE_SUFFIXES = (".png", *MOVIE_SUFFIXES)


def quantize(image: Any, k: int | None = None, **options: Any) -> Quantized:
    """Cluster the colours of a path, a Pillow image or an array.

    k is 16, or the number of colours in `init`. `options` are seed, init, n_init, tol,
    max_iter and iterations.
    """
    check_keywords(options, PALETTE_KEYWORDS)
    photo = read_photo(image)
    return Quantized(photo, find_palette(photo.visible(), k, **options))


@dataclass(frozen=True, eq=False, repr=False)
class Quantized:
    photo: Photograph
    trace: Trace  # the run, on the picture's colours

    @cached_property
    def palette(self) -> NDArray[np.uint8]:
        """(k, 3)"""
        return self.trace.centroids[-1].round().clip(0, 255).astype(np.uint8)

    @cached_property
    def labels(self) -> NDArray[np.uint8]:
        """(height, width) each pixel's place in the palette."""
        rgb = self.photo.rgb
        return nearest_colour(rgb.reshape(-1, 3), self.palette).reshape(rgb.shape[:2])

    @property
    def image(self) -> Image.Image:
        """In palette mode, or RGBA if the picture has transparency."""
        image = Image.fromarray(self.labels)
        image.putpalette(self.palette.tobytes())
        if self.photo.alpha is not None:
            image = image.convert("RGB")
            image.putalpha(Image.fromarray(self.photo.alpha))
        return image

    def table(self) -> TextTable:
        shares = self.trace.sizes[-1] / self.trace.sizes[-1].sum()
        order = np.argsort(-shares, kind="stable")
        rows = tuple((to_hex(self.palette[j].tolist()), f"{shares[j]:.1%}") for j in order)
        return TextTable("Palette", ("Colour", "Pixels"), rows)

    def save(
        self, path: StrPath, *, max_size: int | str | None = None, force: bool = False, **style: Any
    ) -> Path:
        """Write the picture as .png, or its recolouring as .gif, .mp4 or .webp."""
        look = Style.of(**style)
        target = check_output(path, QUANTIZE_SUFFIXES, self.photo.path, force=force)
        if target.suffix.lower() != ".png":
            story = recolouring(self.photo, self.trace, look)
            return export.write_story(lambda _: story, target, max_size)
        with whole_file(target) as draft:
            self.image.save(draft, "PNG")
        return target

    def __repr__(self) -> str:
        height, width, _ = self.photo.rgb.shape
        return f"<Quantized {width}×{height} in {count(self.trace.k, 'colour')}>"

    def _repr_png_(self) -> bytes | None:
        return self.image._repr_png_()
