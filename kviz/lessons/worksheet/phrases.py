"""How the exercise and the key speak of points, centroids and costs."""

from __future__ import annotations

from kviz.lessons.worksheet.figures import Point, coordinates, decimal, is_written_exactly
from kviz.lessons.worksheet.problem import NAMES, Problem
from kviz.words import listing


def centroid_name(cluster: int) -> str:
    return f"c{'₁₂₃₄₅₆₇₈₉'[cluster]}"


def cost_name(problem: Problem) -> str:
    return "d²" if problem.metric.squared else "d"


def centroids_at(problem: Problem, centroids: tuple[Point, ...]) -> str:
    texts = (f"{centroid_name(j)} {_at(problem, place)}" for j, place in enumerate(centroids))
    return listing(text.replace(" ", "\xa0") for text in texts)


def _at(problem: Problem, point: Point) -> str:
    """= (7/3, 2), or ≈ (8.179, 2)."""
    exact = all(is_written_exactly(value, problem.places) for value in point)
    return f"{'=' if exact else '≈'} {coordinates(point, problem.places)}"


def placed(problem: Problem, point: Point) -> str:
    """= (7/3, 2) ≈ (2.33, 2)."""
    places, text = problem.places, _at(problem, point)
    if "/" not in text:
        return text
    near = ", ".join(decimal(value, places) for value in point)
    return f"{text} ≈ ({near})" if len(point) > 1 else f"{text} ≈ {near}"


def point_names(points: list[int]) -> str:
    return ", ".join(NAMES[i] for i in points)
