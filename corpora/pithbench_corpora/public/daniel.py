"""The multilingual DAnIEL news corpus."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from pithbench_corpora.files import read_utf8
from pithbench_corpora.page import Gold, Page, Skipped

FOLDER = "corpora/Corpus_daniel_v2.1"
# One headline follows "<p" directly, and would be read as part of the tag.
_UNFINISHED_TAG = re.compile("<p(?=[A-Z])")


def load(folder: Path) -> Iterator[Page | Skipped]:
    root = folder / FOLDER
    languages = json.loads((root / "doc_lg.json").read_bytes())
    for reference in sorted((root / "reference").iterdir()):
        page_id = reference.name
        path = root / "html" / page_id
        if path.exists():
            gold = Gold(text=_text(read_utf8(reference)))
            tags = {"language": languages[page_id]}
            # An id is DAY_HOST_HASH. The day is that of the crawl, so it is no gold.
            host = page_id.partition("_")[2].rpartition("_")[0]
            yield Page(page_id, partial(read_utf8, path), gold=gold, tags=tags, host=host)
        else:
            yield Skipped(f"reference/{page_id}", "gold without a page")


def _text(reference: str) -> str:
    """Besides their paragraph tags, a few references hold entities, markup and scripts."""
    mended = _UNFINISHED_TAG.sub("<p>", reference)
    tree = LexborHTMLParser(mended.replace("</p>", "</p>\n"))
    tree.strip_tags(["script", "style"])
    return "\n".join(filter(None, map(str.strip, tree.text().splitlines())))
