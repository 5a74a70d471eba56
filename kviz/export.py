"""Storyboards, scenes and pages as files: the suffix picks the writer.

Shared by the API and the lessons, which have passed each path through `check_output`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from kviz.errors import KvizError
from kviz.output import SIGNATURE_BYTES, check_output, made_folder, whole_file, write_text
from kviz.progress import track
from kviz.render.compose.composer import Composer
from kviz.render.encode.movie import parse_budget, write_movie
from kviz.render.raster.painter import Painter
from kviz.story import publish
from kviz.story.marks import Page
from kviz.story.scene import Scene, Storyboard
from kviz.story.style import Style
from kviz.words import file_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def write_story(
    make_story: Callable[[bool], Storyboard], path: Path, max_size: int | str | None = None
) -> Path:
    """Write a movie, its subtitles or the player.

    `make_story(every_step)` is asked for every step by the player, and for a paced story otherwise.
    """
    budget, suffix = parse_budget(max_size), path.suffix.lower()
    if suffix == ".html":
        _write_player(make_story(True), path, budget)
    elif suffix == ".vtt":
        write_text(path, publish.subtitles(make_story(False)))
    else:
        write_movie(make_story(False), path, budget)
    return path


def _write_player(story: Storyboard, path: Path, budget: int | None) -> None:
    from kviz.web import html_page

    page = html_page(story)
    if budget is not None and (size := len(page.encode()) + SIGNATURE_BYTES) > budget:
        raise KvizError(
            f"'{path}' cannot fit in {file_size(budget)}: the player takes {file_size(size)}.",
            "Allow more, or use fewer points.",
        )
    write_text(path, page)


def check_companions(movie: Path, source: str | None, force: bool) -> list[Path]:
    """The poster and the subtitles that go beside an MP4's snippet, checked as outputs."""
    paths = publish.companions(movie) if movie.suffix.lower() == ".mp4" else ()
    return [check_output(path, [path.suffix], source, force=force) for path in paths]


def draw_scene(scene: Scene, style: Style, ax: Axes | None, standardized: bool) -> Axes:
    """Draw into `ax`, or into a new pyplot figure."""
    from kviz.render.mpl.embed import draw_into

    return draw_into(ax, scene, style, standardized)


def write_scene(scene: Scene, style: Style, path: Path) -> Path:
    write_page(Composer(style).page(scene), path)
    return path


def write_page(page: Page, path: Path) -> None:
    with whole_file(path) as draft:
        encode_page(page, draft)


def write_slides(scenes: Sequence[Scene], style: Style, path: Path) -> None:
    from kviz.render.mpl.vector import write_pdf

    with whole_file(path) as draft:
        pages = map(Composer(style).page, track(scenes, "Drawing", len(scenes)))
        write_pdf(pages, draft)


def frame_name(scene: Scene, n_iter: int, per: str, suffix: str) -> str:
    """Names sort in the order of the run: start, assign and update also happen to."""
    step = f"-{scene.kind}" if per == "step" else ""
    return f"iteration-{scene.iteration:0{max(3, len(str(n_iter)))}}{step}{suffix}"


def write_frames(scenes: Sequence[Scene], style: Style, paths: Sequence[Path]) -> None:
    """All of the frames appear, or none."""
    composer, painter = Composer(style), Painter()
    with made_folder(paths[0].parent), ExitStack() as drafts:
        for scene, path in track(zip(scenes, paths), "Drawing", len(paths)):
            encode_page(
                composer.page(scene), drafts.enter_context(whole_file(path, part=True)), painter
            )


def other_frames(paths: Sequence[Path]) -> Iterator[Path]:
    """The files beside a whole run's frames that have the same kind of name."""
    last = paths[-1]
    steps = "-(start|assign|update)" if last.stem.endswith("update") else ""
    others = set(last.parent.glob(f"iteration-*{last.suffix}")) - set(paths)
    return (path for path in others if re.fullmatch(rf"iteration-\d+{steps}", path.stem))


def encode_page(page: Page, path: Path, painter: Painter | None = None) -> None:
    """Write straight to `path`. A `painter` that has drawn the page before this one is faster."""
    suffix = path.suffix.lower()
    if suffix == ".png":
        (painter or Painter()).paint(page).image().save(path, "PNG")
        return
    from kviz.render.mpl import vector

    if suffix == ".svg":
        vector.write_svg(page, path)
    else:
        vector.write_pdf([page], path)
