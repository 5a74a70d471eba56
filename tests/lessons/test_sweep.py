import numpy as np
import pytest
from sklearn.datasets import make_blobs

from kviz.data import read
from kviz.errors import KvizError
from kviz.lessons.sweep import suggest_k, sweep
from kviz.methods import run
from kviz.trace import METRICS
from tests.methods.naive import assert_same_run, blobs


def test_three_blobs_give_the_published_curve_and_its_elbow():
    points, _ = make_blobs(200, centers=3, cluster_std=1.8, random_state=100)
    result = sweep(read(points), standardize=True)
    assert result.sse[:3] == pytest.approx([400, 156.410336, 44.057048], abs=1e-6)
    assert (result.ks, result.suggested_k, result.n_init) == (tuple(range(1, 10)), 3, 200)
    assert result.table().rows[0] == ("1", "400", "", "", "")
    assert result.table().rows[2] == ("3", "44.0570", "71.8%", "0.690", "elbow")


def test_iris_gives_the_published_curve():
    result = sweep(read("iris"), standardize=True)
    published = np.array([114.4126, 90.9275, 80.0225, 71.8162, 62.2875, 54.8111])
    assert result.sse[:3] == pytest.approx([600, 222.361705, 139.820496], abs=1e-6)
    assert (result.sse[3:] <= 1.01 * published).all()
    assert result.suggested_k == 3


@pytest.mark.parametrize(
    ("sse", "elbow"),
    [
        ([100, 50, 10, 9, 8, 7], 3),
        ([60, 50, 40, 30, 20, 10], None),
        ([100 / k for k in range(1, 10)], None),
        ([100 / k**2 for k in range(1, 10)], None),
        ([100, 60, 40, 28, 20, 14, 5, 4.8, 4.6], 7),
        ([100, 40, 0, 0], 3),
        ([5, 5, 5, 5], None),
        ([0, 0, 0], None),
        ([100, 1], None),
    ],
)
def test_an_elbow_is_suggested_only_where_the_curve_has_one(sse, elbow):
    assert suggest_k(range(1, len(sse) + 1), sse) == elbow


@pytest.mark.parametrize("d", [1, 2, 5])
def test_noise_has_no_clear_elbow(d):
    assert sweep(read(np.random.default_rng(d).random((300, d))), n_init=20).suggested_k is None


@pytest.mark.parametrize("metric", METRICS)
def test_the_curve_never_rises_even_from_one_poor_start(metric):
    data, ks, starts = read(blobs(3, 120, 2, 7, spread=20)), (*range(1, 12), 14), set()
    for seed in range(8):
        result = sweep(
            data, ks, n_init=1, init="random", seed=seed, metric=metric, standardize=True
        )
        assert (np.diff(result.sse) <= 0).all()
        assert tuple(trace.k for trace in result.traces) == ks
        starts |= {trace.init for trace in result.traces}
    assert starts == {"random", "given"}


@pytest.mark.parametrize("init", ["k-means++", "partition"])
def test_on_large_data_each_winner_converges_and_its_seed_replays_it(init):
    data = read(blobs(1, 6000, 2, 2))
    result = sweep(data, [4, 5], n_init=7, init=init)
    for trace in result.traces:
        assert trace.converged
        assert_same_run(trace, run(data, trace.k, init=init, seed=trace.seed))
    assert "sample of 5,000 points" in result.table().title


def test_the_default_range_ends_with_the_distinct_points():
    assert sweep(read([0, 0, 1, 5])).ks == (1, 2, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": range(1, 9)}, "up to k=8, but the data has only 4 distinct points"),
        ({"ks": range(3, 3)}, "empty"),
        ({"ks": range(3)}, "k=0 is too small"),
        ({"ks": range(1, 10**12)}, "at most 256"),
        ({"ks": 3}, "not a range"),
        ({"init": "0;1"}, "Name a method"),
        ({"n_init": 0}, "too small"),
    ],
)
def test_a_bad_sweep_is_refused(options, message):
    with pytest.raises(KvizError, match=message):
        sweep(read([0, 1, 10, 11]), **options)


def test_noise_in_which_one_column_decides_has_no_clear_elbow():
    def suggested(seed):
        rng = np.random.default_rng(seed)
        points = np.c_[rng.normal(40, 12, 100), rng.normal(5e4, 1.5e4, 100)].round()
        return sweep(read(points), n_init=200 if seed == 0 else 20).suggested_k

    assert [suggested(seed) for seed in range(12)] == [None] * 12
