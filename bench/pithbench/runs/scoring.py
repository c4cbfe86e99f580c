"""Turn stored replies into per-page counts. No extractor runs here."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations

from pithbench.errors import InputError
from pithbench.runs.files import Json, json_line, replacing, sha256
from pithbench.runs.manifest import RUN
from pithbench.runs.observer import Observer
from pithbench.runs.outputs import Log
from pithbench.runs.processes import ordered_map
from pithbench.runs.selection import Selection, read_unchanged
from pithbench.runs.store import SUCCESSES, Run
from pithbench.score import (
    METRICS,
    Labels,
    PageScore,
    label_page,
    score_output,
    text_digest,
    word_f1,
)
from pithbench_corpora import Page

DIGEST_LENGTH = 12
# With less to do than this, starting a process costs more than it saves.
PAGES_PER_JOB = 60


@dataclass(frozen=True)
class _PageReplies:
    page: Page
    entry: Json
    replies: list[list[Json]]  # by extractor, then by repeat


def metric_signatures(optional: Collection[str]) -> dict[str, str]:
    if unknown := sorted(set(optional) - set(METRICS)):
        offered = ", ".join(name for name, metric in METRICS.items() if metric.optional)
        raise InputError(f"there is no metric {unknown[0]}; those on request are {offered}")
    return {
        name: metric.signature
        for name, metric in METRICS.items()
        if not metric.optional or name in optional
    }


def score_run(
    run: Run, selections: list[Selection], metrics: dict[str, str], jobs: int, observer: Observer
) -> Run:
    """Score every page. The run counts as complete only once all of its files are in place."""
    logs = [_open_logs(run, selection) for selection in selections]
    RUN.write(run.path, replace(run.manifest, complete=False))
    optional = [name for name in metrics if METRICS[name].optional]
    observer.begin("scoring", sum(selection.record.pages for selection in selections))
    for selection, corpus_logs in zip(selections, logs, strict=True):
        corpus, extractors = selection.record, run.manifest.extractors
        paths = [run.labels_file(corpus), run.overlaps_file(corpus)]
        paths += [run.scores_file(corpus, extractor) for extractor in extractors]
        paths += [run.timings_file(corpus, extractor) for extractor in extractors]
        scored = ordered_map(
            partial(_score_page, optional=optional),
            _page_replies(selection, corpus_logs),
            max(1, min(jobs, corpus.pages // PAGES_PER_JOB)),
        )
        with ExitStack() as stack:
            streams = [stack.enter_context(replacing(path)) for path in paths]
            for lines in scored:
                for stream, line in zip(streams, lines, strict=True):
                    stream.write(line)
                observer.advance()
    corpora = [selection.record for selection in selections]
    manifest = replace(run.manifest, complete=True, metrics=metrics, corpora=corpora)
    RUN.write(run.path, manifest)
    return Run(run.path, manifest)


def _open_logs(run: Run, selection: Selection) -> list[list[Log]]:
    positions = selection.positions()
    repeats = range(run.manifest.settings.repeat)
    logs = [
        [Log(run.log_file(selection.record, extractor, repeat), positions) for repeat in repeats]
        for extractor in run.manifest.extractors
    ]
    if any(len(log) < len(positions) for by_repeat in logs for log in by_repeat):
        raise InputError(f"{run.path} lacks raw outputs, so it cannot be scored; run it again")
    return logs


def _page_replies(selection: Selection, logs: list[list[Log]]) -> Iterator[_PageReplies]:
    for position, page in selection.pages():
        replies = [[log[position] for log in by_repeat] for by_repeat in logs]
        yield _PageReplies(page, selection.index[position], replies)


def _score_page(job: _PageReplies, optional: Collection[str]) -> list[str]:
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
