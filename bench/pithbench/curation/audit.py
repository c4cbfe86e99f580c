"""Find what makes a corpus mislead."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loky import cpu_count

from pithbench.runs.files import fingerprint, sha256
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.processes import ordered_map
from pithbench.score import source_blocks, text_digest, tokens
from pithbench_corpora import CATALOG, Corpus, Page, Skipped, UnreadablePage, is_fetched

# A page that has fewer than this share of its gold's words was not the gold's source.
LEAST_GOLD_PRESENT = 0.5
# Pages with less text are alike by being nearly empty, not by being copies.
LEAST_CHARS_TO_MATCH = 200


@dataclass(frozen=True)
class Finding:
    """A `fault` skews figures; anything else is worth knowing. `count` may exceed the cases."""

    kind: str
    cases: Sequence[str]
    count: int
    total: int | None = None
    fault: bool = True


@dataclass(frozen=True)
class _Facts:
    id: str
    html: str = ""
    text: str = ""
    gold: str = ""
    traits: tuple[str, ...] = ()
    with_snippets: int = 0
    absent_with: int = 0
    without_snippets: int = 0
    absent_without: int = 0

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.html, self.text) if key]


_FAULTS = (
    "unreadable page",
    "empty gold",
    "gold absent from the page",
    "snippet both wanted and unwanted",
)
_REMARKS = ("no gold", "no URL", "NUL characters", "undecodable bytes")


def sibling_splits(name: str) -> dict[str, bool]:
    """The other splits of a public corpus, and whether each is in the cache."""
    pin = CATALOG[name].pin if name in CATALOG else None
    return {
        other: is_fetched(other)
        for other, entry in CATALOG.items()
        if pin and entry.pin and other != name and entry.pin.repository == pin.repository
    }


def audit(
    corpus: Corpus, others: Sequence[Corpus] = (), observer: Observer = SILENT
) -> list[Finding]:
    """The faults of `corpus`, and its overlap with each of `others`."""
    skipped: dict[str, list[str]] = defaultdict(list)
    pages = _survey(corpus, skipped, observer)
    findings = [*_duplicates(pages), *_traits(pages), *_absent_snippets(pages)]
    for other in others:
        findings += _overlap(pages, _survey(other, defaultdict(list), observer), other.name)
    findings += [
        Finding(f"skipped: {reason}", places, len(places), fault="without a page" in reason)
        for reason, places in skipped.items()
    ]
    return sorted((found for found in findings if found.count), key=lambda found: not found.fault)


def _survey(corpus: Corpus, skipped: dict[str, list[str]], observer: Observer) -> list[_Facts]:
    def pages() -> Iterator[Page]:
        for item in corpus.scan():
            if isinstance(item, Skipped):
                skipped[item.reason].append(item.where)
            else:
                observer.advance()
                yield item

    observer.begin(f"checking {corpus.name}", None)
    return list(ordered_map(_facts, pages(), cpu_count()))


def _facts(page: Page) -> _Facts:
    try:
        html = page.read()
    except UnreadablePage:
        return _Facts(page.id, traits=("unreadable page",))
    gold = page.gold
    spaced = " ".join(block.text for block in source_blocks(html))
    text = _squeezed(spaced)
    labels = [_squeezed(gold.text or ""), sorted(gold.with_snippets), sorted(gold.without_snippets)]
    has_gold = gold.text is not None or any(labels)
    traits = {
        # A generated page without an article has empty gold on purpose.
        "empty gold": gold.text is not None and not gold.text.strip() and not gold.blocks,
        "gold absent from the page": _share_present(gold.text or "", spaced) < LEAST_GOLD_PRESENT,
        "snippet both wanted and unwanted": set(gold.with_snippets) & set(gold.without_snippets),
        "no gold": not has_gold,
        "no URL": not page.url,
        "NUL characters": "\0" in html,
        "undecodable bytes": "\ufffd" in html,
    }
    return _Facts(
        id=page.id,
        html=sha256(html),
        text=text_digest(text) if len(text) >= LEAST_CHARS_TO_MATCH else "",
        gold=fingerprint(labels) if has_gold else "",
        traits=tuple(trait for trait, present in traits.items() if present),
        with_snippets=len(gold.with_snippets),
        absent_with=sum(_squeezed(snippet) not in text for snippet in gold.with_snippets),
        without_snippets=len(gold.without_snippets),
        absent_without=sum(_squeezed(snippet) not in text for snippet in gold.without_snippets),
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _share_present(gold: str, page_text: str) -> float:
    wanted = tokens(gold)
    return sum(map(set(tokens(page_text)).__contains__, wanted)) / len(wanted) if wanted else 1.0


def _duplicates(pages: Sequence[_Facts]) -> Iterator[Finding]:
    groups: dict[str, list[_Facts]] = defaultdict(list)
    for page in pages:
        if page.keys:
            groups[page.keys[-1]].append(page)
    copies = [group for group in groups.values() if len(group) > 1]
    kinds = {
        "duplicates, byte for byte": [g for g in copies if len({page.html for page in g}) == 1],
        "duplicates in their text": [g for g in copies if len({page.html for page in g}) > 1],
        "duplicates with conflicting gold": [g for g in copies if _conflict(g)],
    }
    for kind, found in kinds.items():
        yield Finding(kind, [_joined(group) for group in found], len(found))


def _overlap(pages: Sequence[_Facts], others: Sequence[_Facts], name: str) -> Iterator[Finding]:
    known = {key: other for other in others for key in other.keys}
    twins = [
        (page, twin)
        for page in pages
        if (twin := next((known[key] for key in page.keys if key in known), None))
    ]
    kinds = {
        f"also in {name}, byte for byte": [pair for pair in twins if pair[0].html == pair[1].html],
        f"also in {name}, in their text": [pair for pair in twins if pair[0].html != pair[1].html],
        f"also in {name}, with conflicting gold": [pair for pair in twins if _conflict(pair)],
    }
    for kind, found in kinds.items():
        yield Finding(kind, [_joined(pair) for pair in found], len(found), len(pages))


def _conflict(copies: Sequence[_Facts]) -> bool:
    return len({page.gold for page in copies if page.gold}) > 1


def _joined(copies: Sequence[_Facts]) -> str:
    return " = ".join(page.id for page in copies)


def _traits(pages: Sequence[_Facts]) -> Iterator[Finding]:
    for trait in (*_FAULTS, *_REMARKS):
        ids = [page.id for page in pages if trait in page.traits]
        # A corpus in which no page has a URL simply has none.
        if trait != "no URL" or len(ids) < len(pages):
            yield Finding(trait, ids, len(ids), len(pages), fault=trait in _FAULTS)


def _absent_snippets(pages: Sequence[_Facts]) -> Iterator[Finding]:
    for side, counts in (
        ("with", [(page.id, page.absent_with, page.with_snippets) for page in pages]),
        ("without", [(page.id, page.absent_without, page.without_snippets) for page in pages]),
    ):
        yield Finding(
            f"`{side}` snippets absent from the page",
            [page for page, absent, _ in counts if absent],
            sum(absent for _, absent, _ in counts),
            sum(total for _, _, total in counts),
            # An unwanted snippet that is not there costs no extractor anything.
            fault=side == "with",
        )
