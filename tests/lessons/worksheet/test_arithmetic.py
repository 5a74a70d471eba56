from fractions import Fraction

import numpy as np
import pytest

import kviz
from kviz.data import read
from kviz.lessons.worksheet import notation, ties
from kviz.lessons.worksheet.problem import printed, with_start
from kviz.lessons.worksheet.solution import solve


def problem_of(points, k, seed, metric="euclidean"):
    data = read(points)
    return with_start(printed(data, metric, False), data, k, "random", seed)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_exact_working_agrees_with_the_engine_where_there_is_no_tie(metric):
    compared = 0
    for seed in range(40):
        points = np.random.default_rng(seed).integers(-30, 30, (10, 1 + seed % 3))
        steps = solve(problem_of(points, 3, seed, metric))
        if not any(map(ties.exact_ties, steps)):
            run = kviz.record(points, 3, seed=seed, metric=metric)
            assert np.array_equal([step.labels for step in steps], run.labels)
            assert np.allclose([float(step.epsilon) for step in steps], run.epsilon)
            compared += 1
    assert compared > 20


@pytest.mark.parametrize("decimals", [1, 2])
def test_whatever_a_student_who_rounds_decides_is_in_the_key(decimals):
    differed = 0
    for seed in range(120):
        points = np.random.default_rng(seed).integers(0, 8, (10, 2))
        problem = problem_of(points, 3, seed)
        for step in solve(problem):
            centroids = np.array(step.before, float).round(decimals)
            distances = np.linalg.norm(points[:, None] - centroids, axis=2).round(decimals)
            allowed = ties.rivals(problem, step)
            for i, j in np.argwhere(distances == distances.min(axis=1, keepdims=True)):
                assert j in [step.labels[i], *allowed.get(i, [])]
                differed += j != step.labels[i]
    assert differed > 20


def test_the_stated_rounding_error_covers_a_student_who_keeps_two_decimals():
    points = np.random.default_rng(0).integers(0, 20, (12, 2))
    problem = problem_of(points, 2, 0)
    steps = solve(problem)
    entry, _ = ties.rounding_error(problem, steps)
    errors = [
        ((points[:, None] - np.array(step.before, float).round(2)) ** 2).sum(axis=2)
        - np.array(step.costs, float)
        for step in steps
    ]
    assert 0 < np.abs(errors).max() <= entry + 1e-9


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("5/2", "2.5"),
        ("25/16", "1.5625"),
        ("-7/3", "−7/3 ≈ −2.33"),
        ("1/32", "1/32 ≈ 0.03"),
        ("1234567/997", "≈ 1238.28"),
        ("100", "100"),
    ],
)
def test_numbers_are_exact_or_say_that_they_are_not(value, text):
    assert notation.exact_and_decimal(Fraction(value), 2) == text
