"""Turn stored replies into per-page counts. No extractor runs here."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pithbench.runs.execute.page_records import (
    PageReplies,
    Scoring,
    Withheld,
    score_in_parts,
    score_page,
    timing_lines,
    untimed,
    withheld,
)
from pithbench.runs.execute.searching import copy_queries, search_corpus
from pithbench.runs.observer import Observer
from pithbench.runs.plan.selection import NAMED_SKIPS, SelectedPages, unchanged_bytes
from pithbench.runs.plan.spool import Fingerprinted
from pithbench.runs.plan.tasks import Assignment
from pithbench.runs.store.manifest import RUN, CorpusRecord, Manifest
from pithbench.runs.store.outputs import Log, parse_reply
from pithbench.runs.store.run import Run
from pithbench.storage.cache import cached
from pithbench.storage.files import Json, replacing
from pithbench.storage.integrity import checksum, content_lines
from pithbench.workers import processes
from pithbench.workers.processes import Confined, OverLimit
from pithbench_corpora import Page, UnreadablePage

#: A page's lines in the logs: by extractor, then by repeat.
StoredReplies = list[list[bytes]]


@dataclass(frozen=True)
class ScoredPages:
    """Lines for each of `Run.scored_files`, and a remark for each page over the limits."""

    pages: int
    texts: list[str]
    past_limits: list[str]


Score = Callable[[Manifest, SelectedPages, list[list[Log]], Scoring], Generator[ScoredPages]]


def scoring_timeout(manifest: Manifest) -> float:
    return max(processes.TIMEOUT_S, manifest.settings.timeout)


def stored_replies(logs: list[list[Log]], positions: range) -> list[StoredReplies]:
    """Read log by log, since a run may have more of them than a process may keep open."""
    lines = [[list(log.lines(positions)) for log in by_repeat] for by_repeat in logs]
    return [
        [[own[at] for own in each if own[at]] for each in lines] for at in range(len(positions))
    ]


class PageScorer:
    """Scores a page in a confined child. One past the limits is tried again in parts."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        # A tokenizer or queries are too large to be part of the key of every page.
        self._caches_scores = scoring.uses_cache and not (scoring.tokenizer or scoring.queries)
        self._whole = partial(score_page, scoring=scoring)

    def score(self, child: Confined, page: Page, entry: Json, stored: StoredReplies) -> ScoredPages:
        def attempt(function: Callable[[PageReplies], Any], part: PageReplies) -> Any:
            if isinstance(result := child.call(function, part), OverLimit):
                raise UnreadablePage(result.reason)
            return result

        replies = [list(map(parse_reply, by_repeat)) for by_repeat in stored]
        job = PageReplies(page, entry, replies)

        def with_html() -> PageReplies:
            return replace(job, page=with_text(page, entry))

        def before_timings() -> list[str]:
            try:  # The page itself is needed only if its labels are not in the cache.
                lines = attempt(self._whole, replace(job, page=replace(page, read=withheld)))
            except Withheld:
                lines = attempt(self._whole, with_html())
            return list(lines[: -len(replies)])

        try:
            # Most pages get the same output from a changed extractor, and need no scoring at all.
            if self._caches_scores:
                lines = cached((untimed(job), self._scoring), before_timings) + timing_lines(job)
            else:
                lines = attempt(self._whole, with_html())
        except UnreadablePage:
            lines = score_in_parts(with_html(), self._scoring, attempt)
        return ScoredPages(1, lines, _past_limits(page.id, lines[2 : 2 + len(replies)]))


def with_text(page: Page, entry: Json) -> Page:
    """The page with its text inside, for another process or machine."""
    html = b"" if "problem" in entry else unchanged_bytes(page, entry)
    return replace(page, read=Fingerprinted(partial(bytes, html)))


def _past_limits(page_id: str, score_lines: list[str]) -> list[str]:
    for score in (parse_reply(line.encode()) for line in score_lines if 'problem":' in line):
        if cause := score.get("page_problem") or score.get("problem"):
            return [f"{page_id} ({cause})"]
    return []


def score_run(
    run: Run, assignments: Sequence[Assignment], scoring: Scoring, score: Score, observer: Observer
) -> Run:
    """Score every page of an incomplete run, and mark it complete."""
    RUN.write(run.path, run.manifest)
    if scoring.queries:
        copy_queries(run, scoring.queries)
    corpora, checksums = [], {}
    for corpus in run.manifest.corpora:
        observer.begin("scoring", corpus.pages)
        own = [each for each in assignments if each.selection.record.slug == corpus.slug]
        logs = [
            [each.log for each in own if each.of.spec == extractor.spec]
            for extractor in run.manifest.extractors
        ]
        write_pages(run, own[0].selection)
        with closing(score(run.manifest, own[0].selection, logs, scoring)) as scored:
            corpora.append(replace(corpus, past_limits=_write(run, corpus, scored, observer)))
        if scoring.queries:
            search_corpus(run, corpus, scoring.queries, observer)
        for path in (run.pages_file(corpus), *run.scored_files(corpus)):
            checksums[run.name_of(path)] = checksum(content_lines(path))
    manifest = replace(run.manifest, complete=True, corpora=corpora, checksums=checksums)
    RUN.write(run.path, manifest)
    return Run(run.path, manifest)


def write_pages(run: Run, selection: SelectedPages) -> None:
    with replacing(run.pages_file(selection.record)) as stream:
        stream.writelines(selection.index.lines())


def _write(
    run: Run, corpus: CorpusRecord, scored: Iterable[ScoredPages], observer: Observer
) -> int:
    """Write a corpus's files, and count its pages past the limits."""
    count, named = 0, list[str]()
    with ExitStack() as stack:
        streams = [stack.enter_context(replacing(path)) for path in run.scored_files(corpus)]
        for part in scored:
            for stream, text in zip(streams, part.texts, strict=True):
                stream.write(text)
            count += len(part.past_limits)
            named = [*named, *part.past_limits][:NAMED_SKIPS]
            for _ in range(part.pages):
                observer.advance()
    if count:
        observer.notify(
            f"{corpus.name}: {count} page{'s' * (count > 1)} could not be scored in full within "
            f"the limits: {'; '.join(named)}{'; …' * (count > len(named))}"
        )
    return count
