"""Other people's files, which are kept beside the repository and not in it."""

from pathlib import Path

import numpy as np
import pytest

from kviz.data import read
from kviz.errors import KvizError

FOLDER = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/data is absent")


@pytest.mark.parametrize(
    ("name", "columns", "shape"),
    [
        ("faithful.csv", None, (272, 2)),
        ("three_blobs.csv", None, (200, 2)),
        ("sepals_39.csv", None, (39, 2)),
        ("iris_fisher.csv", None, (150, 4)),
        ("iris.data", None, (150, 4)),
        ("s1.txt", None, (5000, 2)),
        ("Mall_Customers.csv", None, (200, 3)),
        ("USArrests.csv", None, (50, 4)),
        ("penguins.csv", None, (342, 4)),
        ("fusion2_decimal_comma.csv", None, (40, 5)),
        ("QteVie_latin1.csv", None, (36, 22)),
        ("worldbank_fertility.csv", "1960,2015", (236, 2)),
        ("World_development.xlsx", "GDP,Business Tax Rate", (1416, 2)),
    ],
)
def test_a_real_file_gives_its_known_reading(name, columns, shape):
    assert read(FOLDER / name, columns=columns).points.shape == shape


def test_prose_and_an_index_change_no_point():
    plain, wordy = read(FOLDER / "faithful.csv"), read(FOLDER / "faithful_preamble.dat")
    assert np.array_equal(plain.points, wordy.points)


def test_french_names_keep_their_accents():
    assert read(FOLDER / "QteVie_latin1.csv").columns[1] == "Coût logement"


def test_the_unnamed_class_of_the_seeds_is_left_out():
    data = read(FOLDER / "seeds_dataset.txt")
    assert data.points.shape == (210, 7)
    assert data.account.left_out == (("column 8", "known classes"),)


def test_a_workbook_with_no_complete_row_names_its_sparse_columns():
    with pytest.raises(KvizError, match="sparse columns are Ease of Business"):
        read(FOLDER / "World_development.xlsx")
