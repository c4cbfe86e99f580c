"""Where a run's corpora are, seen from any folder and after they have moved together."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.observer import SILENT
from pithbench.runs.store.manifest import CorpusRecord, Settings
from pithbench.runs.store.run import Run
from pithbench_corpora import CATALOG, Corpus, open_corpus

CorpusLike = str | Path | Corpus


def open_given(source: CorpusLike, settings: Settings, notify: Callable[[str], None]) -> Corpus:
    if isinstance(source, Corpus):
        return source
    return open_corpus(source, notify, columns=settings.columns)


def open_recorded(
    run: Run,
    record: CorpusRecord,
    given: CorpusLike | None = None,
    notify: Callable[[str], None] = SILENT.notify,
) -> Corpus:
    """The corpus of `record`, or `given` in its place. Its pages may have changed since."""
    return open_given(given or find_corpus(run, record), run.manifest.settings, notify)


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
