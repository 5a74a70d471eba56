import copy
import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest

from kviz.data import Truth, read
from kviz.errors import KvizError
from kviz.methods import run
from kviz.story.narrate.summary import cluster_table, iteration_table, stop_sentence, truth_table
from kviz.trace import METRICS, Trace
from tests.methods import naive
from tests.methods.naive import assert_same_run, blobs, record


@pytest.fixture(scope="module")
def trace():
    return record(blobs(0, 400, 2, 1), 7)


def test_labels_can_be_read_in_any_order(trace):
    expected = np.array([labels for labels, _ in naive.lloyd(trace.points, trace.centroids[0])])
    assert np.array_equal(np.asarray(trace.labels), expected)
    for i in np.random.default_rng(0).permutation(2 * trace.n_iter) - trace.n_iter:
        assert np.array_equal(trace.labels[i], expected[i])
    assert np.array_equal(trace.labels[-2::-3], expected[-2::-3])
    with pytest.raises(IndexError):
        trace.labels[trace.n_iter]


def test_switches_and_sizes_follow_from_the_labels(trace):
    assert trace.switched[0] == 400
    for i in range(1, trace.n_iter):
        points, clusters = trace.switches(i)
        assert np.array_equal(points, np.flatnonzero(trace.labels[i] != trace.labels[i - 1]))
        assert np.array_equal(clusters, trace.labels[i][points])
        assert trace.switched[i] == len(points)
        assert np.array_equal(trace.sizes[i], np.bincount(trace.labels[i]))


def test_the_steps_are_the_start_and_then_assign_and_update_in_turn():
    steps = record([0, 1, 10, 12], init=[0, 10]).steps
    assert [(s.kind, s.iteration, s.centroids[1, 0], s.epsilon, s.switched) for s in steps] == [
        ("start", 0, 10, None, 0),
        ("assign", 1, 10, 5, 4),
        ("update", 1, 11, 2.5, 0),
        ("assign", 2, 11, 2.5, 0),
        ("update", 2, 11, 2.5, 0),
    ]
    assert steps[0].labels is None and steps[-1].labels.tolist() == [0, 0, 1, 1]


def test_nothing_in_a_trace_can_be_changed(trace):
    with pytest.raises(FrozenInstanceError):
        trace.seed = 1
    names = ("points", "rows", "centroids", "epsilon", "sizes", "switched", "picks", "scale")
    arrays = [*(getattr(trace, name) for name in names), trace.labels[1], *trace.switches(1)]
    assert not any(array.flags.writeable for array in arrays)


def test_a_trace_can_be_sent_to_another_process(trace):
    assert_same_run(pickle.loads(pickle.dumps(trace)), copy.deepcopy(trace))


def test_the_iteration_table_shows_each_fall_and_each_empty_cluster():
    assert iteration_table(record([0, 1, 10, 12], init=[0, 10, 100])).rows == (
        ("1", "2.5", "", "4", "3"),
        ("2", "0.5", "−2 (−80%)", "1", ""),
        ("3", "0.5", "0", "0", ""),
    )


def test_the_cluster_table_is_in_the_datas_own_units():
    table = cluster_table(record([0, 1, 10, 12], init=[0, 10], standardize=True))
    assert table.rows == (("1", "0.5", "2", "20.0%"), ("2", "11", "2", "80.0%"))


def test_the_truth_table_counts_each_class_in_each_cluster():
    truth = Truth("kind", ("a", "b"), np.array([0, 1, 1, -1], dtype=np.int32))
    table = truth_table(run(replace(read([0, 1, 10, 12]), truth=truth), init=[0, 10]))
    assert table.rows == (("a", "1", "0"), ("b", "1", "1"), ("(missing)", "0", "1"))


def test_the_notebook_table_is_escaped_and_short():
    trace = run(replace(read([0, 1, 5]), name="</table><b>"), 2, iterations=500)
    page = trace._repr_html_()
    assert "<b>" not in page and "&lt;b&gt;" in page
    assert page.count("<tr>") == 41 and "<td>500</td>" in page
    assert len(repr(trace)) < 100


@pytest.mark.parametrize("metric", METRICS)
def test_our_own_centroids_give_our_own_run_back(metric):
    ours = record(blobs(1, 300, 3, 4), 4, metric=metric)
    theirs = Trace.from_centroids(ours.points, ours.centroids.tolist(), metric=metric)
    assert np.array_equal(theirs.labels, ours.labels)
    np.testing.assert_allclose(theirs.epsilon, ours.epsilon)
    assert (theirs.stop_reason, theirs.converged_at) == ("external", ours.n_iter)


def test_a_wrong_history_is_shown_as_it_is_and_has_not_converged():
    trace = Trace.from_centroids([0, 1, 10, 11], [[0, 10], [0, 20], [0, 20]])
    assert np.asarray(trace.labels).tolist() == [[0, 0, 1, 1], [0, 0, 0, 1]]
    assert (trace.assign_epsilon.tolist(), trace.epsilon.tolist()) == ([2, 182], [182, 182])
    assert stop_sentence(trace) == "The given history ends after 2 iterations."


@pytest.mark.parametrize(
    ("history", "message"),
    [
        ([[0, 0], [1, 1]], r"shape \(2, 2\), not \(m, k, 2\)"),
        ([[[0, 0], [1, 1]]], "m of 2 or more"),
        ([[[0, 0, 0]], [[1, 1, 1]]], "3 coordinates"),
        ([[[0, 0], [1, 1]], [[0, 0]]], "not a regular array"),
        ([[[0, 0]], [[np.nan, 0]]], r"history\[1, 0, 0\] is NaN"),
    ],
)
def test_a_malformed_history_is_refused(history, message):
    with pytest.raises(KvizError, match=message):
        Trace.from_centroids([[0, 0], [1, 1], [5, 5]], history)


def test_a_step_is_found_by_its_iteration_and_kind():
    steps = record([0, 2, 3, 10], init=[0, 2]).steps
    assert [steps.of(step.iteration, step.kind).index for step in steps] == [*range(len(steps))]
    assert steps[-1].index == len(steps) - 1
    assert steps.epsilon.tolist() == [step.epsilon for step in steps[1:]]
    for missing in [(0, "assign"), (5, "assign"), (-1, "update"), (1, "start")]:
        with pytest.raises(IndexError):
            steps.of(*missing)


def test_walking_the_steps_works_out_no_labels(monkeypatch):
    trace = record([0, 2, 3, 10], init=[0, 2])
    monkeypatch.delattr(type(trace.labels), "__getitem__")
    assert sum(step.switched for step in trace.steps) == trace.switched.sum()
