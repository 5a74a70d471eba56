"""A storyboard as a GIF, an MP4 or a WebP, within a size budget if there is one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path

from PIL import Image

from kviz.errors import KvizError, Message, Option, warn
from kviz.output import SIGNATURE_BYTES, whole_file
from kviz.render.encode.gif import MAX_FPS, beyond_site_limits, write_gif
from kviz.render.raster.painter import film
from kviz.story.scene import Storyboard
from kviz.story.style import MIN_SIDE
from kviz.words import file_size, listing

_UNITS = {
    "": 1,
    "b": 1,
    "k": 10**3,
    "kb": 10**3,
    "m": 10**6,
    "mb": 10**6,
    "kib": 2**10,
    "mib": 2**20,
}
_STILL = 10**6  # a stride that leaves only each scene's last frame

# What is tried, in order, to meet a budget: an MP4's sharpness, then smoothness and pixels.
_SOFTENINGS = (6, 12)
_STRIDES_AND_ZOOMS = (
    *((2, 1.0), (3, 1.0), (3, 0.8), (6, 0.8)),
    *((_STILL, zoom) for zoom in (1, 0.8, 0.65, 0.5, 0.35)),
)


@dataclass(frozen=True)
class Reduction:
    """What a movie gives up to be smaller."""

    stride: int = 1  # of the frames in which things move, one in this many is kept
    zoom: float = 1.0
    softer: int = 0  # added to an MP4's quantizer


def write_movie(story: Storyboard, path: Path, budget: int | None = None) -> None:
    """Write the best movie that takes at most `budget` bytes, and say what it gave up."""
    suffix = path.suffix.lower()
    with whole_file(path) as draft:
        sizes = []
        for reduction in _reductions(suffix, story.style.pixels):
            excess = _encode(story, draft, suffix, reduction)
            sizes.append(draft.stat().st_size + SIGNATURE_BYTES)
            if budget is None or sizes[-1] <= budget:
                break
        else:
            raise KvizError(
                f"'{path}' cannot fit in {file_size(budget or 0)}: at best it takes "
                f"{file_size(min(sizes))}.",
                Message(
                    "Allow more, or try {} or {}.",
                    Option("preset", "minimal"),
                    Option("duration", 10),
                ),
            )
    if len(sizes) > 1:
        warn(f"To fit {file_size(budget or 0)}, '{path}' gave up {_losses(story, reduction)}.")
    if excess:
        warn(
            Message(
                "Some sites may refuse '{}': it has {}. Lower {}, {} or {}, or write an .mp4.",
                path,
                listing(excess),
                *map(Option, ("fps", "duration", "size")),
            )
        )


def stored_size(path: Path) -> tuple[int, int] | None:
    """The width and height of the movie at `path`, if there is one."""
    with suppress(OSError):
        if path.suffix.lower() == ".mp4" and path.exists():
            from imageio_ffmpeg import read_frames

            with closing(read_frames(f"file:{path}")) as reader:
                return next(reader)["size"]
        with Image.open(path) as image:
            return image.size
    return None


def parse_budget(size: int | str | None) -> int | None:
    """500KB, 1.5MB or a number of bytes."""
    if size is None:
        return None
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*([a-z]*)", str(size).strip().lower())
    if (
        not isinstance(size, str | Real)
        or not found
        or found[2] not in _UNITS
        or not float(found[1])
    ):
        raise KvizError(
            Message("{} is not a file size.", Option("max_size", size)),
            "Write one as 500KB or 2MB.",
        )
    return int(float(found[1]) * _UNITS[found[2]])


def _encode(story: Storyboard, path: Path, suffix: str, reduction: Reduction) -> list[str]:
    """Write the movie, and return the ways in which it passes the limits of sites."""
    style = replace(story.style, size=_zoomed(story.style.pixels, reduction.zoom))
    fps = min(style.fps, MAX_FPS) if suffix == ".gif" else style.fps
    frames = film(replace(story, style=style), fps, reduction.stride)
    if suffix == ".gif":
        written = write_gif(frames, path, style.loop)
        return beyond_site_limits(written, style.pixels, path.stat().st_size)
    if suffix == ".webp":
        from kviz.render.encode.webp import write_webp

        write_webp(frames, path, style.pixels, style.loop)
    else:
        from kviz.render.encode.mp4 import QUANTIZER, write_mp4

        write_mp4(frames, path, style.pixels, fps, QUANTIZER + reduction.softer)
    return []


def _reductions(suffix: str, pixels: tuple[int, int]) -> Iterator[Reduction]:
    """From the best movie to the smallest."""
    softer = 0
    yield Reduction()
    if suffix == ".mp4":
        for softer in _SOFTENINGS:
            yield Reduction(softer=softer)
    for stride, zoom in _STRIDES_AND_ZOOMS:
        if min(_zoomed(pixels, zoom)) >= MIN_SIDE:
            yield Reduction(stride, zoom, softer)


def _zoomed(pixels: tuple[int, int], zoom: float) -> tuple[int, int]:
    """Even sides, as video needs: the width is rounded down and the height up."""
    width, height = pixels
    return pixels if zoom == 1 else (2 * int(width * zoom / 2), 2 * round(height * zoom / 2 + 0.49))


def _losses(story: Storyboard, reduction: Reduction) -> str:
    losses = ["some sharpness"] if reduction.softer else []
    if reduction.stride == _STILL:
        losses.append("motion (each step is one still)")
    elif reduction.stride > 1:
        losses.append(f"smoothness ({story.style.fps / reduction.stride:.3g} frames a second)")
    if reduction.zoom < 1:
        losses.append("pixels (it is {}x{})".format(*_zoomed(story.style.pixels, reduction.zoom)))
    return listing(losses)
