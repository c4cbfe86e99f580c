"""Say in a few words how two runs' pages or extractors differ."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict

from pithbench.errors import InputError
from pithbench.runs.files import Json
from pithbench.runs.manifest import CorpusRecord
from pithbench.runs.store import Run
from pithbench_adapters import Handshake

NAMED_PAGES = 3


def page_differences(before: Iterable[Json], after: Iterable[Json]) -> list[str]:
    old, new = ({page["id"]: page for page in pages} for pages in (before, after))
    both = [page for page in old if page in new]
    kinds = {
        "missing": [page for page in old if page not in new],
        "added": [page for page in new if page not in old],
        "with changed HTML": [page for page in both if old[page]["sha256"] != new[page]["sha256"]],
        "with changed gold": [page for page in both if old[page]["gold"] != new[page]["gold"]],
    }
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
    if corpus.fingerprint != other_corpus.fingerprint:
        causes = page_differences(first.pages(corpus), second.pages(other_corpus))
        raise InputError(
            f"{runs} ran different pages or gold of {corpus.name}: "
            f"{', '.join(causes) or 'their fingerprints differ'}; run both on the same corpus"
        )
    for name, signature in first.manifest.metrics.items():
        if (theirs := second.manifest.metrics.get(name, signature)) != signature:
            raise InputError(
                f"{runs} use different metric versions ({signature} and {theirs}); "
                "score the older one again with `pithbench score`, or run it again"
            )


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


def handshake_differences(old: Handshake, new: Handshake) -> list[tuple[str, str, str]]:
    return list(changed_values(asdict(old), asdict(new)))


def _shown(value: object) -> str:
    return "none" if value is None else str(value)
