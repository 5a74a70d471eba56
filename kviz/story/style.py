"""How a run is to look and how fast it plays, checked before anything is drawn."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real

from kviz.errors import KvizError, Message, Option
from kviz.keywords import check_keywords
from kviz.story.choices import OVERLAYS, PRESETS, UNITS
from kviz.story.theme import THEMES, Theme
from kviz.words import check_choice

MIN_SIDE, MAX_SIDE = 160, 4096
MAX_ASPECT = 5
MAX_SECONDS = 600


@dataclass(frozen=True)
class Style:
    """The keywords that every drawing function takes. docs/reference.md describes them."""

    preset: str = "blog"
    size: tuple[int, int] | str | None = None
    theme: str = "light"
    colors: Sequence[str] | str | None = None
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    axes: Sequence[str | int] | str | None = None
    units: str = "data"
    hide: Sequence[str] | str = ()
    quiz: bool = False
    speed: float = 1.0
    duration: float | None = None
    fps: float = 25
    loop: bool = True

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, PRESETS)
        check_choice("theme", self.theme, THEMES)
        check_choice("units", self.units, UNITS)
        for overlay in items(self.hide):
            check_choice("overlay", overlay, OVERLAYS)
        _check_range("speed", self.speed, 0.1, 20)
        _check_range("fps", self.fps, 1, 60)
        if self.duration is not None:
            _check_range("duration", self.duration, 1, MAX_SECONDS, " seconds")
            if self.speed != 1:
                raise KvizError(
                    Message("{} and {} both set the pace.", Option("speed"), Option("duration")),
                    "Give only one of them.",
                )
        _ = self.pixels, self.look  # each raises if the size or a colour is wrong

    @classmethod
    def of(cls, **options: object) -> Style:
        check_keywords(options, [field.name for field in fields(cls)])
        return cls(**options)  # type: ignore[arg-type]

    @cached_property
    def pixels(self) -> tuple[int, int]:
        return PRESETS[self.preset][0] if self.size is None else _parse_size(self.size)

    @cached_property
    def look(self) -> Theme:
        own = items(self.colors)
        return THEMES[self.theme].with_colours(own) if own else THEMES[self.theme]

    @property
    def titled(self) -> bool:
        return self.shows("title") or self.title is not None

    def shows(self, overlay: str) -> bool:
        """Whether neither `hide` nor the preset hides `overlay`."""
        return overlay not in (*items(self.hide), *PRESETS[self.preset][1])


def items(value: Iterable[str] | str | None) -> list[str]:
    """A list as it is, or one typed with commas."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    if value is not None and not isinstance(value, Iterable):
        raise KvizError(f"{value!r} is not a list.", "Give one, or text with commas between.")
    return [] if value is None else list(value)


def _check_range(name: str, value: object, low: float, high: float, unit: str = "") -> None:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        fault = "out of range" if isinstance(value, Real) else "not a number"
        raise KvizError(
            Message("{} is {}.", Option(name, value), fault), f"Choose from {low} to {high}{unit}."
        )


def _parse_size(size: object) -> tuple[int, int]:
    sides: Sequence[object] = ()
    if isinstance(size, str):
        if match := re.fullmatch(r"\s*(\d{1,9})\s*[x×,]\s*(\d{1,9})\s*", size.lower()):
            sides = [int(side) for side in match.groups()]
    elif isinstance(size, Iterable):
        sides = list(size)
    whole = [int(side) for side in sides if isinstance(side, Integral)]
    if len(sides) != 2 or len(whole) != 2:
        raise KvizError(
            Message("{} is not a width and height in pixels.", Option("size", size)), "Try 960x540."
        )
    width, height = whole
    if min(whole) < MIN_SIDE or max(whole) > MAX_SIDE or max(whole) > MAX_ASPECT * min(whole):
        raise KvizError(
            f"The size {width}x{height} cannot be laid out.",
            f"Keep each side from {MIN_SIDE} to {MAX_SIDE} pixels, "
            f"and at most {MAX_ASPECT} times the other.",
        )
    return width, height
