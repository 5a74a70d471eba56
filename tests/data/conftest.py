import pytest

from kviz.data.sources import text_files


@pytest.fixture(params=[text_files.LARGE, 0], ids=["csv", "pandas"])
def either_path(request, monkeypatch):
    """Run a test as on a small file, and again as on a large one."""
    monkeypatch.setattr(text_files, "LARGE", request.param)
