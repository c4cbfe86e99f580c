"""Signs of a broken extraction that need no gold, and that an edit of the page does not give."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan

from pithbench.comparison.gate import Gate
from pithbench.comparison.model import OutputChange, Pair
from pithbench.tables.cells import plural

#: An editor can rewrite a page or two. A site is broken if this many pages show a sign.
SITE_PAGES = 3
#: They must be this share of its pages for a strong sign, and most of them for a weak one.
SITE_SHARE = 0.2
# Less than this is within an ordinary edit, however short the page.
_FEW_WORDS = 10
_FEW_UNITS = 2
# Gained template text always passes below the first number of words, and never above the second.
_TEMPLATE_WORDS = (50, 200)
# The limits of the weak signs, as shares of `max_loss`.
_WEAK_LOSS = 0.4
_WEAK_GAIN = 0.5
_MOSTLY_REPEATED = 0.8
# Gold that stayed as it was may no longer fit an edited page, which costs up to this much.
_STALE_GOLD = 0.15

FAILED = "the extractor failed"
EMPTY = "the output became empty"
UNMATCHED = "the site's rules no longer match"
COPIED = "the output became the same as that of other pages"
LOST_TEXT = "the output lost most of its text"
LOST_STRUCTURE = "the output lost most of its structure"
# These cannot come from an edit, so they count on a site of any size.
_CERTAIN = (FAILED, EMPTY, UNMATCHED)


@dataclass(frozen=True)
class Breakage:
    """A site's `pages` that show signs, the commonest sign's first. `total` counts all shared."""

    host: str | None
    sign: str
    pages: Sequence[OutputChange]
    total: int
    is_certain: bool

    def __str__(self) -> str:
        example = self.pages[0]
        was, now = example.words
        return (
            f"on {len(self.pages):,} of {plural(self.total, 'page')}, {self.sign}; "
            f"for example {example.page}, from {plural(was, 'word')} to {now:,}"
        )


def strong_sign(change: OutputChange, gate: Gate) -> str | None:
    """The surest sign of breakage that one page shows, if any."""
    was, now = change.words
    if change.unmatched:
        return UNMATCHED
    if change.failed:
        return FAILED
    if gate.max_loss >= 1:
        return None
    if was and not now:
        return EMPTY
    is_resized = abs(now - was) > max(_FEW_WORDS, _WEAK_LOSS * gate.max_loss * was)
    is_copy = change.copies[0] == 1 and change.copies[1] >= SITE_PAGES
    if was and (is_copy or (change.repeated > _MOSTLY_REPEATED and is_resized)):
        return COPIED
    if _gold_approves(change, gate):
        return None
    kept = min(change.kept, now / was) if was else 1.0
    if 1 - kept > gate.max_loss and (1 - kept) * was >= _FEW_WORDS:
        return LOST_TEXT
    # Links are left out, as a menu that is rightly dropped can hold most of them.
    old, new = (
        sum(count for kind, count in (units or {}).items() if kind != "link")
        for units in (change.base_units, change.new_units)
    )
    if change.new_units is not None and old - new >= _FEW_UNITS and 1 - new / old > gate.max_loss:
        return LOST_STRUCTURE
    return None


def broken_sites(pair: Pair, gate: Gate) -> list[Breakage]:
    """A site that is not `is_certain` has too few pages to tell a breakage from an edit."""
    by_host = defaultdict[str | None, list[OutputChange]](list)
    for change in pair.output_changes:
        by_host[change.host].append(change)
    totals = Counter(pair.hosts)
    found = (_breakage(pair, gate, pages, totals[host]) for host, pages in by_host.items())
    return [breakage for breakage in found if breakage]


def _breakage(pair: Pair, gate: Gate, pages: Sequence[OutputChange], total: int) -> Breakage | None:
    host = pages[0].host
    strong = [(c, sign) for c in pages if (sign := strong_sign(c, gate))]
    if strong:
        sign = Counter(sign for _, sign in strong).most_common(1)[0][0]
        marked = [c for c, own in sorted(strong, key=lambda each: each[1] != sign)]
        if len(marked) >= max(SITE_PAGES, SITE_SHARE * total):
            return Breakage(host, sign, marked, total, is_certain=True)
        if len(marked) > total / 2 and (sign in _CERTAIN or any(c.edited for c in marked)):
            return Breakage(host, sign, marked, total, is_certain=sign in _CERTAIN)
    for sign, marked, among in _weak_signs(pages, gate, total, pair.metric):
        if len(marked) >= SITE_PAGES and len(marked) > among / 2:
            return Breakage(host, sign, marked, total, is_certain=True)
    return None


def _weak_signs(
    pages: Sequence[OutputChange], gate: Gate, total: int, metric: str | None
) -> Iterator[tuple[str, list[OutputChange], int]]:
    """Each sign, the pages that show it, and the number of pages that could."""
    judged = [c for c in pages if not isnan(sum(c.scores))]
    fallen = sorted((c for c in judged if _fell(c, gate)), key=lambda c: c.scores[1] - c.scores[0])
    unjudged = sum(isnan(sum(c.scores)) for c in pages)
    yield f"{metric or 'the score'} fell", fallen, total - unjudged
    if gate.max_loss >= 1:
        return
    pages = [c for c in pages if not _gold_approves(c, gate)]
    loss, gain = _WEAK_LOSS * gate.max_loss, _WEAK_GAIN * gate.max_loss
    shorter = [c for c in pages if c.edited and _lost_words(c) > max(_FEW_WORDS, loss * c.words[0])]
    yield f"the output lost over {loss:.0%} of its text", shorter, total
    least, most = _TEMPLATE_WORDS
    longer = [c for c in pages if _gained_template(c) > max(least, min(most, gain * c.words[1]))]
    yield "the output gained much text that other pages repeat", longer, total
    units = [(c, c.base_units, c.new_units) for c in pages]
    known = [(c, was, now) for c, was, now in units if was is not None and now is not None]
    for kind in dict.fromkeys(kind for _, was, _ in known for kind in was):
        had = [(c, was[kind], now.get(kind, 0)) for c, was, now in known if kind in was]
        lost = [c for c, was, now in had if 1 - now / was > gate.max_loss]
        # Outputs that did not change kept theirs, but nothing says how many had any.
        among = max(len(had), round(SITE_SHARE * total))
        units_name = "code blocks" if kind == "code" else f"{kind}s"
        yield f"the output lost most of its {units_name}", lost, among


def _gold_approves(change: OutputChange, gate: Gate) -> bool:
    """A score that rose shows that the output lost boilerplate, unless the gold changed too."""
    return not change.new_gold and change.scores[1] - change.scores[0] > gate.max_page_drop


def _fell(change: OutputChange, gate: Gate) -> bool:
    allowed = gate.max_page_drop if change.new_gold else max(gate.max_page_drop, _STALE_GOLD)
    return change.scores[0] - change.scores[1] > allowed


def _lost_words(change: OutputChange) -> float:
    was, now = change.words
    return max(was - now, (1 - change.kept) * was)


def _gained_template(change: OutputChange) -> float:
    was, now = change.words
    return min(now - was, change.repeated * now) if was else 0
