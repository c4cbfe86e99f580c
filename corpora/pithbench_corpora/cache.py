"""Where fetched corpora are kept."""

import os
from pathlib import Path

import platformdirs

from pithbench_corpora.catalog import CATALOG, Pin

CACHE_VARIABLE = "PITHBENCH_CACHE"


def cache_dir() -> Path:
    """The cache folder, which may not exist yet."""
    folder = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("pithbench")
    return Path(folder).expanduser().absolute()


def corpus_dir(name: str, pin: Pin) -> Path:
    """Named by fingerprint, so that a release with another pin never reads an old copy."""
    return cache_dir() / "corpora" / f"{name}-{pin.fingerprint[:12]}"


def is_fetched(name: str) -> bool:
    """Whether a corpus of the catalog can be read without a download."""
    pin = CATALOG[name].pin
    return pin is None or corpus_dir(name, pin).is_dir()
