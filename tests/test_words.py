import random

import pytest

from kviz import KvizError
from kviz.words import check_choice, count, distinct_numbers, file_size, listing, number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1472.3, "1,472"),
        (79.576, "79.6"),
        (0.5, "0.5"),
        (8.9176e12, "8.92×10¹²"),
        (-2e-7, "−2×10⁻⁷"),
        (0, "0"),
    ],
)
def test_numbers_are_written_as_people_write_them(value, text):
    assert number(value) == text


def test_numbers_that_differ_get_enough_digits_to_show_it():
    assert distinct_numbers([533.0012, 533.0004]) == ["533.001", "533.000"]
    assert distinct_numbers([2.5, 2.5]) == ["2.5", "2.5"]


def test_counts_lists_and_sizes_are_grammatical():
    assert (count(1, "point"), count(1200, "point")) == ("1 point", "1,200 points")
    assert (listing("a"), listing("abc", "or")) == ("a", "a, b or c")
    assert (file_size(1), file_size(512_345)) == ("1 byte", "512 KB")


def test_a_misspelt_choice_gets_a_suggestion():
    with pytest.raises(KvizError, match="Did you mean 'dark'"):
        check_choice("theme", "drak", ["light", "dark"])


def test_numbers_that_differ_never_look_alike():
    assert distinct_numbers([1355.12, 1354.97]) == ["1,355.1", "1,355.0"]
    rng = random.Random(0)
    for _ in range(2000):
        value = rng.uniform(1, 10) * 10 ** rng.randint(-8, 12)
        old, new = distinct_numbers([value, value * (1 - 10 ** rng.uniform(-12, -1))])
        assert old != new
