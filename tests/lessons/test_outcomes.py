import pytest

from kviz.data import read
from kviz.errors import KvizError
from kviz.lessons.outcomes import Outcome, Outcomes, many_starts
from kviz.methods import run
from tests.methods.naive import assert_same_run, blobs

OBLONG = read([[0, 0], [0, 1], [2, 0], [2, 1]])


def test_runs_are_grouped_by_partition_whatever_their_numbering():
    result = many_starts(OBLONG, 2, runs=40)
    assert [outcome.epsilon for outcome in result.outcomes] == [1, 4]
    assert len({trace.labels[-1].tobytes() for trace in result.traces}) == 4
    assert sum(outcome.count for outcome in result.outcomes) == 40
    assert result.best is result.most_frequent
    assert "It is also the most frequent." in result.verdict()


def test_partitions_of_equal_cost_stay_apart():
    result = many_starts(read([[0, 0], [0, 1], [1, 0], [1, 1]]), 2, runs=40)
    assert [outcome.epsilon for outcome in result.outcomes].count(1) == 2


def test_every_seed_replays_its_outcome():
    data = read(blobs(0, 80, 2, 6))
    result = many_starts(data, 5, runs=12, seed=7, standardize=True)
    assert [trace.seed for trace in result.traces] == list(range(7, 19))
    for outcome in result.outcomes:
        again = [run(data, 5, seed=seed, standardize=True) for seed in outcome.seeds]
        assert_same_run(outcome.trace, again[0])
        assert {trace.epsilon[-1] for trace in again} == {outcome.epsilon}


def test_a_majority_that_is_not_the_best_is_given_its_share_and_its_gap():
    good, bad = (outcome.trace for outcome in many_starts(OBLONG, 2).outcomes)
    result = Outcomes((bad, good, bad, bad), (Outcome(good, (1,)), Outcome(bad, (0, 2, 3))))
    assert (result.best, result.most_frequent) == (good, bad)
    assert result.verdict()[-1] == (
        "The most frequent came from 3 starts (75%; seed 0); its ε is 300% above the best."
    )
    assert result.table().rows == (
        ("1", "1", "", "1", "25%", "1", "best"),
        ("2", "4", "300%", "3", "75%", "0, 2, 3", "most frequent"),
    )


def test_one_outcome_is_said_in_one_sentence():
    assert many_starts(read([0, 1, 10, 11]), 2).verdict() == [
        "20 starts ended in one partition, with ε = 1 (seed 0)."
    ]


def test_runs_cut_short_are_marked():
    result = many_starts(read(blobs(1, 200, 2, 1)), 5, runs=3, max_iter=1)
    assert result.verdict()[-1] == "3 runs stopped before converging."
    assert all("not converged" in row[-1] for row in result.table().rows)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"runs": 0}, "runs=0"), ({"runs": 10**6}, "at most 10,000"), ({"init": "0,0;1,1"}, "method")],
)
def test_bad_restarts_are_refused(options, message):
    with pytest.raises(KvizError, match=message):
        many_starts(OBLONG, 2, **options)
