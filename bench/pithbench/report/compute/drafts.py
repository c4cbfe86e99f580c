"""How much of the gold is the extractors' own vote, which nobody has corrected."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pithbench.report.compute.columns import Column, Mask, site_rules
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.storage.files import Json
from pithbench_adapters import AdapterError, parse_spec
from pithbench_corpora.own.drafts import EDITED, GOLD_TAG, UNEDITED


@dataclass(frozen=True)
class Drafts:
    """Counts of pages. `unedited` is None for drafts that did not record whether they were.

    The gold of `unconfirmed` pages comes from site rules that nobody has confirmed. `voters` are
    the extractors from whose outputs such rules were inferred.
    """

    drafted_by: Sequence[str]
    unedited: int | None
    edited: int
    unconfirmed: int = 0
    voters: Sequence[str] = ()

    def favours(self, spec: str) -> bool:
        """Whether this extractor, in any version, helped to make gold that may be unchecked."""
        makers = [*(self.drafted_by if self.unedited != 0 else ()), *self.voters]
        return _unversioned(spec) in map(_unversioned, makers)


def count_drafts(
    records: Iterable[CorpusRecord], pages: Iterable[Json], shown: Iterable[Json]
) -> Drafts:
    """The drafts among the `shown` part of a corpus's `pages`."""
    drafted_by = list(dict.fromkeys(spec for record in records for spec in record.drafted_by))
    recorded = not drafted_by or any(p["tags"].get(GOLD_TAG) in (UNEDITED, EDITED) for p in pages)
    states = Counter(page["tags"].get(GOLD_TAG) for page in shown)
    return Drafts(drafted_by, states[UNEDITED] if recorded else None, states[EDITED])


def with_rules(drafts: Drafts, columns: Iterable[Column], chosen: Mask) -> Drafts:
    """Adds the gold from unconfirmed rules. Of several runs, the one with the most of it counts."""
    counts = ((int((c.rule_state[chosen] == "unconfirmed").sum()), c.run) for c in columns)
    pages, run = max(counts, key=lambda pair: pair[0])
    rules = (rule for own in site_rules(run).hosts.values() for rule in own if not rule.confirmed)
    voters = dict.fromkeys(spec for rule in rules for spec in rule.voters) if pages else ()
    return replace(drafts, unconfirmed=pages, voters=list(voters))


def _unversioned(spec: str) -> str:
    try:
        return parse_spec(spec).unversioned
    except AdapterError:  # A drafter may be named by its row's label.
        return spec
