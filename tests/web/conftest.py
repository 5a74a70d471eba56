import itertools

import pytest

import kviz
from kviz.story.narrate.storyboard import storyboard
from kviz.story.style import Style
from kviz.web import html_page
from tests.browser import Reader, chromium, new_page  # noqa: F401


@pytest.fixture(scope="session")
def blobs():
    return kviz.record("blobs", 3, n=120, init=[[1, 1], [3, 7], [5, 2]])


@pytest.fixture
def read(new_page, tmp_path):  # noqa: F811
    """Opens a run's player from a file. The reader's `story` is what it should show."""
    numbers = itertools.count()

    def open_player(trace, style=None, link="", **browser):
        story = storyboard(trace, Style.of(**style or {}), every_step=True)
        path = tmp_path / f"{next(numbers)}.html"
        path.write_bytes(html_page(story).encode())
        page, requests = new_page(**browser), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri() + link)
        reader = Reader(page)
        reader.story, reader.path, reader.requests = story, path, requests
        reader.index = lambda kind, nth=0: [
            i for i, scene in enumerate(story.scenes) if scene.kind == kind
        ][nth]
        return reader

    return open_player
