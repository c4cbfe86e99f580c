"""Say in a few words how two runs' pages or extractors differ."""

from collections.abc import Iterable, Iterator, Mapping, Set

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.store.entries import NO_GOLD
from pithbench.runs.store.manifest import CorpusRecord, Manifest
from pithbench.runs.store.run import Run
from pithbench.score import METRICS
from pithbench.storage.files import Json
from pithbench_adapters import Handshake

NAMED_PAGES = 3
_REMARKS = {"developed_on", "unseen", "cross_validated_on", "trained_pages", "extras"}
_REMARKS |= {"hidden", "trained_addresses"}
# The metric that is scored against each field of gold that a corpus's fingerprint leaves out.
_SCORED_BY = {metric.field: name for name, metric in METRICS.items() if metric.field}


def html_differences(before: Iterable[Json], after: Iterable[Json]) -> list[str]:
    return _told(_html_changes(_by_id(before), _by_id(after)))


def gold_differences(before: Iterable[Json], after: Iterable[Json], *, later: bool) -> list[str]:
    """With `later`, titles, dates and other gold outside the fingerprint count too."""
    return _told(_gold_changes(_by_id(before), _by_id(after), later))


def language_differences(before: Iterable[Json], after: Iterable[Json]) -> list[str]:
    pairs = zip(before, after, strict=True)
    changed = [
        old["id"]
        for old, new in pairs
        if old["id"] == new["id"] and tags.language(old["tags"]) != tags.language(new["tags"])
    ]
    return _told({"with a changed language tag": changed})


def _by_id(pages: Iterable[Json]) -> dict[str, Json]:
    return {page["id"]: page for page in pages}


def _html_changes(old: dict[str, Json], new: dict[str, Json]) -> dict[str, list[str]]:
    return {
        "missing": [page for page in old if page not in new],
        "added": [page for page in new if page not in old],
        "with changed HTML": [
            page for page in old if page in new and old[page]["sha256"] != new[page]["sha256"]
        ],
    }


def _gold_changes(old: dict[str, Json], new: dict[str, Json], later: bool) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for page in filter(new.__contains__, old):
        was, now = (_gold_digests(pages[page], later) for pages in (old, new))
        for name in {**was, **now}:
            if was.get(name) != now.get(name):
                how = "added" if name not in was else "changed" if name in now else "removed"
                kinds.setdefault(f"with {how} {name}", []).append(page)
    return kinds


def _gold_digests(page: Json, later: bool) -> dict[str, str]:
    digests = {} if page["gold"] == NO_GOLD else {"gold": page["gold"]}
    others = page.get("later_gold", {}) if later else {}
    return digests | {f"gold {name}": digest for name, digest in others.items()}


def _told(kinds: dict[str, list[str]]) -> list[str]:
    return [
        f"{len(ids)} page{'s' * (len(ids) > 1)} {kind} ({', '.join(ids[:NAMED_PAGES])}"
        f"{', …' * (len(ids) > NAMED_PAGES)})"
        for kind, ids in kinds.items()
        if ids
    ]


def require_comparable(one: tuple[Run, CorpusRecord], other: tuple[Run, CorpusRecord]) -> None:
    """Figures compare only over the same pages, gold and metric versions."""
    (first, corpus), (second, other_corpus) = one, other
    runs = f"{first.path} and {second.path}"
    shared = first.manifest.metrics.keys() & second.manifest.metrics.keys()
    later = _later_gold_differs(corpus, other_corpus, shared)
    if later or corpus.fingerprint != other_corpus.fingerprint:
        old, new = _by_id(first.pages(corpus)), _by_id(second.pages(other_corpus))
        causes = _told(_html_changes(old, new) | _gold_changes(old, new, later))
        remedy = "run both on the same corpus"
        if corpus.pages_fingerprint == other_corpus.pages_fingerprint:
            remedy += ", or score the older run against today's gold with `pithbench score`"
        raise InputError(
            f"{runs} ran different pages or gold of {corpus.name}: "
            f"{', '.join(causes) or 'their fingerprints differ'}; {remedy}"
        )
    for name, signature in first.manifest.metrics.items():
        if (theirs := second.manifest.metrics.get(name, signature)) != signature:
            raise InputError(
                f"{runs} use different metric versions ({signature} and {theirs}); "
                "score the older one again with `pithbench score`, or run it again"
            )


def _later_gold_differs(one: CorpusRecord, other: CorpusRecord, metrics: Set[str]) -> bool:
    """Whether a metric of both sides would be judged against different gold."""
    if one.later_gold is None or other.later_gold is None:
        return False
    for name in {**one.later_gold, **other.later_gold}:
        mine, theirs = one.later_gold.get(name), other.later_gold.get(name)
        # A missing title or date is not scored. Missing Markdown is, by derived structure.
        both_judged = name not in _SCORED_BY or (mine and theirs)
        if mine != theirs and both_judged and _SCORED_BY.get(name, "structure-f1") in metrics:
            return True
    return False


def changed_values(
    old: Mapping[str, object], new: Mapping[str, object]
) -> Iterator[tuple[str, str, str]]:
    """Name, old value and new value of everything that differs, nested mappings included."""
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, Mapping) and isinstance(after, Mapping):
            for name, was, now in changed_values(before, after):
                yield f"{key}: {name}", was, now
        elif before != after:
            yield key, _shown(before), _shown(after)


def output_differences(
    old: Handshake, new: Handshake, *runs: Manifest
) -> list[tuple[str, str, str]]:
    """The differences between two handshakes that can change an output.

    A field that one of their `runs` did not record is left out.
    """
    names = [k for k in vars(old) if k not in _REMARKS and all(run.records(k) for run in runs)]
    was, now = ({name: getattr(each, name) for name in names} for each in (old, new))
    return list(changed_values(was, now))


def _shown(value: object) -> str:
    return "none" if value is None else str(value)
