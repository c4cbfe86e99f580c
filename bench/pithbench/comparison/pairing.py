"""Which corpus and extractor on one side stands for which on the other."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path

from pithbench.comparison.matching import Matching, match_pages
from pithbench.errors import InputError
from pithbench.runs.plan.differences import require_comparable
from pithbench.runs.store import portable
from pithbench.runs.store.manifest import CorpusRecord, ExtractorRecord
from pithbench.runs.store.run import Run, load
from pithbench_adapters import parse_spec

ExtractorPair = tuple[ExtractorRecord, ExtractorRecord]

# From the surest likeness to the loosest.
_LIKENESSES: tuple[Callable[[ExtractorRecord], Hashable], ...] = (
    lambda record: record.spec,
    lambda record: parse_spec(record.spec).unversioned,
    lambda record: portable.pathless(record.spec),
    lambda record: record.slug,  # A baseline that has moved rewrites the paths in its SPECs.
    lambda record: record.name,
)


@dataclass(frozen=True)
class Side:
    run: Run
    extractors: list[ExtractorRecord]
    is_named: bool = False


def open_side(side: Run | str | Path) -> Side:
    """A whole run, or with `RUN:SPEC` one of its extractors."""
    if isinstance(side, Run):
        return Side(side, side.manifest.extractors)
    text = str(side)
    colons = (at for at, char in enumerate(text) if char == ":" and Path(text[:at]).is_dir())
    cut = len(text) if Path(text).is_dir() else next(colons, len(text))
    run, wanted = load(text[:cut]), text[cut + 1 :]
    records = run.manifest.extractors
    if not wanted:
        return Side(run, records)
    chosen = [r for r in records if r.spec == wanted] or [
        r for r in records if wanted.lower() in (r.name, parse_spec(r.spec).head.lower())
    ]
    if len(chosen) != 1:
        raise InputError(f"{run.path} has no one extractor {wanted}; name one of {_specs(records)}")
    return Side(run, chosen, is_named=True)


def both_of(side: Side) -> tuple[Side, Side]:
    """The two extractors of one run, as two sides."""
    if len(side.extractors) != 2:
        raise InputError(
            f"{side.run.path} has {_specs(side.extractors)}; name what to compare as BASE and "
            "NEW, each a run or RUN:SPEC"
        )
    return Side(side.run, side.extractors[:1]), Side(side.run, side.extractors[1:])


def pair_extractors(
    base: Side, new: Side
) -> tuple[list[ExtractorPair], list[ExtractorRecord], list[ExtractorRecord]]:
    """The pairs, and each side's extractors that have no counterpart."""
    old, current = list(base.extractors), list(new.extractors)
    if len(old) == len(current) == 1:
        return [(old[0], current[0])], [], []
    pairs = []
    for likeness in _LIKENESSES:
        for record in list(old):
            mine, theirs = (
                [r for r in rs if likeness(r) == likeness(record)] for rs in (old, current)
            )
            if len(mine) == len(theirs) == 1:
                pairs.append((record, theirs[0]))
                old.remove(record)
                current.remove(theirs[0])
    if not pairs or {r.name for r in old} & {r.name for r in current}:
        raise InputError(
            f"cannot pair {_specs(old)} with {_specs(current)} by name; write each side as RUN:SPEC"
        )
    return pairs, old, current


def require_same_metrics(base: Run, new: Run) -> None:
    corpus = base.manifest.corpora[0]
    # Given one record for both sides, only the runs' metrics can differ.
    require_comparable((base, corpus), (new, corpus))


def pair_corpora(base: Run, new: Run) -> list[Matching]:
    """Every corpus must have its equal on the other side; a moved or renamed one will do."""
    old, current = base.manifest.corpora, list(new.manifest.corpora)
    mismatch = InputError(
        f"{base.path} and {new.path} ran different corpora ({_names(old)} and {_names(current)}), "
        "so their pages differ; run both on the same ones, or pass --shared-pages"
    )
    if len(old) != len(current):
        raise mismatch
    pairs = []
    for corpus in old:
        alike = [other for other in current if other.name == corpus.name]
        alike += [other for other in current if other.fingerprint == corpus.fingerprint]
        if not alike and len(old) > 1:
            raise mismatch
        other = (alike or current)[0]
        try:
            require_comparable((base, corpus), (new, other))
        except InputError as refusal:
            raise InputError(f"{refusal}, or pass --shared-pages to compare the rest") from None
        pairs.append(Matching((base, corpus), (new, other)))
        current.remove(other)
    return pairs


def pair_changed_corpora(base: Run, new: Run) -> tuple[list[Matching], list[str]]:
    """Corpora pair by name, or else by most shared pages. Each left over gets a remark."""
    old, current = list(base.manifest.corpora), list(new.manifest.corpora)
    pairs: list[Matching] = []
    for by_name in (True, False):
        both = [(a, b) for a in old for b in current if a.name == b.name or not by_name]
        found = [match_pages((base, a), (new, b)) for a, b in both]
        for matching in sorted(found, key=lambda each: -each.shared):
            if (was := matching.base[1]) in old and (now := matching.new[1]) in current:
                pairs.append(matching)
                old.remove(was)
                current.remove(now)
    left = [f"the corpus {corpus.name} is only in the base" for corpus in old]
    return pairs, left + [f"the corpus {corpus.name} is only in the new run" for corpus in current]


def _specs(records: list[ExtractorRecord]) -> str:
    return "; ".join(record.spec for record in records)


def _names(corpora: list[CorpusRecord]) -> str:
    return ", ".join(corpus.name for corpus in corpora)
