"""What the marker gets: every step's arithmetic, and every other answer that is right."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from kviz.lessons.worksheet import ties
from kviz.lessons.worksheet.blocks import (
    Beside,
    Block,
    Heading,
    Paragraph,
    Plot,
    Section,
    TableBlock,
    Working,
)
from kviz.lessons.worksheet.exercise import statement
from kviz.lessons.worksheet.notation import (
    Point,
    added,
    coordinates,
    decimal,
    equals,
    exact_and_decimal,
    is_written_as_ratio,
    is_written_exactly,
    operand,
    root,
    short,
    unbroken,
)
from kviz.lessons.worksheet.problem import NAMES, Problem, centroid_name, cost_name
from kviz.lessons.worksheet.solution import ExactIteration
from kviz.words import count, listing

_MOST_WITH_ROOTS = 3  # clusters; with more, a table has room only for the squares


def answers(
    problem: Problem, steps: list[ExactIteration], plots: list[Plot]
) -> tuple[Section, ...]:
    """The result, then each iteration. `plots` show the start, then each iteration."""
    sections = [statement(problem, _answer(problem, steps))]
    for i, step in enumerate(steps):
        assign = _assign(problem, step, steps[i - 1] if i else None)
        beside, below = tuple(_update(problem, step)), tuple(_measure(problem, step))
        if len(problem.columns) <= 2:  # with more, each point's sum needs the page's width
            beside, below = beside + below, ()
        sections.append(
            (Heading(f"Iteration {i + 1}"), *assign, Beside(beside, (plots[i + 1],)), *below)
        )
        if others := tuple(_other_answers(problem, steps, i)):
            sections.append(others)
    return tuple(sections)


def _answer(problem: Problem, steps: list[ExactIteration]) -> Section:
    last, places = steps[-1], problem.cost_places
    rows = tuple(
        (
            str(j + 1),
            _point_names(last.members(j)) or "none",
            _placed(problem, centroid).removeprefix("= "),
        )
        for j, centroid in enumerate(last.after)
    )
    done = count(len(steps), "iteration")
    ending = f"converges after {done}" if last.converged else f"has not converged after {done}"
    blocks: list[Block] = [
        Heading("Answer"),
        TableBlock(("Cluster", "Points", "Centroid"), rows),
        Paragraph(f"The run {ending}, with ε {equals(last.epsilon, places)}."),
    ]
    if any(errors := ties.rounding_error(problem, steps)):
        unit = 10**places
        entry, total = (decimal(Fraction(math.ceil(e * unit) + 1, unit), places) for e in errors)
        text = (
            f"The key is worked exactly. With centroids kept to {problem.places} decimals, right "
            f"work can differ from it by up to {entry} in {cost_name(problem)}, and {total} in ε."
        )
        blocks.append(Paragraph(text, "Rounding."))
    if found := cautions(problem, steps):
        text = f"There is {listing(found)}. The notes there say what else to accept."
        blocks.append(Paragraph(text, "More than one answer is right.", flagged=True))
    return tuple(blocks)


def _assign(
    problem: Problem, step: ExactIteration, previous: ExactIteration | None
) -> Iterator[Block]:
    text = f"The centroids are {_centroids_at(problem, step.before)}."
    if previous:
        switched = [NAMES[i] for i, j in enumerate(step.labels) if j != previous.labels[i]]
        text += f" {listing(switched) or 'No point'} {'switch' if switched[1:] else 'switches'}."
    yield Paragraph(text, "Assign.")
    if not previous:
        other = next((i for i, row in enumerate(step.costs) if row[0]), 0)
        sums = _cost(problem, problem.points[other], step.before[0], step.costs[other][0])
        yield Paragraph(
            f"For example, from {NAMES[other]} to {centroid_name(0)}, {cost_name(problem)} {sums}."
        )
    yield _distance_table(problem, step)


def _distance_table(problem: Problem, step: ExactIteration) -> TableBlock:
    centroids = [centroid_name(j) for j in range(problem.k)]
    header = [f"{cost_name(problem)} to {name}" for name in centroids]
    roots = problem.metric.squared and problem.k <= _MOST_WITH_ROOTS
    if roots:
        header += [f"d to {name}" for name in centroids]
    rows, tied = [], ties.exact_ties(step)
    for i, costs in enumerate(step.costs):
        cells = [exact_and_decimal(value, problem.cost_places) for value in costs]
        if roots:
            cells += [decimal(root(value, problem.places), problem.places) for value in costs]
        cluster = listing([j + 1 for j in (step.labels[i], *tied.get(i, ()))], "or")
        rows.append((NAMES[i], *cells, cluster))
    nearest = ((i, j + 1) for i, own in enumerate(step.labels) for j in (own, *tied.get(i, ())))
    return TableBlock(("Point", *header, "Cluster"), tuple(rows), frozenset(nearest))


def _update(problem: Problem, step: ExactIteration) -> Iterator[Block]:
    text = f"Each centroid moves to the {problem.metric.centre_name} of its points."
    if step.converged:
        text = "No centroid moves, so the run has converged."
    yield Paragraph(text, "Update.")
    lines = []
    for j, centroid in enumerate(step.after):
        if j in step.refills:
            i = step.refills[j]
            moved = f"has no points, and moves to {NAMES[i]} {_placed(problem, centroid)}"
            lines.append((centroid_name(j), moved))
            continue
        members = step.members(j)
        lines.append(
            (centroid_name(j), f"{_placed(problem, centroid)}, from {_point_names(members)}")
        )
        if len(members) > 1:
            for c, name in enumerate(problem.columns):
                values = [problem.points[i][c] for i in members]
                lines.append(("", f"{name}: {_centre(problem, values, centroid[c])}"))
    yield Working(tuple(lines))


def _centre(problem: Problem, values: list[Fraction], centre: Fraction) -> str:
    places, n = problem.places, len(values)
    if problem.metric.squared:
        return f"({added(short(v, places) for v in values)}) / {n} {equals(centre, places)}"
    texts = [short(value, places) for value in sorted(values)]
    middle = "" if n % 2 else f"({added(texts[n // 2 - 1 : n // 2 + 1])}) / 2 = "
    return f"the median of {', '.join(texts)} is {middle}{short(centre, places)}"


def _measure(problem: Problem, step: ExactIteration) -> Iterator[Block]:
    places = problem.cost_places
    before = sum((row[j] for row, j in zip(step.costs, step.labels)), Fraction())
    text = f"Add up {cost_name(problem)} to the new centroids."
    if step.converged:
        text = f"Add up each point's smallest {cost_name(problem)} above."
    elif before != step.epsilon:
        text += f" Before the update, the sum was {exact_and_decimal(before, places)}."
    yield Paragraph(text, "Measure.")
    lines = [
        (NAMES[i], _cost(problem, point, step.after[j], share).removeprefix("= "))
        for i, (point, j, share) in enumerate(zip(problem.points, step.labels, step.shares))
        if not step.converged
    ]
    terms = added(short(share, places) for share in step.shares)
    if all(is_written_exactly(share, places) for share in step.shares):
        total = f"= {terms} {equals(step.epsilon, places)}"
    else:
        total = f"≈ {terms} ≈ {decimal(step.epsilon, places)}"
    yield Working((*lines, ("ε", total)))


def _cost(problem: Problem, point: Point, centroid: Point, value: Fraction) -> str:
    """The working of one cost, such as = (1 − 3)² + (2 − 2)² = 4."""
    places = problem.places
    form = unbroken("({} − {})²" if problem.metric.squared else "|{} − {}|")
    terms = (
        form.format(short(a, places), operand(short(b, places))) for a, b in zip(point, centroid)
    )
    if all(is_written_exactly(b, places) for b in centroid):
        return f"= {' + '.join(terms)} {equals(value, problem.cost_places)}"
    return f"≈ {' + '.join(terms)} ≈ {decimal(value, problem.cost_places)}"


def cautions(problem: Problem, steps: list[ExactIteration]) -> list[str]:
    """Each place where a right answer can leave the key's."""
    found = []
    for i, step in enumerate(steps, 1):
        for kind, points in (
            ("tie", ties.exact_ties(step)),
            ("near tie", ties.near_ties(problem, step)),
        ):
            if points:
                found.append(f"a {kind} for {listing(NAMES[p] for p in points)} in iteration {i}")
        if step.refills:
            found.append(f"an empty cluster in iteration {i}")
    return found


