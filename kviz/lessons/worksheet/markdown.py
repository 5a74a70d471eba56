"""Handouts as Markdown, with their plots as PNG files beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from kviz.lessons.worksheet.blocks import (
    Beside,
    Block,
    Handout,
    Heading,
    Paragraph,
    Plot,
    TableBlock,
    Working,
)
from kviz.lessons.worksheet.plots import plot_layers
from kviz.render.text.glyphs import one_line
from kviz.story.marks import Box, Page
from kviz.story.style import Style

_PLOT, _LINE_PLOT = (440, 360), (640, 225)  # width and height
_SCALE = 1.5  # pixels in each unit of those


def markdown(handouts: Sequence[Handout], path: Path) -> tuple[str, dict[Path, Plot]]:
    """The text for `path`, and the pictures that it links to."""
    parts: list[str] = []
    pictures: dict[Path, Plot] = {}
    for handout in handouts:
        parts.append("# " + _escaped(" · ".join(filter(None, [handout.title, handout.label]))))
        if handout.signed:
            parts.append(_escaped("Name: " + "_" * 30))
        stem = path.stem if len(handouts) == 1 else f"{path.stem}-{handout.variant}"
        for block in _in_order([block for section in handout.sections for block in section]):
            if isinstance(block, Plot):
                picture = path.with_name(f"{stem}-{block.name}.png")
                pictures[picture] = block
                parts.append(f"![{block.description}]({quote(picture.name)})")
            else:
                parts.append(_written(block))
    return "\n\n".join(parts) + "\n", pictures


def linked_pictures(path: Path) -> list[Path]:
    """The pictures that a file from `markdown` shows."""
    names = re.findall(
        r"^!\[.*\]\(([^/\n]+\.png)\)$", path.read_text("utf-8", "replace"), re.MULTILINE
    )
    return [path.parent / unquote(name) for name in names]


def plot_page(plot: Plot, style: Style) -> Page:
    width, height = _LINE_PLOT if plot.is_line else _PLOT
    layers = plot_layers(plot, Box(0, 0, width, height).inset(6, 6, 6, 6), style, _SCALE)
    return Page((round(width * _SCALE), round(height * _SCALE)), _SCALE, style.look, tuple(layers))


def _in_order(
    blocks: Sequence[Block],
) -> Iterator[Heading | Paragraph | Working | TableBlock | Plot]:
    for block in blocks:
        if isinstance(block, Beside):
            yield from _in_order(block.left + block.right)
        else:
            yield block


def _written(block: Heading | Paragraph | Working | TableBlock) -> str:
    match block:
        case Heading():
            return f"## {_escaped(block.text)}"
        case Paragraph():
            lead = f"**{_escaped(block.lead)}** " if block.lead else ""
            text = lead + _escaped(block.text)
            return f"> {text}" if block.flagged else text
        case Working():
            return "\n".join(
                f"- **{label}** {_escaped(text)}" if label else f"  - {_escaped(text)}"
                for label, text in block.lines
            )
        case TableBlock():
            rows = [[_escaped(name) for name in block.header], [":-:"] * len(block.header)]
            for i, row in enumerate(block.rows):
                cells = enumerate(map(_escaped, row))
                rows.append([f"**{text}**" if (i, j) in block.bold else text for j, text in cells])
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _escaped(text: str) -> str:
    """Never emphasis, a link, HTML, a formula, a cell's edge or the start of a list."""
    text = re.sub(r"[\\`*_\[\]|$~#]|^[-+]", r"\\\g<0>", one_line(text).replace("\xa0", " "))
    text = re.sub(r"^(\d+)([.)])(?= )", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
