import tracemalloc
from collections import Counter

import numpy as np
import pytest

import kviz
from tests.lessons.check.grading import outcome
from tests.lessons.check.programs import IRIS, Program, make_case, run


def judge(points, start, program, **options):
    own = (np.asarray(values, program.dtype) for values in (points, start))
    history, partial = run(program, *own, np.random.default_rng(0))
    return kviz.check(points, history, partial=partial, **options)


def test_generated_right_programs_are_never_failed():
    found = Counter(outcome(make_case(seed, wrong=False))[0] for seed in range(100))
    assert set(found) <= {"follows", "undecided"}
    assert found["follows"] >= 90


def test_generated_wrong_programs_never_pass_and_are_blamed_truly():
    found = Counter(outcome(make_case(seed, wrong=True))[0] for seed in range(100))
    assert not found["follows"]
    assert found["departs, true cause"] >= 40 and found["departs, false cause"] <= 1


@pytest.mark.parametrize("by_hand", [False, True])
def test_one_decimal_never_passes_a_wrong_metric_and_two_tell_it_from_the_right_one(by_hand):
    for row in range(10):
        start = IRIS[row::50]
        coarse, wrong, right = (
            judge(IRIS, start, Program(mistake=mistake, rounding=rounding, by_hand=by_hand))
            for mistake, rounding in [
                ("manhattan distance", ".1f"),
                ("manhattan distance", ".2f"),
                (None, ".2f"),
            ]
        )
        assert coarse.status == "departs" or "too coarse" in str(coarse)
        assert wrong.status == "departs"
        assert right


def test_worksheets_done_by_hand_pass():
    for seed in range(40):
        points = np.random.default_rng(seed).integers(1, 11, (8, 2))
        program = Program(rounding=".2f", by_hand=True, repeats_the_end=seed % 2)
        assert judge(points, np.unique(points, axis=0)[:3], program)


@pytest.mark.parametrize("sums", ["mean", "loop", "pairwise"])
@pytest.mark.parametrize("rounding", [None, "repr", ".4f"])
def test_single_precision_far_from_the_origin_passes(sums, rounding):
    for seed in range(10):
        points = np.random.default_rng(seed).normal([40.7, -74], 0.03, (200, 2))
        assert judge(points, points[:3], Program(dtype=np.float32, sums=sums, rounding=rounding))


def test_distances_that_single_precision_ruins_are_undecided():
    points = np.random.default_rng(0).normal([40.7, -74], 0.03, (200, 2))
    verdict = judge(points, points[:3], Program(dtype=np.float32, expanded=True))
    assert verdict.status == "undecided" and "float64" in str(verdict)


@pytest.mark.parametrize("ddof", [0, 1])
def test_either_standard_deviation_passes_and_the_unusual_one_is_named(ddof, tmp_path):
    scaled = (IRIS - IRIS.mean(axis=0)) / IRIS.std(axis=0, ddof=ddof)
    history, _ = run(Program(), scaled, scaled[::50], np.random.default_rng(0))
    verdict = kviz.check(IRIS, history, standardize=True, init=IRIS[::50])
    assert verdict and ("ddof=1" in str(verdict)) == bool(ddof)
    trace = kviz.load(verdict.trace.save(tmp_path / "run.npz"))
    assert np.array_equal(trace.centroids, history)
    assert np.allclose(trace.to_data_units(trace.centroids[0]), IRIS[::50])


def test_a_mistake_is_named_under_either_standard_deviation():
    scaled = (IRIS - IRIS.mean(axis=0)) / IRIS.std(axis=0, ddof=1)
    history, _ = run(Program(mistake="median"), scaled, scaled[::50], np.random.default_rng(0))
    verdict = kviz.check(IRIS, history, standardize=True)
    assert "median" in verdict.mistake and "ddof=1" in str(verdict)


def test_no_cause_is_named_where_several_explain_the_history():
    points = [[7, 3], [6, 1], [9, 0], [2, 6], [0, 4], [1, 9]]
    history = [points[:3], [[2.5, 5.5], [6, 1], [9, 0]], [[1, 6.33333], [6.5, 2], [9, 0]]]
    verdict = kviz.check(points, history)
    assert verdict.iteration == 1 and verdict.mistake is None
    assert "Manhattan" not in str(verdict)


def test_an_online_update_is_named():
    assert "after each point" in judge(IRIS, IRIS[:3], Program(mistake="online")).mistake


def test_a_cause_must_explain_the_later_iterations_too():
    history, _ = run(Program(mistake="median"), IRIS, IRIS[:3], np.random.default_rng(0))
    assert "median" in kviz.check(IRIS, history).mistake
    history[2:, 0] += 0.123
    assert kviz.check(IRIS, history).mistake is None


def test_a_given_start_must_be_the_historys():
    start = IRIS[::50] + 0.0123
    history = kviz.record(IRIS, init=start).centroids
    assert kviz.check(IRIS, history.round(2), init=start[::-1])
    assert kviz.check(IRIS, history[[-1, -1]])
    verdict = kviz.check(IRIS, history[[-1, -1]], init=start)
    assert (verdict.status, verdict.iteration) == ("departs", 0)
    assert np.array_equal(verdict.expected, start) and np.array_equal(verdict.given, history[-1])
    assert kviz.check(IRIS, history, init=start[:2]).iteration == 0
    unsure = kviz.check(IRIS, history[1:], init=start)
    assert unsure.status == "undecided" and "iteration 0" in str(unsure)


def test_no_table_of_points_by_centroids_is_held():
    points = np.random.default_rng(0).normal(size=(40_000, 2))
    right = kviz.record(points, 256, max_iter=2).centroids
    wrong = right.copy()
    wrong[1, :2] += 0.01
    kviz.check(points[:9], [points[:3], points[3:6]])  # imports are not counted
    for history, status in [(right.round(6), "follows"), (wrong, "departs")]:
        tracemalloc.start()
        verdict = kviz.check(points, history, partial=True)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert verdict.status == status
        assert peak < 2 * len(points) * 256  # a quarter of one table of distances


def test_a_short_value_among_a_programs_long_ones_is_not_taken_as_rounded():
    points = np.random.default_rng(0).normal(size=(150, 4))
    history = kviz.record(points, init=points[:3]).centroids.round(4)
    assert kviz.check(points, history)
    history[2, 0] = history[2, 0].round(2)
    assert not kviz.check(points, history)


@pytest.mark.parametrize("seed", [200269, 203214])
def test_scikit_learns_float32_sums_of_repeated_values_are_not_failed(seed):
    case = make_case(seed, wrong=False)
    assert (case.kind, case.program.library, case.program.dtype) == ("integers", True, np.float32)
    assert outcome(case)[0] != "departs"


def test_float32s_halfway_between_written_values_are_still_known_as_such():
    for seed in range(10):
        points = np.random.default_rng(seed).normal([5e5, 4e6], 1000, (12, 2))
        program = Program(dtype=np.float32, expanded=True, rounding=".3f")
        assert judge(points, points[:3], program).status != "departs"


@pytest.mark.parametrize("n", [30, 300])
def test_an_integer_array_does_not_pass_as_single_precision(n):
    points = np.random.default_rng(0).normal([5e5, 4e6], 1000, (n, 2))
    assert not judge(points, points[:2], Program(mistake="integer array"))
