"""Writing the exercises, the key and their plots: all of them, or none."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from kviz.errors import KvizError, Message, Option
from kviz.export import encode_page
from kviz.lessons.worksheet.blocks import Handout, Plot
from kviz.lessons.worksheet.markdown import linked_pictures, markdown, plot_page
from kviz.lessons.worksheet.pdf import pages
from kviz.output import check_output, is_disposable, remove_leftovers, whole_file
from kviz.progress import track
from kviz.story.style import Style

SUFFIXES = (".pdf", ".md")


def write(
    target: Path,
    documents: Sequence[tuple[Path, Sequence[Handout]]],
    style: Style,
    paper: str,
    source: str | None,
    force: bool,
) -> list[Path]:
    """Write the `documents`, the key last, for the exercise that the user named `target`.

    Returns the pictures that were written beside Markdown.
    """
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
        check_output(path, (*SUFFIXES, ".png"), source, force=force)
        # Some file systems ignore case.
        if (name := os.path.realpath(path).casefold()) in seen:
            raise KvizError(
                f"'{path}' would be written twice.", Message("Give {} another name.", Option("key"))
            )
        seen.add(name)
    key = documents[-1][0]
    earlier = _earlier_files(target, key)
    with ExitStack() as drafts:
        for path, job in track(jobs, "Writing", len(jobs)):
            job(drafts.enter_context(whole_file(path, part=path not in (target, key))))
    remove_leftovers(earlier - {path for path, _ in jobs}, named=[target])
    return [path for path, _ in jobs if path.suffix == ".png"]


def _earlier_files(target: Path, key: Path) -> set[Path]:
    """What an earlier run under these names can have left: sheets, and the plots that they show."""
    numbered = re.compile(rf"{re.escape(target.stem)}-\d+{re.escape(target.suffix)}")
    beside = (path for path in target.parent.iterdir() if numbered.fullmatch(path.name))
    documents = {path for path in (target, key, *beside) if path.is_file()}
    # An edited sheet stays, and so does one that the user named. Each keeps its plots.
    going = (path for path in documents if is_disposable(path, named=(target, key)))
    return documents.union(*(linked_pictures(p) for p in going if p.suffix.lower() == ".md"))


def _pdf(handouts: Sequence[Handout], style: Style, paper: str, draft: Path) -> None:
    from kviz.render.mpl.vector import write_pdf

    write_pdf(track(pages(handouts, style, paper), "Drawing pages", None), draft)


def _text(text: str, draft: Path) -> None:
    draft.write_bytes(text.encode(errors="replace"))


def _png(plot: Plot, style: Style, draft: Path) -> None:
    encode_page(plot_page(plot, style), draft)
