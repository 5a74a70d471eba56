"""Every scene that one run can give. Iterations and picks count from 0 here."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from kviz.errors import KvizError
from kviz.story.narrate import captions
from kviz.story.narrate.charts import step_chart, step_curve, subtitle
from kviz.story.narrate.measure import first_measure
from kviz.story.pace import glimpses, step_timing
from kviz.story.panels import Colouring, Indices, Panel, Recipe, Scatter
from kviz.story.scene import Scene
from kviz.story.style import Style
from kviz.story.view.view import View, make_view
from kviz.trace import Trace
from kviz.words import count

MOST_RINGS = 400  # more would hide the points that they ring
MOST_SPOKES = 90  # half as many among over 1,000 points, where they would only thicken the crowd
MOST_GUIDED = 8  # clusters


class Script:
    def __init__(
        self, trace: Trace, style: Style, like: View | None = None, view: View | None = None
    ) -> None:
        """Clusters take the colours of their counterparts in `like`, a run on the same points."""
        self.trace, self.style = trace, style
        self.view = view or make_view(trace, style)
        if like:
            self.view = self.view.coloured_like(like, len(style.look.hues))
        self._curve = step_curve(trace)
        self._chart = step_chart([self._curve], trace.metric, style)
        self._recipe = captions.recipe(trace)
        self._dealt: Colouring = None if trace.start_labels is None else "deal"

    def data(self) -> Scene:
        scatter = Scatter(self.view)
        return self._scene("data", "The data", captions.data(self.trace), scatter, None, hold=1.8)

    def bare(self) -> Scene:
        """The data with no word of the run."""
        caption = f"{count(len(self.trace.points), 'point')}, before any clustering."
        about = subtitle(self.trace, self.view.note, with_k=False)
        return replace(self.data(), caption=caption, side=(), subtitle=about)

    def pick(self, j: int) -> Scene:
        """The start's pick `j`, after which the points are weighted for the next."""
        weighed = self.trace.init == "k-means++"
        weights = (j or None, j + 1 if j + 1 < self.trace.k else None) if weighed else (None, None)
        scatter = self._scatter((None, None), (0, 0), None, picked=j + 1, weights=weights)
        title = "Start: k-means++" if weighed else "Start: farthest first"
        move, hold = (0.6, 2.4) if j < 2 else (0, 1.2) if j < 4 else (0, min(0.4, 3 / self.trace.k))
        caption = captions.pick(self.trace, j)
        return self._scene("pick", title, caption, scatter, 0, move=move * weighed, hold=hold)

    def start(self) -> Scene:
        scatter = self._scatter((self._dealt, self._dealt), (0, 0), None)
        caption = captions.start(self.trace, self.view.off_plot)
        return self._scene("start", "Start", caption, scatter, 0, hold=2.0)

    def measure(self) -> Scene:
        measure = first_measure(self.view)
        scatter = self._scatter((self._dealt, self._dealt), (0, 0), None, measure=measure)
        caption = captions.measure(
            self.trace, measure.nearest, measure.texts[measure.nearest], measure.tied
        )
        return self._step("measure", 0, caption, scatter, 1, reached=0, move=0.5, hold=3.3)

    def assign(self, i: int) -> Scene:
        trace = self.trace
        before = max(i - 1, 0)
        rings = trace.switches(i)[0] if i and 0 < trace.switched[i] <= MOST_RINGS else None
        colouring = (i - 1 if i else self._dealt, i)
        scatter = self._scatter(colouring, (i, i), (before, i), rings=self._rings(rings))
        move, hold = self._timing(i, moves=i == 0 or self._moves(before))
        caption = captions.assign(trace, i)
        return self._step("assign", i, caption, scatter, 1, 2 * i + 1, move=move, hold=hold)

    def gather(self) -> Scene:
        scatter = self._scatter((0, 0), (0, 0), (0, 0), **self._why())
        caption = captions.gather(self.trace, scatter.guides)
        return self._step("gather", 0, caption, scatter, 2, reached=1, hold=2.8)

    def update(self, i: int, why: bool = False, still: bool = False) -> Scene:
        """With `why`, lines tie points to their centroids. A `still` shows the move by arrows."""
        trace = self.trace
        refills = [event.point for event in trace.empty_clusters if event.iteration == i]
        scatter = self._scatter(
            (i, i),
            (i, i + 1),
            (i, i),
            rings=self._rings(np.array(refills) if refills else None),
            arrows=still and self.style.shows("arrows"),
            **(self._why() if why else {}),
        )
        move, hold = self._timing(i, moves=self._moves(i))
        caption = captions.update(trace, i)
        return self._step("update", i, caption, scatter, 2, 2 * i + 2, move=move, hold=hold)

    def question(self, i: int, step: str) -> Scene:
        """The picture just before a step, with a question about it."""
        if step == "update":
            scatter, line, reached = self._scatter((i, i), (i, i), (i, i)), 2, 2 * i + 1
        elif i:
            scatter, line, reached = self._scatter((i - 1, i - 1), (i, i), (i - 1, i - 1)), 1, 2 * i
        else:
            scatter, line, reached = self._scatter((self._dealt, self._dealt), (0, 0), None), 1, 0
        caption = captions.question(self.trace, i, step)
        return self._step("question", i, caption, scatter, line, reached, hold=3.0)

    def forward(self, skipped: range) -> list[Scene]:
        """Glimpses of the `skipped` iterations, under one caption."""
        caption = captions.forward(self.trace, skipped)
        return [
            self._step("forward", i, caption, self.after(i), 3, 2 * i + 2, hold=hold)
            for i, hold in glimpses(skipped)
        ]

    def after(self, i: int) -> Scatter:
        """Where things stand when iteration `i` is over."""
        return self._scatter((i, i), (i + 1, i + 1), (i, i))

    def end(self) -> Scene:
        trace = self.trace
        title = "Converged" if trace.stop_reason == "converged" else "Stopped"
        scatter = self.after(trace.n_iter - 1)
        scene = self._scene("end", title, captions.end(trace), scatter, 3, 2 * trace.n_iter, hold=4)
        return replace(scene, iteration=trace.n_iter)

    def truth(self, alone: bool = False) -> Scene:
        """The known classes, beside the clusters found unless `alone`."""
        trace, view, truth = self.trace, self.view, self.trace.truth
        if truth is None:
            raise KvizError("This run has no known classes. Name their column with --truth.")
        slots = view.slots_for(view.class_clusters, len(self.style.look.hues))
        legend = tuple(zip(truth.classes, slots.tolist()))
        classes = Scatter(view, ("truth", "truth"), legend=legend)
        if alone:
            caption = f"The column “{truth.column}” holds {count(len(legend), 'class', 'classes')}."
            panels: tuple[Panel, ...] = (classes,)
        else:
            caption = captions.truth(trace)
            found = replace(self.after(trace.n_iter - 1), trails=False, heading="Clusters found")
            panels = (found, replace(classes, heading=f"Known classes: {truth.column}"))
        title = "Known classes" if alone else "Clusters and classes"
        about = subtitle(trace, view.note, with_k=not alone)
        return Scene("truth", title, caption, panels, (), about, trace.n_iter, hold=4.5)

    def _scatter(
        self,
        colouring: tuple[Colouring, Colouring],
        centroids: tuple[int, int],
        regions: tuple[int, int] | None,
        **extras: Any,
    ) -> Scatter:
        shows = self.style.shows
        tinted = regions if shows("regions") and self.view.kind != "projection" else None
        overlays: dict[str, Any] = {"trails": shows("trails"), "numbers": shows("numbers")}
        return Scatter(self.view, colouring, centroids, tinted, **overlays, **extras)

    def _rings(self, points: Indices | None) -> Indices | None:
        return points if self.style.shows("rings") else None

    def _why(self) -> dict[str, Any]:
        n, trace = len(self.view.xy), self.trace
        most = min(n, MOST_SPOKES if n <= 1000 else MOST_SPOKES // 2)
        spokes = np.sort(np.random.default_rng(0).choice(n, most, replace=False))
        # On a PCA plane the mean still lies where its guides cross, but a median does not.
        crossing = trace.metric == "euclidean" or (
            trace.metric == "manhattan" and self.view.columns
        )
        return {"spokes": spokes, "guides": bool(crossing) and trace.k <= MOST_GUIDED}

    def _moves(self, i: int) -> bool:
        return bool((self.view.track[i] != self.view.track[i + 1]).any())

    def _timing(self, i: int, moves: bool) -> tuple[float, float]:
        move, hold = step_timing(i)
        if not self.trace.sizes[i].all():
            move, hold = max(move, 0.7), max(hold, 2.8)
        elif i == self.trace.n_iter - 1:
            hold = max(hold, 1.5)
        return move * moves, hold

    def _step(
        self,
        kind: str,
        i: int,
        caption: str,
        scatter: Scatter,
        line: int,
        reached: int,
        **timing: float,
    ) -> Scene:
        scene = self._scene(kind, f"Iteration {i + 1:,}", caption, scatter, line, reached, **timing)
        return replace(scene, iteration=i + 1)

    def _scene(
        self,
        kind: str,
        title: str,
        caption: str,
        scatter: Scatter,
        line: int | None,
        reached: int = 0,
        move: float = 0.0,
        hold: float = 0.0,
    ) -> Scene:
        side: list[Panel] = []
        if self.style.shows("steps"):
            side.append(Recipe(self._recipe, line))
        if self.style.shows("chart"):
            side.append(replace(self._chart, curves=(replace(self._curve, reached=reached),)))
        about = subtitle(self.trace, self.view.note)
        return Scene(kind, title, caption, (scatter,), tuple(side), about, move=move, hold=hold)
