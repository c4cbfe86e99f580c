"""Compare two sides, page by page."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from pithbench.comparison import doubts, pairing
from pithbench.comparison.evidence import with_evidence
from pithbench.comparison.export import Comparison
from pithbench.comparison.gate import Gate
from pithbench.comparison.measure import measure_pair
from pithbench.comparison.model import Pair, Violation
from pithbench.comparison.next_steps import next_commands
from pithbench.comparison.regressions import violations
from pithbench.comparison.rerun import Rerun
from pithbench.errors import InputError
from pithbench.report.compute import columns
from pithbench.report.compute.scope import whole
from pithbench.runs.observer import SILENT
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json


def compare(
    base: Run | str | Path,
    new: Run | str | Path | None = None,
    *,
    gate: Gate = Gate(),  # noqa: B008 - frozen
    shared_pages: bool = False,
    metric: str | None = None,
    pages: Collection[str] = (),
    rerun: bool = False,
    yes: bool = False,
    notify: Callable[[str], None] = SILENT.notify,
) -> Comparison:
    """Compare two runs. Write `RUN:SPEC` for one extractor; a run of two needs no `new`.

    With `shared_pages`, the runs' pages may differ, and those that both have are compared.
    Pages are judged by `metric`: by default the corpus's published one, else the headline.
    `pages` asks for those pages' word diffs; by default the page that lost most has one.
    A baseline has no text for that: `rerun` runs its recorded extractor on those pages, which
    needs `yes` for anything but a built-in extractor's release.
    """
    old = pairing.open_side(base)
    old, current = pairing.both_of(old) if new is None else (old, pairing.open_side(new))
    runs = columns.at_shared_versions(old.run, current.run)
    old, current = replace(old, run=runs[0]), replace(current, run=runs[1])
    pairing.require_same_metrics(old.run, current.run)
    if shared_pages:
        matchings, unpaired = pairing.pair_changed_corpora(old.run, current.run)
    else:
        matchings, unpaired = pairing.pair_corpora(old.run, current.run), []
    extractors, missing, added = pairing.pair_extractors(old, current)
    unpaired += [f"{record.spec} is only in the base" for record in missing]
    unpaired += [f"{record.spec} is only in the new run" for record in added]
    unchecked = list(doubts.missing_extractors(old, current, missing, extractors[0][0]))
    pairs, asked, unknown = [], [], set(pages)
    for matching in matchings:
        unchecked += doubts.too_few_pages(matching) if shared_pages else ()
        if not matching.shared:
            continue
        sides = list(zip(matching.shared_runs(), (matching.base[1], matching.new[1]), strict=True))
        records = columns.shared_pages(sides)
        found = {page: _page_id(page, records) for page in pages}
        unknown -= {page for page in found if found[page]}
        scope = whole(records)
        for was, now in extractors:
            before = columns.load_column(*sides[0], was, records)
            after = columns.load_column(*sides[1], now, records)
            pairs.append(measure_pair(before, after, scope, matching, metric))
            asked.append([page_id for page_id in found.values() if page_id])
    if unknown:
        raise InputError(
            f"no one page is called {min(unknown)}; give its id, or enough of its start"
        )

    typed = [str(s.path if isinstance(s, Run) else s) for s in (base, new) if s is not None]
    broken, explained, found_violations = violations(pairs, gate), [], []
    for pair, ids in zip(pairs, asked, strict=True):
        own = [violation for violation in broken if violation.pair is pair]
        worst = _worst_page(pair, own)
        shown = ids if pages else [worst] if worst and (pair.metric or own) else []
        again = Rerun(pair.new, yes, notify) if rerun else None
        pair = with_evidence(pair, shown, bool(pages), again)
        if page := next(iter(ids), None) if pages else worst:
            pair = replace(pair, worst_page=page, next_commands=next_commands(pair, page, typed))
        explained.append(pair)
        found_violations += [replace(violation, pair=pair) for violation in own]
    unchecked += doubts.unchecked(pairs, gate, broken)
    reasons = list(dict.fromkeys(unchecked))
    return Comparison(gate, explained, matchings, unpaired, found_violations, reasons)


def _worst_page(pair: Pair, broken: Sequence[Violation]) -> str | None:
    """An example of what failed the gate, or else the page that lost most."""
    examples = (violation.page for violation in broken if violation.page)
    losses = (change.page for change in pair.losses)
    changed = () if pair.metric else pair.changed_pages
    return next(chain(examples, losses, pair.new_failures, changed), None)


def _page_id(typed: str, records: Iterable[Json]) -> str | None:
    ids: list[str] = [record["id"] for record in records if record["id"].startswith(typed)]
    return typed if typed in ids else ids[0] if len(ids) == 1 else None
