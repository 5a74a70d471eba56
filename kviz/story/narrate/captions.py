"""Which sentences each scene says, chosen from the run. Iterations and picks count from 0 here."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kviz.story.locales import phrase, sentences
from kviz.story.narrate.summary import agreement_sentence, stop_sentence
from kviz.story.panels import AlgorithmLine
from kviz.trace import Trace
from kviz.words import distinct_numbers, listing, number

_MOST_NAMED = 3  # clusters that a caption lists before it only counts them


def recipe(trace: Trace) -> tuple[AlgorithmLine, ...]:
    """The algorithm in four lines: start, assign, update and repeat."""
    recorded = trace.stop_reason == "external"
    fixed = recorded or trace.stop_reason == "iterations"
    turns = trace.metric == "cosine" and not recorded
    update = phrase("algorithm.update_recorded" if recorded else f"algorithm.update.{trace.metric}")
    repeat = phrase("algorithm.repeat_fixed" if fixed else "algorithm.repeat", n=trace.n_iter)
    return (
        AlgorithmLine(phrase("algorithm.start"), phrase("word.pick")),
        AlgorithmLine(phrase("algorithm.assign"), phrase("word.assign")),
        AlgorithmLine(update, phrase("word.turn" if turns else "word.move")),
        AlgorithmLine(repeat, phrase("word.run" if fixed else "word.repeat")),
    )


def data(trace: Trace) -> str:
    return sentences(phrase("data.points", n=len(trace.points)), phrase("data.aim", n=trace.k))


def start(trace: Trace, off_plot: Sequence[int] = ()) -> str:
    """`off_plot` holds the centroids that start beyond the plot's edge."""
    said = [_start_method(trace)]
    if len(off_plot) > _MOST_NAMED:
        said.append(phrase("start.off_plot_many", n=len(off_plot)))
    elif off_plot:
        said.append(phrase("start.off_plot", n=len(off_plot), numbers=_numbers(off_plot)))
    if trace.n_init > 1:
        said.append(phrase("start.best_of", n=trace.n_init))
    return sentences(*said)


def _start_method(trace: Trace) -> str:
    match trace.init:
        case "random":
            return phrase("start.random", n=trace.k)
        case "farthest":
            return phrase("start.farthest", n=trace.k)
        case "k-means++":
            return phrase("start.plus_plus", n=trace.k)
        case "partition":
            return phrase(f"start.partition.{trace.metric}", n=trace.k)
    angular = trace.metric == "cosine"
    return phrase("start.given_directions" if angular else "start.given_positions", n=trace.k)


def pick(trace: Trace, j: int) -> str:
    """How centroid `j` is picked, by k-means++ or farthest-first."""
    if trace.init == "farthest":
        return phrase("pick.farthest", centroid=j + 1) if j else phrase("pick.first")
    if j == 0:
        return sentences(phrase("pick.first"), phrase(f"pick.weights.{trace.metric}"))
    drawn = phrase(
        "pick.drawn", centroid=j + 1, weight="D²" if trace.metric == "euclidean" else "D"
    )
    return sentences(drawn, phrase("pick.reweighted")) if j + 1 < trace.k else drawn


def measure(trace: Trace, nearest: int, distance: str, tied: bool) -> str:
    d, standardized = trace.points.shape[1], trace.standardized
    if d > 2:
        task = phrase("measure.columns_standardized" if standardized else "measure.columns", n=d)
    else:
        task = phrase("measure.plane_standardized" if standardized else "measure.plane")
    verdict = phrase(
        "measure.tied" if tied else "measure.nearest", centroid=nearest + 1, distance=distance
    )
    return sentences(task, verdict)


def assign(trace: Trace, i: int) -> str:
    if i == 0:
        cost = number(trace.assign_epsilon[0])
        said = [phrase("assign.first", n=trace.k), phrase("cost.starts", cost=cost)]
    elif switched := int(trace.switched[i]):
        change = _change(trace.epsilon[i - 1], trace.assign_epsilon[i])
        said = [phrase("assign.switched", n=switched), change]
    else:
        said = [phrase("assign.none")]
    empty = np.flatnonzero(trace.sizes[i] == 0).tolist()
    if len(empty) > _MOST_NAMED:
        said.append(phrase("assign.empty_many", n=len(empty)))
    elif empty:
        said.append(phrase("assign.empty", n=len(empty), numbers=_numbers(empty)))
    return sentences(*said)


def gather(trace: Trace, guides: bool) -> str:
    """Why a centroid goes to the centre of its points, at which `guides` may point."""
    if not guides:
        where = phrase(f"gather.least.{trace.metric}")
    elif trace.points.shape[1] == 1:
        where = phrase(f"gather.at_line.{trace.metric}")
    else:
        where = phrase(f"gather.at_cross.{trace.metric}")
    return sentences(phrase("gather.lines"), where)


def update(trace: Trace, i: int) -> str:
    moved = int((trace.centroids[i] != trace.centroids[i + 1]).any(axis=1).sum())
    empty = [event.cluster for event in trace.empty_clusters if event.iteration == i]
    if trace.stop_reason == "external":
        motion = phrase("update.recorded" if moved else "update.recorded_none", n=moved)
    elif len(empty) > _MOST_NAMED:
        motion = phrase("update.empty_many", n=len(empty))
    elif empty:
        motion = phrase("update.empty", n=len(empty), numbers=_numbers(empty))
    elif not moved:
        return phrase(f"update.none.{trace.metric}", n=trace.k)
    elif moved == trace.k:
        motion = phrase(f"update.all.{trace.metric}", n=moved)
    else:
        motion = phrase(f"update.some.{trace.metric}", n=moved)
    return sentences(motion, _change(trace.assign_epsilon[i], trace.epsilon[i]))


def question(trace: Trace, i: int, step: str) -> str:
    if step == "update":
        return phrase("question.update", n=trace.k)
    return phrase("question.assign" if i else "question.first_assign")


def forward(trace: Trace, skipped: range) -> str:
    first, last = skipped[0], skipped[-1]
    said = [
        phrase("forward.through", first=first + 1, last=last + 1),
        _change(trace.epsilon[first - 1], trace.epsilon[last]),
    ]
    if empty := sum(event.iteration in skipped for event in trace.empty_clusters):
        said.append(phrase("forward.refilled", n=empty))
    return sentences(*said)


def end(trace: Trace) -> str:
    return sentences(stop_sentence(trace), phrase("cost.final", cost=number(trace.epsilon[-1], 4)))


def truth(trace: Trace) -> str:
    return sentences(agreement_sentence(trace), phrase("truth.unseen"))


def description(trace: Trace, xlabel: str, ylabel: str) -> str:
    """The whole animation, for a reader who cannot see it."""
    n, d = trace.points.shape
    axes = xlabel if d == 1 else phrase("description.axes", x=xlabel, y=ylabel)
    first, last = distinct_numbers([trace.assign_epsilon[0], trace.epsilon[-1]])
    return sentences(
        phrase(
            "description.run" if n > 1 else "description.one_point", n=trace.k, points=n, axes=axes
        ),
        start(trace),
        phrase(f"description.cost.{trace.metric}", first=first, last=last),
        stop_sentence(trace),
    )


def _change(before: float, after: float) -> str:
    old, new = distinct_numbers([before, after])
    if old == new:
        return phrase("cost.stays", cost=new)
    return phrase("cost.falls" if after < before else "cost.rises", old=old, new=new)


def _numbers(clusters: Sequence[int]) -> str:
    """Clusters as a viewer knows them, counted from 1."""
    return listing(j + 1 for j in clusters)
