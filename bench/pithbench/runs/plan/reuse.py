"""Which stored replies are still valid, in the run itself and in earlier runs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Final

from pithbench.errors import InputError
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan.differences import output_differences
from pithbench.runs.plan.tasks import Assignment, Recorder
from pithbench.runs.store.entries import given_digest
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import ExtractorRecord
from pithbench.runs.store.outputs import Log, parse_reply, stored_given
from pithbench.runs.store.run import Run, open_run
from pithbench.storage.files import Json
from pithbench.storage.integrity import content_lines
from pithbench_adapters import SUCCESSES, Extractor, Reply, changed_input, unverifiable

OLDER_FORMAT = "it is in an older format, which did not record all that its outputs depend on"
_REMEMBERED_INPUTS = 64


def forget_stale(
    run: Run,
    work: Sequence[Assignment],
    extractors: Mapping[str, Extractor],
    is_whole: bool,
    retry_failed: bool,
    observer: Observer,
) -> bool:
    """Forget the run's own replies that are to be made again, and say whether there were any."""
    occasion: Final = "finished" if is_whole and not retry_failed else "unfinished"
    doubts = {e.spec: unverifiable(e.handshake, occasion) for e in run.manifest.extractors}
    # The cause of a failure may have been in a file that it reads, such as a wrong key.
    for record in run.manifest.extractors if retry_failed else ():
        doubts[record.spec] = _changed_inputs(run, record, extractors[record.spec])
    forgotten, kept_failures = Counter[tuple[str, str]](), Counter[str]()
    for each in work:
        for at, entry, line in each.log.stored():
            if cause := doubts[each.of.spec] or _why_stale(entry, line, retry_failed):
                forgotten[each.of.spec, cause] += 1
                each.log.forget(at)
            elif _failure(entry, line):
                kept_failures[each.of.spec] += 1
    for (spec, cause), count in forgotten.items():
        observer.notify(f"{spec} is run again for {count} of its outputs: {cause}")
    for spec, count in kept_failures.items():
        observer.notify(f"{spec} failed on {count} of its outputs; --retry-failed tries them again")
    return bool(forgotten)


def _why_stale(entry: Json, line: bytes, retry_failed: bool) -> str | None:
    if stored_given(line) != given_digest(entry):
        return "the page's address or language tag changed"
    failure = _failure(entry, line)
    return "it failed last time" if failure and (retry_failed or "transient" in failure) else None


def _failure(entry: Json, line: bytes) -> Json | None:
    """The reply, if the extractor failed. An unreadable page is never given to it."""
    reply = parse_reply(line)
    return None if "problem" in entry or reply["status"] in SUCCESSES else reply


def changed_extractor(
    run: Run, was: ExtractorRecord, now: ExtractorRecord, extractor: Extractor | None
) -> str | None:
    """How the extractor differs from the one that made the outputs of `run`, if it does.

    The files that it read on its pages are checked only if `extractor` is given.
    """
    changes = output_differences(was.handshake, now.handshake, run.manifest)
    for name, before, after in changes:
        return f"{name} was {before} and is now {after}"
    return _changed_inputs(run, was, extractor) if extractor else None


def _changed_inputs(run: Run, record: ExtractorRecord, extractor: Extractor) -> str | None:
    """Which file or variable, of those that the extractor used in `run`, has changed since."""
    checked: list[Json] = []
    for corpus, repeat in product(run.manifest.corpora, range(run.manifest.settings.repeat)):
        for line in content_lines(run.log_file(corpus, record, repeat)):
            with suppress(ValueError):  # A damaged line is never served.
                if b'"inputs":' in line and (inputs := parse_reply(line)["inputs"]) not in checked:
                    if cause := changed_input(inputs, extractor):
                        return cause
                    checked = [*checked[-_REMEMBERED_INPUTS:], inputs]
    return None


def open_reusable(path: str | Path | Run) -> Run:
    run = path if isinstance(path, Run) else open_run(path)
    if run.is_baseline:
        raise InputError(f"{run.path} is a baseline, and has no outputs to reuse; name a run")
    return run


def reuse_outputs(
    run: Run,
    work: Sequence[Assignment],
    extractors: Mapping[str, Extractor],
    earlier: Run,
    observer: Observer,
) -> None:
    """Fill the gaps in the logs of `run`, and say how far that went and why not further."""
    twins = _twins(run, extractors, earlier, observer)
    recorder, count = Recorder(SILENT), 0
    for corpus in earlier.manifest.corpora if twins else ():
        index = PageIndex(earlier.pages(corpus))
        for each in work:
            if each.of.spec in twins and each.log.missing:
                log = Log(earlier.log(corpus, twins[each.of.spec], each.of.repeat), index)
                for entry, url, reply in _wanted(each, log):
                    if _stands(reply, run):
                        recorder.record(each.log.file.path, [each.log.file.line(entry, url, reply)])
                        count += 1
                each.log.read()
    observer.notify(f"reused {count} outputs of {earlier.path}")


def _twins(
    run: Run, extractors: Mapping[str, Extractor], earlier: Run, observer: Observer
) -> dict[str, ExtractorRecord]:
    """The extractors of `earlier` that were run just as those of `run` are, by SPEC."""
    was, now = earlier.manifest.settings, run.manifest.settings
    if earlier.manifest.is_older:
        observer.notify(f"{earlier.path} cannot be reused: {OLDER_FORMAT}")
        return {}
    if (was.output, was.extras) != (now.output, now.extras):
        observer.notify(f"{earlier.path} asked for another --output, or other metadata")
        return {}
    twins = {record.spec: record for record in earlier.manifest.extractors}
    for record in run.manifest.extractors:
        if twin := twins.get(record.spec):
            cause = changed_extractor(earlier, twin, record, extractors[record.spec])
            if cause := cause or unverifiable(record.handshake, "other"):
                observer.notify(f"{record.spec} is run again: {cause}")
                del twins[record.spec]
    return twins


def _wanted(each: Assignment, log: Log) -> Iterator[tuple[Json, str | None, Reply]]:
    """The replies in `log` to pages that `each` lacks, with its own entries and their addresses."""
    for _, old, line in log.stored():
        if (found := each.selection.index.find(old["id"])) and each.log.lacks(found[0]):
            entry = each.selection.index[found[0]]
            if (old["sha256"], stored_given(line)) == (entry["sha256"], given_digest(entry)):
                reply = parse_reply(line)
                del reply["id"]
                yield entry, reply.pop("url", None), Reply(**reply)


def _stands(reply: Reply, run: Run) -> bool:
    """A failure is not reused, as it may not recur. Nor is a reply over this run's time limit."""
    is_in_time = (reply.wall_ms or 0) <= 1000 * run.manifest.settings.timeout
    return reply.status in SUCCESSES and is_in_time
