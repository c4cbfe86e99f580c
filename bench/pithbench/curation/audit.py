"""Find what makes a corpus mislead."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pithbench.curation.agreement import GoldAgreement, measure_agreement
from pithbench.curation.survey import FAULTS, REMARKS, Facts, survey
from pithbench.runs.observer import SILENT, Observer
from pithbench_corpora import CATALOG, Corpus, is_fetched

Twins = tuple[Facts, Facts]


@dataclass(frozen=True)
class Finding:
    """A `fault` skews figures; anything else is worth knowing. `count` may exceed the cases."""

    kind: str
    cases: Sequence[str]
    count: int
    total: int | None = None
    fault: bool = True


@dataclass(frozen=True)
class Check:
    """There is an agreement for each other corpus that has gold text for some of the same pages."""

    findings: list[Finding]
    agreements: list[GoldAgreement]


def sibling_splits(name: str) -> dict[str, bool]:
    """The other splits of a public corpus, and whether each is in the cache."""
    pin = CATALOG[name].pin if name in CATALOG else None
    return {
        other: is_fetched(other)
        for other, entry in CATALOG.items()
        if pin and entry.pin and other != name and entry.pin.repository == pin.repository
    }


def check(corpus: Corpus, others: Sequence[Corpus] = (), observer: Observer = SILENT) -> Check:
    """The faults of `corpus`, and its overlap and agreement with each of `others`."""
    pages, skipped = survey(corpus, observer)
    findings = [*_duplicates(pages), *_traits(pages), *_absent_snippets(pages)]
    agreements = []
    for other in others:
        twins = _twins(pages, survey(other, observer)[0])
        findings += _kinds_of_copy(twins, f"also in {other.name}", ", ", len(pages))
        if ids := {a.id: b.id for a, b in twins if a.has_gold_text and b.has_gold_text}:
            agreements.append(measure_agreement(corpus, other, ids, observer))
    findings += [
        Finding(f"skipped: {reason}", places, len(places), fault="without a page" in reason)
        for reason, places in skipped.items()
    ]
    present = (found for found in findings if found.count)
    return Check(sorted(present, key=lambda found: not found.fault), agreements)


def _duplicates(pages: Sequence[Facts]) -> Iterator[Finding]:
    groups: dict[str, list[Facts]] = defaultdict(list)
    for page in pages:
        if page.keys:
            groups[page.keys[-1]].append(page)
    copies = [group for group in groups.values() if len(group) > 1]
    return _kinds_of_copy(copies, "duplicates", " ")


def _twins(pages: Sequence[Facts], others: Sequence[Facts]) -> list[Twins]:
    """Each page with its copy in `others`. Of several copies, the one with its id comes first."""
    known = {key: other for other in others for key in other.keys}
    namesakes = {(other.id, key): other for other in others for key in other.keys}
    return [
        (page, namesakes.get((page.id, key), known[key]))
        for page in pages
        if (key := next((key for key in page.keys if key in known), None))
    ]


def _kinds_of_copy(
    groups: Sequence[Sequence[Facts]], name: str, comma: str, total: int | None = None
) -> Iterator[Finding]:
    kinds = {
        ", byte for byte": [g for g in groups if len({page.html for page in g}) == 1],
        f"{comma}in their text": [g for g in groups if len({page.html for page in g}) > 1],
        f"{comma}with conflicting gold": [g for g in groups if len({p.gold for p in g} - {""}) > 1],
    }
    for kind, found in kinds.items():
        cases = [" = ".join(page.id for page in group) for group in found]
        yield Finding(name + kind, cases, len(found), total)


def _traits(pages: Sequence[Facts]) -> Iterator[Finding]:
    for trait in (*FAULTS, *REMARKS):
        ids = [page.id for page in pages if trait in page.traits]
        # A corpus in which no page has a URL simply has none.
        if trait != "no URL" or len(ids) < len(pages):
            yield Finding(trait, ids, len(ids), len(pages), fault=trait in FAULTS)


def _absent_snippets(pages: Sequence[Facts]) -> Iterator[Finding]:
    for side in ("with", "without"):
        absent = [(page.id, lacks) for page in pages for lacks in page.absent.get(side, ())]
        ids = [page for page, lacks in absent if lacks]
        yield Finding(
            f"`{side}` snippets absent from the page",
            list(dict.fromkeys(ids)),
            len(ids),
            len(absent),
            # An unwanted snippet that is not there costs no extractor anything.
            fault=side == "with",
        )
