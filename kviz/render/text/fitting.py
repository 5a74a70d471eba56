"""Making text fit the room that it has."""

from __future__ import annotations

import re
from bisect import bisect_right

from kviz.render.text.glyphs import one_line, width

_LONGEST = 400  # characters; no line holds more


def fit(text: str, size: float, room: float, bold: bool = False) -> tuple[str, float]:
    """One line and its size: a little smaller if that is enough, or else cut short as well."""
    text = one_line(text)[:_LONGEST]
    for share in (1, 0.92, 0.84):
        if width(text, size * share, bold) <= room:
            return text, size * share
    return cut(text, size * 0.84, room, bold), size * 0.84


def cut(text: str, size: float, room: float, bold: bool = False) -> str:
    text = one_line(text)[:_LONGEST]
    if width(text, size, bold) <= room:
        return text
    ends = range(len(text))
    kept = bisect_right(ends, room, key=lambda end: width(text[:end] + "…", size, bold)) - 1
    return text[:kept].rstrip() + "…" if kept > 0 else ""


def wrap(text: str, size: float, room: float, height: float) -> tuple[list[str], float]:
    """Lines that fit `room` by `height`, and their size. Breaks favour sentence ends."""
    text = one_line(text)[:_LONGEST]
    for share in (1, 0.92, 0.84, 0.76):
        most = max(int(height / leading(size * share) + 1e-6), 1)
        for pieces in (re.split(r"(?<=[.?]) ", text), text.split(" ")):
            lines = _fill(pieces, size * share, room)
            if len(lines) <= most and all(width(line, size * share) <= room for line in lines):
                return lines, size * share
    lines[most - 1 :] = [" ".join(lines[most - 1 :])]
    return [cut(line, size * share, room) for line in lines if line], size * share


def leading(size: float) -> float:
    return 1.36 * size


def _fill(pieces: list[str], size: float, room: float) -> list[str]:
    lines: list[str] = []
    used = space = width(" ", size)
    for piece in pieces:
        needed = width(piece, size)
        if lines and used + space + needed <= room:
            lines[-1] += " " + piece
            used += space + needed
        else:
            lines.append(piece)
            used = needed
    return lines
