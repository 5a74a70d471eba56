import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import kviz
from kviz.cli.commands.exercises import worksheet as command
from kviz.lessons.worksheet import files

POINTS = [[1, 1], [2, 1], [4, 3], [5, 4]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def texts(*arguments, **options):
    made = kviz.worksheet(*arguments, path="sheet.md", **options)
    return made.exercises[0].read_text("utf-8"), made.key.read_text("utf-8")


def problems(text):
    """The points and the start of each variant, as a student reads them."""
    for part in text.split("# k-means by hand")[1:]:
        points = re.findall(r"\| [A-Z] \| (\d+) \| (\d+) \|", part)
        yield np.array(points, int), np.array(re.findall(r"= \((\d+), (\d+)\)", part), int)


def test_the_key_shows_each_distance_mean_and_epsilon():
    _, key = texts(POINTS, init=POINTS[:2])
    for line in (
        "| C | 13 | **8** | 3.61 | 2.83 | 2 |",
        "x: (2 + 4 + 5) / 3 = 11/3 ≈ 3.67",
        "**B** (2 − 11/3)² + (1 − 8/3)² = 50/9 ≈ 5.56",
        "**ε** = 0 + 50/9 + 2/9 + 32/9 = 28/3 ≈ 9.33",
        "B switches.",
        "| 2 | C, D | (4.5, 3.5) |",
        "converges after 3 iterations, with ε = 1.5.",
    ):
        assert line in key
    assert "Tie" not in key


def test_the_exercise_gives_away_neither_answers_nor_their_length():
    long, _ = texts(POINTS, init=POINTS[:2])
    short, key = texts(POINTS, init=POINTS[::3])
    assert "after 2 iterations" in key
    assert long.count("## Iteration") == short.count("## Iteration") == 4
    assert not re.search(r"4\.5|11/3|28/3|key", long)
    assert long.count("![") == 1


def test_a_tie_is_judged_on_the_printed_numbers_and_both_ways_are_followed():
    _, key = texts([0.1, 0.2, 0.3], init=[0.1, 0.3])
    assert "| 1 or 2 |" in key
    assert "| 1 | A, B | 0.15 |" in key
    assert "**With B in cluster 2:** the update gives c₁ = 0.1 and c₂ = 0.25" in key


def test_two_tied_points_give_three_other_answers():
    _, key = texts([[0, 0], [4, 0], [2, 1], [2, -3]], init="0,0;4,0", iterations=1)
    assert re.findall(r"\*\*With (.*?):", key) == [
        "C in cluster 2",
        "D in cluster 2",
        "C in cluster 2 and D in cluster 2",
    ]


def test_a_point_that_rounding_could_flip_is_flagged():
    made = kviz.worksheet([[0, 0], [9, 9], [0, 9], [1, 8]], path="a.md", init="0,0;9,9.001")
    assert "near tie for C and D in iteration 1" in made.notes[0]


def test_an_empty_cluster_is_refilled_and_the_other_custom_is_followed_too():
    _, key = texts([0, 1, 10, 12], init=[0, 10, 100])
    assert "has no points, and moves to D = 12" in key
    assert re.findall(r"\*\*ε\*\* .* = (.*)", key) == ["2.5", "0.5", "0.5"]
    assert "c₁ = 0.5, c₂ = 11 and c₃ = 100" in key


def test_manhattan_takes_medians():
    exercise, key = texts([0, 1, 4, 10], init=[0], metric="manhattan")
    assert "median" in exercise
    assert "the median of 0, 1, 4, 10 is (1 + 4) / 2 = 2.5" in key
    assert "with ε = 13." in key


def test_standardized_values_are_printed_and_worked_as_printed():
    exercise, key = texts([[1, 100], [2, 100], [6, 400]], init="1,100;6,400", standardize=True)
    assert "| A | 1 | 100 | −0.93 | −0.71 |" in exercise
    assert "(−0.93 + (−0.46)) / 2 = −0.695" in key


def test_long_decimals_are_rounded_and_the_teacher_is_told():
    made = kviz.worksheet([1 / 3, 2 / 3, 5, 6], 2, "a.md")
    assert "| A | 0.33 |" in made.exercises[0].read_text("utf-8")
    assert "rounded" in made.notes[0]


def test_a_saved_run_keeps_its_start_and_metric():
    run = kviz.record(POINTS, init=POINTS[2:], metric="manhattan")
    assert "Manhattan distance. Start from c₁ = C = (4, 3) and c₂ = D" in texts(run)[0]


def test_variants_differ_have_no_ties_and_match_their_key():
    exercise, key = texts(k=3, variants=5, seed=3)
    found = list(problems(exercise))
    assert len({frozenset(map(tuple, points)) for points, _ in found}) == 5
    answers = re.findall(r"converges after (\d) iterations, with ε .*?([\d.]+)\.\n", key)
    for (points, start), (iterations, epsilon) in zip(found, answers, strict=True):
        run = kviz.record(points, init=start)
        assert run.n_iter == int(iterations)
        assert run.epsilon[-1] == pytest.approx(float(epsilon), abs=0.005)
        for centroids in run.centroids:
            costs = np.sort(((points[:, None] - centroids) ** 2).sum(axis=2))
            assert (costs[:, 1] - costs[:, 0]).min() > 0.01


def test_more_variants_leave_the_first_ones_and_another_seed_does_not():
    def first(**options):
        return next(problems(texts(**options)[0]))[0].tolist()

    assert first(variants=1) == first(variants=2) != first(variants=1, seed=1)


def test_variants_of_own_data_differ_in_their_starts():
    exercise, _ = texts(POINTS, 2, variants=3)
    assert len({start.tobytes() for _, start in problems(exercise)}) == 3
    with pytest.raises(kviz.KvizError, match="of 7 problems on these points"):
        texts(POINTS, 2, variants=7)


def test_markdown_links_to_real_pictures_and_keeps_names_as_text(folder):
    data = {"a|*b*": [0, 1, 9], "<b>$x$": [0, 1, 9], "[c](d)": [0, 2, 1]}
    made = kviz.worksheet(data, 2, "my (1).md", title="<i>Quiz_1_")
    key = made.key.read_text("utf-8")
    assert r"| Point | a\|\*b\* | &lt;b&gt;\$x\$ | \[c\](d) |" in key
    assert "<" not in key
    assert "(my%20%281%29-key-iteration-1.png)" in key
    assert sorted(made.pictures) == sorted(Path().glob("*.png"))
    assert all(len(Image.open(path).getcolors(1 << 16)) > 10 for path in made.pictures)


@pytest.mark.parametrize("name", ["a.pdf", "a.md"])
def test_the_same_call_writes_the_same_bytes(folder, name):
    def written():
        kviz.worksheet(path=name, iterations=1)
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    assert written() == written()


def test_a_failure_leaves_no_file_and_the_old_one_intact(folder, monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    (folder / "a.md").write_text("old")
    monkeypatch.setattr(files, "encode_page", full)
    with pytest.raises(kviz.KvizError, match="No space"):
        kviz.worksheet(POINTS, 2, "a.md", force=True)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_the_key_never_replaces_the_input(folder):
    (folder / "points.csv").write_text("x\n0\n1\n9\n")
    (folder / "a-key.md").hardlink_to(folder / "points.csv")
    with pytest.raises(kviz.KvizError, match="is the input"):
        kviz.worksheet("points.csv", 2, "a.md")
    assert not (folder / "a.md").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": "iris"}, "150 points are too many"),
        ({"data": np.eye(7), "k": 2}, "7 columns are too many"),
        ({"data": list(range(9)), "k": 7}, "too many clusters"),
        ({"data": POINTS}, "how many clusters"),
        ({"data": POINTS, "k": 5}, "only 4 distinct"),
        ({"data": POINTS, "k": 2, "metric": "cosine"}, "cannot be worked"),
        ({"data": [1e20, 2e20], "k": 1}, "too long"),
        ({"data": [1e-20, 2e-20], "k": 1}, "too long"),
        ({"data": POINTS, "variants": 2, "init": "farthest"}, "Leave out init="),
        ({"variants": 0}, "too small"),
        ({"standardize": True}, "needs data"),
        ({"separate": True}, "Add variants="),
        ({"path": "a.docx"}, r"\.pdf or \.md"),
        ({"key": "exercise.pdf"}, "written twice"),
        ({"paper": "a5"}, "a4 or letter"),
        ({"speed": 2}, "Unknown option"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(folder, options, message):
    with pytest.raises(kviz.KvizError, match=message):
        kviz.worksheet(**options)
    assert not list(folder.iterdir())


def test_the_command_writes_a_file_for_each_student(folder):
    arguments = "--variants 2 --separate --iterations 1 -o quiz.pdf --key answers.pdf"
    result = CliRunner().invoke(command, arguments.split())
    assert result.exit_code == 0, result.output
    starts = {path.name: path.read_bytes()[:5] for path in folder.iterdir()}
    assert starts == dict.fromkeys(["quiz-1.pdf", "quiz-2.pdf", "answers.pdf"], b"%PDF-")
