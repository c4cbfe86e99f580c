"""Zyte's article extraction benchmark."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pithbench_corpora.files import read_utf8
from pithbench_corpora.page import Gold, Page


def load(folder: Path) -> Iterator[Page]:
    truths = json.loads((folder / "ground-truth.json").read_bytes())
    for page_id, truth in sorted(truths.items()):
        read = partial(read_utf8, folder / "html" / f"{page_id}.html.gz")
        yield Page(page_id, read, truth["url"], Gold(text=truth["articleBody"]))
