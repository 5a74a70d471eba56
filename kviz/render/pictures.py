"""Pages as still files: one picture, a PDF of many, or a folder of frames."""

from __future__ import annotations

import re
import shutil
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

from PIL.PngImagePlugin import PngInfo

from kviz.errors import KvizError, KvizWarning
from kviz.output import CREATOR, StrPath, as_path, cannot_write, check_output, whole_file
from kviz.progress import track
from kviz.render.compose import Composer
from kviz.render.marks import Page
from kviz.render.raster import Painter
from kviz.story.scene import Scene
from kviz.story.style import Style
from kviz.words import count

STILL_SUFFIXES = (".png", ".svg", ".pdf")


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
        if whole:
            _remove_stale(paths)
    except OSError as error:
        raise cannot_write(folder, error) from error
    finally:
        if made:
            shutil.rmtree(made[-1], ignore_errors=True)


def _remove_stale(paths: Sequence[Path]) -> None:
    """Frames that a longer run left under the same kind of name would pass for part of this one."""
    last = paths[-1]
    steps = "-(start|assign|update)" if last.stem.endswith("update") else ""
    others = set(last.parent.glob(f"iteration-*{last.suffix}")) - set(paths)
    named = (path for path in others if re.fullmatch(rf"iteration-\d+{steps}", path.stem))
    stale = [path for path in named if path.is_file() and CREATOR.encode() in path.read_bytes()]
    for path in stale:
        path.unlink()
    if stale:
        message = f"Removed {count(len(stale), 'frame')} of an earlier run from '{last.parent}'."
        warnings.warn(message, KvizWarning, stacklevel=4)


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
