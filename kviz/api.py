"""The public functions: each joins the stages, and picks its output by the file's suffix."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kviz import export, methods
from kviz.data import ReadOptions
from kviz.inputs import advise_on_scale, as_dataset, as_trace
from kviz.keywords import check_keywords
from kviz.methods import RunOptions
from kviz.output import (
    ANIMATION_SUFFIXES,
    MOVIE_SUFFIXES,
    STILL_SUFFIXES,
    StrPath,
    as_path,
    check_folder,
    check_output,
    remove_leftovers,
)
from kviz.render.compose.sheet import sheet_page
from kviz.render.encode.movie import stored_size
from kviz.story import publish
from kviz.story.narrate.charts import epsilon_scene
from kviz.story.narrate.stills import still, stills
from kviz.story.narrate.storyboard import narrator_of, storyboard
from kviz.story.style import Style
from kviz.trace import Trace
from kviz.words import check_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from kviz.web import Replay


Only = Iterable[int] | int | str | None


def record(
    data: Any,
    k: int | None = None,
    *,
    init: str | ArrayLike = RunOptions.init,
    seed: int = RunOptions.seed,
    metric: str = RunOptions.metric,
    standardize: bool = RunOptions.standardize,
    n_init: int = RunOptions.n_init,
    tol: float = RunOptions.tol,
    max_iter: int = RunOptions.max_iter,
    iterations: int | None = None,
    columns: Any = None,
    exclude: Any = None,
    truth: Any = None,
    **reading: Any,
) -> Trace:
    """Run k-means on an array, a list, a DataFrame, a file or a built-in data set.

    `reading` takes the other options of `kviz.data.read`, such as sheet, decimal and n.
    With `with_data=True`, the trace's .csv holds the input's own rows beside their clusters.
    """
    check_keywords(reading, [*RunOptions.names(), *ReadOptions.names()])
    dataset = as_dataset(data, columns=columns, exclude=exclude, truth=truth, **reading)
    advise_on_scale(data, dataset, standardize)
    return methods.run(
        dataset,
        k,
        init=init,
        seed=seed,
        metric=metric,
        standardize=standardize,
        n_init=n_init,
        tol=tol,
        max_iter=max_iter,
        iterations=iterations,
    )


def animate(
    trace: Trace | StrPath,
    path: StrPath,
    *,
    max_size: int | str | None = None,
    force: bool = False,
    **style: Any,
) -> Path:
    """Write the run as .gif, .mp4, .webp, the .html player, or .vtt subtitles for the .mp4.

    force: here and in every function that writes, replace a file that kviz did not write, or
        that was edited.
    """
    run, look = as_trace(trace), Style.of(**style)
    target = check_output(path, ANIMATION_SUFFIXES, run.path, force=force)
    return export.write_story(
        lambda every_step: storyboard(run, look, every_step), target, max_size
    )


def snippet(trace: Trace | StrPath, path: StrPath, *, force: bool = False, **style: Any) -> str:
    """HTML, with alt text, that shows the animation at `path`.

    For an .mp4 this also writes the poster and the subtitles that the HTML names.
    """
    run, target = as_trace(trace), as_path(path)
    check_choice("suffix", target.suffix.lower(), (*MOVIE_SUFFIXES, ".html"))
    story = storyboard(run, Style.of(**style))
    if companions := export.check_companions(target, run.path, force):
        poster, subtitles = companions
        export.write_scene(story.poster, story.style, poster)
        export.write_story(lambda _: story, subtitles)
    # A size budget may have made the movie smaller than the style asks.
    return publish.snippet(story, target, stored_size(target) or story.style.pixels)


def replay(trace: Trace | StrPath, **style: Any) -> Replay:
    """The player, for a notebook."""
    from kviz.web import Replay

    return Replay(storyboard(as_trace(trace), Style.of(**style), every_step=True))


def save_plot(
    trace: Trace | StrPath,
    path: StrPath,
    at: int | str = "final",
    *,
    force: bool = False,
    **style: Any,
) -> Path:
    """Write one still as .png, .svg or .pdf. `at` is data, start, 3, 3:assign, final or truth."""
    narrator = narrator_of(as_trace(trace), Style.of(**style))
    target = check_output(path, STILL_SUFFIXES, narrator.trace.path, force=force)
    return export.write_scene(still(narrator, at), narrator.style, target)


def save_epsilon(
    trace: Trace | StrPath,
    path: StrPath,
    sqrt: bool = False,
    tol: float | None = None,
    *,
    force: bool = False,
    **style: Any,
) -> Path:
    """Write the epsilon plot as .png, .svg or .pdf."""
    run, look = as_trace(trace), Style.of(**style)
    target = check_output(path, STILL_SUFFIXES, run.path, force=force)
    return export.write_scene(epsilon_scene(run, look, sqrt, tol), look, target)


def save_frames(
    trace: Trace | StrPath,
    folder: StrPath,
    format: str = "png",
    *,
    per: str = "iteration",
    only: Only = None,
    force: bool = False,
    **style: Any,
) -> list[Path]:
    """Write a picture for each iteration (or `per="step"`), of the whole run or `only` of some."""
    check_choice("format", format, [suffix[1:] for suffix in STILL_SUFFIXES])
    target = check_folder(folder)
    narrator = narrator_of(as_trace(trace), Style.of(**style))
    scenes, run = stills(narrator, per, only), narrator.trace
    paths = [target / export.frame_name(scene, run.n_iter, per, f".{format}") for scene in scenes]
    for path in filter(Path.exists, paths):
        check_output(path, STILL_SUFFIXES, run.path, force=force, part=True)
    export.write_frames(scenes, narrator.style, paths)
    if only is None:
        remove_leftovers(export.other_frames(paths))
    return paths


def save_sheet(
    trace: Trace | StrPath,
    path: StrPath,
    *,
    per: str = "step",
    only: Only = None,
    slides: bool = False,
    force: bool = False,
    **style: Any,
) -> Path:
    """Write the steps as a grid on one page; with `slides`, as a PDF with one on each page."""
    narrator = narrator_of(as_trace(trace), Style.of(**style))
    suffixes = (".pdf",) if slides else STILL_SUFFIXES
    target = check_output(path, suffixes, narrator.trace.path, force=force)
    scenes = stills(narrator, per, only)
    if slides:
        export.write_slides(scenes, narrator.style, target)
    else:
        export.write_page(sheet_page(scenes, narrator.style), target)
    return target


def plot_step(
    trace: Trace | StrPath,
    iteration: int | str = "final",
    step: str = "update",
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw one step into `ax`, or into a new pyplot figure. Iteration 0 is the start."""
    narrator = narrator_of(as_trace(trace), Style.of(**style))
    return export.draw_scene(
        still(narrator, iteration, step), narrator.style, ax, narrator.trace.standardized
    )


def plot_epsilon(
    trace: Trace | StrPath,
    ax: Axes | None = None,
    sqrt: bool = False,
    tol: float | None = None,
    **style: Any,
) -> Axes:
    """Draw ε by iteration, and mark where it stops falling by `tol` (the run's, or else 1%)."""
    run, look = as_trace(trace), Style.of(**style)
    return export.draw_scene(epsilon_scene(run, look, sqrt, tol), look, ax, run.standardized)
