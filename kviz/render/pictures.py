"""Pages as still files: one picture, a PDF of many, or a folder of frames."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL.PngImagePlugin import PngInfo

from kviz.errors import KvizError
from kviz.output import CREATOR, StrPath, as_path, cannot_write, check_output, whole_file
from kviz.progress import track
from kviz.render.compose import Composer
from kviz.render.marks import Page
from kviz.render.raster import Painter
from kviz.story.scene import Scene
from kviz.story.style import Style

STILL_SUFFIXES = (".png", ".svg", ".pdf")

_FRAME_NAME = re.compile(r"iteration-\d{3,}(-(start|assign|update))?")


def write_picture(page: Page, path: Path) -> None:
    with whole_file(path) as draft:
        _encode(page, draft, Painter())


def write_slides(scenes: Sequence[Scene], style: Style, path: Path) -> None:
    from kviz.render.vector import write_pdf

    with whole_file(path) as draft:
        pages = map(Composer(style).page, track(scenes, "Drawing", len(scenes)))
        write_pdf(pages, draft)


def check_folder(folder: StrPath) -> Path:
    """Refuse, before any long work, a folder that cannot be made or written in."""
    path = as_path(folder)
    nearest = next(parent for parent in (path, *path.absolute().parents) if parent.exists())
    if not nearest.is_dir():
        raise KvizError(f"'{nearest}' is a file. Name a folder for the frames.")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise cannot_write(path, error) from error
    return path


def frame_name(scene: Scene, n_iter: int, per: str, suffix: str) -> str:
    """Names sort in the order of the run: start, assign and update also happen to."""
    step = f"-{scene.kind}" if per == "step" else ""
    return f"iteration-{scene.iteration:0{max(3, len(str(n_iter)))}}{step}{suffix}"


def write_frames(
    scenes: Sequence[Scene], style: Style, paths: Sequence[Path], source: str | None, whole: bool
) -> None:
    """All of the frames appear, or none. A `whole` run also clears kviz's frames of another run."""
    folder = paths[0].parent
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    for path in paths:
        if path.exists():
            check_output(path, STILL_SUFFIXES, source)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".kviz-", dir=folder) as drafts:
            composer, painter = Composer(style), Painter()
            for scene, path in track(zip(scenes, paths), "Drawing", len(paths)):
                _encode(composer.page(scene), Path(drafts, path.name), painter)
            for path in paths:
                Path(drafts, path.name).replace(path)
        made = []
        for path in _stale(paths) if whole else ():
            path.unlink()
    except OSError as error:
        raise cannot_write(folder, error) from error
    finally:
        if made:
            shutil.rmtree(made[-1], ignore_errors=True)


def _stale(paths: Sequence[Path]) -> Iterable[Path]:
    """Frames that an earlier run left, which would pass for part of this one."""
    others = set(paths[0].parent.glob(f"iteration-*{paths[0].suffix}")) - set(paths)
    named = (path for path in others if _FRAME_NAME.fullmatch(path.stem) and path.is_file())
    return [path for path in named if CREATOR.encode() in path.read_bytes()]


def _encode(page: Page, path: Path, painter: Painter) -> None:
    suffix = path.suffix.lower()
    if suffix == ".png":
        info = PngInfo()
        info.add_text("Software", CREATOR)
        painter.paint(page).image().save(path, "PNG", pnginfo=info)
        return
    from kviz.render import vector

    if suffix == ".svg":
        vector.write_svg(page, path)
    else:
        vector.write_pdf([page], path)
