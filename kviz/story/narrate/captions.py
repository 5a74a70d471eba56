"""What each scene says, computed from the run. Iterations and picks count from 0 here."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kviz.kmeans import METRICS, Trace
from kviz.kmeans.summary import agreement_sentence, stop_sentence
from kviz.words import count, distinct_numbers, listing, number

_NAMED = 3  # clusters that a caption lists before it only counts them


def recipe(trace: Trace) -> tuple[str, ...]:
    centre = METRICS[trace.metric].centre_name
    update = (
        f"Move centroids to the {centre}" if " " not in centre else f"Turn them to the {centre}"
    )
    repeat = "Repeat until nothing changes"
    if trace.stop_reason in ("iterations", "external"):
        repeat = f"Run {count(trace.n_iter, 'iteration')} in all"
    if trace.stop_reason == "external":
        update = "Move centroids as recorded"
    return "Pick k starting centroids", "Assign points to the nearest", update, repeat


def data(trace: Trace) -> str:
    points = count(len(trace.points), "point")
    return f"{points}, not yet grouped. k-means will look for {count(trace.k, 'cluster')}."


def start(trace: Trace, off_plot: Sequence[int] = ()) -> str:
    one = trace.k == 1
    subject = "The centroid starts" if one else f"The {trace.k} centroids start"
    centre = METRICS[trace.metric].centre_name
    if trace.init == "partition":
        text = (
            f"All the points form one group, and the centroid starts at its {centre}."
            if one
            else f"The points are dealt at random into {trace.k} groups. "
            f"Each centroid starts at its group’s {centre}."
        )
    elif trace.init in ("given", "external"):
        where = "in the given direction" if trace.metric == "cosine" else "at the given position"
        text = f"{subject} {where}{'' if one else 's'}."
    elif one:
        text = f"{subject} on a point picked at random."
    elif trace.init == "random":
        text = f"{subject} on points picked at random."
    elif trace.init == "farthest":
        text = f"{subject} far apart, each on the point farthest from those before it."
    else:
        text = f"{subject} on points that k-means++ drew, favouring distant ones."
    if off_plot:
        verb = "lies" if len(off_plot) == 1 else "lie"
        text += f" {_numbered('Centroid', off_plot)} {verb} far off the plot, beyond its edge."
    return text + (f" This is the best of {trace.n_init:,} starts." if trace.n_init > 1 else "")


def pick(trace: Trace, j: int) -> str:
    if trace.init == "farthest":
        if j == 0:
            return "Centroid 1 is a point picked at random."
        return f"Centroid {j + 1} is the point farthest from all the centroids so far."
    symbol, weight = ("D²", "squared") if trace.metric == "euclidean" else ("D", _kind(trace))
    if j == 0:
        return (
            "Centroid 1 is a point picked at random. "
            f"Each point is then weighted by {symbol}, its {weight} distance from it."
        )
    drawn = f"Centroid {j + 1} is drawn with odds in proportion to {symbol}."
    return drawn + (" Points near it now lose their weight." if j + 1 < trace.k else "")


def measure(trace: Trace, nearest: int, distance: str, tied: bool) -> str:
    d = trace.points.shape[1]
    how = f", in all {d:,} columns" if d > 2 else ""
    how += " (standardized)" * trace.standardized
    verdict = f"Centroid {nearest + 1} is nearest, at {distance}, so the point joins it."
    if tied:
        verdict = f"The nearest tie at {distance}, so the point joins the first, {nearest + 1}."
    return f"Measure from one point to every centroid{how}. {verdict}"


def assign(trace: Trace, i: int) -> str:
    if i == 0:
        target = "the only centroid" if trace.k == 1 else "its nearest centroid"
        text = f"Every point joins {target}. ε starts at {number(trace.assign_epsilon[0])}."
    elif switched := int(trace.switched[i]):
        verbs = "is now nearer another centroid and switches"
        if switched > 1:
            verbs = "are now nearer another centroid and switch"
        change = _change(trace.epsilon[i - 1], trace.assign_epsilon[i])
        text = f"{count(switched, 'point')} {verbs}. {change}"
    else:
        text = "No point switches: each is already with its nearest centroid."
    if empty := np.flatnonzero(trace.sizes[i] == 0).tolist():
        text += f" {_numbered('Cluster', empty)} {'has' if len(empty) == 1 else 'have'} no points."
    return text


def gather(trace: Trace, guides: bool) -> str:
    metric = METRICS[trace.metric]
    where = "at the dashed line" if trace.points.shape[1] == 1 else "where the guides cross"
    centre = metric.centre_name + f", {where}" * guides
    return f"Lines join points to their centroid. The {metric.cost_name} is least at the {centre}."


def update(trace: Trace, i: int) -> str:
    moved = int((trace.centroids[i] != trace.centroids[i + 1]).any(axis=1).sum())
    change = _change(trace.assign_epsilon[i], trace.epsilon[i])
    centre = METRICS[trace.metric].centre_name
    if trace.stop_reason == "external":
        verb = "moves" if moved == 1 else "move"
        motion = f"{count(moved, 'centroid')} {verb}, as recorded" if moved else "No centroid moves"
        return f"{motion}. {change}"
    if empty := [event.cluster for event in trace.empty_clusters if event.iteration == i]:
        jump = "is empty, so its centroid jumps to the farthest point"
        if len(empty) > 1:
            jump = "are empty, so their centroids jump to the farthest points"
        return f"{_numbered('Cluster', empty)} {jump}. {change}"
    if not moved:
        which = "it" if trace.k == 1 else "each"
        return f"No centroid moves: {which} is already at the {centre} of its points."
    if moved == 1 or moved == trace.k:
        subject = "The centroid" if trace.k == 1 else "Each centroid" if moved > 1 else "1 centroid"
        return f"{subject} moves to the {centre} of its points. {change}"
    return f"{moved} centroids move to the {centre}s of their points. {change}"


def question(trace: Trace, i: int, step: str) -> str:
    if step == "update":
        return f"What happens next? Where will {'the' if trace.k == 1 else 'each'} centroid go?"
    if i == 0:
        return "What happens next? Which centroid will each point join?"
    return "What happens next? Will any points switch, and which?"


def forward(trace: Trace, skipped: range) -> str:
    first, last = skipped[0], skipped[-1]
    text = f"Fast-forward through iterations {first + 1:,} to {last + 1:,}. "
    text += _change(trace.epsilon[first - 1], trace.epsilon[last])
    if empty := sum(event.iteration in skipped for event in trace.empty_clusters):
        text += f" {count(empty, 'empty cluster')} {'is' if empty == 1 else 'are'} refilled."
    return text


def end(trace: Trace) -> str:
    return f"{stop_sentence(trace)} The final ε is {number(trace.epsilon[-1], 4)}."


def truth(trace: Trace) -> str:
    return f"{agreement_sentence(trace)} k-means never saw the classes."


def description(trace: Trace, xlabel: str, ylabel: str) -> str:
    first, last = distinct_numbers([trace.assign_epsilon[0], trace.epsilon[-1]])
    axes = xlabel if trace.points.shape[1] == 1 else f"{ylabel} against {xlabel}"
    return (
        f"Animation of k-means finding {count(trace.k, 'cluster')} in "
        f"{count(len(trace.points), 'point')}, plotted as {axes}. {start(trace)} "
        f"The {METRICS[trace.metric].cost_name} goes from {first} to {last}. {stop_sentence(trace)}"
    )


def _kind(trace: Trace) -> str:
    return "Manhattan" if trace.metric == "manhattan" else trace.metric


def _change(before: float, after: float) -> str:
    old, new = distinct_numbers([before, after])
    if old == new:
        return f"ε stays at {new}."
    return f"ε {'falls' if after < before else 'rises'} from {old} to {new}."


def _numbered(noun: str, clusters: Sequence[int]) -> str:
    if len(clusters) > _NAMED:
        return count(len(clusters), noun.lower())
    return f"{noun}{'s' if len(clusters) > 1 else ''} {listing(j + 1 for j in clusters)}"
