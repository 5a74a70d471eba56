import numpy as np
import pytest
from matplotlib.path import Path

from kviz.story.view.regions import Bounds, regions
from kviz.trace import METRICS

BOUNDS = Bounds(-4, 6, -3, 4)
AWKWARD = {
    "one": [[1, 1]],
    "two": [[1, 1], [2, -1]],
    "collinear": [[1, 0.5], [2, 1], [-2, -1], [4, 2]],
    "level": [[-2, 1], [1, 1], [3, 1]],
    "coincident": [[1, 1], [-2, 0], [1, 1]],
    "diagonal": [[2, 1], [1, 2], [-1, 0]],
    "outside": [[1, 1], [400, 3], [-2, -90]],
}
SCATTERED = {f"k={k}": np.random.default_rng(k).uniform(-3, 4, (k, 2)) for k in (3, 5, 8, 20, 50)}


def area(polygon):
    x, y = polygon.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("name", AWKWARD | SCATTERED)
def test_regions_fill_the_view_and_hold_the_spots_nearest_to_them(metric, name):
    centroids = np.array((AWKWARD | SCATTERED)[name], float)
    cells = regions(centroids, BOUNDS, metric)
    assert sum(map(area, cells)) == pytest.approx(70, rel=2e-3)
    spots = np.random.default_rng(0).uniform((-4, -3), (6, 4), (3000, 2))
    distances = METRICS[metric].distances(spots, centroids)
    for cluster, cell in enumerate(cells):
        if len(cell) > 2:
            inside = distances[Path(cell).contains_points(spots)]
            slack = 0.006 if metric == "manhattan" else 1e-9
            assert (inside[:, cluster] <= inside.min(axis=1) + slack).all()


@pytest.mark.parametrize("metric", METRICS)
def test_of_two_centroids_in_one_place_the_first_has_the_region(metric):
    first, _, third = regions(np.array(AWKWARD["coincident"], float), BOUNDS, metric)
    assert area(first) > 10
    assert not len(third)


def test_a_border_far_from_the_origin_is_exact():
    centroids = 1.7e9 + np.array([[0.0, 0], [10, 0]])
    left, _ = regions(centroids, Bounds(*(1.7e9 + np.array([-1, 11, -1, 1]))), "euclidean")
    assert left[:, 0].max() - 1.7e9 == pytest.approx(5, abs=1e-6)
