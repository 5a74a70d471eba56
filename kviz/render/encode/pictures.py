"""Pages as still files: one picture, a PDF of many, or a folder of frames."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from kviz.output import made_folder, whole_file
from kviz.progress import track
from kviz.render.compose.composer import Composer
from kviz.render.raster.painter import Painter
from kviz.story.marks import Page
from kviz.story.scene import Scene
from kviz.story.style import Style

STILL_SUFFIXES = (".png", ".svg", ".pdf")


def write_picture(page: Page, path: Path) -> None:
    with whole_file(path) as draft:
        encode(page, draft)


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
            encode(composer.page(scene), drafts.enter_context(whole_file(path, part=True)), painter)


def other_frames(paths: Sequence[Path]) -> Iterator[Path]:
    """The files beside a whole run's frames that have the same kind of name."""
    last = paths[-1]
    steps = "-(start|assign|update)" if last.stem.endswith("update") else ""
    others = set(last.parent.glob(f"iteration-*{last.suffix}")) - set(paths)
    return (path for path in others if re.fullmatch(rf"iteration-\d+{steps}", path.stem))


def encode(page: Page, path: Path, painter: Painter | None = None) -> None:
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
