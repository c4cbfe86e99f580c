"""The note that `pithbench corpus draft` leaves beside the pages that it picked."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.page import CorpusError, Page

DRAFT_SUFFIX = ".draft"
DRAFTS_NOTE = "drafts.json"
# Version 2 added each page's `host`, `draft` and `disputed`.
DRAFTS_FORMAT = 2
GOLD_TAG, UNEDITED, EDITED = "gold", "unedited-draft", "edited-draft"


@dataclass(frozen=True)
class DraftsNote:
    """How the pages were picked, and by file name what each had in the corpus that it came from."""

    selection: str
    pages: Mapping[str, Any]
    drafted_by: tuple[str, ...]

    def apply(self, page: Page) -> Page:
        entry = self._entry(page)
        match entry:
            case {"url": str() | None as url, "tags": dict(tags)}:
                page = replace(page, url=url, tags={tag: str(tags[tag]) for tag in tags})
        if isinstance(host := entry.get("host"), str):
            page = replace(page, host=host)
        added = {"selection": self.selection}
        text = page.gold.markdown if page.gold.text is None else page.gold.text
        if text is not None and "draft" in entry:
            added[GOLD_TAG] = UNEDITED if entry["draft"] == draft_digest(text) else EDITED
        return replace(page, tags={**page.tags, **added})

    def disputed(self, page: Page) -> Mapping[str, float]:
        """By the digest of its text, each block that only this share of the extractors kept."""
        blocks = self._entry(page).get("disputed")
        return blocks if isinstance(blocks, dict) else {}

    def _entry(self, page: Page) -> Mapping[str, Any]:
        entry = self.pages.get(page.id.rpartition("/")[2])
        return entry if isinstance(entry, dict) else {}


def draft_digest(text: str) -> str:
    """An editor that only changes spaces and line ends has not edited the draft."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def read_note(path: files.Readable) -> DraftsNote:
    with files.open_text(path) as file:
        try:
            content = json.loads(file.read(files.MAX_PAGE_BYTES))
        except (ValueError, RecursionError):
            content = None
    match content:
        case {"format": 1 | 2, "selection": str(selection)}:
            pages, specs = content.get("pages"), content.get("drafted_from")
            drafted_by = tuple(map(str, specs)) if isinstance(specs, list) else ()
            return DraftsNote(selection, pages if isinstance(pages, dict) else {}, drafted_by)
    raise CorpusError(
        f"{path} is no note on drafts in format 1 or {DRAFTS_FORMAT}; "
        "upgrade pithbench, or move the file away"
    )
