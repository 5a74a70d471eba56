from itertools import combinations

import numpy as np
import pytest

import kviz
from kviz.lessons.worksheet import files
from kviz.lessons.worksheet.pdf import PAPERS, pages
from kviz.render.text.glyphs import width
from kviz.story.marks import Discs, Text

RNG = np.random.default_rng(0)
CASES = {
    "made up": {"variants": 2, "k": 3},
    "line": {"data": [0, 1, 10, 12], "init": [0, 10, 100]},
    "largest": {"data": RNG.normal(size=(26, 6)), "k": 6, "standardize": True, "iterations": 1},
    "long names": {
        "data": {"w" * 300: [0, 1, 9], "a b " * 60: [0, 5, 9]},
        "k": 2,
        "title": "T" * 200,
    },
    "many ties": {"data": [[0, 0], [2, 0], *([1, y] for y in range(1, 9))], "init": "0,0;2,0"},
}


@pytest.fixture
def laid_out(tmp_path, monkeypatch):
    """The pages of the exercise and of the key, without the wait for drawing them."""

    def lay_out(**options):
        documents = []
        monkeypatch.setattr(files, "_pdf", lambda *given: documents.append(list(pages(*given[:3]))))
        kviz.worksheet(path=tmp_path / "a.pdf", **options)
        return documents

    return lay_out


def writing(page):
    return [mark for mark in page.layers[0].marks(1) if isinstance(mark, Text)]


def extent(text):
    wide = width(text.text, text.size, text.bold)
    left = text.x - wide * {"left": 0, "center": 0.5, "right": 1}[text.align]
    return left, text.y - text.size / 2, left + wide, text.y + text.size / 2


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("case", CASES)
def test_nothing_overlaps_or_leaves_the_margins(laid_out, case, paper):
    wide, tall = PAPERS[paper]
    exercise, key = laid_out(**CASES[case], paper=paper)
    for page in exercise + key:
        plots = [layer.viewport.box for layer in page.layers[1::2]]
        boxes = [*map(extent, writing(page)), *plots]
        assert all(a > 40 and b > 30 and c < wide - 40 and d < tall - 20 for a, b, c, d in boxes)
        for a, b in combinations(boxes, 2):
            assert min(a[2], b[2]) <= max(a[0], b[0]) + 0.01 or min(a[3], b[3]) <= max(a[1], b[1])


def test_each_student_gets_whole_sheets_with_their_number(laid_out):
    exercise, _ = laid_out(variants=3, iterations=1)
    footers = [[text.text for text in writing(page)[-2:]] for page in exercise]
    assert footers == [
        [f"k-means by hand · Variant {variant}", f"Page {page} of 2"]
        for variant in (1, 2, 3)
        for page in (1, 2)
    ]


def test_the_plot_names_every_point_and_points_in_one_place_together(laid_out):
    exercise, _ = laid_out(data=[[0, 0], [3, 1], [3, 1], [5, 5]], k=2)
    marks = exercise[0].layers[-1].marks(1)
    assert [mark.text for mark in marks if isinstance(mark, Text)] == ["A", "B, C", "D"]


@pytest.mark.parametrize("case", ["made up", "line"])
def test_every_plot_is_large_enough_to_number_its_centroids(laid_out, case):
    exercise, key = laid_out(**CASES[case])
    plots = [layer.marks(1) for page in exercise + key for layer in page.layers[2::2]]
    discs = [[mark for mark in marks if isinstance(mark, Discs)][-1] for marks in plots]
    assert {tuple(mark.texts) for mark in discs} == {("1", "2", "3")}
