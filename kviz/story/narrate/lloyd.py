"""The scenes of Lloyd's algorithm. Iterations and picks count from 0, as in a trace's arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from kviz.story.colouring import BorderSweep, Colouring, OutwardSpread
from kviz.story.locales import phrase
from kviz.story.narrate import captions
from kviz.story.narrate.examples import first_distances, first_guides, first_spokes
from kviz.story.narrate.narrator import Narrator
from kviz.story.overlays.background import Regions, Rings
from kviz.story.overlays.base import Overlay
from kviz.story.overlays.explanations import Guides
from kviz.story.pace import step_timing
from kviz.story.panels import AlgorithmLine, Scatter
from kviz.story.scene import Scene
from kviz.trace import METRICS, Step

MOST_PICKS = 24  # that an animation shows one by one
MOST_RINGS = 400  # more would hide the points that they ring
QUIZZED = 3  # iterations, besides the last

_START, _ASSIGN, _UPDATE = range(3)  # lines of the algorithm


class LloydNarrator(Narrator):
    def algorithm(self) -> tuple[AlgorithmLine, ...]:
        return captions.recipe(self.trace)

    def opening(self, every_step: bool) -> Iterator[Scene]:
        trace = self.trace
        yield self.data()
        if self.style.shows("why") and trace.k > 1 and trace.init in ("k-means++", "farthest"):
            yield from map(self.pick, range(trace.k if every_step else min(trace.k, MOST_PICKS)))
        yield self.start()

    def iteration(self, i: int) -> Iterator[Scene]:
        """The first iteration is explained, and a quiz asks before the first few and the last."""
        trace, (assign, update) = self.trace, self.trace.steps.during(i + 1)
        quizzed = self.style.quiz and (i < QUIZZED or i == trace.n_iter - 1)
        why = i == 0 and self.style.shows("why")
        if quizzed:
            yield self.question(assign)
        if why and trace.k > 1:
            yield self.measure(assign)
        yield self.assign(assign)
        if quizzed:
            yield self.question(update)
        why = why and trace.stop_reason != "external"  # those may not go to the centre at all
        if why:
            yield self.gather(update)
        yield self.update(update, why=why)

    def step(self, step: Step, still: bool = False) -> Scene:
        return self.assign(step) if step.kind == "assign" else self.update(step, still=still)

    def after(self, i: int) -> Scatter:
        return self._scatter(self.clusters(i), (i + 1, i + 1), regions=(i, i))

    def pick(self, j: int) -> Scene:
        """The start's pick `j`, after which the points are weighted for the next."""
        trace, weighed = self.trace, self.trace.init == "k-means++"
        overlays = self.shown(self.centroid_overlays(0, 0, picked=j + 1))
        scatter = Scatter(self.view, overlays=overlays, state=0)
        if weighed:
            scatter = replace(scatter, weights=(self._weights[j], self._weights[j + 1]))
        title = phrase("title.plus_plus" if weighed else "title.farthest")
        # Two picks are explained, two more are shown, and the rest take three seconds in all.
        move, hold = (0.6, 2.4) if j < 2 else (0, 1.2) if j < 4 else (0, min(0.4, 3 / trace.k))
        caption, move = captions.pick(trace, j), move if weighed else 0
        return self.scene("pick", title, caption, scatter, _START, move=move, hold=hold)

    def start(self) -> Scene:
        caption = captions.start(self.trace, self.view.off_plot)
        scatter = self._before_assign(0)
        return self.scene("start", phrase("title.start"), caption, scatter, _START, hold=2.0)

    def measure(self, step: Step) -> Scene:
        distances, tied = first_distances(self.trace, self.view)
        scatter = self._before_assign(0)
        scatter = replace(scatter, overlays=(*scatter.overlays, distances))
        nearest = distances.nearest
        caption = captions.measure(self.trace, nearest, distances.texts[nearest], tied)
        return self.step_scene(
            "measure", step, caption, scatter, _ASSIGN, done=False, move=0.5, hold=3.3
        )

    def assign(self, step: Step) -> Scene:
        trace, i = self.trace, step.iteration - 1
        last, now = max(i - 1, 0), self.clusters(i)
        rings = [Rings(trace.switches(i)[0])] if i and 0 < step.switched <= MOST_RINGS else []
        scatter = self._scatter(now, (i, i), (last, i), rings)
        if i:
            sweep = BorderSweep(
                trace.centroids[last], step.centroids, METRICS[trace.metric].distances
            )
            scatter = replace(scatter, colourings=(self.clusters(last), now), change=sweep)
        else:
            spread = OutwardSpread(self.view.track[0])
            scatter = replace(scatter, colourings=(self._dealt, now), change=spread)
        move, hold = self._timing(i, moves=i == 0 or self._moves(last))
        caption = captions.assign(trace, i)
        return self.step_scene("assign", step, caption, scatter, _ASSIGN, move=move, hold=hold)

    def gather(self, step: Step) -> Scene:
        pulls = self._pulls(state=0)
        scatter = self._scatter(self.clusters(0), (0, 0), (0, 0), pulls)
        caption = captions.gather(self.trace, guides=isinstance(pulls[0], Guides))
        return self.step_scene("gather", step, caption, scatter, _UPDATE, done=False, hold=2.8)

    def update(self, step: Step, why: bool = False, still: bool = False) -> Scene:
        """With `why`, lines tie points to their centroids. A `still` shows the move by arrows."""
        trace, i = self.trace, step.iteration - 1
        refills = [event.point for event in trace.empty_clusters if event.iteration == i]
        extras: list[Overlay] = [Rings(np.array(refills))] if refills else []
        if why:
            extras += self._pulls(state=1)
        scatter = self._scatter(self.clusters(i), (i, i + 1), (i, i), extras, arrows=still)
        move, hold = self._timing(i, moves=self._moves(i))
        caption = captions.update(trace, i)
        return self.step_scene("update", step, caption, scatter, _UPDATE, move=move, hold=hold)

    def question(self, step: Step) -> Scene:
        """The picture just before a step, with a question about it."""
        i = step.iteration - 1
        if step.kind == "assign":
            scatter, line = self._before_assign(i), _ASSIGN
        else:
            scatter, line = self._scatter(self.clusters(i), (i, i), (i, i)), _UPDATE
        caption = captions.question(self.trace, i, step.kind)
        return self.step_scene("question", step, caption, scatter, line, done=False, hold=3.0)

    def _before_assign(self, i: int) -> Scatter:
        return self.after(i - 1) if i else self._scatter(self._dealt, (0, 0))

    def _scatter(
        self,
        colouring: Colouring | None,
        centroids: tuple[int, int],
        regions: tuple[int, int] | None = None,
        extras: Sequence[Overlay] = (),
        arrows: bool = False,
    ) -> Scatter:
        """`centroids` and `regions` each go from one state of `trace.centroids` to another."""
        states = self.trace.centroids
        overlays = [*extras, *self.centroid_overlays(*centroids, arrows=arrows)]
        if regions is not None and self.view.kind != "projection":
            start, end = regions
            overlays.insert(0, Regions(states[start], None if start == end else states[end]))
        return Scatter(self.view, (colouring, colouring), self.shown(overlays), state=centroids[1])

    def _pulls(self, state: int) -> list[Overlay]:
        """Guides to the first centres, and spokes that follow the centroids to `state`."""
        spokes = first_spokes(self.trace, self.view, state)
        guides = first_guides(self.trace, self.view)
        return [guides, spokes] if guides else [spokes]

    @cached_property
    def _dealt(self) -> Colouring | None:
        """The groups of a random partition."""
        labels = self.trace.start_labels
        return None if labels is None else Colouring([labels], 0, self.view.colour_ids)

    @cached_property
    def _weights(self) -> list[partial[np.ndarray] | None]:
        """What weighs the points for each pick of k-means++. All are alike before and after."""
        return [None, *(partial(self.trace.pick_weights, j) for j in range(1, self.trace.k)), None]

    def _moves(self, i: int) -> bool:
        return bool((self.view.track[i] != self.view.track[i + 1]).any())

    def _timing(self, i: int, moves: bool) -> tuple[float, float]:
        """Seconds to move and to hold. An empty cluster, and the last iteration, take longer."""
        move, hold = step_timing(i)
        if not self.trace.sizes[i].all():
            move, hold = max(move, 0.7), max(hold, 2.8)
        elif i == self.trace.n_iter - 1:
            hold = max(hold, 1.5)
        return move if moves else 0, hold
