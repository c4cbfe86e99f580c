"""Where a run's corpora are, seen from any folder and after they have moved together."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.observer import SILENT
from pithbench.runs.store.manifest import CorpusRecord, Settings
from pithbench.runs.store.run import Run
from pithbench.sites.gold import with_rules
from pithbench_corpora import CATALOG, Corpus, open_corpus
from pithbench_rules import parse_rules

CorpusLike = str | Path | Corpus


def open_given(
    source: CorpusLike, settings: Settings, notify: Callable[[str], None], rules: str | None = None
) -> Corpus:
    """With gold from `rules`, which are TOML."""
    if not isinstance(source, Corpus):
        source = open_corpus(source, notify, columns=settings.columns)
    return with_rules(source, parse_rules(rules)) if rules else source


def open_recorded(
    run: Run,
    record: CorpusRecord,
    given: CorpusLike | None = None,
    notify: Callable[[str], None] = SILENT.notify,
) -> Corpus:
    """The corpus of `record`, or `given` in its place. Its pages may have changed since."""
    source = given or find_corpus(run, record)
    return open_given(source, run.manifest.settings, notify, run.manifest.rules)


def moved_corpora(
    run: Run, given: Sequence[CorpusLike]
) -> list[tuple[CorpusRecord, CorpusLike | None]]:
    """Each of the run's corpora, with where the user says that it is now."""
    records = run.manifest.corpora
    if given and len(given) != len(records):
        raise InputError(f"{run.path} has {len(records)} corpora; name each, in order")
    return list(zip_longest(records, given))


def find_corpus(run: Run, record: CorpusRecord) -> str | Path:
    """The corpus's name in the catalog, or its path now."""
    if record.source in CATALOG and not record.places:
        return record.source
    folder = run.path.resolve()
    places = [Path(os.path.normpath(folder / place)) for place in record.places]
    places.append(Path(os.path.expanduser(record.source)))  # noqa: PTH111
    if found := next((place for place in places if place.exists()), None):
        return found
    raise InputError(
        f"the corpus {record.name} of {run.path} is no longer at {places[0]}; "
        "say where it is with --corpus"
    )


def located(record: CorpusRecord, corpus: Path | None, folder: Path) -> CorpusRecord:
    """The record for a run in `folder`, of a corpus whose absolute path is `corpus`."""
    if corpus is None:
        return record
    # Links are followed as far as the corpus's folder, but its own name counts.
    relative = os.path.relpath(corpus.parent.resolve() / corpus.name, folder.resolve())
    return replace(record, places=[relative, str(corpus)])