def _other_answers(problem: Problem, steps: list[ExactIteration], i: int) -> Iterator[Paragraph]:
    step = steps[i]
    for point, others in ties.exact_ties(step).items():
        own = step.labels[point]
        nearest = listing(map(centroid_name, [own, *others]))
        text = (
            f"Point {NAMES[point]} is equally near to {nearest}. The key takes cluster {own + 1}; "
            f"{listing([j + 1 for j in others], 'or')} is right too."
        )
        yield Paragraph(text, "Tie.", flagged=True)
    for point, others in ties.near_ties(problem, step).items():
        text = (
            f"Point {NAMES[point]} is nearest to {centroid_name(step.labels[point])}, but by so "
            f"little that rounding can make {listing(map(centroid_name, others), 'or')} look as "
            "near. Accept that if the student's own figures show it."
        )
        yield Paragraph(text, "Near tie.", flagged=True)
    ways, complete = ties.other_ways(step, ties.rivals(problem, step))
    for way in ways:
        choice = listing(f"{NAMES[point]} in cluster {j + 1}" for point, j in way.items())
        outcome = _outcome(problem, steps, ties.branch(problem, steps, i, way), i)
        yield Paragraph(outcome, f"With {choice}:", flagged=True)
    if not complete:
        text = "are right too. The command kviz check judges a student's centroids for any of them."
        yield Paragraph(text, "Other mixtures of these choices", flagged=True)
    if step.refills:
        outcome = _outcome(problem, steps, ties.branch(problem, steps, i, {}, refill=False), i)
        text = f"Some courses leave its centroid where it is. Then {outcome}"
        yield Paragraph(text, "Empty cluster.", flagged=True)


