import io
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import kviz
from kviz.story.style import Style


def test_a_frame_of_starts_is_matched_to_the_columns_by_name():
    frame = pd.DataFrame({"a": [0.5, 1, 9], "b": [20.5, 21, 40]})
    trace = kviz.record(frame, init=frame.iloc[[0, 2]][["b", "a"]])
    assert trace.centroids[0].tolist() == [[0.5, 20.5], [9, 40]]


def test_a_unit_after_an_underscore_may_be_left_off():
    frame = pd.DataFrame({"body_mass_g": [1.5, 2], "bill_mm": [3.5, 9]})
    assert kviz.record(frame, 1, columns="body mass").columns == ("body_mass_g",)


def test_colours_may_come_from_a_colormap():
    assert Style(colors=matplotlib.colormaps["viridis"]([0.0, 0.5])).look.hues[0] == (68, 1, 84)


def test_given_colours_set_the_size_of_a_palette():
    grey = np.arange(256, dtype=np.uint8).reshape(16, 16)
    assert kviz.quantize(grey, init=[[0, 0, 0], [255, 255, 255]]).trace.k == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_directions_are_drawn_alike_at_any_scale(tmp_path, scale):
    points = kviz.record("iris").points
    plain, scaled = (
        kviz.save_plot(kviz.record(points * factor, 3, metric="cosine"), tmp_path / f"{factor}.png")
        for factor in (1, scale)
    )
    assert plain.read_bytes() == scaled.read_bytes()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda trace: kviz.animate(trace, io.BytesIO()), "not a path"),
        (lambda trace: kviz.save_frames(trace, None), "not a path"),
        (lambda trace: kviz.load(3), "not a path"),
        (lambda trace: kviz.plot_step(trace, 1, ax=Figure()), "one matplotlib Axes"),
        (lambda trace: kviz.replay(trace, hide=True), "not a list"),
        (lambda trace: kviz.replay(trace, duration="10"), "not a number"),
        (lambda trace: trace.to_data_units([1, 2, 3]), "Give 2"),
        (lambda trace: kviz.Trace.from_centroids(trace.points, "history.csv"), "kviz.check"),
    ],
)
def test_an_argument_of_the_wrong_kind_gets_a_clear_error(blobs, mistake, words):
    with pytest.raises(kviz.KvizError, match=words):
        mistake(blobs)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("n_clusters", "k"),
        ("maxiter", "max_iter"),
        ("random_state", "seed"),
        ("standardise", "standardize"),
        ("sep", "delimiter"),
    ],
)
@pytest.mark.parametrize("function", ["record", "restarts"])
def test_a_keyword_from_another_library_is_answered_with_the_right_one(function, given, meant):
    with pytest.raises(kviz.KvizError, match=f"Unknown option '{given}'. Did you mean '{meant}'"):
        getattr(kviz, function)("blobs", **{given: 3})


@pytest.mark.parametrize(
    ("function", "meant"), [("elbow", "ks"), ("quantize", "k"), ("worksheet", "k")]
)
def test_the_lessons_name_their_own_keyword_for_the_number_of_clusters(function, meant):
    with pytest.raises(kviz.KvizError, match=f"Did you mean '{meant}'"):
        getattr(kviz, function)("blobs", n_clusters=3)


def test_a_keyword_like_no_other_gets_the_whole_list(blobs):
    with pytest.raises(kviz.KvizError, match=r"Choose k, init, .* sheet, "):
        kviz.record("blobs", verbose=True)
    with pytest.raises(kviz.KvizError, match="Did you mean 'colors'"):
        kviz.animate(blobs, "a.gif", colours="red")


def test_the_names_in_the_reference_need_only_import_kviz():
    code = "import kviz; print(len(kviz.data.BUILT_INS) > 5, kviz.playground.serve.__name__)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "serve"]


@pytest.mark.parametrize("function", [kviz.record, kviz.restarts])
def test_python_callers_are_told_what_the_command_line_tells(function):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"year": rng.integers(2000, 2020, 30), "height": rng.normal(170, 9, 30)})
    frame["weight"] = [-999, -999, -999, *rng.normal(70, 9, 27)]
    with pytest.warns(kviz.DataWarning) as caught:
        function(frame, 2)
    told = " ".join(str(warning.message) for warning in caught)
    assert "year (dates)" in told and "'weight' holds -999" in told and "standardize=True" in told
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.filterwarnings("error")
def test_a_reading_with_no_surprise_is_quiet_and_a_notebook_shows_its_account():
    frame = pd.DataFrame({"<name>": list("abcd"), "x": [1, 2.5, 8, 9], "y": [1, 1.5, 8, 7]})
    assert "Left out: &lt;name&gt; (text)" in kviz.record(frame, 2)._repr_html_()
    assert kviz.record([[1, 0], [2, 1], [80, 0], [90, 1]], 2).converged
