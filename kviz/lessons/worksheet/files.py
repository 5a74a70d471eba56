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
from kviz.output import check_output, is_disposable, remove_leftovers, whole_file, would_be_lost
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
    named, seen = (target, documents[-1][0]), set()
    going, staying = _earlier_files(*named)
    for path, _ in jobs:
        check_output(path, (*SUFFIXES, ".png"), source, force=force, part=path not in named)
        if path in staying and path.exists() and not force:
            raise would_be_lost(path)
        # Some file systems ignore case.
        if (name := os.path.realpath(path).casefold()) in seen:
            raise KvizError(
                f"'{path}' would be written twice.", Message("Give {} another name.", Option("key"))
            )
        seen.add(name)
    with ExitStack() as drafts:
        for path, job in track(jobs, "Writing", len(jobs)):
            job(drafts.enter_context(whole_file(path, part=path not in named)))
    remove_leftovers(going - {path for path, _ in jobs}, named=[target])
    return [path for path, _ in jobs if path.suffix == ".png"]


def _earlier_files(target: Path, key: Path) -> tuple[set[Path], set[Path]]:
    """What an earlier run can have left under these names, and the plots that must outlast it.

    A sheet that was edited, or that the user named, stays with its plots.
    """
    numbered = re.compile(rf"{re.escape(target.stem)}-\d+{re.escape(target.suffix)}")
    beside = (path for path in target.parent.iterdir() if numbered.fullmatch(path.name))
    going, staying = set[Path](), set[Path]()
    for path in filter(Path.is_file, {target, key, *beside}):
        plots = linked_pictures(path) if path.suffix.lower() == ".md" else []
        going.add(path)
        (going if is_disposable(path, named=(target, key)) else staying).update(plots)
    return going - staying, staying


def _pdf(handouts: Sequence[Handout], style: Style, paper: str, draft: Path) -> None:
    from kviz.render.mpl.vector import write_pdf

    write_pdf(track(pages(handouts, style, paper), "Drawing pages", None), draft)


def _text(text: str, draft: Path) -> None:
    draft.write_bytes(text.encode(errors="replace"))


def _png(plot: Plot, style: Style, draft: Path) -> None:
    encode_page(plot_page(plot, style), draft)
