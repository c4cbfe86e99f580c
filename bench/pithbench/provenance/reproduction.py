"""Running a stored run again as it was recorded, and saying whether the outputs are the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pithbench.errors import InputError
from pithbench.runs.command import arguments
from pithbench.runs.execute.measures import choose_measures, choose_queries, queries_of
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan import folder
from pithbench.runs.plan.differences import (
    changed_values,
    gold_differences,
    html_differences,
    language_differences,
    output_differences,
)
from pithbench.runs.plan.rules import stored_rules
from pithbench.runs.plan.selection import select
from pithbench.runs.runner import run
from pithbench.runs.store.locating import CorpusLike, find_corpus, moved_corpora, open_recorded
from pithbench.runs.store.manifest import CorpusRecord, Manifest
from pithbench.runs.store.run import Run, load
from pithbench.storage.files import Json
from pithbench_adapters import needs_consent, pinned_spec, prepare_recorded
from pithbench_corpora import CorpusError


@dataclass(frozen=True)
class ChangedPage:
    corpus: str
    extractor: str
    page: str
    #: What differs, such as `text` or `ok, now timeout`.
    how: str


@dataclass(frozen=True)
class SetUpChange:
    #: An extractor's SPEC, a corpus's name, or `run`.
    of: str
    what: str
    recorded: str
    now: str


@dataclass(frozen=True)
class Reproduction:
    recorded: Run
    new: Run
    outputs: int
    pages: list[ChangedPage]
    set_up: list[SetUpChange]

    @property
    def identical(self) -> bool:
        return not self.pages


@dataclass(frozen=True)
class PlannedExtractor:
    """What reproducing a run will install and run, found out before any of it happens."""

    spec: str
    runtime: str
    packages: list[str]
    #: What it does beyond running the release of a built-in extractor.
    concerns: list[str]


def plan(manifest: Manifest) -> list[PlannedExtractor]:
    steps = []
    for extractor in manifest.extractors:
        spec, handshake = extractor.spec, extractor.handshake
        packages = {*handshake.packages.items(), *handshake.shared_packages.items()}
        listed = [f"{name} {version}" for name, version in sorted(packages)]
        concerns = needs_consent(spec, handshake)
        steps.append(
            PlannedExtractor(pinned_spec(spec, handshake), handshake.runtime, listed, concerns)
        )
    return steps


def reproduce(
    path: str | Path,
    *,
    out: str | Path | None = None,
    corpora: Sequence[CorpusLike] = (),
    jobs: int | None = None,
    yes: bool = False,
    observer: Observer = SILENT,
) -> Reproduction:
    """Build what a run or baseline records, and run it again.

    Anything but releases of built-in extractors needs `yes`: `plan` says what that is.
    `corpora` says where the run's corpora are now.
    """
    recorded = load(path)
    manifest, settings = recorded.manifest, recorded.manifest.settings
    if out is not None and (there := folder.find(Path(out))) and there.manifest.complete:
        raise InputError(f"{out} holds a finished run, which would not be run again; name another")
    moved = moved_corpora(recorded, corpora)
    for step in () if yes else plan(manifest):
        if step.concerns:
            raise InputError(f"{step.spec} {step.concerns[0]}; if you trust {path}, pass yes=True")
    sources = [given or find_corpus(recorded, record) for record, given in moved]
    for record, source in zip(manifest.corpora, sources, strict=True):
        _check_fingerprint(recorded, record, source, observer)
    extractors = [
        prepare_recorded(each.spec, each.handshake, observer.notify, settings.output)
        for each in manifest.extractors
    ]
    metrics, search = _metrics(recorded, observer)
    new = run(
        sources,
        extractors,
        out=out,
        jobs=jobs,
        metrics=metrics,
        observer=observer,
        tokenizer=manifest.tokenizer if "tokens" in metrics else None,
        rules=stored_rules(recorded),
        **arguments(settings),
        **search,
    )
    outputs = sum(corpus.pages for corpus in manifest.corpora) * len(extractors)
    pages, set_up = _changed_pages(recorded, new), _set_up_changes(recorded, new)
    return Reproduction(recorded, new, outputs, list(pages), list(set_up))


def _check_fingerprint(
    recorded: Run, record: CorpusRecord, source: CorpusLike, observer: Observer
) -> None:
    corpus = open_recorded(recorded, record, source, observer.notify)
    found = select(corpus, record.source, record.slug, recorded.manifest.settings, SILENT)
    if found.record.pages_fingerprint != record.pages_fingerprint:
        causes = ", ".join(html_differences(recorded.pages(record), found.index))
        raise InputError(
            f"{record.name} does not have the recorded fingerprint: it has {causes}; "
            "say where the original is with --corpus"
        )


def _metrics(recorded: Run, observer: Observer) -> tuple[list[str], dict[str, Any]]:
    """The metrics, and the arguments of a search. No output depends on them, so a tokenizer or a
    file of queries that cannot be had here does not stop the run."""
    manifest = recorded.manifest
    names = list(manifest.metrics)
    try:
        queries = choose_queries(None, None, None, recorded)
        choose_measures(names, manifest.settings.output, manifest.tokenizer, None, queries)
    except (InputError, CorpusError) as error:
        observer.notify(f"Only the usual metrics are scored: {error}")
        return [], {}
    if queries is None:
        return names, {}
    sizes = {"chunk_words": queries.chunk_words, "budget_words": queries.budget_words}
    return names, {"queries": queries_of(recorded), **sizes}


def _changed_pages(recorded: Run, new: Run) -> Iterator[ChangedPage]:
    before, after = recorded.manifest, new.manifest
    for corpus, new_corpus in zip(before.corpora, after.corpora, strict=True):
        for extractor, new_extractor in zip(before.extractors, after.extractors, strict=True):
            now = {score["id"]: score for score in new.scores(new_corpus, new_extractor)}
            for score in recorded.scores(corpus, extractor):
                if how := _difference(score, now[score["id"]]):
                    yield ChangedPage(corpus.name, extractor.spec, score["id"], how)


def _difference(was: Json, now: Json) -> str | None:
    if was["digests"] == now["digests"]:
        is_same = was.get("metadata_digest") == now.get("metadata_digest")
        return None if is_same else "title or author"
    if len({*was["digests"]}) > 1 or len({*now["digests"]}) > 1:
        return "text, which also varies between repeats"
    return "text" if was["status"] == now["status"] else f"{was['status']}, now {now['status']}"


def _set_up_changes(recorded: Run, new: Run) -> Iterator[SetUpChange]:
    before, after = recorded.manifest, new.manifest
    for was, now in zip(before.extractors, after.extractors, strict=True):
        for change in output_differences(was.handshake, now.handshake, before):
            yield SetUpChange(was.spec, *change)
    for old, corpus in zip(before.corpora, after.corpora, strict=True):
        pages = list(recorded.pages(old)), list(new.pages(corpus))
        later = old.later_gold is not None
        for cause in (*gold_differences(*pages, later=later), *language_differences(*pages)):
            yield SetUpChange(old.name, "pages", "as stored", cause)
    shared = sorted(before.metrics.keys() & after.metrics.keys())
    outlines = (
        {
            "pithbench": each.pithbench,
            "system": each.machine.get("system"),
            "cpu": each.machine.get("cpu"),
            "metric": {name: each.metrics[name] for name in shared},
        }
        for each in (before, after)
    )
    for change in changed_values(*outlines):
        yield SetUpChange("run", *change)
