"""The gate's verdict in a sentence, and its reasons."""

from collections.abc import Iterator, Sequence

from pithbench.comparison import breakage
from pithbench.comparison.matching import Matching
from pithbench.comparison.model import GateResult, Violation
from pithbench.runs.store.profiles import has_profiles
from pithbench.tables.cells import listed, plural
from pithbench.tables.table import Table

_NAMED = 5
_SHOWN = 30
_HAPPENED = {
    "page drop": "pages scored lower",
    "empty output": "outputs became empty",
    "lost text": "outputs lost most of their text",
    "lost structure": "outputs lost most of their structure",
    "lost metadata": "titles and authors went missing",
    "new failure": "pages fail that did not",
    "new leak": "boilerplate leaks that did not",
    "lost determinism": "the output now differs from repeat to repeat",
    "slowdown": "extraction became slower",
}


def verdict_sentence(outcome: GateResult) -> str:
    if sites := [v.site for v in outcome.violations if v.site and v.rule == "broken site"]:
        return f"Gate: FAILED. Extraction broke on {listed(list(dict.fromkeys(sites)), _NAMED)}."
    if outcome.violations:
        what = "; ".join(_happened(outcome.violations)[:_NAMED])
        return f"Gate: FAILED. There is a regression: {what}."
    if outcome.unchecked:
        return f"Gate: cannot tell, because {outcome.unchecked[0]}."
    pages = plural(sum(matching.shared for matching in outcome.matchings), "page")
    changed = {(id(pair.matching), page) for pair in outcome.pairs for page in pair.changed_pages}
    output = f"the output changed on {len(changed):,}" if changed else "no output changed"
    return f"Gate: passed. There is no regression on {pages}, and {output}."


def verdict_table(outcome: GateResult) -> Table:
    notes = [note for matching in outcome.matchings for note in _page_counts(matching)]
    notes += [f"{v.pair.title}: {v.rule}: {v.detail}." for v in outcome.violations[:_SHOWN]]
    if hidden := len(outcome.violations[_SHOWN:]):
        notes.append(f"And {hidden:,} more: --format json.")
    unsaid = outcome.unchecked if outcome.violations else outcome.unchecked[1:]
    notes += [f"Could not tell: {reason}." for reason in unsaid[:_SHOWN]]
    notes += [f"Not compared: {remark}." for remark in outcome.unpaired]
    notes += _suspects(outcome)
    if any(p.output_changes and not has_profiles(*p.matching.base) for p in outcome.pairs):
        notes.append(
            "This baseline records only the length of each output. Save it again, and the gate "
            "also sees text that was replaced and structure that was lost."
        )
    return Table(verdict_sentence(outcome), [], [], notes, key="gate")


def _happened(violations: Sequence[Violation]) -> list[str]:
    metrics: dict[str | None, dict[str, None]] = {}
    for violation in violations:
        if violation.metric:
            metrics.setdefault(violation.site, {})[violation.metric] = None
    worse = [
        f"{listed(list(names), _NAMED)} got worse" + f" on {site}" * bool(site)
        for site, names in metrics.items()
    ]
    return [*worse, *dict.fromkeys(_HAPPENED[v.rule] for v in violations if not v.metric)]


def _page_counts(matching: Matching) -> Iterator[str]:
    if matching.base_ids is None:
        return
    gold = f", {len(matching.regolded):,} with changed gold" * bool(matching.regolded)
    yield (
        f"{matching.new[1].name}: {plural(matching.shared, 'page')} shared, "
        f"{len(matching.added):,} added, {len(matching.removed):,} removed, "
        f"{len(matching.edited):,} changed{gold}."
    )
    if gone := [site.host or "a site" for site in matching.sites if not site.new + site.shared]:
        yield f"Not compared: the new run has no page of {listed(gone, _NAMED)}."


def _suspects(outcome: GateResult) -> Iterator[str]:
    """Edited pages that changed much, on sites that as a whole are sound."""
    for pair in outcome.pairs:
        broken = {violation.site for violation in outcome.violations if violation.pair is pair}
        pages = [
            change.page
            for change in pair.output_changes
            if change.edited and (change.host or pair.site_without_name) not in broken
            if breakage.strong_sign(change, outcome.gate)
        ]
        if pages:
            yield (
                f"{pair.title}: changed much, but too few of a site to be more than edits: "
                f"{listed(pages, _NAMED)}."
            )
