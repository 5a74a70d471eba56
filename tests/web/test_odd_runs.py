"""Runs at the edges of what k-means allows still play from end to end."""

import numpy as np
import pytest

import kviz
from kviz.story.theme import THEMES

LINE = np.arange(8.0)
RUNS = {
    "one point": lambda: kviz.record([[1, 2]], 1),
    "a cluster for each point": lambda: kviz.record([[0, 0], [1, 0], [0, 1]], 3, init="k-means++"),
    "an empty cluster": lambda: kviz.record([0, 1, 10, 12], init=[0, 10, 100]),
    "coincident centroids": lambda: kviz.record("moons", init=[[0, 0], [0, 0]], n=20),
    "a start far away": lambda: kviz.record("moons", init=[[0, 0], [1e30, 5]], n=20),
    "a constant column": lambda: kviz.record(np.c_[LINE, 0 * LINE], 2, metric="manhattan"),
    "directions on a line": lambda: kviz.record([-2, -1, 3, 4], 2, metric="cosine"),
    "huge values": lambda: kviz.record(1e130 * np.c_[LINE, LINE**2], 2, init="farthest"),
    "the most clusters": lambda: kviz.record("uniform", 256, n=300, max_iter=2),
    "a recorded history": lambda: kviz.Trace.from_centroids(LINE, [[[0], [1]], [[5], [2]]]),
}

# Takes each step as the button does, with a frame in the middle of its move.
WALK = """() => {
    let now = 0, frame;
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => (frame = callback);
    const next = document.querySelector("[aria-label='Next step']");
    const captions = [];
    for (let left = document.querySelector("[type=range]").max; left--; next.click()) {
        for (let i = 0; i < 5; i++, now += 250) frame?.();
        captions.push(document.querySelector("[role=status]").textContent);
    }
    return captions;
}"""


@pytest.mark.parametrize("name", RUNS)
def test_every_step_draws_and_every_tooltip_has_numbers(read, name):
    trace = RUNS[name]()
    reader = read(trace, reduced_motion="no-preference")
    assert reader.page.evaluate(WALK) == [scene.caption for scene in reader.story.scenes]
    assert (reader.pixels()[..., :3] == THEMES["light"].hues[0]).all(axis=2).sum() > 20
    for key in ("ArrowDown", "ArrowUp"):
        reader.plot.press(key)
        text = " ".join(reader.facts())
        assert "Centroid" in text
        assert not any(word in text for word in ("NaN", "undefined", "∞"))
