"""The benchmark of OpenDataLab's magic-html: articles and forum threads."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pithbench_corpora.files import read_utf8
from pithbench_corpora.page import Gold, Page

TYPES = ("article", "forum")
PATHS = tuple(f"benchmark/data/{kind}/{part}" for kind in TYPES for part in ("base.json", "htmls"))


def load(folder: Path) -> Iterator[Page]:
    for kind in TYPES:
        root = folder / "benchmark" / "data" / kind
        for page_id, truth in sorted(json.loads((root / "base.json").read_bytes()).items()):
            read = partial(read_utf8, root / "htmls" / f"{page_id}.html")
            tags = {"type": kind, "split": "sealed"}
            yield Page(page_id, read, truth["url"], Gold(text=truth["content"]), tags)
