"""The rules that make a change a regression."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pithbench import stats
from pithbench.comparison import breakage
from pithbench.comparison.gate import Gate
from pithbench.comparison.model import Measured, PageChange, Pair, Violation, is_gated
from pithbench.errors import InputError
from pithbench.score import METRICS
from pithbench.tables.cells import plural, some

NAMED = 10
NAMED_FOR_A_MEAN = 3
# A drop of exactly the allowed size must not fail on the last digit of a float.
_ROUNDING = 1e-9
# Unstable pages differ from run to run, so their number must grow by this many standard errors.
_SURENESS = 3
# So many of the shared pages do not become empty by being edited.
_EMPTIED_SHARE = 0.02
# Just above the smallest p that the paired test can give.
_SMALLEST_THRESHOLD = 0.0002

_PAGE_RULES = {
    breakage.EMPTY: "empty output",
    breakage.COPIED: "lost text",
    breakage.LOST_TEXT: "lost text",
    breakage.LOST_STRUCTURE: "lost structure",
}


def violations(pairs: Sequence[Pair], gate: Gate) -> list[Violation]:
    """The tests of means are Holm-corrected together, so more bring no more false alarms."""
    tests = gated_means(pairs)
    ps = stats.holm([pair.unedited[name].change.p for pair, name in tests])
    found = []
    for (pair, name), p in zip(tests, ps, strict=True):
        measured = pair.unedited[name]
        if measured.drop > gate.max_mean_drop and p < gate.alpha:
            corrected = f", corrected for {len(tests)} tests" * (len(tests) > 1)
            detail = f"{name} {_worsened(name)} by {measured.drop:.4f} (p = {p:.4f}{corrected})"
            found.append(_drop(pair, name, detail, measured.losses))
        else:
            found += _hidden_drops(pair, name, gate, len(tests))
    return [
        violation
        for pair in pairs
        for violation in (
            *_site_rules(pair, gate),
            *(each for each in found if each.pair is pair),
            *_page_rules(pair, gate),
        )
    ]


def gated_means(pairs: Sequence[Pair]) -> list[tuple[Pair, str]]:
    return [(p, name) for p in pairs for name in p.unedited if name == p.metric or is_gated(name)]


def _drop(pair: Pair, name: str, detail: str, losses: Sequence[PageChange]) -> Violation:
    metric = METRICS[name]
    kind = "structure" if metric.of_markdown else metric.topic.key if metric.topic else name
    rule = "mean drop" if name == pair.metric else f"{kind} drop"
    detail += f", on {plural(len(losses), 'page')}: {_pages(losses, NAMED_FOR_A_MEAN)}"
    return Violation(pair, rule, detail, name, page=losses[0].page if losses else None)


def _worsened(name: str) -> str:
    return "fell" if METRICS[name].higher_is_better else "rose"


def _hidden_drops(pair: Pair, name: str, gate: Gate, tests: int) -> Iterator[Violation]:
    """A test over all sites cannot see what happens on one of them, or on very few pages."""
    measured = pair.unedited[name]
    if not measured.losses:
        return
    before, after = measured.change.base, measured.change.new
    if name != pair.metric and _collapsed(name, before, after, gate):
        yield _drop(pair, name, f"{name} fell from {before:.3f} to {after:.3f}", measured.losses)
    elif found := list(_site_drops(pair, name, measured, gate, gate.alpha / tests)):
        yield from found
    elif (
        METRICS[name].ranks
        and METRICS[name].of_markdown
        and (
            fallen := [
                page for page in measured.losses if _collapsed(name, page.base, page.new, gate)
            ]
        )
    ):
        yield _drop(pair, name, f"{name} lost most of its value", fallen)


def _collapsed(name: str, before: float, after: float, gate: Gate) -> bool:
    drop = before - after
    return METRICS[name].higher_is_better and drop > max(gate.max_mean_drop, gate.max_loss * before)


def _site_drops(
    pair: Pair, name: str, measured: Measured, gate: Gate, alpha: float
) -> Iterator[Violation]:
    metric, sites = METRICS[name], defaultdict[str | None, list[int]](list)
    for at, place in enumerate(measured.places.tolist()):
        sites[pair.hosts[place]].append(at)
    large = {
        host: rows for host, rows in sites.items() if host and len(rows) >= breakage.SITE_PAGES
    }
    # However many sites share `alpha`, one whose pages all fell must be able to fail.
    needed = max(alpha / max(len(large), 1), _SMALLEST_THRESHOLD) if alpha else 0
    worse = {page.page: page for page in measured.losses}
    for host, rows in large.items():
        was, now = (side[rows] for side in measured.terms)
        before, after = (float(metric.value(side.sum(axis=0))) for side in (was, now))
        drop = before - after if metric.higher_is_better else after - before
        if drop > max(stats.MARGIN, gate.max_mean_drop) and (
            _collapsed(name, before, after, gate)
            or (stats.smallest_p(len(rows)) < needed and stats.paired(metric, was, now).p < needed)
        ):
            own = (worse[page] for row in rows if (page := measured.ids[row]) in worse)
            losses = sorted(own, key=lambda page: -abs(page.difference))
            detail = f"{host}: {name} {_worsened(name)} from {before:.3f} to {after:.3f}"
            yield replace(_drop(pair, name, detail, losses), rule="site drop", site=host)


def _pages(changes: Sequence[PageChange], most: int) -> str:
    return some([f"{page.page} ({page.difference:+.3f})" for page in changes], most)


def _site_rules(pair: Pair, gate: Gate) -> Iterator[Violation]:
    for site in breakage.broken_sites(pair, gate):
        # Failures on the same HTML have a rule, and an allowance, of their own.
        if site.is_certain and (site.sign != breakage.FAILED or site.pages[0].edited):
            name = site.host or pair.site_without_name
            yield Violation(pair, "broken site", f"{name}: {site}", None, name, site.pages[0].page)
    yield from _edited_collapses(pair, gate)


def _edited_collapses(pair: Pair, gate: Gate) -> Iterator[Violation]:
    """An edit can move a gated metric, but does not take most of it on a whole site."""
    for name, measured in pair.measured.items():
        if is_gated(name) and measured is not pair.unedited.get(name) and measured.losses:
            edited = measured.without(pair.unedited.get(name))
            yield from _site_drops(pair, name, edited, gate, alpha=0)


def _page_rules(pair: Pair, gate: Gate) -> Iterator[Violation]:
    for name, losses in pair.page_losses.items():
        if fallen := [pg for pg in losses if abs(pg.difference) > gate.max_page_drop + _ROUNDING]:
            detail = f"{plural(len(fallen), 'page')} fell over {gate.max_page_drop}"
            detail += f" in {name}" * (name != pair.metric) + f": {_pages(fallen, NAMED)}"
            yield Violation(pair, "page drop", detail, page=fallen[0].page)
    yield from _without_gold(pair, gate)
    if len(pair.new_failures) > gate.max_new_failures:
        failures = [f"{page} ({status})" for page, status in pair.new_failures.items()]
        yield Violation(pair, "new failure", some(failures, NAMED), page=min(pair.new_failures))
    leaks = [block for block in pair.newly_leaked if block.exact]
    if len(leaks) > gate.max_new_leaks:
        names = [f"{block.page}/{block.block}" for block in leaks]
        yield Violation(pair, "new leak", some(names, NAMED), page=leaks[0].page)
    if _lost_determinism(pair, gate):
        detail = f"repeats now differ on {some(pair.lost_determinism, NAMED)}"
        yield Violation(pair, "lost determinism", detail, page=pair.lost_determinism[0])
    if (lost := pair.lost_metadata) and len(lost) > gate.max_loss * pair.had_metadata:
        detail = (
            f"{plural(len(lost), 'page')} no longer have a title or author: {some(lost, NAMED)}"
        )
        yield Violation(pair, "lost metadata", detail, page=lost[0])
    if gate.max_slowdown is not None:
        if pair.cpu_ratio is None:
            raise InputError(f"{pair.title} has no CPU times to gate; leave out --max-slowdown")
        if pair.cpu_ratio > gate.max_slowdown:
            yield Violation(pair, "slowdown", f"CPU time is {pair.cpu_ratio:.2f} times the base's")


def _without_gold(pair: Pair, gate: Gate) -> Iterator[Violation]:
    """On the same HTML, one page is enough. An edit can empty a page, but not many of them."""
    found, emptied = defaultdict[str, list[str]](list), []
    worst_first = sorted(pair.output_changes, key=lambda each: each.words[1] - each.words[0])
    for change in worst_first:
        sign = breakage.strong_sign(change, gate)
        if change.edited and sign == breakage.EMPTY:
            emptied.append(change.page)
        elif not change.edited and sign in _PAGE_RULES:
            found[_PAGE_RULES[sign]].append(change.page)
    if len(emptied) >= max(breakage.SITE_PAGES, _EMPTIED_SHARE * pair.matching.shared):
        found[_PAGE_RULES[breakage.EMPTY]] += emptied
    for rule, pages in found.items():
        detail = f"on {plural(len(pages), 'page')}: {some(pages, NAMED)}"
        yield Violation(pair, rule, detail, page=pages[0])


def _lost_determinism(pair: Pair, gate: Gate) -> bool:
    unstable_before, _ = pair.unstable
    if unstable_before is None or len(pair.lost_determinism) <= gate.max_new_unstable:
        return False
    # One side may have repeated only a sample, so the counts are of the pages that both did.
    both = pair.base.repeated & pair.new.repeated
    was, now = (int(np.sum(both & ~side.stable)) for side in (pair.base, pair.new))
    return not unstable_before or now - was > _SURENESS * np.sqrt(now + was)
