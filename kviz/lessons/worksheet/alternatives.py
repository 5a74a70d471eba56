"""The key's notes on answers that differ from its own, and are right."""

from __future__ import annotations

from collections.abc import Iterator

from kviz.lessons.worksheet import doubts
from kviz.lessons.worksheet.blocks import Paragraph
from kviz.lessons.worksheet.figures import equals
from kviz.lessons.worksheet.phrases import centroid_name, centroids_at, point_names
from kviz.lessons.worksheet.problem import NAMES, Problem
from kviz.lessons.worksheet.solution import Iteration
from kviz.words import count, listing


def cautions(problem: Problem, steps: list[Iteration]) -> list[str]:
    """Each place where a right answer can leave the key's."""
    found = []
    for i, step in enumerate(steps, 1):
        for kind, points in (
            ("tie", doubts.ties(step)),
            ("near tie", doubts.near_ties(problem, step)),
        ):
            if points:
                found.append(f"a {kind} for {listing(NAMES[p] for p in points)} in iteration {i}")
        if step.refills:
            found.append(f"an empty cluster in iteration {i}")
    return found


def other_answers(problem: Problem, steps: list[Iteration], i: int) -> Iterator[Paragraph]:
    step = steps[i]
    for point, others in doubts.ties(step).items():
        own = step.labels[point]
        nearest = listing(map(centroid_name, [own, *others]))
        text = (
            f"Point {NAMES[point]} is equally near to {nearest}. The key takes cluster {own + 1}; "
            f"{listing([j + 1 for j in others], 'or')} is right too."
        )
        yield Paragraph(text, "Tie.", flagged=True)
    for point, others in doubts.near_ties(problem, step).items():
        text = (
            f"Point {NAMES[point]} is nearest to {centroid_name(step.labels[point])}, but by so "
            f"little that rounding can make {listing(map(centroid_name, others), 'or')} look as "
            "near. Accept that if the student's own figures show it."
        )
        yield Paragraph(text, "Near tie.", flagged=True)
    ways, complete = doubts.other_ways(step, doubts.rivals(problem, step))
    for way in ways:
        choice = listing(f"{NAMES[point]} in cluster {j + 1}" for point, j in way.items())
        outcome = _outcome(problem, steps, doubts.branch(problem, steps, i, way), i)
        yield Paragraph(outcome, f"With {choice}:", flagged=True)
    if not complete:
        text = "are right too. The command kviz check judges a student's centroids for any of them."
        yield Paragraph(text, "Other mixtures of these choices", flagged=True)
    if step.refills:
        outcome = _outcome(problem, steps, doubts.branch(problem, steps, i, {}, refill=False), i)
        text = f"Some courses leave its centroid where it is. Then {outcome}"
        yield Paragraph(text, "Empty cluster.", flagged=True)


def _outcome(problem: Problem, steps: list[Iteration], other: list[Iteration], i: int) -> str:
    def state(step: Iteration) -> str:
        epsilon = equals(step.epsilon, problem.cost_places)
        return f"{centroids_at(problem, step.after)}, and ε {epsilon}"

    last = other[-1]
    text = (
        f"the update gives {state(other[i])}. The run ends after {count(len(other), 'iteration')}"
    )
    if (last.labels, last.after) == (steps[-1].labels, steps[-1].after):
        return f"{text} with the same answer as the key."
    groups = listing(f"{{{point_names(last.members(j)) or ' '}}}" for j in range(problem.k))
    return f"{text} with {groups}: {state(last)}."
