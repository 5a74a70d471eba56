"""The one Lloyd loop. It takes several starts in step, which on small data costs little more than
one; every run comes out exactly as it would alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from kviz.methods.lloyd.bounds import Assigner
from kviz.methods.lloyd.centres import track_centres
from kviz.methods.lloyd.costs import costs_from_first
from kviz.methods.space import Space
from kviz.methods.stops import Referee, Stops
from kviz.progress import track
from kviz.trace import EmptyCluster
from kviz.trace.arrays import Floats, Indices, Labels, Moves


class Iteration(NamedTuple):
    """What happened in one iteration to all the runs that were still going."""

    runs: Indices
    centroids: Floats
    stiffness: Floats | None
    cuts: Indices  # each run's share of the next two
    point: np.ndarray
    new: Labels


@dataclass
class Run:
    """One run's ending, and the log that holds its steps."""

    index: int
    start: Floats
    first_labels: Labels
    log: list[Iteration]
    referee: Referee
    empty_clusters: list[EmptyCluster] = field(default_factory=list)
    stop_reason: str = ""
    epsilon: float = np.nan
    summed: tuple[float, Floats, Floats] | None = None  # a cost, its centres and their stiffness


def lloyd(space: Space, centroids: Floats, stops: Stops) -> list[Run]:
    """Run from each of the (runs, k, d) starts until it stops."""
    assigner = Assigner(space, centroids)
    centres = track_centres(space, assigner.labels, centroids.shape[1])
    log: list[Iteration] = []
    runs = going = [
        Run(index, start, labels, log, Referee(stops, start))
        for index, (start, labels) in enumerate(zip(centroids, assigner.labels.copy()))
    ]
    indices = np.arange(len(runs))
    moves = Moves(indices[:0], indices[:0], assigner.labels[0, :0], assigner.labels[0, :0])
    for iteration in track(count(), "Clustering", stops.iterations):
        if iteration:
            moves = assigner.assign(centroids)
            centres.switch(moves)
        labels, before = assigner.labels, centroids
        centroids = centres.locate(labels)
        np.copyto(centroids, before, where=np.isnan(centroids))
        had_empty = (centres.sizes == 0).any(axis=1)
        for row in had_empty.nonzero()[0]:
            empty = (centres.sizes[row] == 0).nonzero()[0]
            points = farthest_points(space, before[row], labels[row], len(empty))
            centroids[row, empty] = space.embedded[points]
            going[row].empty_clusters += [
                EmptyCluster(iteration, *pair) for pair in zip(empty.tolist(), points.tolist())
            ]
        cuts = moves.run.searchsorted(np.arange(len(going) + 1))
        point = moves.point.astype(np.uint32)
        log.append(Iteration(indices, centroids, centres.stiffness(), cuts, point, moves.new))

        rows = _judge(space, going, labels, had_empty.tolist(), stops)
        if not rows:
            break
        if len(rows) < len(going):
            rest = np.array(rows)
            going, indices, centroids = [going[i] for i in rest], indices[rest], centroids[rest]
            assigner.keep(rest)
            centres.keep(rest)
    return runs


def farthest_points(space: Space, centroids: Floats, labels: Labels, wanted: int) -> Indices:
    """The distinct points farthest from their own centroids; ties go to the lowest row."""
    costs = space.point_costs(centroids[None], labels[None])[0]
    if wanted == 1:
        return costs.argmax(keepdims=True)
    enough = wanted
    while True:
        enough = min(16 * enough, space.n)
        far = (costs >= np.partition(costs, -enough)[-enough]).nonzero()[0]
        found = space.distinct(wanted, far[np.argsort(-costs[far], kind="stable")])
        if len(found) == wanted or enough == space.n:
            return found


def _judge(
    space: Space, going: list[Run], labels: Labels, had_empty: list[bool], stops: Stops
) -> list[int]:
    """Give each run that ends here its reason and its epsilon. Returns the rows of the others."""
    centroids = going[0].log[-1].centroids
    costs = _epsilons(space, going, labels) if stops.watch_epsilon else [None] * len(going)
    for run, places, cost, empty in zip(going, centroids, costs, had_empty):
        run.stop_reason = run.referee.verdict(places, cost, empty) or ""
    if ended := [row for row, run in enumerate(going) if run.stop_reason]:
        for row, cost in zip(ended, space.epsilon(centroids[ended], labels[ended]).tolist()):
            going[row].epsilon = cost
    return [row for row, run in enumerate(going) if not run.stop_reason]


def _epsilons(space: Space, going: list[Run], labels: Labels) -> list[Any]:
    """Each run's cost now: from the last one that was summed, or else summed afresh."""
    now = going[0].log[-1]
    costs: list[float | None] = [None] * len(going)
    for row, run in enumerate(going):
        if run.summed and now.stiffness is not None:
            cost, centres, stiffness = run.summed
            both = (
                np.array([centres, now.centroids[row]]),
                np.array([stiffness, now.stiffness[row]]),
            )
            if (found := costs_from_first(space, cost, *both)) is not None:
                costs[row] = float(found[1])
    if rows := [row for row, cost in enumerate(costs) if cost is None]:
        for row, cost in zip(rows, space.epsilon(now.centroids[rows], labels[rows]).tolist()):
            costs[row] = cost
            if now.stiffness is not None:
                going[row].summed = cost, now.centroids[row], now.stiffness[row]
    return costs
