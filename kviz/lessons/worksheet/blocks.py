"""What a handout is made of. Every text is plain, and the writers only lay it out."""

from __future__ import annotations

from dataclasses import dataclass

from kviz.story.panels import Scatter


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # its first words, in bold
    flagged: bool = False  # something that a marker must not miss


@dataclass(frozen=True)
class Working:
    """Lines of arithmetic, each after its label."""

    lines: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class TableBlock:
    """A table. Empty cells are there to be filled in."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    bold: frozenset[tuple[int, int]] = frozenset()  # (row, column)

    @property
    def is_blank(self) -> bool:
        return not self.rows[0][-1]


@dataclass(frozen=True)
class Plot:
    name: str  # for its file
    description: str
    panel: Scatter
    large: bool = False  # to be drawn on

    @property
    def is_line(self) -> bool:
        return self.panel.view.kind == "line"


@dataclass(frozen=True)
class Beside:
    """Two parts that stand side by side where there is room, and else one after the other."""

    left: tuple[Block, ...]
    right: tuple[Block, ...]


Block = Heading | Paragraph | Working | TableBlock | Plot | Beside
Section = tuple[Block, ...]  # stays on one page if it can


@dataclass(frozen=True)
class Handout:
    """One student's exercise, or its key."""

    title: str
    variant: int | None
    sections: tuple[Section, ...]
    signed: bool = False  # with a line for the student's name

    @property
    def label(self) -> str:
        return "" if self.variant is None else f"Variant {self.variant}"
