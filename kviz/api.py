"""The public functions: each joins the stages, and picks its output by the file's suffix."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kviz import data as sources
from kviz import kmeans
from kviz.data import Dataset
from kviz.data.account import surprises
from kviz.errors import DataWarning, KvizError, warn
from kviz.keywords import check_keywords, keywords_of
from kviz.kmeans import Trace
from kviz.output import (
    SIGNATURE_BYTES,
    StrPath,
    as_path,
    check_folder,
    check_output,
    remove_leftovers,
    write_text,
)
from kviz.render import pictures
from kviz.render.compose import Composer
from kviz.render.movie import MOVIE_SUFFIXES, parse_budget, stored_size, write_movie
from kviz.render.pictures import STILL_SUFFIXES
from kviz.render.sheet import sheet_page
from kviz.story import publish
from kviz.story.charts import epsilon_scene
from kviz.story.scene import Scene, Storyboard
from kviz.story.script import Script
from kviz.story.stills import still, stills
from kviz.story.storyboard import storyboard
from kviz.story.style import Style
from kviz.words import check_choice, file_size

if TYPE_CHECKING:
    from collections.abc import Callable

    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from kviz.web import Replay

ANIMATION_SUFFIXES = (*MOVIE_SUFFIXES, ".html", ".vtt")
READ_OPTIONS = tuple(keywords_of(sources.read))

Only = Iterable[int] | int | str | None


def record(
    data: Any,
    k: int | None = None,
    *,
    init: str | ArrayLike = "random",
    seed: int = 0,
    metric: str = "euclidean",
    standardize: bool = False,
    n_init: int = 1,
    tol: float = 0.0,
    max_iter: int = 300,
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
    check_keywords(reading, [*keywords_of(record), *READ_OPTIONS])
    dataset = read(data, columns=columns, exclude=exclude, truth=truth, **reading)
    advise_on_scale(data, dataset, standardize)
    return kmeans.run(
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


def read(data: Any, **options: Any) -> Dataset:
    """Any source as a Dataset, with a warning of anything unexpected. A trace gives its points."""
    check_keywords(options, READ_OPTIONS)
    defaults = sources.read.__kwdefaults__ or {}
    given = [name.replace("_", "-") for name in options if options[name] is not defaults[name]]
    if given and (is_trace(data) or isinstance(data, Dataset)):
        raise KvizError(f"These points have been read already, so leave out --{given[0]}.")
    if isinstance(data, Dataset):
        return data
    if is_trace(data):
        trace = as_trace(data)
        points = trace.to_data_units(trace.points) if trace.standardized else trace.points
        about = trace.account, trace.name, trace.truth, trace.k, trace.path, trace.source
        return Dataset(points, trace.columns, trace.rows, *about, trace.join_caveat)
    dataset = sources.read(data, **options)
    if lines := surprises(dataset.account):
        warn("\n".join(lines), DataWarning)
    return dataset


def advise_on_scale(source: Any, dataset: Dataset, standardize: bool) -> None:
    """Warn if one column of a table decides the clusters. Bare numbers are taken as meant."""
    if standardize or isinstance(source, np.ndarray | list | tuple | Dataset | Trace):
        return
    if advice := sources.scale_note(dataset.points, dataset.columns):
        warn(advice, DataWarning)


def read_apart(
    data: Any, options: dict[str, Any], taker: Callable[..., Any] | None = None
) -> tuple[Dataset, dict[str, Any]]:
    """`data` read with those `options` that concern reading, and the others, meant for `taker`."""
    if taker:
        check_keywords(options, [*keywords_of(taker), *READ_OPTIONS])
    reading = {name: options[name] for name in READ_OPTIONS if name in options}
    rest = {name: value for name, value in options.items() if name not in reading}
    if is_trace(data):
        data = as_trace(data)
        rest = {"metric": data.metric, "standardize": data.standardized} | rest
    dataset = read(data, **reading)
    if taker:
        advise_on_scale(data, dataset, rest.get("standardize", False))
    return dataset, rest


def is_trace(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return Path(source).suffix.lower() == ".npz" if is_path else isinstance(source, Trace)


def as_trace(source: Trace | StrPath) -> Trace:
    if not is_trace(source):
        raise KvizError(
            f"This needs a trace, not {type(source).__name__!r} data. "
            "Make one with kviz.record(data, k=3)."
        )
    return source if isinstance(source, Trace) else kmeans.load(source)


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
    return tell(lambda every_step: storyboard(run, look, every_step), target, max_size)


def tell(
    story: Callable[[bool], Storyboard], target: Path, max_size: int | str | None = None
) -> Path:
    """Write any story to a checked path. `story(True)` has every step, for the player."""
    budget, suffix = parse_budget(max_size), target.suffix.lower()
    if suffix == ".vtt":
        write_text(target, publish.subtitles(story(False)))
    elif suffix == ".html":
        from kviz.web import html_page

        page = html_page(story(True))
        if budget is not None and (size := len(page.encode()) + SIGNATURE_BYTES) > budget:
            raise KvizError(
                f"'{target}' cannot fit in {file_size(budget)}: the player takes "
                f"{file_size(size)}. Allow more, or use fewer points."
            )
        write_text(target, page)
    else:
        write_movie(story(False), target, budget)
    return target


def snippet(trace: Trace | StrPath, path: StrPath, *, force: bool = False, **style: Any) -> str:
    """HTML, with alt text, that shows the animation at `path`.

    For an .mp4 this also writes the poster and the subtitles that the HTML names.
    """
    run, target = as_trace(trace), as_path(path)
    check_choice("suffix", target.suffix.lower(), (*MOVIE_SUFFIXES, ".html"))
    story = storyboard(run, Style.of(**style))
    if companions := check_companions(target, run.path, force):
        poster, subtitles = companions
        save_scene(story.poster, story.style, poster)
        tell(lambda _: story, subtitles)
    # A size budget may have made the movie smaller than the style asks.
    return publish.snippet(story, target, stored_size(target) or story.style.pixels)


def check_companions(movie: Path, source: str | None, force: bool) -> list[Path]:
    """The files that `snippet` writes beside `movie`."""
    paths = publish.companions(movie) if movie.suffix.lower() == ".mp4" else ()
    return [check_output(path, [path.suffix], source, force=force) for path in paths]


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
    script = Script(as_trace(trace), Style.of(**style))
    target = check_output(path, STILL_SUFFIXES, script.trace.path, force=force)
    return save_scene(still(script, at), script.style, target)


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
    return save_scene(epsilon_scene(run, look, sqrt, tol), look, target)


def save_scene(scene: Scene, style: Style, target: Path) -> Path:
    """Write any scene to a checked path."""
    pictures.write_picture(Composer(style).page(scene), target)
    return target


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
    script = Script(as_trace(trace), Style.of(**style))
    scenes, run = stills(script, per, only), script.trace
    paths = [target / pictures.frame_name(scene, run.n_iter, per, f".{format}") for scene in scenes]
    for path in filter(Path.exists, paths):
        check_output(path, STILL_SUFFIXES, run.path, force=force, part=True)
    pictures.write_frames(scenes, script.style, paths)
    if only is None:
        remove_leftovers(pictures.other_frames(paths))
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
    script = Script(as_trace(trace), Style.of(**style))
    suffixes = (".pdf",) if slides else STILL_SUFFIXES
    target = check_output(path, suffixes, script.trace.path, force=force)
    scenes = stills(script, per, only)
    if slides:
        pictures.write_slides(scenes, script.style, target)
    else:
        pictures.write_picture(sheet_page(scenes, script.style), target)
    return target


def plot_step(
    trace: Trace | StrPath,
    iteration: int | str = "final",
    step: str = "update",
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw one step into `ax`, or into a new pyplot figure. Iteration 0 is the start."""
    script = Script(as_trace(trace), Style.of(**style))
    return plot_scene(still(script, iteration, step), script.style, ax)


def plot_epsilon(
    trace: Trace | StrPath,
    ax: Axes | None = None,
    sqrt: bool = False,
    tol: float | None = None,
    **style: Any,
) -> Axes:
    """Draw ε by iteration, and mark where it stops falling by `tol` (the run's, or else 1%)."""
    look = Style.of(**style)
    return plot_scene(epsilon_scene(as_trace(trace), look, sqrt, tol), look, ax)


def plot_scene(scene: Scene, style: Style, ax: Axes | None) -> Axes:
    from kviz.render.embed import draw_into

    return draw_into(ax, scene, style)
