"""A bisection and a reproduction, in words and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from pithbench.comparison.diff import word_diff
from pithbench.provenance.bisection import Bisection
from pithbench.provenance.cause import ChangeCause
from pithbench.provenance.reproduction import PlannedExtractor, Reproduction
from pithbench.provenance.trials import VersionTrial, short_name
from pithbench.storage.files import Json
from pithbench.tables.cells import plural
from pithbench.tables.table import Table

SHOWN_ROWS = 30
_CAUSES = {
    "extractor": "The cause is the extractor's own code.",
    "dependency": "The cause is a dependency, and not the extractor's own code: {}.",
    "both": "The extractor's own code and its dependencies each have a part in the change.",
    "unknown": "A dependency may be the cause: neither version runs on those of the other.",
}


def bisection_tables(found: Bisection) -> list[Table]:
    before, after = (short_name(each.revision) for each in (found.before, found.after))
    subject = f"The output of {found.extractor}"
    notes = list(_bisection_notes(found, before, after))
    if found.cause is None:
        return [Table(f"{subject} is the same at {before} and {after}", [], [], notes)]
    return [
        Table(f"Word diff from {before} to {after}", [], [], code=_diff(found)),
        Table(f"{subject} changed at {after}", [], [], notes),
    ]


def _bisection_notes(found: Bisection, before: str, after: str) -> Iterator[str]:
    if cause := found.cause:
        if found.after.revision.subject is not None:
            yield f"Commit {found.after.revision.name}: {found.after.revision.subject}"
        yield f"The last version with the earlier output is {before}."
        if found.untested:
            yield f"It may have changed earlier, at a skipped one: {', '.join(found.untested)}."
        yield _CAUSES[cause.kind].format(_moves(cause, cause.dependencies))
        if not cause.changed:
            yield "Both ran on the same dependencies."
        elif others := [name for name in cause.changed if name not in cause.dependencies]:
            yield f"Dependencies that changed too: {_moves(cause, others)}."
        was, now, at_last = found.word_f1
        if was is not None and now is not None:
            yield f"Against the page's gold, word-f1 went from {was:.3f} to {now:.3f}."
        if not found.last.agrees_with(found.after):
            score = "" if at_last is None else f", where word-f1 is {at_last:.3f}"
            newest = short_name(found.last.revision)
            yield f"It changes again by {newest}{score}: to find where, bisect --from {after}."
    for name, trial in ((before, found.before), (after, found.after)):
        if trial.reply.error:
            yield f"{name} fails on this page ({trial.reply.status}): {trial.reply.error}"
    for name, reason in found.skipped.items():
        yield f"Skipped {name}: {reason}"


def _moves(cause: ChangeCause, names: list[str]) -> str:
    moves = ((name, *cause.changed[name]) for name in names)
    return ", ".join(f"{name} {was or 'none'} → {now or 'none'}" for name, was, now in moves)


def _diff(found: Bisection) -> str:
    return word_diff(found.before.reply.text, found.after.reply.text)


def bisection_document(found: Bisection) -> Json:
    cause = found.cause
    changed = cause.changed if cause else {}
    shown = (found.before, found.after, found.last)
    return {
        "before": found.before.revision.name if cause else None,
        "after": found.after.revision.name if cause else None,
        "extractor": found.extractor,
        "page": found.page,
        "cause": cause and cause.kind,
        "dependencies": cause.dependencies if cause else [],
        "changed_dependencies": {n: {"before": a, "after": b} for n, (a, b) in changed.items()},
        "changes_again": not found.last.agrees_with(found.after),
        "diff": _diff(found) if cause else None,
        "outputs": [*map(_trial_record, shown, found.word_f1)],
        "versions": found.versions,
        "skipped": found.skipped,
        "untested": found.untested,
    }


def _trial_record(trial: VersionTrial, word_f1: float | None) -> Json:
    reply = trial.reply
    about = {"version": trial.revision.name, "subject": trial.revision.subject, "word_f1": word_f1}
    outcome = {"status": reply.status, "error": reply.error, "text": reply.text}
    return about | outcome | {"packages": trial.handshake.packages}


def plan_lines(steps: list[PlannedExtractor]) -> Iterator[str]:
    """Packages are listed in full wherever there is something to decide."""
    yield "This installs and runs:"
    for step in steps:
        yield f"  {step.spec}, on {step.runtime}, with {plural(len(step.packages), 'package')}"
        yield from (f"    It {concern}" for concern in step.concerns)
        if step.concerns and step.packages:
            yield f"    Packages: {', '.join(step.packages)}"


def reproduction_tables(found: Reproduction) -> list[Table]:
    tables = []
    for title, columns, rows in (
        ("Outputs that differ", ["corpus", "extractor", "page", "what"], found.pages),
        ("What differs in the set-up", ["of", "what", "recorded", "now"], found.set_up),
    ):
        more = [f"And {len(rows) - SHOWN_ROWS} more: --format json."] * (len(rows) > SHOWN_ROWS)
        if rows:
            cells = [list(asdict(row).values()) for row in rows[:SHOWN_ROWS]]
            tables.append(Table(title, columns, cells, more))
    notes = [] if found.set_up else ["The set-up is as recorded."]
    notes.append(f"The new run is in {found.new.path}")
    outputs = plural(found.outputs, "output")
    verdict = f"identical: all of {outputs}"
    if not found.identical:
        verdict = f"different: {len(found.pages)} of {outputs}"
    return [*tables, Table(verdict, [], [], notes)]


def reproduction_document(found: Reproduction) -> Json:
    return {
        "identical": found.identical,
        "outputs": found.outputs,
        "pages": [asdict(page) for page in found.pages],
        "set_up": [asdict(change) for change in found.set_up],
        "run": str(found.new.path),
    }
