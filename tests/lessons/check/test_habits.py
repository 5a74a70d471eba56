"""Habits of real students' programs and files, which must not mislead check."""

import numpy as np
import pytest
import scipy.io

import kviz

POINTS = {"x": [1, 2, 4, 5], "y": [1, 1, 3, 4]}
START = [[1, 1], [2, 1]]
RIGHT = np.array([START, [[1, 1], [11 / 3, 8 / 3]], [[1.5, 1], [4.5, 3.5]]])


def lloyd(points, start, habit=None, guard=0):
    history, members = [start], [[] for _ in start]
    while len(history) < 2 or (len(history) < 12 and (history[-1] != history[-2]).any()):
        new = history[-1].copy()
        for j in range(len(new)):
            centroids = new if habit == "reassigns" else history[-1]
            lengths = np.linalg.norm(points[:, None] - centroids, axis=2)
            labels = (lengths.astype(int) if habit == "whole distances" else lengths).argmin(axis=1)
            members[j] = members[j] * (habit == "never clears") + list(points[labels == j])
            if members[j]:
                own = np.unique(members[j], axis=0) if habit == "sets" else members[j]
                new[j] = np.sum(own, axis=0) / (len(own) + guard)
        history.append(new)
    return np.array(history)


def worksheets(total):
    for seed in range(total):
        points = np.random.default_rng(seed).integers(0, 10, (10, 2)).astype(float)
        if len(np.unique(points[:3], axis=0)) == 3:
            yield points, points[:3]


def test_a_history_that_never_moves_gets_no_plain_pass():
    twice, aliased = [RIGHT[-1]] * 2, [RIGHT[-1]] * 3
    verdict = kviz.check(POINTS, twice)
    assert verdict and "init=" in verdict.summary and "stable ending" in verdict.report
    verdict = kviz.check(POINTS, aliased)
    assert verdict.status == "undecided" and "copy" in verdict.summary
    assert kviz.check(POINTS, aliased, init=START).iteration == 0
    assert kviz.check(POINTS, aliased, init=RIGHT[-1])


@pytest.mark.parametrize(
    ("header", "order"),
    [
        ("x1,x2,y1,y2", [0, 2, 1, 3]),
        ("x1,y1,x2,y2", [0, 1, 2, 3]),
        ("c0_y,c0_x,c1_y,c1_x", [1, 0, 3, 2]),
        ("a1,a2,b1,b2", [0, 1, 2, 3]),
        ("centroid_y,centroid_x", [1, 0]),
        ("cy,cx", [1, 0]),
    ],
)
def test_coordinates_go_by_their_names(header, order):
    rows = RIGHT.reshape(-1, len(order))[:, order]
    table = {"iteration": np.repeat(range(3), len(rows) // 3)} | dict(
        zip(header.split(","), rows.T)
    )
    assert np.array_equal(kviz.check(POINTS, table).trace.centroids, RIGHT)


def test_the_start_may_be_given_in_standardized_units():
    points = np.array([*POINTS.values()], dtype=float).T
    scaled = (points - points.mean(axis=0)) / points.std(axis=0)
    verdict = kviz.check(points, lloyd(scaled, scaled[:2]), init=scaled[:2], standardize=True)
    assert verdict and "standardized units" in verdict.summary
    forgot_to_scale = lloyd(scaled, points[:2])
    assert kviz.check(points, forgot_to_scale, init=points[:2], standardize=True).iteration == 0


def test_the_start_may_be_logged_twice():
    verdict = kviz.check(POINTS, [START, *RIGHT], init=START)
    assert verdict and "twice" in verdict.summary
    assert kviz.check(POINTS, [START, START, [[1, 1], [11, 8]]]).status == "departs"


@pytest.mark.parametrize("guard", [1e-6, 1e-8])
def test_a_guard_against_dividing_by_zero_follows(guard):
    for points, start in worksheets(15):
        verdict = kviz.check(points, lloyd(points, start, guard=guard))
        assert verdict and f"plus {guard:g}" in verdict.summary


@pytest.mark.parametrize(
    ("habit", "words"),
    [
        ("reassigns", "assigned again"),
        ("never clears", "never cleared"),
        ("whole distances", None),
        ("sets", None),
    ],
)
def test_few_points_get_the_true_cause_or_none(habit, words):
    verdicts = [kviz.check(p, lloyd(p, start, habit), init=start) for p, start in worksheets(30)]
    named = [verdict.mistake for verdict in verdicts if verdict.mistake]
    assert any(verdict.status == "departs" for verdict in verdicts)
    assert (named and all(words in cause for cause in named)) if words else not named


def test_other_files_beside_a_history_are_skipped(tmp_path):
    for student in ("ann", "bob"):
        (tmp_path / student).mkdir()
        np.save(tmp_path / student / "run.npy", RIGHT)
    (tmp_path / "ann/requirements.txt").write_text("numpy==2.0\n")
    (tmp_path / "ann/labels.csv").write_text("label\n0\n0\n1\n1\n")
    verdicts = kviz.check(POINTS, tmp_path)
    assert verdicts and verdicts.skipped == ("ann/labels.csv", "ann/requirements.txt")
    (tmp_path / "bob/second.csv").write_text("iteration,x,y\n0,1,1\n0,2,1\n1,1,1\n")
    assert kviz.check(POINTS, tmp_path)["bob/second.csv"].status == "unreadable"


@pytest.mark.parametrize(
    ("name", "cause"), [("a.csv", "is empty"), ("a.mat", "2×2×4"), ("a.txt", "as print shows")]
)
def test_an_unreadable_history_gets_advice_for_a_history(tmp_path, name, cause):
    (tmp_path / "a.csv").touch()
    scipy.io.savemat(tmp_path / "a.mat", {"history": np.ones((2, 2, 4))})
    (tmp_path / "a.txt").write_text("\n".join(map(str, RIGHT)))
    with pytest.raises(kviz.KvizError, match=f"{cause}.*Give the columns iteration") as error:
        kviz.check(POINTS, tmp_path / name)
    assert not any(words in str(error.value) for words in ("sheet", "point", "JSON"))
