"""The note that `pithbench corpus draft` leaves beside the pages that it picked."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.page import CorpusError, Page

DRAFT_SUFFIX = ".draft"
DRAFTS_NOTE = "drafts.json"
DRAFTS_FORMAT = 1


@dataclass(frozen=True)
class Note:
    """How the pages were picked, and by file name what each had in the corpus that it came from."""

    selection: str
    pages: Mapping[str, Any]

    def apply(self, page: Page) -> Page:
        match self.pages.get(page.id.rpartition("/")[2]):
            case {"url": str() | None as url, "tags": dict(tags)}:
                page = replace(page, url=url, tags={tag: str(tags[tag]) for tag in tags})
        return replace(page, tags={**page.tags, "selection": self.selection})


def read_note(folder: Path, root: Path) -> Note | None:
    """The nearest note at or above `folder`."""
    path = folder / DRAFTS_NOTE
    if not path.is_file():
        return None if folder == root else read_note(folder.parent, root)
    with files.open_text(path) as file:
        try:
            content = json.loads(file.read(files.MAX_PAGE_BYTES))
        except (ValueError, RecursionError):
            content = None
    match content:
        case {"format": version, "selection": str(selection)} if version == DRAFTS_FORMAT:
            pages = content.get("pages")
            return Note(selection, pages if isinstance(pages, dict) else {})
    raise CorpusError(
        f"{path} is no note on drafts in format {DRAFTS_FORMAT}; "
        "upgrade pithbench, or move the file away"
    )
