"""From one page and its replies to the records that a run stores for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations

from pithbench.retrieval.page import PageChunker
from pithbench.retrieval.queries import Queries
from pithbench.runs.store.entries import DIGEST_LENGTH
from pithbench.score import Labels, PageScore, Tokenizer, score_output, text_digest
from pithbench.score.page import alike
from pithbench.sites.gold import RuleGold, label_with_rules
from pithbench.storage.cache import cached
from pithbench.storage.files import Json, json_line, sha256
from pithbench_adapters import SUCCESSES
from pithbench_corpora import Gold, Page, UnreadablePage

# Pickling a page's labels doubles their memory, which the largest pages cannot spare.
LONGEST_CACHED_LINE = 3_000_000
_PER_REPEAT = ("cpu_ms", "wall_ms")
_PER_REPEAT_IF_ANY = ("prompt_tokens", "completion_tokens")


@dataclass(frozen=True)
class Scoring:
    """`markdown` says for each extractor whether its replies are Markdown; empty for none."""

    optional: Collection[str] = ()
    structure: bool = False
    markdown: Sequence[bool] = ()
    tokenizer: Tokenizer | None = None
    uses_cache: bool = False
    queries: Queries | None = None


@dataclass(frozen=True)
class PageReplies:
    page: Page  # With its text inside, or `withheld`.
    entry: Json
    replies: list[list[Json]]  # by extractor, then by repeat
    problem: str | None = None  # Why the page is not to be parsed.

    def html(self) -> str:
        return "" if self.problem else self.page.read()


ScoreJob = Callable[[PageReplies], list[str]]


class Withheld(Exception):
    """The page's text is needed, and was not sent."""


def withheld() -> str:
    raise Withheld


def score_page(job: PageReplies, scoring: Scoring) -> list[str]:
    """One line for each file: labels, overlaps, then every extractor's scores and timings."""
    labels, about_page, labels_line = _labelled(job, scoring)
    chunker = PageChunker(scoring.queries, labels, job.html()) if scoring.queries else None
    # Versions of one extractor mostly give the same text, which is then scored once.
    scorer = cache(
        partial(score_output, labels, optional=scoring.optional, tokenizer=scoring.tokenizer)
    )
    formats = scoring.markdown or [False] * len(job.replies)
    judged = [
        _judged(repeats[0], markdown, scorer)
        for repeats, markdown in zip(job.replies, formats, strict=True)
    ]
    overlap = [
        round(alike(a, b), 4) if _succeeded(first) and _succeeded(second) else None
        for (first, a), (second, b) in combinations(judged, 2)
    ]
    records = [
        _scores(labels, [first, *repeats[1:]], score) | about_page
        for (first, score), repeats in zip(judged, job.replies, strict=True)
    ]
    if chunker:  # The search of the whole corpus replaces these keys with its counts.
        chunks = cache(chunker.chunks)
        for record, (_, score) in zip(records, judged, strict=True):
            record["holds"] = chunker.answers
            record["chunks"] = chunks(score.text)
    lines = [json_line({"id": job.page.id} | each) for each in ({"overlap": overlap}, *records)]
    return [labels_line, *lines, *timing_lines(job)]


def timing_lines(job: PageReplies) -> list[str]:
    return [json_line({"id": job.page.id} | _timings(repeats)) for repeats in job.replies]


def untimed(job: PageReplies) -> object:
    """All that the lines before the timings depend on. The entry stands for the HTML."""
    costs = (*_PER_REPEAT, *_PER_REPEAT_IF_ANY, "inputs")
    replies = [[{k: r[k] for k in r if k not in costs} for r in each] for each in job.replies]
    return replace(job, page=replace(job.page, read=str), replies=replies)


def _labelled(job: PageReplies, scoring: Scoring) -> tuple[Labels, Json, str]:
    """The page's labels, what each of its records says about it, and its line of labels."""
    page = job.page
    uses_cache = scoring.uses_cache and (page.gold.has_text or isinstance(page.gold, RuleGold))

    def label() -> tuple[Labels, Json, str]:
        labels, rule = label_with_rules(page.gold, job.html(), page.url, scoring.structure)
        if uses_cache:
            labels.unit_places.place_ahead()
        remarks = {"page_problem": job.problem or labels.problem, "rule": rule}
        about_page = {key: value for key, value in remarks.items() if value}
        return labels, about_page, json_line({"id": page.id} | _labels(page, labels) | about_page)

    if not uses_cache:
        return label()
    # Labels hold hashes of words, which are valid only in a process that hashes alike.
    inputs = (page.id, page.gold, page.url, job.entry["sha256"], job.problem, hash("word"))
    return cached(
        (inputs, scoring.structure), label, lambda made: len(made[2]) <= LONGEST_CACHED_LINE
    )


