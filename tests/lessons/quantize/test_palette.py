import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image
from threadpoolctl import threadpool_limits

from kviz.errors import KvizError
from kviz.lessons.quantize.palette import find_palette, nearest_colour
from kviz.trace import load
from tests.methods.naive import assert_same_run, costs

NOISE = np.random.default_rng(0).integers(0, 256, (30_000, 3), dtype=np.uint8)


@pytest.mark.parametrize("k", [3, 16])
def test_the_error_on_a_photo_is_within_a_hundredth_of_scikit_learns(k):
    pixels = load_sample_image("china.jpg")[::2, ::2].reshape(-1, 3)
    with threadpool_limits(1):
        theirs = KMeans(k, random_state=0).fit(pixels.astype(float)).inertia_
    palette = find_palette(pixels, k).centroids[-1]
    assert costs(pixels, palette).min(axis=1).sum() <= 1.01 * theirs


def test_a_colour_counts_once_for_each_of_its_pixels():
    pixels = np.array([[0, 0, 0]] * 3 + [[40, 80, 120]], dtype=np.uint8)
    trace = find_palette(pixels, 1)
    assert trace.centroids[-1].tolist() == [[10, 20, 30]]
    assert trace.epsilon[-1] == costs(pixels, trace.centroids[-1]).sum()
    assert trace.sizes[-1].tolist() == [4]


def test_merged_colours_keep_the_mean_and_say_that_they_were_merged():
    trace = find_palette(NOISE, 1)
    assert len(trace.points) <= 2000 and trace.weights.sum() == len(NOISE)
    np.testing.assert_allclose(trace.centroids[-1, 0], NOISE.mean(axis=0))
    assert "cube count as their mean" in " ".join(trace.account.notes)


def test_too_few_colours_are_all_kept_however_rare():
    pixels = np.full((100_000, 3), 255, dtype=np.uint8)
    pixels[77] = 200, 0, 10
    trace = find_palette(pixels, 16)
    assert np.array_equal(trace.centroids[-1][nearest_colour(pixels, trace.centroids[-1])], pixels)
    assert "fewer than k=16, so the palette has 2" in " ".join(trace.account.notes)


def test_the_winning_seed_replays_and_the_trace_saves(tmp_path):
    trace = find_palette(NOISE[:2000], 5, seed=3)
    assert_same_run(trace, find_palette(NOISE[:2000], 5, seed=trace.seed, n_init=1))
    assert_same_run(trace, load(trace.save(tmp_path / "run.npz")))


def test_a_palette_can_start_from_given_colours():
    trace = find_palette(NOISE[:500], 2, init="0,0,0;255,255,255")
    assert trace.centroids[0].tolist() == [[0] * 3, [255] * 3]


@pytest.mark.parametrize("k", [1, 7, 256])
def test_each_pixel_gets_its_nearest_colour_with_ties_to_the_lowest(k):
    pixels, palette = NOISE[:5000] // 8, NOISE[-k:] // 8
    indices = nearest_colour(pixels, palette)
    assert indices.dtype == np.uint8
    assert np.array_equal(indices, costs(pixels, palette.astype(float)).argmin(axis=1))


@pytest.mark.parametrize("pixels", [NOISE[:0], NOISE[:, :2], NOISE / 255, NOISE[0]])
def test_anything_but_rows_of_rgb_bytes_is_refused(pixels):
    with pytest.raises(KvizError, match="red, green and blue as uint8"):
        find_palette(pixels, 2)
