"""A GIF written frame by frame: one palette, no dithering, and only the pixels that changed.

Pillow's `save_all` would hold every frame in memory. `getheader` and `getdata` stream.
"""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

from PIL import GifImagePlugin

from kviz.render.palette import CLEAR
from kviz.render.patches import Patch, patches
from kviz.render.raster import Film, Frame

FASTEST = 50  # frames a second; browsers play a delay under 20 ms as 100 ms
_LONGEST = 65535  # hundredths of a second


def write_gif(film: Film, path: Path, loop: bool) -> None:
    with path.open("wb") as file:
        first = None
        for patch, delay in patches(film, per_second=100, shortest=2):
            if first is None:
                first = patch.frame
                _write_header(file, first, loop)
            _write_patch(file, patch, delay, own_palette=patch.frame.palette is not first.palette)
        file.write(b";")


def _write_header(file: BinaryIO, frame: Frame, loop: bool) -> None:
    image = frame.image()
    image.info["version"] = b"89a"
    header, _ = GifImagePlugin.getheader(
        image, info={"optimize": False} | ({"loop": 0} if loop else {})
    )
    file.writelines(header)


def _write_patch(file: BinaryIO, patch: Patch, delay: int, own_palette: bool) -> None:
    chunks = GifImagePlugin.getdata(
        Frame(patch.pixels_or_clear(), patch.frame.palette).image(),
        offset=patch.corner,
        duration=10 * min(delay, _LONGEST),
        transparency=CLEAR,
        disposal=1,
        include_color_table=own_palette,
    )
    file.writelines(chunks)
