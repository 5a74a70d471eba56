"""Two to four runs on the same data, side by side and in step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kviz import export, inputs
from kviz.errors import KvizError
from kviz.output import ANIMATION_SUFFIXES, StrPath, check_output
from kviz.story import pace
from kviz.story.narrate.charts import step_chart, step_curve
from kviz.story.narrate.storyboard import narrator_of
from kviz.story.panels import Curve, Panel, Scatter
from kviz.story.scene import Scene, Storyboard
from kviz.story.style import Style, items
from kviz.story.theme import INK, MUTED
from kviz.story.view.placing import make_view
from kviz.story.view.view import Measurements, View
from kviz.trace import Step, Trace
from kviz.trace.pairing import agreement
from kviz.words import count, distinct_numbers, listing, number

LETTERS = "ABCD"

_STARTS = {
    "random": "random start",
    "farthest": "farthest first",
    "partition": "random partition",
    "given": "given start",
    "external": "recorded elsewhere",
}


def compare(
    traces: Iterable[Trace | StrPath] | Mapping[str, Trace | StrPath],
    path: StrPath,
    *,
    names: Sequence[str] | str | None = None,
    max_size: int | str | None = None,
    force: bool = False,
    **style: Any,
) -> Path:
    """Animate the runs side by side as .gif, .mp4, .webp or .html. A dict's keys name them."""
    if isinstance(traces, Mapping):
        names, traces = names or list(map(str, traces)), traces.values()
    given = (
        list(traces) if isinstance(traces, Iterable) and not isinstance(traces, str) else [traces]
    )
    check_count(len(given))
    runs = [inputs.as_trace(trace) for trace in given]
    target = check_output(path, ANIMATION_SUFFIXES, *(run.path for run in runs), force=force)
    comparison = _Comparison(runs, _names(runs, names), Style.of(**style))
    return export.write_story(comparison.storyboard, target, max_size)


def check_count(runs: int, remedy: str = "Give that many traces.") -> None:
    if not 2 <= runs <= len(LETTERS):
        raise KvizError(
            f"A comparison takes 2 to {len(LETTERS)} runs, not {runs}.",
            remedy,
        )


