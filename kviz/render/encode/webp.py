"""A lossless animated WebP, written frame by frame.

Pillow encodes each changed patch as a still; its own animation writer would hold every frame in
memory. The container is that of https://developers.google.com/speed/webp/docs/riff_container.
"""

from __future__ import annotations

import io
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from kviz.render.encode.patches import Patch, patches
from kviz.render.raster.painter import Film
from kviz.render.raster.palette import CLEAR

_ANIMATED_WITH_ALPHA = 0x12
_RIFF_HEADER = 12  # bytes
_MIN_DELAY = 11  # ms; browsers play a shorter one as 100 ms
_AHEAD = 4  # patches being encoded while the next is painted


def write_webp(film: Film, path: Path, pixels: tuple[int, int], loop: bool) -> None:
    with path.open("wb") as file, ThreadPoolExecutor(2) as pool:
        file.write(b"RIFF\0\0\0\0WEBP")
        canvas = _three_bytes(pixels[0] - 1, pixels[1] - 1)
        file.write(_chunk(b"VP8X", _ANIMATED_WITH_ALPHA.to_bytes(4, "little") + canvas))
        file.write(_chunk(b"ANIM", bytes(4) + (0 if loop else 1).to_bytes(2, "little")))
        pending: deque[Future[bytes]] = deque()
        for patch, delay in patches(film, per_second=1000, shortest=_MIN_DELAY, even=True):
            pending.append(pool.submit(_frame, patch, delay))
            if len(pending) > _AHEAD:
                file.write(pending.popleft().result())
        file.writelines(frame.result() for frame in pending)
        size = file.tell() - 8  # of all that follows "RIFF" and this number
        file.seek(4)
        file.write(size.to_bytes(4, "little"))


def _frame(patch: Patch, milliseconds: int) -> bytes:
    rgba = np.column_stack([patch.frame.palette, np.full(256, 255, np.uint8)])
    rgba[CLEAR] = 0
    image = Image.fromarray(patch.pixels_or_clear())
    image.putpalette(rgba.tobytes(), "RGBA")
    still = io.BytesIO()
    # In lossless mode, quality and method only set how hard the encoder tries.
    image.convert("RGBA").save(still, "WEBP", lossless=True, quality=20, method=1)
    left, top = patch.corner
    place = _three_bytes(left // 2, top // 2, image.width - 1, image.height - 1, milliseconds)
    # The zero asks for blending over the frame before, which is kept.
    return _chunk(b"ANMF", place + b"\0" + still.getvalue()[_RIFF_HEADER:])


def _chunk(name: bytes, payload: bytes) -> bytes:
    return name + len(payload).to_bytes(4, "little") + payload + bytes(len(payload) % 2)


def _three_bytes(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)
