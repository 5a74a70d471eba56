"""The fast painter: pages become frames of palette indices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kviz.progress import track
from kviz.render.compose.composer import Composer
from kviz.render.raster.canvas import Canvas, Pixels
from kviz.render.raster.palette import palette_of
from kviz.story.marks import Page
from kviz.story.pace import moments
from kviz.story.scene import Storyboard
from kviz.story.theme import PAPER


class Frame(NamedTuple):
    pixels: Pixels  # (height, width) indices
    palette: NDArray[np.uint8]  # (256, 3); the same object for as long as the colours stay

    def image(self) -> Image.Image:
        image = Image.fromarray(self.pixels)
        image.putpalette(self.palette.tobytes())
        return image


Film = Iterator[tuple[Frame, float]]  # each frame, and the second at which it ends


class Painter:
    """Keeps each layer's canvas from frame to frame, and redraws only those that change."""

    def __init__(self) -> None:
        self._page: Page | None = None
        self._canvases: list[Canvas] = []
        self._pixels = np.empty((0, 0), np.uint8)

    def paint(self, page: Page, t: float = 1.0) -> Frame:
        """The page when its scene has moved by `t`, from 0 to 1."""
        exposed = page is not self._page
        if exposed:
            self._turn_to(page)
        for layer, canvas in zip(page.layers, self._canvases):
            if canvas.show(layer.marks(t)) or exposed:
                exposed = True  # later layers may lie within this one
                left, top = (round(edge * page.scale) for edge in layer.viewport.box[:2])
                place = self._pixels[top:, left:][: len(canvas.pixels), : canvas.pixels.shape[1]]
                place[:] = canvas.pixels[: place.shape[0], : place.shape[1]]
        return Frame(self._pixels.copy(), palette_of(page.theme).rgb)

    def _turn_to(self, page: Page) -> None:
        last, self._page = self._page, page
        alike = last is not None and _surface(last) == _surface(page)
        kept = {canvas.viewport: canvas for canvas in self._canvases if alike}
        self._canvases = [
            kept.pop(viewport) if viewport in kept else Canvas(viewport, page.scale, page.theme)
            for viewport in (layer.viewport for layer in page.layers)
        ]
        self._pixels = np.full(page.pixels[::-1], PAPER, np.uint8)


def _surface(page: Page) -> tuple[object, ...]:
    """What must stay the same for a canvas to be used again."""
    return page.pixels, page.scale, page.theme


def film(story: Storyboard, fps: float, stride: int = 1) -> Film:
    """The story's frames. Of those in which things move, one in every `stride` is painted."""
    composer, painter = Composer(story.style), Painter()
    scene = page = None
    timeline = list(moments(story, fps, stride))
    for moment in track(timeline, "Drawing", len(timeline)):
        if page is None or moment.scene is not scene:
            scene, page = moment.scene, composer.page(moment.scene)
        yield painter.paint(page, moment.t), moment.end
