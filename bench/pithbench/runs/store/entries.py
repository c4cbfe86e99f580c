"""A page's record in a run: digests of its HTML, gold, site and address, and its tags."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from pithbench import tags
from pithbench.storage.files import Json, fingerprint, sha256
from pithbench_adapters.child.wire import CODEC
from pithbench_corpora import Page, UnreadablePage
from pithbench_corpora.addresses import address_digest

DIGEST_LENGTH = 12
NO_GOLD = fingerprint([{}])[:DIGEST_LENGTH]


def page_entry(
    page: Page, corpus: Path | None, keep: Callable[[Page, bytes], None] | None = None
) -> Json:
    """`corpus` is the path of a user's corpus, whose folder is kept out of messages.

    `keep` is given the page and the bytes that were hashed.
    """
    gold, later = page.gold.parts()
    if "markdown" in later and "text" not in gold:
        gold["markdown"] = later["markdown"]  # Without a text, the Markdown is fingerprinted.
    entry: Json = {"id": page.id, "sha256": "", "gold": _digest(gold)}
    html = b""
    try:
        html = page.read().encode(*CODEC)
        entry["sha256"] = sha256(html)
    except UnreadablePage as problem:
        entry["problem"] = str(problem)
        if corpus and corpus.parent != corpus.parent.parent:
            entry["problem"] = entry["problem"].replace(f"{corpus.parent}/", "")
    if keep:
        keep(page, html)
    if later:
        entry["later_gold"] = {name: _digest(value) for name, value in sorted(later.items())}
    if site := page.site:
        entry["site"] = sha256(site)[:DIGEST_LENGTH]
        address = page.url or page.host or ""
        with suppress(ValueError):
            entry["host"] = (
                urlsplit(address if "://" in address else f"//{address}").hostname or site
            )
    if page.url:
        entry["address"] = sha256(page.url)[:DIGEST_LENGTH]
        entry["canonical"] = address_digest(page.url)
    if page.gold.blocks:
        entry["sentinel"] = True
    return entry | {"tags": dict(sorted(page.tags.items()))}


def given_digest(entry: Json) -> str:
    """A digest of what an extractor is told about a page, beside its id and HTML."""
    return _digest([entry.get("address"), tags.language(entry["tags"])])


def _digest(value: object) -> str:
    return fingerprint([value])[:DIGEST_LENGTH]
