"""Turn stored replies into per-page counts. No extractor runs here."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from pithbench.errors import InputError
from pithbench.runs.files import replacing
from pithbench.runs.manifest import RUN
from pithbench.runs.observer import Observer
from pithbench.runs.outputs import Log
from pithbench.runs.page_records import PageReplies, score_page
from pithbench.runs.processes import ordered_map
from pithbench.runs.selection import Selection
from pithbench.runs.store import Run
from pithbench.score import (
    METRICS,
)

# With less to do than this, starting a process costs more than it saves.
PAGES_PER_JOB = 60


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
            partial(score_page, optional=optional),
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


def _page_replies(selection: Selection, logs: list[list[Log]]) -> Iterator[PageReplies]:
    for position, page in selection.pages():
        replies = [[log[position] for log in by_repeat] for by_repeat in logs]
        yield PageReplies(page, selection.index[position], replies)
