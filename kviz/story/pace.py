"""How long each scene lasts, and the moments at which frames are taken."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from kviz.errors import KvizError, Message, Option
from kviz.story.scene import Scene, Storyboard
from kviz.story.style import Style

LONGEST = 44.0  # seconds, unless the user sets the pace
MOST_FRAMES = 340  # at 25 a second; sites refuse GIFs of 350
FORWARD_FRAMES = 28
FORWARD_SECONDS = 3.4
_TOLD, _LEAST_TOLD = 8, 2  # iterations that come before a fast-forward
_LEAST_SKIPPED = 3
_FRAMES_PER_HOLD = 1.5  # that a scene takes besides its move, with rounding
_USUAL_FPS, _LEAST_MOVING_FRAMES = 25, 50

# (move, hold) of each step in the first iterations; the last pair serves for all later ones.
_STEP = ((0.9, 2.2), (0.7, 1.9), (0.55, 1.15), (0.4, 0.7), (0.32, 0.5), (0.24, 0.4))


class Moment(NamedTuple):
    scene: Scene
    t: float  # how far the scene's move has come, eased, from 0 to 1
    end: float  # the second at which this frame gives way to the next


def step_timing(i: int) -> tuple[float, float]:
    return _STEP[min(i, len(_STEP) - 1)]


def tail(n_iter: int, style: Style) -> range:
    """The iterations (from 0) to fast-forward through. The last is always told in full."""
    told = _TOLD
    if style.duration is not None:
        # A late iteration takes 1.3 s. A short animation also hurries, so it gives up fewer.
        seconds_each = 1.3 if style.duration > 40 else 4
        told = max(_LEAST_TOLD, round(told + (style.duration - LONGEST) / seconds_each))
    return range(told, n_iter - 1) if n_iter - 1 - told >= _LEAST_SKIPPED else range(0)


def in_order(
    iterations: range,
    told: Callable[[int], Iterable[Scene]],
    skipped: range,
    glimpse: Callable[[int, float], Scene],
    most: int = FORWARD_FRAMES,
) -> Iterator[Scene]:
    """The scenes that are `told` of each iteration, with a fast-forward in place of the `skipped`.

    That shows up to `most` of them, each as `glimpse(iteration, seconds)`.
    """
    for i in iterations:
        if i not in skipped:
            yield from told(i)
        elif i == skipped[0]:
            shown = np.linspace(skipped[0], skipped[-1], min(len(skipped), most))
            seconds = min(FORWARD_SECONDS, 1.6 + len(shown) / 8)  # at least time to read a caption
            yield from (glimpse(round(j), seconds / len(shown)) for j in shown)


def paced(story: Storyboard) -> Storyboard:
    """`story` stretched or squeezed to its style's pace, and to the limits on length."""
    scenes, style = story.scenes, story.style
    moving = sum(scene.move for scene in scenes)
    room = max(MOST_FRAMES - _FRAMES_PER_HOLD * len(scenes), _LEAST_MOVING_FRAMES) / _USUAL_FPS
    moves = min(1.0, room / moving) if moving else 1.0
    natural = sum(scene.move * moves + scene.hold for scene in scenes)
    seconds = style.duration or min(natural, LONGEST) / style.speed
    told = sum(scene.kind != "forward" for scene in scenes)
    if seconds * style.fps < told:
        raise KvizError(
            f"{seconds:.3g} s at {style.fps:g} frames a second cannot hold this run's {told} "
            "scenes.",
            Message(
                "Allow at least {:.1f} s, or raise {}.", told / style.fps + 0.05, Option("fps")
            ),
        )
    factor = seconds / natural
    timed = (replace(s, move=s.move * moves * factor, hold=s.hold * factor) for s in scenes)
    return replace(story, scenes=tuple(timed))


def ease(t: float) -> float:
    return t * t * (3 - 2 * t)


def moments(story: Storyboard, fps: float, stride: int = 1) -> Iterator[Moment]:
    """One moment for each picture. All but the last end on a tick of the frame clock.

    While things move, a picture lasts for `stride` ticks.
    """
    scenes = story.scenes
    total = max(round(story.seconds * fps), 1)
    owed = sum(scene.kind != "forward" for scene in scenes)
    tick = 0
    for scene, second in zip(scenes, accumulate(scene.seconds for scene in scenes)):
        # Every scene gets a frame, however short it is; only a fast-forward may skip some.
        due = scene.kind != "forward"
        owed -= due
        last = min(max(round(second * fps), tick + due), total - owed)
        if last > tick:
            steps = max(min(round(scene.move * fps), last - tick), 1)
            for step in range(stride, steps, stride):
                yield Moment(scene, ease(step / steps), (tick + step) / fps)
            yield Moment(scene, 1.0, story.seconds if last == total else last / fps)
            tick = last
