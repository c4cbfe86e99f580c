"""The first release or commit at which an extractor's output for one page changed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.provenance.cause import ChangeCause, find_cause
from pithbench.provenance.gold import word_f1s
from pithbench.provenance.trials import Trials, VersionTrial, short_name
from pithbench.runs.store.outputs import RawText
from pithbench_adapters import Limits, OutputFormat, Pins, Revision, parse_spec, revisions
from pithbench_corpora import Page, find_page

#: So few are tried in order, which also finds a change that a later version took back.
MOST_TRIED_IN_ORDER = 8


@dataclass(frozen=True)
class Bisection:
    """Without a `cause` nothing changed, and `before` and `after` are the two ends."""

    extractor: str
    page: str
    before: VersionTrial
    after: VersionTrial
    #: The newest version that runs, which may have changed the output again.
    last: VersionTrial
    cause: ChangeCause | None
    #: The scores of `before`, `after` and `last`, where the page has gold.
    word_f1: Sequence[float | None]
    versions: list[str]
    #: Why each version that was wanted could not be run.
    skipped: dict[str, str]
    #: Skipped versions between `before` and `after`: the change may lie in any of them.
    untested: list[str]


def bisect(
    page: str | Path | Page,
    extractor: str,
    first: str,
    last: str,
    *,
    url: str | None = None,
    output: OutputFormat = "text",
    timeout: float = 60.0,
    notify: Callable[[str], None] = lambda message: None,
) -> Bisection:
    """`first` and `last` are releases, or commits of the repository that the SPEC names."""
    page = page if isinstance(page, Page) else find_page(page, notify)
    page = replace(page, url=url or page.url)
    spec = parse_spec(extractor)
    trials = Trials(spec, page, page.read(), output, Limits(timeout_s=timeout), notify)
    candidates = revisions(spec, first, last, notify)
    start = _first_that_runs(trials, candidates, None)
    if not trials.run(start.revision, None).agrees_with(start):
        raise InputError(
            f"{spec.name} {short_name(start.revision)} gives this page another output each time, "
            "so no version can be blamed; choose another page"
        )
    later = candidates[candidates.index(start.revision) + 1 :]
    pins = Pins(start.dependencies) if start.dependencies else None
    before, after = _search(trials, start, later, pins)
    if pins and after.agrees_with(start):
        # The change that the user saw may come only with the dependencies of a fresh install.
        fresh = trials.run_or_skip(after.revision, None)
        if fresh and not fresh.agrees_with(start):
            pins = None
            before, after = _search(trials, start, later, pins)
    changed = not after.agrees_with(before)
    names = [each.name for each in candidates]
    between = names[names.index(before.revision.name) + 1 : names.index(after.revision.name)]
    rest = reversed(later[later.index(after.revision) + 1 :])
    newest = next(filter(None, (trials.run_or_skip(each, pins) for each in rest)), after)
    shown = (before, after, newest)
    outputs = [RawText(each.reply.text, each.handshake.output == "markdown") for each in shown]
    return Bisection(
        extractor=spec.unversioned,
        page=page.id,
        before=before,
        after=after,
        last=newest,
        cause=find_cause(trials, before, after) if changed else None,
        word_f1=word_f1s(page.gold, outputs),
        versions=names,
        skipped={name: trials.skipped[name] for name in names if name in trials.skipped},
        untested=[name for name in between if name in trials.skipped],
    )


def _search(
    trials: Trials, start: VersionTrial, later: list[Revision], pins: Pins | None
) -> tuple[VersionTrial, VersionTrial]:
    """Two neighbours that differ, of which the first is as `start`; or else the two ends."""
    before, after, unknown = start, None, list(later)
    if len(unknown) > MOST_TRIED_IN_ORDER:
        after = _first_that_runs(trials, reversed(unknown), pins)
        if after.agrees_with(start):
            return start, after
        del unknown[unknown.index(after.revision) :]
    while unknown:
        place = len(unknown) // 2 if after else 0
        trial = trials.run_or_skip(unknown.pop(place), pins)
        if trial and trial.agrees_with(start):
            before, unknown = trial, unknown[place:]
        elif trial:
            after, unknown = trial, unknown[:place]
    if after is None and before is start:
        raise _too_few(trials)
    return (before, after) if after else (start, before)


def _first_that_runs(
    trials: Trials, candidates: Iterable[Revision], pins: Pins | None
) -> VersionTrial:
    for revision in candidates:
        if trial := trials.run_or_skip(revision, pins):
            return trial
    raise _too_few(trials)


def _too_few(trials: Trials) -> InputError:
    reason = next(reversed(trials.skipped.values()), "")
    return InputError(f"fewer than two versions of {trials.spec.name} in that range run: {reason}")
