"""The evaluation pages of trafilatura, as the bytes that were served."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pithbench_corpora.dates import iso_date
from pithbench_corpora.files import named_file, read_verbatim
from pithbench_corpora.page import Gold, Page


def load(folder: Path) -> Iterator[Page]:
    tests = folder / "tests"
    for key, record in json.loads((tests / "evaldata.json").read_bytes()).items():
        path = named_file(tests / "cache", record["file"])
        if not path.exists():
            path = named_file(tests / "eval", record["file"])
        author = record.get("author")
        gold = Gold(
            with_snippets=tuple(record["with"]),
            without_snippets=tuple(record["without"]),
            title=record.get("title") or None,
            author="; ".join(author) if isinstance(author, list) else author or None,
            date=iso_date(record.get("date")),
        )
        # Most keys are addresses; some are labels such as "hard::example.html".
        url = key if key.startswith(("http://", "https://")) else None
        yield Page(key, partial(read_verbatim, path), url, gold)
