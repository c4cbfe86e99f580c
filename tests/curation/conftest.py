import pytest


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """An audit starts a process for each core, which costs more than these few pages."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
