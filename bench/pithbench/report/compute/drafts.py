"""How much of the gold is the extractors' own vote, which nobody has corrected."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pithbench.runs.store.manifest import CorpusRecord
from pithbench.storage.files import Json
from pithbench_adapters import AdapterError, parse_spec


@dataclass(frozen=True)
class Drafts:
    """Counts of pages. `unedited` is None for drafts that did not record whether they were."""

    drafted_by: Sequence[str]
    unedited: int | None
    edited: int

    def favours(self, spec: str) -> bool:
        """Whether this extractor, in any version, drafted gold that may be unedited."""
        return self.unedited != 0 and _unversioned(spec) in map(_unversioned, self.drafted_by)


def count_drafts(
    records: Iterable[CorpusRecord], pages: Iterable[Json], shown: Iterable[Json]
) -> Drafts:
    """The drafts among the `shown` part of a corpus's `pages`."""
    drafted_by = list(dict.fromkeys(spec for record in records for spec in record.drafted_by))
    recorded = not drafted_by or any(_state(page) in _STATES for page in pages)
    unedited, edited = map(Counter(map(_state, shown)).__getitem__, _STATES)
    return Drafts(drafted_by, unedited if recorded else None, edited)


_STATES = ("unedited-draft", "edited-draft")


def _state(page: Json) -> str | None:
    state: str | None = page["tags"].get("gold")
    return state


def _unversioned(spec: str) -> str:
    try:
        return parse_spec(spec).unversioned
    except AdapterError:  # A drafter may be named by its row's label.
        return spec
