"""Murrough Foley's web content extraction benchmark."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pithbench_corpora.dates import iso_date
from pithbench_corpora.files import read_utf8
from pithbench_corpora.page import Gold, Page


def load(folder: Path, split: str) -> Iterator[Page]:
    for path in sorted((folder / split / "ground-truth").glob("*.json")):
        record = json.loads(path.read_bytes())
        yield Page(
            id=path.stem,
            read=partial(read_utf8, folder / split / "html" / f"{path.stem}.html.gz"),
            url=record.get("url") or None,
            gold=_gold(record.get("ground_truth") or {}),
            tags=_tags(record.get("_internal") or {})
            | (_part(path.stem) if split == "dev" else {}),
        )


def _part(page_id: str) -> dict[str, str]:
    """This project's own extractors are never tuned on a quarter of the pages."""
    kept_aside = hashlib.sha256(page_id.encode()).digest()[0] % 4 == 0
    return {"split": "kept-aside" if kept_aside else "tuning"}


def _gold(truth: dict[str, Any]) -> Gold:
    return Gold(
        # The published scorer takes a null or missing text as "no article", not as unknown.
        text=truth.get("main_content") or "",
        with_snippets=tuple(truth.get("with") or ()),
        without_snippets=tuple(truth.get("without") or ()),
        title=truth.get("title") or None,
        author=truth.get("author") or None,
        date=iso_date(truth.get("publish_date")),
    )


def _tags(internal: dict[str, Any]) -> dict[str, str]:
    page_type = internal.get("page_type")
    if isinstance(page_type, dict):
        page_type = page_type.get("primary")
    if not page_type:
        return {}
    return {"type": "collection" if page_type == "category" else page_type}
