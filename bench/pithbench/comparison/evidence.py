"""What happened on single pages: a word diff, or else the faults of the new output."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from pithbench.comparison.diff import word_diff
from pithbench.comparison.measure import quoted
from pithbench.comparison.model import BlockFault, Pair
from pithbench.comparison.rerun import Rerun
from pithbench.report.compute.columns import Column
from pithbench.storage.files import Json

UNASKED_DIFF_LINES = 20
# The keys of a stored score that list faults, and what each calls them.
_BLOCK_FAULTS = {"lost": "lost", "leaked": "leaked"}
_UNIT_FAULTS = {"lost_units": "lost", "broken_units": "broken"}


def with_evidence(pair: Pair, pages: Sequence[str], asked: bool, rerun: Rerun | None) -> Pair:
    """A side without outputs has no text to diff, unless `rerun` makes it again."""
    sides = (pair.base, pair.new)
    if not pages:
        return pair
    diffs, remarks = {}, list[str]()
    has_texts = all(side.run.has_outputs for side in sides)
    if not has_texts and (asked or rerun):
        edited = [page for page in pages if page in pair.matching.edited]
        remarks += [f"No word diff of {page}: its old HTML is not stored." for page in edited]
        pages = [page for page in pages if page not in edited]
    if pages and (rerun or has_texts):
        old, new = (_texts(side, pages, rerun, remarks) for side in sides)
        most = None if asked else UNASKED_DIFF_LINES
        diffs = {p: word_diff(old[p], new[p], most) for p in pages if p in old and p in new}
    bare = [page for page in pages if page not in diffs and pair.matching.is_same(page)]
    bare = bare if pair.metric else []
    return replace(
        pair, diffs=diffs, faults=page_faults(pair, bare) if bare else {}, remarks=remarks
    )


def _texts(
    side: Column, pages: Sequence[str], rerun: Rerun | None, remarks: list[str]
) -> dict[str, str]:
    if rerun and not side.run.has_outputs:
        texts, problems = rerun.outputs(side, pages)
        remarks += problems
        return texts
    return output_texts(side, pages)


def output_texts(side: Column, pages: Collection[str]) -> dict[str, str]:
    replies = side.run.outputs(side.corpus, side.extractor)
    return {reply["id"]: reply["text"] for reply in replies if reply["id"] in pages}


def page_faults(pair: Pair, pages: Collection[str]) -> dict[str, list[BlockFault]]:
    was, now = (
        {s["id"]: s for s in side.run.scores(side.corpus, side.extractor) if s["id"] in pages}
        for side in (pair.base, pair.new)
    )
    run = pair.new.run
    records = run.labels(pair.new.corpus) if run.has_outputs else ()
    labels = {record["id"]: record for record in records if record["id"] in pages}
    return {page: _faults_of(was[page], now[page], labels.get(page, {})) for page in pages}


def _faults_of(was: Json, now: Json, labels: Json) -> list[BlockFault]:
    """The new output's faults. Those that the base did not have come first."""
    blocks = {block: text for block, _, _, text in labels.get("blocks", ())}
    units = dict(enumerate(text for _, text, _ in labels.get("units", ())))
    found = [*_listed(was, now, _BLOCK_FAULTS, blocks), *_listed(was, now, _UNIT_FAULTS, units)]
    return sorted(found, key=lambda fault: not fault.new)


def _listed(
    was: Json, now: Json, faults: Mapping[str, str], texts: Mapping[str, str] | Mapping[int, str]
) -> list[BlockFault]:
    known = {item for key in faults for items in was.get(key, {}).values() for item in items}
    return [
        BlockFault(
            fault, str(item), place, item not in known, quoted(texts[item]) if texts else None
        )
        for key, fault in faults.items()
        for place, items in now.get(key, {}).items()
        for item in items
    ]