class _Comparison:
    def __init__(self, runs: list[Trace], names: list[str], style: Style) -> None:
        _check_same_data(runs)
        self.runs, self.names, self.style = runs, names, style
        first, *others = (narrator_of(r, style, view) for r, view in zip(runs, _views(runs, style)))
        self.narrators = [first, *(other.coloured_like(first) for other in others)]
        longest = max(runs, key=lambda run: run.n_iter)
        self.steps, self.longest = longest.steps, longest.n_iter  # which all the runs keep to
        self.comparable = len({(run.metric, run.standardized) for run in runs}) == 1
        self.curves = [
            replace(step_curve(run), name=LETTERS[i], role=(INK, MUTED)[i % 2], dashed=i >= 2)
            for i, run in enumerate(runs)
        ]

    def storyboard(self, every_step: bool) -> Storyboard:
        scenes = tuple(
            self._scenes(range(0) if every_step else pace.tail(self.longest, self.style))
        )
        runs = "; ".join(f"{letter}, {name}" for letter, name in zip(LETTERS, self.names))
        about = f"Runs of k-means side by side: {runs}. {self._verdict()}"
        story = Storyboard(scenes, self.style, about)
        return story if every_step else pace.paced(story)

    def _scenes(self, skipped: range) -> Iterator[Scene]:
        points = count(len(self.runs[0].points), "point")
        opening = f"{len(self.runs)} runs on the same {points}, each with its starting centroids."
        starts = [narrator.start().panels[0] for narrator in self.narrators]
        yield self._scene("start", self.steps[0], opening, starts, hold=3.0)
        if self.style.quiz:
            asked = "end with the lowest ε" if self.comparable else "find the better clusters"
            question = f"What happens next? Which run will {asked}?"
            yield self._scene("question", self.steps[0], question, starts, hold=4.0)
        yield from pace.in_order(
            range(self.longest),
            lambda i: map(self._step, self.steps.during(i + 1)),
            skipped,
            lambda i, hold: self._glimpse(i, skipped, hold),
        )
        ending = self._scene(
            "end", self.steps[-1], self._verdict(), self._after(self.longest), hold=5
        )
        yield replace(ending, title="The results")
        if all(run.truth for run in self.runs):
            yield self._against_classes(ending)

    def _against_classes(self, ending: Scene) -> Scene:
        found = [agreement(run) for run in self.runs]
        panels = tuple(
            replace(panel, status=f"{each.agreeing:,} of {each.known:,} agree")
            for panel, each in zip(ending.panels, found)
            if isinstance(panel, Scatter)
        )
        shares = listing(f"{each.share} in {letter}" for letter, each in zip(LETTERS, found))
        caption = f"Pairing the known classes with clusters one to one, the points agree: {shares}."
        return replace(
            ending, kind="truth", title="Clusters and classes", caption=caption, panels=panels
        )

    def _glimpse(self, i: int, skipped: range, hold: float) -> Scene:
        caption = f"Fast-forward through iterations {skipped[0] + 1:,} to {skipped[-1] + 1:,}."
        last = self.steps.during(i + 1)[-1]
        return self._scene("forward", last, caption, self._after(i), hold=hold)

    def _step(self, step: Step) -> Scene:
        kind, i = step.kind, step.iteration - 1
        panels: list[Panel] = [*self._after(i)]
        going = [index for index, run in enumerate(self.runs) if i < run.n_iter]
        moves = False
        for index in going:
            scene = self.narrators[index].step(self.runs[index].steps[step.index])
            panels[index], moves = scene.panels[0], moves or scene.move > 0
        if kind == "update":
            caption = _update_caption({LETTERS[index]: self.runs[index] for index in going}, i)
        elif i == 0:
            caption = "Assign: every point joins its nearest centroid."
        elif not any(self.runs[index].switched[i] for index in going):
            caption = "Assign: no point switches."
        else:
            switches = (f"{self.runs[index].switched[i]:,} in {LETTERS[index]}" for index in going)
            caption = f"Assign: points switch to a nearer centroid, {listing(switches)}."
        move, hold = pace.step_timing(i)
        return self._scene(kind, step, caption, panels, move=move if moves else 0, hold=hold)

    def _after(self, i: int) -> list[Scatter]:
        return [narrator.after(min(i, narrator.trace.n_iter - 1)) for narrator in self.narrators]

    def _scene(
        self,
        kind: str,
        step: Step,
        caption: str,
        panels: Sequence[Any],
        move: float = 0,
        hold: float = 0,
    ) -> Scene:
        """The scene once `step` is done, in each run that has come so far."""
        curves = [replace(curve, reached=min(step.index, len(curve.x))) for curve in self.curves]
        shown = tuple(
            replace(panel, heading=f"{curve.name}  {name}", status=_status(run, curve))
            for panel, name, run, curve in zip(panels, self.names, self.runs, curves)
        )
        charted = self.comparable and self.style.shows("chart")
        side = (step_chart(curves, self.runs[0].metric, self.style),) if charted else ()
        iteration = step.iteration
        title = f"Iteration {iteration:,}" if iteration else "Start"
        about = count(len(self.runs[0].points), "point"), *self.narrators[0].view.notes
        if all(run.standardized for run in self.runs):
            about += ("standardized",)
        return Scene(kind, title, caption, shown, side, about, iteration, move, hold)

    def _verdict(self) -> str:
        if not self.comparable:
            return "The runs measure ε in different ways, so compare clusters, not costs."
        costs = [float(run.epsilon[-1]) for run in self.runs]
        lowest = [i for i, cost in enumerate(costs) if cost <= min(costs) * (1 + 1e-12)]
        if len(lowest) == len(costs):
            lengths = listing(
                f"{run.n_iter:,} in {letter}" for letter, run in zip(LETTERS, self.runs)
            )
            return f"Every run ends with ε = {number(costs[0], 4)}. Iterations taken: {lengths}."
        texts = distinct_numbers(costs)
        others = listing(
            f"{text} in {LETTERS[i]}" for i, text in enumerate(texts) if i not in lowest
        )
        winners = f"{listing(LETTERS[i] for i in lowest)} {'ends' if len(lowest) == 1 else 'end'}"
        caveat = " More clusters nearly always lower ε." * (len({r.k for r in self.runs}) > 1)
        return f"{winners} with the lowest ε, {texts[lowest[0]]}, against {others}.{caveat}"


