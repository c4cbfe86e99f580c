import pytest


@pytest.fixture(autouse=True)
def in_the_checkout(request, monkeypatch):
    """Workers find `tests.adapters.unruly` from the current folder."""
    monkeypatch.chdir(request.config.rootpath)


@pytest.fixture
def folder(in_the_checkout, tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
