"""Blocks as strips: the pieces of a page that are never split. Sizes are in points."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kviz.lessons.worksheet.blocks import (
    Beside,
    Block,
    Heading,
    Paragraph,
    Plot,
    TableBlock,
    Working,
)
from kviz.render.text.fitting import break_lines, fit
from kviz.render.text.glyphs import one_line, width
from kviz.story.marks import Bars, Box, Text
from kviz.story.theme import FAINT, INK, MUTED, PLAIN

BODY, SMALL = 9.5, 8.5  # sizes of type
_LEADING = 1.42  # a line's height, in sizes of its type
_GAP, _GUTTER = 6.0, 18.0  # below a block, and between two that stand side by side
_INDENT = 10.0  # of a flagged paragraph, and of a line of working that goes on from the last
_LABEL = 22.0  # the room for a label, before a line of working
_NARROWEST_TEXT = 130.0
_LAST_LINES = 3  # of some working, which do not go over the page alone
_HEADER_ROW, _ROW, _BLANK_ROW = 16, 13.5, 18.0  # heights
_BLANK_CELL, _WIDEST_HEADER = 46.0, 100.0  # widths
_PADDING, _MOST_STRETCH = 12, 36  # that a column has beyond its text, and may gain from spare room
_PLOT, _LARGE_PLOT = (225.0, 185.0), (300.0, 235.0)
_LINE_PLOT = 128.0  # its height; it is as wide as the page


@dataclass(frozen=True)
class Item:
    """A text, a filled box with its role, or a plot in its box."""

    box: Box
    what: Text | int | Plot

    def moved(self, dx: float, dy: float) -> Item:
        return replace(self, box=self.box.inset(dx, dy, -dx, -dy))

    def mark(self) -> Text | Bars:
        if isinstance(self.what, Text):
            return replace(self.what, x=self.box.left, y=self.box.top)
        assert isinstance(self.what, int)
        return Bars(np.reshape(self.box, (1, 2, 2)), self.what)


@dataclass(frozen=True)
class Strip:
    height: float
    items: tuple[Item, ...] = ()
    keep_with_next: bool = False  # it must not end a page


def text_at(x: float, y: float, text: str, size: float, **look: object) -> Item:
    return Item(Box(x, y, x, y), Text(0, 0, text, size, **look))  # type: ignore[arg-type]


def rule(left: float, right: float, y: float, role: int = FAINT, thickness: float = 0.5) -> Item:
    return Item(Box(left, y - thickness / 2, right, y + thickness / 2), role)


def stacked(strips: Sequence[Strip], dx: float = 0.0, dy: float = 0.0) -> list[Item]:
    tops = np.cumsum([dy, *(strip.height for strip in strips)])
    return [item.moved(dx, top) for strip, top in zip(strips, tops) for item in strip.items]


def height_of(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def typeset(blocks: Sequence[Block], room: float) -> list[Strip]:
    strips: list[Strip] = []
    for block in blocks:
        match block:
            case Heading():
                strips.append(
                    Strip(26, (text_at(0, 14, block.text, 12, bold=True),), keep_with_next=True)
                )
            case Paragraph():
                strips += _paragraph(block, room)
            case Working():
                strips += _working(block, room)
            case TableBlock():
                strips += [_table(part, room) for part in _parts(block, room)]
            case Plot():
                wide, tall = _LARGE_PLOT if block.large else _PLOT
                box = (
                    Box(0, 0, room, _LINE_PLOT)
                    if block.is_line
                    else Box(0, 0, min(room, wide), tall)
                )
                strips.append(Strip(box.height + _GAP, (Item(box, block),)))
            case Beside():
                strips += _beside(block, room)
    return strips


def _beside(block: Beside, room: float) -> list[Strip]:
    least_left, least_right = (max(map(_least_width, part)) for part in (block.left, block.right))
    spare = room - _GUTTER - least_left - least_right
    if spare < 0 or (isinstance(block.right[0], Plot) and block.right[0].is_line):
        return typeset(block.left + block.right, room)
    if isinstance(block.right[0], Plot):
        right = min(least_right + (spare if block.right[0].large else 0), _LARGE_PLOT[0])
    elif isinstance(block.right[0], Heading):  # the key's answer, which needs the room more
        right = least_right + 0.8 * spare
    else:
        right = least_right + spare * least_right / (least_left + least_right)
    lefts, rights = typeset(block.left, room - _GUTTER - right), typeset(block.right, right)
    if isinstance(block.right[0], Heading):  # level with the table's header
        rights[0] = Strip(rights[0].height - 4, tuple(stacked(rights[:1], dy=-4)))
    # What the left has beyond the right's height may go on to the next page.
    level = next(
        (i for i in range(len(lefts)) if height_of(lefts[:i]) >= height_of(rights)), len(lefts)
    )
    items = (*stacked(lefts[:level]), *stacked(rights, room - right))
    return [Strip(max(height_of(lefts[:level]), height_of(rights)), items), *lefts[level:]]


def _least_width(block: Block) -> float:
    if isinstance(block, TableBlock):
        return sum(_widths(block))
    return _PLOT[0] if isinstance(block, Plot) else _NARROWEST_TEXT


def _paragraph(block: Paragraph, room: float) -> list[Strip]:
    indent, height = _INDENT if block.flagged else 0.0, _LEADING * BODY
    lead = break_lines(block.lead, BODY, room - indent, bold=True) if block.lead else [""]
    used = width(lead[-1] + " ", BODY, True) if block.lead else 0.0
    lines = [(line, "", 0.0) for line in lead[:-1]]
    first, *rest = break_lines(block.text, BODY, room - indent, used)
    lines += [(lead[-1], first, used), *(("", line, 0.0) for line in rest)]
    strips = []
    for i, (bold, plain, x) in enumerate(lines, 1):
        items = []
        if bold:
            items.append(text_at(indent, height / 2, bold, BODY, bold=True))
        if plain:
            items.append(text_at(indent + x, height / 2, plain, BODY))
        if block.flagged:  # a bar in the margin, whose pieces overlap so that no seam shows
            items.append(Item(Box(0, 0, 2.5, height * 1.02), INK))
        if i < len(lines):
            strips.append(Strip(height, tuple(items), keep_with_next=True))
        else:
            strips.append(Strip(height + (_GAP - 2), tuple(items), not block.flagged))
    return strips


def _working(block: Working, room: float) -> list[Strip]:
    height, strips = _LEADING * SMALL, []
    for label, text in block.lines:
        tied = re.sub("([=≈+−/]) ", "\\1\xa0", text)  # a line breaks before a sign, not after it
        lines = break_lines(tied, SMALL, room - _LABEL - _INDENT)
        for i, line in enumerate(lines):
            items = [text_at(_LABEL + _INDENT if i else _LABEL, height / 2, line, SMALL)]
            if label and not i:
                items.append(text_at(8, height / 2, label, SMALL, bold=True))
            strips.append(Strip(height, tuple(items), keep_with_next=i + 1 < len(lines)))
    last = (replace(strip, keep_with_next=True) for strip in strips[-_LAST_LINES:])
    return [*strips[:-_LAST_LINES], *last, Strip(_GAP)]


def _widths(table: TableBlock) -> list[float]:
    widths = []
    for j, name in enumerate(table.header):
        cells = max(width(row[j], SMALL, True) for row in table.rows)
        title = min(width(one_line(name), SMALL, True), _WIDEST_HEADER)
        least = _BLANK_CELL if j and table.is_blank else 0.0
        widths.append(max(max(cells, title) + _PADDING, least))
    return widths


def _parts(table: TableBlock, room: float) -> list[TableBlock]:
    """A table that is too wide goes on below, with its first column again."""
    widths = _widths(table)
    for parts in range(1, len(widths)):
        groups = [[0, *group] for group in np.array_split(range(1, len(widths)), parts)]
        if all(sum(widths[j] for j in group) <= room for group in groups):
            break
    return [
        TableBlock(
            tuple(table.header[j] for j in group),
            tuple(tuple(row[j] for j in group) for row in table.rows),
            frozenset((i, group.index(j)) for i, j in table.bold if j in group),
        )
        for group in groups
    ]


def _table(table: TableBlock, room: float) -> Strip:
    widths = np.array(_widths(table))
    stretch = (room - widths.sum()) / (len(widths) - 1)
    widths[1:] += stretch if table.is_blank else min(stretch, _MOST_STRETCH)
    edges = np.cumsum([0, *widths])
    tall = _BLANK_ROW if table.is_blank else _ROW
    levels = [0.0, *(_HEADER_ROW + tall * i for i in range(len(table.rows) + 1))]
    items = [rule(0, edges[-1], y, PLAIN if table.is_blank else FAINT) for y in levels[2:-1]]
    if table.is_blank:
        items += [Item(Box(x - 0.25, 0, x + 0.25, levels[-1]), PLAIN) for x in edges]
    items += [rule(0, edges[-1], y, MUTED, 0.7) for y in (*levels[:2], levels[-1])]
    for i, row in enumerate((table.header, *table.rows), -1):
        for j, cell in enumerate(row):
            bold = i < 0 or j == 0 or (i, j) in table.bold
            text, size = fit(cell, SMALL, widths[j] - _PADDING / 2, bold)
            x, y = (edges[j] + edges[j + 1]) / 2, (levels[i + 1] + levels[i + 2]) / 2
            if text:
                items.append(text_at(x, y, text, size, align="center", bold=bold))
    return Strip(levels[-1] + 2 * _GAP, tuple(item.moved(0, 2) for item in items))
