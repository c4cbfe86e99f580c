"""How outputs changed on pages that gold alone cannot judge: those without it, or edited since."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import sqrt

import numpy as np

from pithbench.comparison.matching import Matching
from pithbench.comparison.model import OutputChange
from pithbench.report.compute.columns import Column, Mask
from pithbench.runs.store.profiles import FULL_SAMPLE, STORED_SAMPLE, Profile, output_profiles
from pithbench.storage.files import Json

# A phrase belongs to a site's template if this many of its changed outputs have it, and this share.
REPEATED_PAGES = 3
REPEATED_SHARE = 0.1
# A sample must show a loss by this many standard errors.
_SURENESS = 2
_MATCHED = ("confirmed", "unconfirmed")


def output_changes(
    base: Column,
    new: Column,
    matching: Matching,
    records: Iterable[Json],
    hosts: Sequence[str | None],
    judges: Mapping[str, Mask],
) -> list[OutputChange]:
    """`judges` holds the pages that each metric judges."""
    if not hosts:
        return []
    pages = [record["id"] for record in records]
    scores = np.full((2, len(pages)), np.nan)
    for name, judged in judges.items():
        scores[:, judged] = [side.page_scores(name)[judged] for side in (base, new)]
    ruled = np.isin(base.rule_state, _MATCHED)
    unmatched = ruled & (new.rule_state == "unmatched")
    differs, moved = base.digest != new.digest, np.abs(scores[0] - scores[1]) > 0
    guarded = ~np.isnan(scores[0]) & _wants_text(base)
    places = [
        at
        for at, page in enumerate(pages)
        if unmatched[at]
        or (moved[at] and page in matching.edited)
        or (differs[at] and not (guarded[at] and matching.is_same(page)))
    ]
    base_ids = {matching.base_id(pages[at]) for at in places}
    before = output_profiles(*matching.base, base.extractor, base_ids, STORED_SAMPLE)
    after = output_profiles(*matching.new, new.extractor, {pages[at] for at in places}, FULL_SAMPLE)
    by_host = defaultdict[str | None, dict[str, Profile]](dict)
    for at in places:
        if pages[at] in after:
            by_host[hosts[at]][pages[at]] = after[pages[at]]
    repeated = {page: share for site in by_host.values() for page, share in _repeated(site)}
    words, copies = (base.words, new.words), (_copies(base, hosts), _copies(new, hosts))
    both_markdown = base.output == new.output == "markdown"

    def change(at: int) -> OutputChange:
        page = pages[at]
        was, now = before.get(matching.base_id(page)), after.get(page)
        return OutputChange(
            page=page,
            host=hosts[at],
            edited=page in matching.edited,
            new_gold=page in matching.regolded or (bool(ruled[at]) and page in matching.edited),
            unmatched=bool(unmatched[at]),
            failed=bool(new.failed[at] and not base.failed[at]),
            words=(int(words[0][at]), int(words[1][at])),
            scores=(float(scores[0][at]), float(scores[1][at])),
            kept=_most_kept(was, now) if was and now else 1.0,
            repeated=repeated.get(page, 0.0),
            copies=(copies[0][at], copies[1][at]),
            base_units=was.units if was and both_markdown else None,
            new_units=now.units if now and both_markdown else None,
        )

    return list(map(change, places))


def _wants_text(side: Column) -> Mask:
    """Gold that only lists what to leave out gives an empty output a perfect score."""
    wanted = side.page_scores("snippet-recall", undefined=-1) >= 0
    found: Mask = side.judged("word-f1") | wanted
    return found


def _most_kept(was: Profile, now: Profile) -> float:
    """The largest share of the old phrases that the samples leave room for in the new output."""
    drawn = was.sample[was.sample <= now.ceiling]
    if not len(drawn):
        return 1.0
    found = float(np.isin(drawn, now.sample).mean())
    is_whole = len(drawn) == len(was.sample) < STORED_SAMPLE
    return found if is_whole else min(1.0, found + _SURENESS * sqrt(0.25 / len(drawn)))


def _repeated(site: Mapping[str, Profile]) -> Iterator[tuple[str, float]]:
    """For each page, the share of its phrases that other pages of the site have too."""
    hashes, counts = np.unique(
        np.concatenate([p.sample for p in site.values()]), return_counts=True
    )
    is_common = counts >= max(REPEATED_PAGES, REPEATED_SHARE * len(site))
    for page, profile in site.items():
        # The lowest hashes are the likeliest to be in the samples of longer outputs too.
        if len(lowest := profile.sample[:STORED_SAMPLE]):
            yield page, float(is_common[np.searchsorted(hashes, lowest)].mean())


def _copies(side: Column, hosts: Sequence[str | None]) -> list[int]:
    """For each page, how many pages of its site have the same output."""
    keys = list(zip(hosts, side.text_digest.tolist(), strict=True))
    return list(map(Counter(keys).__getitem__, keys))
