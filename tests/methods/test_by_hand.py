"""Runs small enough to check with a pencil."""

import numpy as np
import pytest

from kviz.errors import KvizError
from kviz.methods import STARTS
from kviz.methods.lloyd.centres import centres_of
from kviz.trace import METRICS, EmptyCluster
from tests.methods.naive import record


def test_an_empty_cluster_is_recorded_and_moves_to_the_farthest_point():
    trace = record([0, 1, 10, 12], init=[0, 10, 100])
    assert trace.empty_clusters == (EmptyCluster(iteration=0, cluster=2, point=3),)
    assert trace.epsilon.tolist() == [2.5, 0.5, 0.5]
    assert trace.centroids[-1].tolist() == [[0.5], [10], [12]]
    assert trace.sizes.tolist() == [[2, 2, 0], [2, 1, 1], [2, 1, 1]]


def test_several_empty_clusters_take_distinct_points_in_index_order():
    trace = record([0, 9, 9, -9, 4, 1], init=[100, 0, 200, 300], max_iter=1)
    assert trace.empty_clusters == ((0, 0, 1), (0, 2, 3), (0, 3, 4))
    assert trace.labels[0].tolist() == [1] * 6


def test_empty_clusters_look_past_many_copies_of_the_farthest_point():
    trace = record([9] * 500 + [0, 1, 2], init=[0, 100, 200], max_iter=1)
    assert trace.centroids[1, 1:].tolist() == [[9], [2]]


@pytest.mark.parametrize("init", [*STARTS, [0, 1, 5]])
def test_k_cannot_exceed_the_distinct_points(init):
    with pytest.raises(KvizError, match=r"only 2 distinct points. Try k=2"):
        record([0, -0.0, 0, 5, 5], 3, init=init)


def test_points_far_from_the_origin_keep_their_differences():
    trace = record(1.7e9 + np.array([0, 1, 10, 11]), init=1.7e9 + np.array([0, 10]))
    assert trace.labels[-1].tolist() == [0, 0, 1, 1]
    assert trace.epsilon[-1] == 1


def test_bytes_do_not_wrap_and_the_callers_arrays_stay_their_own():
    data, start = np.array([0, 16, 240, 255], dtype=np.uint8), np.array([0.0, 255.0])
    trace = record(data, init=start)
    assert data.tolist() == [0, 16, 240, 255]
    data[:], start[:] = 7, 7
    assert trace.points.ravel().tolist() == [0, 16, 240, 255]
    assert trace.centroids[[0, -1], :, 0].tolist() == [[0, 255], [8, 247.5]]
    assert trace.epsilon[-1] == 240.5


def test_a_tie_goes_to_the_lowest_index():
    assert record([0, 1, 2], init=[2, 0]).labels[0].tolist() == [1, 0, 0]


def test_equal_points_have_exactly_themselves_as_their_mean():
    trace = record([0.1] * 3 + [0.7] * 7 + [1e-30] * 3, 3)
    assert sorted(trace.centroids[-1].ravel()) == [1e-30, 0.1, 0.7]
    assert (trace.n_iter, trace.epsilon[-1]) == (1, 0)


def test_one_point_is_its_own_cluster():
    trace = record([[3, 4]], 1)
    assert (trace.n_iter, trace.converged, trace.epsilon[0]) == (1, True, 0)


def test_manhattan_takes_the_median():
    trace = record([0, 0, 0, 10], 1, metric="manhattan")
    assert (trace.centroids[-1, 0, 0], trace.epsilon[-1]) == (0, 10)


def test_an_even_counts_median_is_the_midpoint():
    assert record([0, 1, 4, 10], 1, metric="manhattan").centroids[-1, 0, 0] == 2.5


def test_cosine_takes_the_mean_direction_whatever_the_lengths():
    trace = record([[1e-200, 0], [0, 1e200]], 1, metric="cosine")
    assert trace.centroids[-1, 0] == pytest.approx([0.5**0.5] * 2)
    assert trace.epsilon[-1] == pytest.approx(2 - 2**0.5)


def test_cosine_names_the_row_of_a_zero_vector():
    with pytest.raises(KvizError, match=r"Row 3 \(index 2\) is all zeros"):
        record([[1, 0], [0, 100], [0, 0]], 1, metric="cosine")


def test_cosine_needs_k_distinct_directions():
    with pytest.raises(KvizError, match="only 2 distinct directions"):
        record([[1, 2, 3], [0.1, 0.2, 0.3], [7, 14, 21], [1, 0, 0]], 3, metric="cosine")


def test_a_centroid_whose_directions_cancel_stays_put():
    trace = record([[1, 0], [-5, 0]], init=[[0, 3]], metric="cosine")
    assert trace.centroids.tolist() == [[[0, 1]], [[0, 1]]]
    assert trace.converged and not trace.empty_clusters


@pytest.mark.parametrize(
    ("metric", "distances"),
    [("euclidean", [20**0.5, 3]), ("manhattan", [6, 3]), ("cosine", [0.4, 0.2])],
)
def test_distances_are_those_that_a_person_would_write(metric, distances):
    point, centroids = [[3, 4]], [[1, 0], [0, 4]]
    assert METRICS[metric].distances(point, centroids)[0] == pytest.approx(distances)
    assert METRICS[metric].nearest(point, centroids).tolist() == [1]


@pytest.mark.parametrize(("metric", "centre"), [("euclidean", 3), ("manhattan", 1)])
def test_an_empty_cluster_has_no_centre(metric, centre):
    centres = centres_of(METRICS[metric], [[0], [1], [8], [5]], [0, 0, 0, 2], 3)
    np.testing.assert_equal(centres, [[centre], [np.nan], [5]])
