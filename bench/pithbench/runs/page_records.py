"""From one page and its replies to the records that a run stores for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

from pithbench.runs.files import Json, json_line, sha256
from pithbench.runs.selection import read_unchanged
from pithbench.runs.store import SUCCESSES
from pithbench.score import (
    Labels,
    PageScore,
    label_page,
    score_output,
    text_digest,
    word_f1,
)
from pithbench_corpora import Page

DIGEST_LENGTH = 12


@dataclass(frozen=True)
class PageReplies:
    page: Page
    entry: Json
    replies: list[list[Json]]  # by extractor, then by repeat


def score_page(job: PageReplies, optional: Collection[str]) -> list[str]:
    """One line for each file: labels, overlaps, then every extractor's scores and timings."""
    page, gold = job.page, job.page.gold
    labels = label_page(gold, "" if "problem" in job.entry else read_unchanged(page, job.entry))
    labelled = {
        "url": page.url,
        "text": gold.text,
        "with": gold.with_snippets,
        "without": gold.without_snippets,
        "blocks": [[block.id, block.label, block.place, block.text] for block in labels.blocks],
    }
    # Versions of one extractor mostly give the same text, which is then scored once.
    score, alike = cache(partial(score_output, labels, optional=optional)), cache(word_f1)
    overlap = [
        round(alike(a["text"], b["text"]), 4) if _succeeded(a) and _succeeded(b) else None
        for a, b in combinations((repeats[0] for repeats in job.replies), 2)
    ]
    records: list[Json] = [labelled, {"overlap": overlap}]
    records += [_scores(labels, repeats, score) for repeats in job.replies]
    records += [_timings(repeats) for repeats in job.replies]
    return [json_line({"id": page.id} | record) for record in records]


def _succeeded(reply: Json) -> bool:
    return reply["status"] in SUCCESSES


def _scores(labels: Labels, repeats: Sequence[Json], scorer: Callable[..., PageScore]) -> Json:
    """The first repeat is scored; a failure counts as empty output."""
    first = repeats[0]
    text = first["text"] if _succeeded(first) else ""
    title, author = first.get("title"), first.get("author")
    score = scorer(text, title=title, author=author)
    places = {block.id: block.place for block in labels.blocks}
    record: Json = {
        "status": first["status"],
        "digests": [_digest(reply) for reply in repeats],
        "text_digest": text_digest(text),
        "counts": score.counts,
    }
    if title or author:
        record["metadata_digest"] = sha256(f"{title or ''}\0{author or ''}")[:DIGEST_LENGTH]
    for key, block_ids in (("leaked", score.leaked), ("lost", score.lost)):
        for block_id in block_ids:
            record.setdefault(key, {}).setdefault(places[block_id], []).append(block_id)
    return record


def _digest(reply: Json) -> str:
    return sha256(reply["text"])[:DIGEST_LENGTH] if _succeeded(reply) else str(reply["status"])


def _timings(repeats: Sequence[Json]) -> Json:
    return {
        clock: [round(reply[clock], 3) for reply in repeats if clock in reply]
        for clock in ("cpu_ms", "wall_ms")
    }
