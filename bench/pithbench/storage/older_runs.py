"""All that is known of the run formats 1 and 2, which are converted as they are read.

Nothing is rewritten on disk.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self, get_args, get_type_hints
from urllib.parse import urlsplit

from pithbench.storage.files import Json, fingerprint, sha256
from pithbench.storage.integrity import checksum, content_lines
from pithbench_adapters import Handshake, Reply, conceal, parse_spec
from pithbench_corpora import CATALOG
from pithbench_corpora.addresses import address_digest

_HANDSHAKE_1 = {"name", "version", "runtime", "parser", "options", "packages", "source_digest"}
_HANDSHAKE_1 |= {"developed_on", "extras", "timed"}
_HANDSHAKE_2 = _HANDSHAKE_1 | {"output", "markdown_from", "unseen", "cross_validated_on"}
_HANDSHAKE_2 |= {"trained_pages", "told_language", "commit", "shared_packages"}
_REPLY_1 = {"id", "status", "text", "cpu_ms", "wall_ms", "error", "title", "author", "readerable"}
_STATUSES = get_args(get_type_hints(Reply)["status"])
_NO_CHECKSUM = "damaged"
_DIGEST_LENGTH = 12


@dataclass(frozen=True, kw_only=True)
class FormatGaps:
    """The part of a manifest that says what a run lacks because it began in an older format."""

    #: Fields of `Handshake`, a page's `site`, and a reply's `given`, `check` and `date`.
    unrecorded: list[str] = field(default_factory=list)

    @property
    def is_older(self) -> bool:
        return bool(self.unrecorded)

    def records(self, name: str) -> bool:
        return name not in self.unrecorded

    def with_sites(self) -> Self:
        """For a run whose lists of pages are written anew, which gives each page its site."""
        return replace(self, unrecorded=[name for name in self.unrecorded if name != "site"])


def upgraded(manifest: Json, folder: Path) -> Json:
    """The manifest of the older run in `folder`, as today's format would have it."""
    began_in_1 = manifest.get("first_format", 1) == 1
    recorded = _HANDSHAKE_1 if began_in_1 else _HANDSHAKE_2
    unrecorded = [each.name for each in fields(Handshake) if each.name not in recorded]
    unrecorded += ["given", "check", "date", "site"] if began_in_1 else ["given"]
    new: Json = {"unrecorded": unrecorded}
    if not manifest.get("checksums"):
        new["checksums"] = _checksums(manifest, folder)
    if manifest["format_version"] == 1:
        new["baseline"] = manifest["complete"] and not (folder / "outputs").is_dir()
        new["corpora"] = [c | {"places": _places(c["source"], folder)} for c in manifest["corpora"]]
    return manifest | new


def located_page(page: Json, labels: Json) -> Json:
    """A page's record with its address, which an older run has only among its labels."""
    if (url := labels["url"]) and "address" not in page:
        page |= {"address": sha256(url)[:_DIGEST_LENGTH], "canonical": address_digest(url)}
        with suppress(ValueError):
            page |= {"host": host} if (host := urlsplit(url).hostname) else {}
    return page


def located_reply(reply: Json, labels: Json) -> Json:
    return reply | {"url": labels["url"]} if labels["url"] else reply


def without_secrets(spec: str, handshake: Handshake) -> dict[str, Any]:
    """An older SPEC may hold a secret. Gives both fields with a variable's name in its place."""
    if (text := conceal(spec)) != spec:
        handshake = replace(handshake, options=handshake.options | parse_spec(text).options)
    return {"spec": text, "handshake": handshake}


def is_unchecked_reply(line: bytes) -> bool:
    """Whether this is a whole line of a log of format 1, whose lines had no checks."""
    try:
        reply: Json = json.loads(line)
    except ValueError:
        return False
    is_whole = reply.get("status") in _STATUSES and isinstance(reply.get("text"), str)
    return is_whole and reply.keys() <= _REPLY_1


def _places(source: str, folder: Path) -> list[str]:
    """Format 1 kept only the path as typed, so look for it here and in the folders above."""
    if source in CATALOG:
        return []
    real, typed = folder.resolve(), Path(os.path.expanduser(source))  # noqa: PTH111
    found = (place for place in (typed, *(up / typed for up in real.parents)) if place.exists())
    return [os.path.relpath(next(found, typed), real)]


def _checksums(manifest: Json, folder: Path) -> dict[str, str]:
    """Checksums for the files that hold a whole record for each page, in the pages' order."""
    checksums = {}
    for corpus in manifest["corpora"]:
        slug = corpus["slug"]
        ids = _ids(folder / f"pages/{slug}.jsonl", corpus)
        keys = {f"pages/{slug}.jsonl": {"tags"}}
        if manifest["complete"]:
            keys[f"overlaps/{slug}.jsonl"] = {"overlap"}
            keys[f"outputs/{slug}/labels.jsonl"] = {"url", "text", "with", "without", "blocks"}
            for name in (f"{slug}/{each['slug']}.jsonl" for each in manifest["extractors"]):
                keys[f"scores/{name}"] = {"status", "digests", "text_digest", "counts"}
                keys[f"timings/{name}"] = {"cpu_ms", "wall_ms"}
        for name, needed in keys.items():
            is_sound = ids and _holds(folder / name, ids, needed)
            checksums[name] = checksum(content_lines(folder / name)) if is_sound else _NO_CHECKSUM
    return checksums


def _ids(path: Path, corpus: Json) -> list[str]:
    """The ids in a list of pages, or none if it does not have the corpus's fingerprints."""
    try:
        pages = [(p["id"], p["sha256"], p["gold"]) for p in map(json.loads, content_lines(path))]
        found = [fingerprint((page[0], page[at]) for page in sorted(pages)) for at in (1, 2)]
    except (ValueError, KeyError, TypeError):
        return []
    is_sound = found == [corpus["pages_fingerprint"], corpus["gold_fingerprint"]]
    return [page[0] for page in pages] if is_sound else []


def _holds(path: Path, ids: list[str], keys: set[str]) -> bool:
    try:
        pairs = zip(map(json.loads, content_lines(path)), ids, strict=True)
        return all(record["id"] == page_id and record.keys() >= keys for record, page_id in pairs)
    except (ValueError, KeyError, TypeError):
        return False
