"""The order in which a run is told."""

from __future__ import annotations

from collections.abc import Iterator

from kviz.story.narrate import captions
from kviz.story.narrate.lloyd import LloydNarrator
from kviz.story.narrate.narrator import Narrator
from kviz.story.pace import in_order, paced, tail
from kviz.story.scene import Scene, Storyboard
from kviz.story.style import Style
from kviz.story.view.view import View
from kviz.trace import Trace

NARRATORS: dict[str, type[Narrator]] = {"lloyd": LloydNarrator}  # by `trace.method`


def narrator_of(trace: Trace, style: Style, view: View | None = None) -> Narrator:
    return NARRATORS[trace.method](trace, style, view)


def storyboard(
    trace: Trace, style: Style, every_step: bool = False, view: View | None = None
) -> Storyboard:
    """A run's story. With `every_step`, for a reader who sets the pace, nothing is skipped."""
    narrator = narrator_of(trace, style, view)
    description = captions.description(trace, narrator.view.xlabel, narrator.view.ylabel)
    story = Storyboard(tuple(_scenes(narrator, every_step)), style, description)
    return story if every_step else paced(story)


def _scenes(narrator: Narrator, every_step: bool) -> Iterator[Scene]:
    trace = narrator.trace
    skipped = range(0) if every_step else tail(trace.n_iter, narrator.style)
    caption = captions.forward(trace, skipped) if skipped else ""
    yield from narrator.opening(every_step)
    yield from in_order(
        range(trace.n_iter),
        narrator.iteration,
        skipped,
        lambda i, hold: narrator.glimpse(i, caption, hold),
    )
    yield narrator.end()
    if trace.truth is not None:
        yield narrator.truth()
