"""Writing the exercises, the key and their plots: all of them, or none."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from kviz.errors import KvizError
from kviz.lessons.worksheet.blocks import Handout, Plot
from kviz.lessons.worksheet.markdown import markdown, plot_page
from kviz.lessons.worksheet.pdf import pages
from kviz.output import check_output, whole_file
from kviz.progress import track
from kviz.render.pictures import write_picture
from kviz.story.style import Style

SUFFIXES = (".pdf", ".md")


def write(
    documents: Sequence[tuple[Path, Sequence[Handout]]],
    style: Style,
    paper: str,
    *inputs: str | None,
) -> list[Path]:
    """Returns the pictures that were written beside Markdown."""
    jobs: list[tuple[Path, Callable[[Path], object]]] = []
    for path, handouts in documents:
        if path.suffix.lower() == ".pdf":
            jobs.append((path, partial(_pdf, handouts, style, paper)))
        else:
            text, plots = markdown(handouts, path)
            jobs.append((path, partial(_text, text)))
            jobs += [(file, partial(_png, plot, style)) for file, plot in plots.items()]
    seen = set()
    for path, _ in jobs:
        check_output(path, (*SUFFIXES, ".png"), *inputs)
        # Some file systems ignore case.
        if (name := os.path.realpath(path).casefold()) in seen:
            raise KvizError(f"'{path}' would be written twice. Give --key another name.")
        seen.add(name)
    with ExitStack() as drafts:
        for path, job in track(jobs, "Writing", len(jobs)):
            job(drafts.enter_context(whole_file(path)))
    return [path for path, _ in jobs if path.suffix == ".png"]


def _pdf(handouts: Sequence[Handout], style: Style, paper: str, draft: Path) -> None:
    from kviz.render.vector import write_pdf

    write_pdf(track(pages(handouts, style, paper), "Drawing pages", None), draft)


def _text(text: str, draft: Path) -> None:
    draft.write_bytes(text.encode(errors="replace"))


def _png(plot: Plot, style: Style, draft: Path) -> None:
    write_picture(plot_page(plot, style), draft)
