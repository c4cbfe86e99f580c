"""Where fetched corpora, environments and runs are kept."""

import os
from pathlib import Path

import platformdirs

CACHE_VARIABLE = "PITHBENCH_CACHE"


def cache_dir() -> Path:
    """The cache folder, which may not exist yet."""
    folder = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("pithbench")
    return Path(folder).expanduser().absolute()
