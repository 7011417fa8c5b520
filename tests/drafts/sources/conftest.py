import pytest


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder, so that reports have short paths."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
