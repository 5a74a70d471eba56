"""The order in which a run is told."""

from __future__ import annotations

from collections.abc import Iterator

from kviz.story.narrate import captions
from kviz.story.narrate.lloyd import Script
from kviz.story.pace import paced, tail
from kviz.story.scene import Scene, Storyboard
from kviz.story.style import Style
from kviz.story.view.view import View
from kviz.trace import Trace

QUIZZED = 3  # iterations, besides the last
MOST_PICKS = 24


def storyboard(
    trace: Trace, style: Style, every_step: bool = False, view: View | None = None
) -> Storyboard:
    """A run's story. With `every_step`, for a reader who sets the pace, nothing is skipped."""
    script = Script(trace, style, view=view)
    skipped = range(0) if every_step else tail(trace.n_iter, style)
    scenes = tuple(_scenes(script, skipped, every_step))
    description = captions.description(trace, script.view.xlabel, script.view.ylabel)
    story = Storyboard(scenes, style, description)
    return story if every_step else paced(story)


def _scenes(script: Script, skipped: range, every_step: bool) -> Iterator[Scene]:
    trace, style = script.trace, script.style
    why = style.shows("why")
    yield script.data()
    if why and trace.k > 1 and trace.init in ("k-means++", "farthest"):
        yield from map(script.pick, range(trace.k if every_step else min(trace.k, MOST_PICKS)))
    yield script.start()

    for i in range(trace.n_iter):
        if i in skipped:
            if i == skipped[0]:
                yield from script.forward(skipped)
            continue
        quizzed = style.quiz and (i < QUIZZED or i == trace.n_iter - 1)
        if quizzed:
            yield script.question(i, "assign")
        if i == 0 and why and trace.k > 1:
            yield script.measure()
        yield script.assign(i)
        if quizzed:
            yield script.question(i, "update")
        explained = i == 0 and why and trace.stop_reason != "external"
        if explained:
            yield script.gather()
        yield script.update(i, why=explained)

    yield script.end()
    if trace.truth is not None:
        yield script.truth()
