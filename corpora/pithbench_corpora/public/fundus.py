"""The test pages of Fundus, whose gold is the output of a parser written for each news site."""

import json
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from pithbench_corpora.dates import iso_date
from pithbench_corpora.files import read_utf8
from pithbench_corpora.page import Gold, Page, Skipped

FOLDER = "tests/resources/parser/test_data"
PATHS = tuple(f"{FOLDER}/*/{name}" for name in ("*.html.gz", "*.json", "meta.info"))
_CRAWL_DAY = re.compile(r"_\d{4}_\d\d_\d\d$")
PAIRED_MIN_SHARE = 0.9


def load(folder: Path) -> Iterator[Page | Skipped]:
    for listing in sorted((folder / FOLDER).glob("*/meta.info")):
        country, crawls = listing.parent.name, json.loads(listing.read_bytes())
        for path in sorted(listing.parent.glob("*.html.gz")):
            page_id = f"{country}/{path.name.removesuffix('.html.gz')}"
            if gold := _paired_gold(path):
                tags = {"type": "article", "country": country, "split": "sealed"}
                yield Page(page_id, partial(read_utf8, path), crawls[path.name]["url"], gold, tags)
            else:
                yield Skipped(page_id, "a page that holds none of its publisher's gold texts")


@cache
def _paired_gold(path: Path) -> Gold | None:
    """A publisher has a gold for each version of its parser. A page's is the one that it holds."""
    publisher = _CRAWL_DAY.sub("", path.name.removesuffix(".html.gz"))
    versions = json.loads(path.with_name(f"{publisher}.json").read_bytes()).values()
    tree = LexborHTMLParser(read_utf8(path))
    tree.strip_tags(["script", "style"])
    page = "".join(tree.text().split())

    def share(version: dict[str, Any]) -> float:
        lines = ["".join(line.split()) for line in _lines(version["body"])]
        return sum(len(line) for line in lines if line in page) / sum(map(len, lines))

    best = max(versions, key=share)
    if share(best) < PAIRED_MIN_SHARE:
        return None
    return Gold(
        text="\n".join(_lines(best["body"])),
        title=best["title"],
        author="; ".join(best.get("authors") or ()) or None,
        date=iso_date(best["publishing_date"][:10]),
    )


def _lines(body: dict[str, Any]) -> Iterator[str]:
    yield from body["summary"]
    for section in body["sections"]:
        yield from (*section["headline"], *section["paragraphs"])