def score_in_parts(
    job: PageReplies, scoring: Scoring, attempt: Callable[[ScoreJob, PageReplies], list[str]]
) -> list[str]:
    """Score a job that was past the limits, so that only the part at fault is given up.

    `attempt` calls a function under the limits, and raises UnreadablePage past them.
    """
    function = partial(score_page, scoring=scoring)
    everyone = range(len(job.replies))

    def only(job: PageReplies, index: int | None) -> PageReplies:
        replies = [r if at == index else _given_up(r, "") for at, r in enumerate(job.replies)]
        return replace(job, replies=replies)

    for fallback in (job.page, replace(job.page, gold=Gold())):
        try:
            attempt(function, only(job, None))
            break
        except UnreadablePage as cause:  # Go on without the HTML, and then without the gold.
            job = replace(job, page=fallback, problem=f"the page could not be labelled: {cause}")
    parts = []
    for index in everyone:
        try:
            parts.append(attempt(function, only(job, index)))
        except UnreadablePage as cause:
            given_up = _given_up(job.replies[index], f"the output could not be scored: {cause}")
            job = replace(job, replies=[*job.replies[:index], given_up, *job.replies[index + 1 :]])
            parts.append(attempt(function, only(job, index)))
    try:
        return attempt(function, job)
    except UnreadablePage:  # Each fits alone. Only their overlaps are lost.
        scores = [parts[index][2 + index] for index in everyone]
        return [*parts[0][:2], *scores, *parts[0][2 + len(parts) :]]


def _succeeded(reply: Json) -> bool:
    return reply["status"] in SUCCESSES


def _given_up(repeats: Sequence[Json], problem: str) -> list[Json]:
    return [r | {"status": "limit", "text": "", "problem": problem} for r in repeats]


def _judged(
    reply: Json, markdown: bool, scorer: Callable[..., PageScore]
) -> tuple[Json, PageScore]:
    """A failure counts as empty output, and so does Markdown that is past the parser's limits."""
    if not _succeeded(reply):
        return reply, scorer("")
    metadata = {key: reply.get(key) for key in ("title", "author", "date")}
    try:
        return reply, scorer(reply["text"], markdown, **metadata)
    except UnreadablePage as refusal:
        return reply | {"status": "limit", "problem": str(refusal)}, scorer("")


def _labels(page: Page, labels: Labels) -> Json:
    gold = labels.gold
    record: Json = {
        "url": page.url,
        "text": gold.text,
        "with": gold.with_snippets,
        "without": gold.without_snippets,
        "blocks": [[block.id, block.label, block.place, block.text] for block in labels.blocks],
    }
    further: Json = {"title": labels.title}
    if labels.structure is not None:
        further |= {
            "units": [[unit.kind, unit.text, unit.detail] for unit in labels.units],
            "markdown": gold.markdown,
            "markdown_with": gold.markdown_with,
            "markdown_without": gold.markdown_without,
        }
    return record | {key: value for key, value in further.items() if value}


def _scores(labels: Labels, repeats: Sequence[Json], score: PageScore) -> Json:
    """The scores of the first repeat. They go into baselines, so they hold no page text."""
    first = repeats[0]
    record: Json = {
        "status": first["status"],
        "digests": [_digest(reply) for reply in repeats],
        "text_digest": text_digest(first["text"] if _succeeded(first) else ""),
        "counts": score.counts,
    }
    title, author = first.get("title"), first.get("author")
    if title or author:
        record["metadata_digest"] = sha256(f"{title or ''}\0{author or ''}")[:DIGEST_LENGTH]
    if first.get("metadata_error"):
        record["metadata_error"] = True
    if "problem" in first:
        record["problem"] = first["problem"]
    places = {block.id: block.place for block in labels.blocks}
    for key, block_ids in (("leaked", score.leaked), ("lost", score.lost)):
        for block_id in block_ids:
            record.setdefault(key, {}).setdefault(places[block_id], []).append(block_id)
    for index, fate in score.missed.items():
        kind = labels.units[index].kind
        record.setdefault(f"{fate}_units", {}).setdefault(kind, []).append(index)
    return record


def _digest(reply: Json) -> str:
    """A reply that only the scorer refused still has its text, so repeats can be compared."""
    if _succeeded(reply) or reply.get("text"):
        return sha256(reply["text"])[:DIGEST_LENGTH]
    return str(reply["status"])


def _timings(repeats: Sequence[Json]) -> Json:
    taken = {
        key: [round(reply[key], 3) for reply in repeats if key in reply]
        for key in (*_PER_REPEAT, *_PER_REPEAT_IF_ANY)
    }
    return {key: values for key, values in taken.items() if values or key in _PER_REPEAT}
