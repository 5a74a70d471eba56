import os

import pytest

import kviz
from kviz.cli import main


@pytest.fixture(scope="session")
def blobs():
    return kviz.record("blobs")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `kviz ...` in an empty folder, and give its exit code, its output and its errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)  # it would wrap the tables

    def run(line, *more):
        with pytest.raises(SystemExit) as stopped:
            main([*line.split(), *map(str, more)])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
        if os.name == "nt" and item.get_closest_marker("posix"):
            item.add_marker(pytest.mark.skip(reason="needs a POSIX shell, links or modes"))
