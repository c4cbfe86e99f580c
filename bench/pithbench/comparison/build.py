"""Compare two sides, page by page."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from pithbench.comparison import pairing
from pithbench.comparison.evidence import with_evidence
from pithbench.comparison.export import render_comparison
from pithbench.comparison.gate import Gate, violations
from pithbench.comparison.measure import measure_pair
from pithbench.comparison.model import Outcome, Pair, Violation
from pithbench.comparison.next_steps import next_commands
from pithbench.comparison.rerun import Rerun
from pithbench.errors import InputError
from pithbench.report.compute.columns import load_column, shared_pages
from pithbench.report.compute.scope import whole
from pithbench.runs.observer import SILENT
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json


class Comparison(Outcome):
    def render(self, format: str = "text") -> str:
        """The comparison as text, markdown, csv, json or latex."""
        return render_comparison(self, format)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def compare(
    base: Run | str | Path,
    new: Run | str | Path | None = None,
    *,
    gate: Gate = Gate(),  # noqa: B008 - frozen
    metric: str | None = None,
    pages: Collection[str] = (),
    rerun: bool = False,
    yes: bool = False,
    notify: Callable[[str], None] = SILENT.notify,
) -> Comparison:
    """Compare two runs. Write `RUN:SPEC` for one extractor; a run of two needs no `new`.

    Pages are judged by `metric`: by default the corpus's published one, else the headline.
    `pages` asks for those pages' word diffs; by default the page that lost most has one.
    A baseline has no text for that: `rerun` runs its recorded extractor on those pages, which
    needs `yes` for anything but a built-in extractor's release.
    """
    old = pairing.open_side(base)
    old, current = pairing.both_of(old) if new is None else (old, pairing.open_side(new))
    corpora = pairing.pair_corpora(old.run, current.run)
    extractors, unpaired = pairing.pair_extractors(old, current)
    pairs, asked, unknown = [], [], set(pages)
    for old_corpus, corpus in corpora:
        records = shared_pages([(old.run, old_corpus), (current.run, corpus)])
        found = {page: _page_id(page, records) for page in pages}
        unknown -= {page for page in found if found[page]}
        scope = whole(records)
        for was, now in extractors:
            before = load_column(old.run, old_corpus, was, records)
            after = load_column(current.run, corpus, now, records)
            pairs.append(measure_pair(before, after, scope, metric))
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
        shown = ids if pages else [worst] if worst and pair.metric else []
        again = Rerun(pair.new, yes, notify) if rerun else None
        pair = with_evidence(pair, shown, bool(pages), again)
        if page := next(iter(ids), None) if pages else worst:
            pair = replace(pair, worst_page=page, next_commands=next_commands(pair, page, typed))
        explained.append(pair)
        found_violations += [replace(violation, pair=pair) for violation in own]
    return Comparison(explained, unpaired, found_violations)


def _worst_page(pair: Pair, broken: Sequence[Violation]) -> str | None:
    """The page that lost most, in the metric that failed the gate if the main one did not."""
    metrics = [v.metric or pair.metric for v in broken if v.metric or v.rule == "page drop"]
    if not metrics or pair.metric in metrics:
        metrics.insert(0, pair.metric)
    losses = (change.page for name in metrics if name for change in pair.measured[name].losses)
    leaks = (block.page for block in pair.newly_leaked if block.exact)
    changed = () if pair.metric else pair.changed_pages
    return next(chain(losses, pair.new_failures, leaks, changed), None)


def _page_id(typed: str, records: Iterable[Json]) -> str | None:
    ids: list[str] = [record["id"] for record in records if record["id"].startswith(typed)]
    return typed if typed in ids else ids[0] if len(ids) == 1 else None
