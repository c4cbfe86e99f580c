"""Fixtures for what a user may lack: Node, Chromium and the shared corpus archives."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

CHECKOUT = Path(__file__).resolve().parents[1]
SHARED = CHECKOUT.parent / "shared"

# One cache for all test processes, so that each extractor's environment is built once.
os.environ.setdefault("PITHBENCH_CACHE", str(Path(tempfile.gettempdir()) / "pithbench-test-cache"))

# A corpus that is not in the cache must fail at once, and never be downloaded.
os.environ["PITHBENCH_MIRROR"] = "http://127.0.0.1:9"

# Copies of the port that tests install need not be compiled.
os.environ["PITHBENCH_COMPILE"] = "0"

# Workers import the extractors of tests/pages.py, wherever pytest was started.
os.environ["PYTHONPATH"] = str(CHECKOUT)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def require(present, reason):
    """Skip for a user who lacks something. CI must have everything."""
    if present:
        return
    if os.environ.get("PITHBENCH_NO_SKIPS"):
        pytest.fail(f"may not skip here: {reason}")
    pytest.skip(reason)


def pytest_runtest_setup(item):
    if item.get_closest_marker("node"):
        require(shutil.which("node") and shutil.which("npm"), "needs Node.js and npm on PATH")
    if item.get_closest_marker("chromium"):
        require(shutil.which("chromium"), "needs chromium on PATH")


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds the corpus archives."""
    require((SHARED / "corpora").is_dir(), "needs the corpus archives in ../shared/corpora")
    return SHARED


@pytest.fixture(scope="session")
def aeb(shared):
    from pithbench_corpora import fetch, open_corpus

    fetch("aeb", shared / "corpora" / "aeb.tar.gz")
    return open_corpus("aeb")


@pytest.fixture(scope="session")
def cli():
    """Run the real command, and return the finished process."""

    def run(*arguments, **options):
        command = [sys.executable, "-P", "-m", "pithbench", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run