def _update_caption(runs: Mapping[str, Trace], i: int) -> str:
    """What the centroids do, and in which runs where they differ."""
    groups: dict[str, list[str]] = {}
    for letter, run in runs.items():
        moved = (run.centroids[i] != run.centroids[i + 1]).any()
        if run.stop_reason == "external":
            motion = "move as recorded" if moved else "stay put"
        elif any(event.iteration == i for event in run.empty_clusters):
            motion = "move, and refill the empty clusters"
        else:
            motion = "move to their points’ centres" if moved else "stay at their points’ centres"
        groups.setdefault(motion, []).append(letter)
    parts = (f"{motion} in {listing(letters)}" for motion, letters in groups.items())
    return f"Update: centroids {'; '.join(parts if len(groups) > 1 else groups)}."


def _views(runs: list[Trace], style: Style) -> list[View]:
    """Raw and standardized runs would have different PCA planes, so all take a standardized one."""
    lead = max(runs, key=lambda run: run.standardized)
    views = []
    for run in runs:
        flat = len(run.columns) <= 2 or style.axes is not None
        if flat or run.standardized == lead.standardized or run.metric == "cosine":
            views.append(make_view(Measurements.of(run), run.centroids, style))
        else:
            centroids = (run.centroids - lead.offset) / lead.scale
            plane = make_view(replace(Measurements.of(lead), metric=run.metric), centroids, style)
            views.append(replace(plane, data=Measurements.of(run), centroids=run.centroids))
    return views


def _status(run: Trace, curve: Curve) -> str:
    if not (reached := curve.reached):
        return ""
    cost = f"ε = {number(curve.y[reached - 1], 4)}"
    if reached < len(curve.x):
        return cost
    ending = "converged" if run.stop_reason == "converged" else "stopped"
    return f"{cost} · {ending} after {run.n_iter:,}"


def _names(runs: list[Trace], given: Sequence[str] | str | None) -> list[str]:
    """The user's names, or else what sets each run apart."""
    if given is not None:
        if len(names := items(given)) != len(runs):
            raise KvizError(
                f"There are {len(runs)} runs but {count(len(names), 'name')}.", "Give one for each."
            )
        return [str(name) for name in names]
    traits = [
        [f"k = {run.k}" for run in runs],
        [_STARTS.get(run.init, run.init) for run in runs],
        [run.metric.capitalize() for run in runs],
        ["standardized" if run.standardized else "raw" for run in runs],
        ["" if run.init in ("given", "external") else f"seed {run.seed}" for run in runs],
    ]
    telling = [trait for trait in traits if len(set(trait) - {""}) > 1] or traits[1:2]
    return [", ".join(filter(None, parts)) for parts in zip(*telling)]


def _check_same_data(runs: list[Trace]) -> None:
    first = runs[0].to_data_units(runs[0].points)
    slack = 1e-9 * np.ptp(first, axis=0) + 1e-14 * np.abs(first).max(axis=0)
    for letter, run in zip(LETTERS[1:], runs[1:]):
        if run.points.shape != first.shape:
            shapes = ["{:,} × {}".format(*points.shape) for points in (first, run.points)]
            how = f"A has {shapes[0]} values and {letter} has {shapes[1]}"
        elif (np.abs(run.to_data_units(run.points) - first) > slack).any():
            how = f"the points of A and {letter} differ"
        else:
            continue
        raise KvizError(f"These runs are on different data: {how}.", "Record them from one source.")
