"""What the student gets: the problem, the rules and blank tables."""

from __future__ import annotations

import math
from dataclasses import replace

from kviz.lessons.worksheet.blocks import (
    Beside,
    Block,
    Heading,
    Paragraph,
    Plot,
    Section,
    TableBlock,
)
from kviz.lessons.worksheet.notation import as_written, coordinates, decimal, short, unbroken
from kviz.lessons.worksheet.problem import NAMES, Problem, centroid_name, cost_name
from kviz.words import count, listing, number

_BLANKS = 4  # tables come in fours, so that their number says little about the answer's
_RAW_DIGITS = 4  # in values from before standardizing, which are only shown


def exercise(problem: Problem, plot: Plot, longest: int) -> tuple[Section, ...]:
    """`longest` is the most iterations that a right answer takes."""
    tables = problem.iterations or _BLANKS * math.ceil(longest / _BLANKS)
    blanks = (_blanks(problem, i) for i in range(tables))
    return (
        statement(problem, (replace(plot, large=True),)),
        _rules(problem),
        *blanks,
        _result(problem),
    )


def statement(problem: Problem, beside: tuple[Block, ...]) -> Section:
    """The task and its points, with `beside` next to them."""
    places, raw = problem.places, problem.scaled_from
    starts = []
    for j, centroid in enumerate(problem.start):
        name = f"{NAMES[problem.points.index(centroid)]} = " if centroid in problem.points else ""
        starts.append(f"{centroid_name(j)} = {name}{coordinates(centroid, places)}")
    text = (
        f"Group these {count(len(problem.points), 'point')} into {count(problem.k, 'cluster')} "
        f"with k-means, using {problem.metric.name.capitalize()} distance. "
        f"Start from {listing(map(unbroken, starts))}."
    )
    header = problem.columns
    cells = [[short(value, places) for value in point] for point in problem.points]
    remarks = [problem.note] if problem.note else []
    if raw:
        header = (*header, *(f"z({name})" for name in header))
        for row, values in zip(cells, raw.dataset.points):
            row[:0] = [decimal(as_written(value), _RAW_DIGITS) for value in values]
        scales = (
            f"{name} has mean {number(mean, _RAW_DIGITS)} "
            f"and standard deviation {number(spread, _RAW_DIGITS)}"
            for name, mean, spread in zip(problem.columns, raw.offset, raw.dataset.points.std(0))
        )
        remarks.append(
            "Work with the standardized values as printed: z = (value − mean) / standard "
            f"deviation (dividing by n). Here {'; '.join(scales)}. "
            "The centroids are in these units too."
        )
    if len(problem.columns) > 2:
        remarks.append(f"Plots show two columns; distances use all {len(problem.columns)}.")
    table = TableBlock(("Point", *header), tuple((name, *row) for name, row in zip(NAMES, cells)))
    return Paragraph(text), *map(Paragraph, remarks), Beside((table,), beside)


def _rules(problem: Problem) -> Section:
    if problem.metric.squared:
        distance = "squared distance d² (the sum of the squared differences; no root is needed)"
        centre = "mean of its points, column by column."
    else:
        distance = "distance d (the sum of the absolute differences)"
        centre = (
            "median of its points, column by column (of an even number, the middle two's mean)."
        )
    ending = (
        f"Do {count(problem.iterations, 'iteration')}, or stop sooner if no centroid moves."
        if problem.iterations
        else "Repeat until no centroid moves; that iteration counts too. "
        "You may not need every table."
    )
    return (
        Heading("In each iteration"),
        Paragraph(
            f"Find each point's {distance} to each centroid, and put the point in the cluster of "
            "the nearest. At a tie, take either, and say so.",
            "1. Assign.",
        ),
        Paragraph(
            f"Move each centroid to the {centre} If a cluster is empty, move its centroid to the "
            "point that was farthest from its own (of equals, the first).",
            "2. Update.",
        ),
        Paragraph(
            f"Find each point's new {cost_name(problem)}, to its own centroid after the move. "
            "Their sum is ε.",
            "3. Measure.",
        ),
        Paragraph(f"{ending} Keep fractions, or at least {count(problem.cost_places, 'decimal')}."),
    )


def _blanks(problem: Problem, i: int) -> Section:
    centroids, cost = [centroid_name(j) for j in range(problem.k)], cost_name(problem)
    header = ("Point", *(f"{cost} to {name}" for name in centroids), "Cluster", f"New {cost}")
    columns = [f"z({name})" if problem.scaled_from else name for name in problem.columns]
    return (
        Heading(f"Iteration {i + 1}"),
        Beside(
            (_blank(header, list(NAMES[: len(problem.points)])),),
            (
                _blank(("Centroid", *columns), [f"New {name}" for name in centroids]),
                Paragraph("_" * 18, "ε ="),
            ),
        ),
    )


def _result(problem: Problem) -> Section:
    clusters = [str(j + 1) for j in range(problem.k)]
    return (
        Heading("Result"),
        _blank(("Cluster", "Points", "Centroid"), clusters),
        Paragraph(f"Number of iterations: {'_' * 8}\xa0\xa0\xa0 Final ε: {'_' * 18}"),
    )


def _blank(header: tuple[str, ...], names: list[str]) -> TableBlock:
    return TableBlock(header, tuple((name, *[""] * (len(header) - 1)) for name in names))
