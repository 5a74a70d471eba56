"""The scenes that stand alone: one chosen moment, or a range of them. Iterations count from 1."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral

from kviz.errors import KvizError
from kviz.story.locales import sentences
from kviz.story.narrate.narrator import Narrator
from kviz.story.narrate.summary import stop_sentence
from kviz.story.scene import Scene
from kviz.words import check_choice, count


def still(narrator: Narrator, at: int | str, step: str = "update") -> Scene:
    """`at` is data, start, final, truth, an iteration (0 is the start), or one such as 3:assign."""
    check_choice("step", step, ("assign", "update"))
    named = {
        "data": narrator.bare,
        "start": narrator.start,
        "final": narrator.end,
        "truth": lambda: narrator.truth(alone=True),
    }
    text = str(at).strip().lower()
    if text in named:
        return named[text]()
    found = re.fullmatch(r"(-?\d{1,12})(?::(assign|update))?", text)
    if not found:
        raise KvizError(
            f"{at!r} is not a moment of the run.",
            "Choose data, start, final, truth, an iteration such as 3, or a step such as 3:assign.",
        )
    iteration, step = _checked(narrator, int(found[1])), found[2] or step
    if iteration == 0:
        return narrator.start()
    steps = narrator.trace.steps
    chosen = steps.of(iteration, step)
    scene = narrator.step(chosen, still=True)
    if chosen.index == len(steps) - 1:
        said = "" if narrator.trace.stop_reason == "converged" else scene.caption
        return replace(scene, caption=sentences(said, stop_sentence(narrator.trace)))
    return scene


def stills(narrator: Narrator, per: str, only: Iterable[int] | int | str | None) -> list[Scene]:
    """A scene for each iteration or each step, of the whole run or `only` of some iterations."""
    check_choice("per", per, ("iteration", "step"))
    steps = ("assign", "update") if per == "step" else ("update",)
    if only is None:
        only = range(per == "iteration", narrator.trace.n_iter + 1)
    iterations = _iterations(narrator, only)
    return [still(narrator, i, step) for i in iterations for step in (steps if i else steps[:1])]


def _iterations(narrator: Narrator, only: Iterable[int] | int | str) -> list[int]:
    if isinstance(only, str):
        only = [i for part in only.split(",") for i in _span(narrator, part)]
    chosen = sorted(
        {_checked(narrator, i) for i in (only if isinstance(only, Iterable) else [only])}
    )
    if not chosen:
        raise KvizError("No iteration was chosen.", f"Choose from 1 to {narrator.trace.n_iter}.")
    return chosen


def _span(narrator: Narrator, text: str) -> range:
    found = re.fullmatch(r"\s*(\d{1,12})\s*(?:(-|:|\.\.)\s*(\d{0,12}))?\s*", text)
    if not found:
        raise KvizError(f"{text!r} is not a range of iterations.", "Write one as 2-5, 3- or 1,4.")
    first = _checked(narrator, int(found[1]))
    last = int(found[3] or narrator.trace.n_iter) if found[2] else first
    if last < first:
        raise KvizError(f"The range {text!r} runs backwards.", f"Try {last}-{first}.")
    return range(first, _checked(narrator, last) + 1)


def _checked(narrator: Narrator, iteration: object) -> int:
    last = narrator.trace.n_iter
    if not isinstance(iteration, Integral) or not 0 <= int(iteration) <= last:
        raise KvizError(
            f"There is no iteration {iteration!r}: the run has {count(last, 'iteration')}.",
            f"Choose from 0, the start, to {last}.",
        )
    return int(iteration)
