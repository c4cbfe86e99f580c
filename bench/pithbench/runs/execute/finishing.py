"""Finish a run whose folder is locked, be it new, interrupted, damaged or out of date."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import replace

from pithbench.errors import DifferentRun
from pithbench.runs.execute.cluster import ClusterExecutor, connected
from pithbench.runs.execute.local import LocalExecutor
from pithbench.runs.execute.measures import Measures, require_metadata
from pithbench.runs.execute.scoring import score_run, write_pages
from pithbench.runs.observer import Observer
from pithbench.runs.plan import folder
from pithbench.runs.plan.reuse import forget_stale, reuse_outputs
from pithbench.runs.plan.selection import SelectedPages
from pithbench.runs.plan.tasks import Assignment, Recorder, assignments
from pithbench.runs.store.locating import located
from pithbench.runs.store.manifest import RUN
from pithbench.runs.store.run import Run
from pithbench_adapters import Extractor

Executor = LocalExecutor | ClusterExecutor


def open_executor(
    scheduler: str | None, local: LocalExecutor, memory_mb: int | None
) -> AbstractContextManager[Executor]:
    """What reads, extracts and scores pages: this machine, or the cluster at `scheduler`."""
    return closing(local) if scheduler is None else connected(scheduler, memory_mb)


def finish(
    stored: Run,
    selections: Sequence[SelectedPages],
    extractors: Mapping[str, Extractor],
    measures: Measures,
    earlier: Sequence[Run],
    executor: Executor,
    observer: Observer,
    *,
    retry_failed: bool,
    renew: bool,
    score: bool,
) -> Run:
    """Extract each page that has no sound output, and score the run unless that is done.

    A finished run is scored against other gold only with `renew`.
    """
    if stored.is_baseline:
        return _as_baseline(stored, selections, measures, observer)
    require_metadata(stored.manifest, measures, stored.path)
    selections = fitted(stored, selections)
    work = assignments(stored, selections)
    new_gold = folder.changed_gold(stored, selections)
    is_whole = stored.manifest.complete and not _say_damage(stored, work, observer)
    if is_whole and new_gold and not renew:
        raise DifferentRun(
            f"{stored.path} holds a different run: {new_gold[0]}; `pithbench score "
            f"{shlex.quote(str(stored.path))}` scores its outputs against that gold"
        )
    is_whole &= not forget_stale(stored, work, extractors, is_whole, retry_failed, observer)
    if is_whole and measures.are_in(stored.manifest) and _lists(stored, selections):
        observer.notify(f"{stored.path} already holds this run; delete it to measure again")
        return stored
    for changes in new_gold:
        observer.notify(f"{changes} since the run began")
    run = updated(stored, selections, measures)
    RUN.write(run.path, run.manifest)
    for selection in selections:
        write_pages(run, selection)
    for each in work:
        each.log.mend()
    for other in earlier:
        reuse_outputs(run, work, extractors, other, observer)
    _extract(run, work, extractors, executor, observer)
    if not score:
        return run
    return score_run(run, work, measures.scoring(run.manifest), executor.score, observer)


def _as_baseline(
    stored: Run, selections: Sequence[SelectedPages], measures: Measures, observer: Observer
) -> Run:
    stored.require_sound(labels=False)
    if folder.changed_gold(stored, selections) or not measures.are_in(stored.manifest):
        raise DifferentRun(
            f"{stored.path} holds a baseline with other gold or metrics; use another --out"
        )
    observer.notify(f"{stored.path} already holds this run, as a baseline")
    return stored


def _say_damage(run: Run, work: Sequence[Assignment], observer: Observer) -> bool:
    """Name the damaged files of a finished run, if it has any."""
    damaged = [each.log.file.path for each in work if each.log.damaged or each.log.missing]
    for corpus in run.manifest.corpora:
        files = (run.pages_file(corpus), *run.scored_files(corpus))
        damaged += [path for path in files if run.is_damaged(path)]
    if damaged:
        more = f" and {len(damaged) - 1} more" * (len(damaged) > 1)
        observer.notify(f"repairing {run.path}: damage in {run.name_of(damaged[0])}{more}")
    return bool(damaged)


def _lists(run: Run, selections: Sequence[SelectedPages]) -> bool:
    """Whether the stored page list matches the corpus as it reads now."""
    return _list_checksums(run, selections).items() <= run.manifest.checksums.items()


def _list_checksums(run: Run, selections: Sequence[SelectedPages]) -> dict[str, str]:
    return {run.name_of(run.pages_file(each.record)): each.index.checksum() for each in selections}


def _extract(
    run: Run,
    work: Sequence[Assignment],
    extractors: Mapping[str, Extractor],
    executor: Executor,
    observer: Observer,
) -> None:
    pending = [each for each in work if each.log.missing]
    total = run.expected_outputs
    done = total - sum(each.log.missing for each in pending)
    if done:
        observer.notify(f"continuing {run.path}: {done} of {total} outputs are stored")
    observer.begin("extracting", total, done)
    if pending:
        executor.extract(run.manifest, extractors, pending, Recorder(observer))
    for each in pending:
        each.log.read()
        run.require_whole(each.log)


def fitted(run: Run, selections: Sequence[SelectedPages]) -> list[SelectedPages]:
    """The selections with the file names that `run` has for them, and their places from there."""
    result = []
    for corpus, selection in zip(run.manifest.corpora, selections, strict=True):
        record = located(selection.record, selection.corpus.path, run.path)
        result.append(replace(selection, record=replace(record, slug=corpus.slug)))
    return result


def updated(run: Run, selections: Sequence[SelectedPages], measures: Measures) -> Run:
    """The run as it is about to be scored. It is incomplete until all its files are in place."""
    corpora = [selection.record for selection in selections]
    manifest = replace(run.manifest.with_sites(), complete=False, corpora=corpora)
    manifest = replace(manifest, checksums=_list_checksums(run, selections))
    return Run(run.path, measures.recorded_in(manifest))
