"""Take replies from earlier runs, so that an unchanged extractor is not run on a page again."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan.differences import output_differences
from pithbench.runs.plan.tasks import Assignment, Recorder, overflowed
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import ExtractorRecord
from pithbench.runs.store.outputs import Log, parse_reply
from pithbench.runs.store.run import Run, open_run
from pithbench.storage.files import Json
from pithbench_adapters import Reply


def open_reusable(path: str | Path | Run) -> Run:
    run = path if isinstance(path, Run) else open_run(path)
    if run.is_baseline:
        raise InputError(f"{run.path} is a baseline, and has no outputs to reuse; name a run")
    if run.manifest.first_format == 1:
        raise InputError(
            f"{run.path} is of format 1, whose extractors were set up otherwise; run without it"
        )
    return run


def reuse_outputs(run: Run, work: Sequence[Assignment], earlier: Run, observer: Observer) -> None:
    """Fill the gaps in the logs of `run`, and say how far that went and why not further."""
    twins = _twins(run, earlier, observer)
    recorder, count = Recorder(SILENT), 0
    for corpus in earlier.manifest.corpora if twins else ():
        index = PageIndex(earlier.pages(corpus))
        for each in work:
            if each.of.spec in twins and each.log.missing:
                log = Log(earlier.log(corpus, twins[each.of.spec], each.of.repeat), index)
                for entry, reply in _wanted(each, index, log):
                    if _stands(reply, earlier, run):
                        recorder.record(each.log.file.path, [each.log.file.line(entry, reply)])
                        count += 1
                each.log.read()
    observer.notify(f"reused {count} outputs of {earlier.path}")


def _twins(run: Run, earlier: Run, observer: Observer) -> dict[str, ExtractorRecord]:
    """The extractors of `earlier` that were run just as those of `run` are, by SPEC."""
    was, now = earlier.manifest.settings, run.manifest.settings
    if (was.output, was.extras) != (now.output, now.extras):
        observer.notify(f"{earlier.path} asked for another --output, or other metadata")
        return {}
    twins = {record.spec: record for record in earlier.manifest.extractors}
    for record in run.manifest.extractors:
        if (twin := twins.get(record.spec)) and (
            changes := output_differences(twin.handshake, record.handshake, first_format=2)
        ):
            name, before, after = changes[0]
            observer.notify(f"{record.spec} is run again: {name} was {before} and is now {after}")
            del twins[record.spec]
    return twins


def _wanted(each: Assignment, index: PageIndex, log: Log) -> Iterator[tuple[Json, Reply]]:
    """The replies in `log` to pages that `each` lacks, with its own entries for them."""
    for at, old in enumerate(index):
        if at in log and (found := each.selection.index.find(old["id"])):
            entry = each.selection.index[found[0]]
            if found[0] not in each.log and _given(old) == _given(entry):
                reply = parse_reply(next(log.lines([at])))
                del reply["id"]
                yield entry, Reply(**reply)


def _given(entry: Json) -> tuple[str | None, ...]:
    return entry["sha256"], entry.get("site"), tags.language(entry["tags"])


def _stands(reply: Reply, earlier: Run, run: Run) -> bool:
    """Whether today's limits would have given the same."""
    timeout_s = run.manifest.settings.timeout
    if timeout_s == earlier.manifest.settings.timeout:
        return not overflowed(reply)
    is_in_time = reply.status != "timeout" and (reply.wall_ms or 0) <= 1000 * timeout_s
    return is_in_time and not overflowed(reply)