def _outcome(
    problem: Problem, steps: list[ExactIteration], other: list[ExactIteration], i: int
) -> str:
    def state(step: ExactIteration) -> str:
        epsilon = equals(step.epsilon, problem.cost_places)
        return f"{_centroids_at(problem, step.after)}, and ε {epsilon}"

    last = other[-1]
    text = (
        f"the update gives {state(other[i])}. The run ends after {count(len(other), 'iteration')}"
    )
    if (last.labels, last.after) == (steps[-1].labels, steps[-1].after):
        return f"{text} with the same answer as the key."
    groups = listing(f"{{{_point_names(last.members(j)) or ' '}}}" for j in range(problem.k))
    return f"{text} with {groups}: {state(last)}."


def _centroids_at(problem: Problem, centroids: tuple[Point, ...]) -> str:
    texts = (f"{centroid_name(j)} {_at(problem, place)}" for j, place in enumerate(centroids))
    return listing(map(unbroken, texts))


def _at(problem: Problem, point: Point) -> str:
    """= (7/3, 2), or ≈ (8.179, 2)."""
    exact = all(is_written_exactly(value, problem.places) for value in point)
    return f"{'=' if exact else '≈'} {coordinates(point, problem.places)}"


def _placed(problem: Problem, point: Point) -> str:
    """= (7/3, 2) ≈ (2.33, 2)."""
    places, text = problem.places, _at(problem, point)
    if not any(is_written_as_ratio(value, places) for value in point):
        return text
    near = ", ".join(decimal(value, places) for value in point)
    return f"{text} ≈ ({near})" if len(point) > 1 else f"{text} ≈ {near}"


def _point_names(points: list[int]) -> str:
    return ", ".join(NAMES[i] for i in points)
