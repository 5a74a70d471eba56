import pytest

from kviz.data import text


@pytest.fixture(params=[text.LARGE, 0], ids=["csv", "pandas"])
def either_path(request, monkeypatch):
    """Run a test as on a small file, and again as on a large one."""
    monkeypatch.setattr(text, "LARGE", request.param)
