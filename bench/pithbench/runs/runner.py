"""A run from start to end: check the request, extract what is missing, score."""

import os
import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import get_args

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.command import DEFAULT_TIMEOUT_S, check_numbers
from pithbench.runs.execute.finishing import Executor, finish, open_executor
from pithbench.runs.execute.local import LocalExecutor
from pithbench.runs.execute.measures import METADATA_METRICS, choose_measures, choose_queries
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan import folder
from pithbench.runs.plan.reuse import open_reusable
from pithbench.runs.plan.rules import RulesLike, choose_rules, under_rules
from pithbench.runs.plan.selection import SelectedPages, select, slug
from pithbench.runs.plan.tasks import Pass
from pithbench.runs.store.index import repeated_count
from pithbench.runs.store.locating import CorpusLike, open_given
from pithbench.runs.store.manifest import RUN, ExtractorRecord, Manifest, Settings
from pithbench.runs.store.run import Run
from pithbench.sites.gold import RulesFile
from pithbench.workers.cores import cpu_count
from pithbench.workers.processes import worker_threads
from pithbench_adapters import (
    DEFAULT_SPECS,
    MISSING_PREDICTION,
    Extractor,
    OutputFormat,
    Worker,
    prepare,
)
from pithbench_corpora import Corpus

DEFAULT_CORPUS = "fixtures"
DEFAULT_REPEAT = 3


def run(
    corpora: CorpusLike | Sequence[CorpusLike] = DEFAULT_CORPUS,
    extractors: str | Extractor | Sequence[str | Extractor] = DEFAULT_SPECS,
    *,
    out: str | Path | None = None,
    repeat: int | None = None,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
    limit: int | None = None,
    sample: int | None = None,
    where: tags.Where | None = None,
    metrics: Sequence[str] = (),
    extras: Sequence[str] = (),
    scheduler: str | None = None,
    observer: Observer = SILENT,
    output: OutputFormat = "text",
    tokenizer: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    memory_mb: int | None = None,
    reuse: str | Path | Run | Sequence[str | Path | Run] = (),
    retry_failed: bool = False,
    renew: bool = False,
    score: bool = True,
    rules: RulesLike | None = None,
    names: Mapping[str, str] | None = None,
    queries: str | Path | None = None,
    chunk_words: int | None = None,
    budget_words: int | None = None,
) -> Run:
    """Run extractors over corpora and score them. The same call continues or repairs a run.

    The arguments are those of `pithbench run`. An extractor is a SPEC, or one that is prepared
    for this `output`. `extras` asks adapters for more than text, outside the timed section:
    "metadata" (title, author and date) or "readerable". `names` gives SPECs their rows' names.
    With `renew`, a different run in `out` is
    replaced, and those of its outputs that still stand are reused. Without `score`, the run is
    left unfinished once its outputs are stored.
    """
    sources = [corpora] if isinstance(corpora, str | Path | Corpus) else list(corpora)
    listed = [extractors] if isinstance(extractors, str | Extractor) else extractors
    by_spec = {each if isinstance(each, str) else each.spec.text: each for each in listed}
    check_numbers(timeout, corpora=len(sources), extractors=len(by_spec))
    check_numbers(repeat=repeat, jobs=jobs, limit=limit, sample=sample)
    if limit and sample:
        raise InputError("--limit takes the first pages and --sample a spread; give only one")
    if output not in get_args(OutputFormat):
        raise InputError(f"there is no output {output}; ask for text or markdown")
    wanted = {*extras, *(["metadata"] if METADATA_METRICS.intersection(metrics) else [])}
    chosen = tags.normal_where(where)
    settings = Settings(
        repeat=repeat or DEFAULT_REPEAT,
        timeout=float(timeout),
        limit=limit,
        where=chosen,
        extras=sorted(wanted),
        output=output,
        columns=dict(columns or {}),
        sample=sample,
    )
    # A foreign folder, and a tokenizer that cannot be had, are refused before any slow step.
    stored = None if out is None else folder.find(Path(out))
    site_rules = choose_rules(rules, None if renew else stored, observer)
    search = choose_queries(queries, chunk_words, budget_words, stored)
    measures = choose_measures(
        metrics, output, tokenizer, stored.manifest if stored else None, search
    )
    earlier = [*map(open_reusable, [reuse] if isinstance(reuse, str | Path | Run) else reuse)]
    local = LocalExecutor(jobs, memory_mb)
    prepared = {
        spec: prepare(each, observer.notify, output) if isinstance(each, str) else each
        for spec, each in by_spec.items()
    }

    def start(spec: str, name: str) -> ExtractorRecord:
        # Several waiting workers could take more memory than the jobs may.
        stays = scheduler is None and len(prepared) == 1
        worker = local.start(Pass(spec, 0), prepared[spec], settings.timeout, stays)
        startup_ms = round(worker.startup_ms)
        return ExtractorRecord(spec, prepared[spec].spec.name, name, worker.handshake, startup_ms)

    with open_executor(scheduler, local, memory_mb) as executor:
        with worker_threads(local.budget.jobs, local.cancel) as threads:
            taken: set[str] = set()
            starting = [threads.submit(start, spec, slug(spec, taken)) for spec in prepared]
            selections = _select_all(sources, settings, site_rules, executor, observer)
            records = [each.result() for each in starting]
        for extractor in prepared.values():
            if extractor.spec.kind == "saved":
                _require_a_prediction(extractor, selections)
        if repeat is None:
            settings = replace(settings, repeat_sample=_repeats_a_sample(selections, stored))
        manifest = _manifest(settings, selections, records)
        new = Run(folder.default_folder(manifest) if out is None else Path(out), manifest)
        replaces = renew or out is None
        checked = {} if retry_failed else prepared  # On a retry, a changed input is no refusal.
        with folder.claim(new, selections, checked, replaces, observer) as (claimed, outdated):
            return finish(
                _named(under_rules(claimed, site_rules), names or {}),
                selections,
                prepared,
                measures,
                [*earlier, *outdated],
                executor,
                observer,
                retry_failed=retry_failed,
                renew=renew,
                score=score,
            )


def _named(run: Run, names: Mapping[str, str]) -> Run:
    """A name changes no output, so a stored run takes a new one. A baseline stays as it is."""
    if run.is_baseline:
        return run
    extractors = [replace(e, label=names.get(e.spec, e.label)) for e in run.manifest.extractors]
    named = replace(run, manifest=replace(run.manifest, extractors=extractors))
    if run.manifest.complete and extractors != run.manifest.extractors:
        RUN.write(run.path, named.manifest)
    return named


def _repeats_a_sample(selections: list[SelectedPages], stored: Run | None) -> bool:
    """By default only large corpora are sampled, and a stored run goes on as it began."""
    if stored and not stored.manifest.settings.repeat_sample:
        return False
    return any(repeated_count(len(each.index)) < len(each.index) for each in selections)


def _require_a_prediction(saved: Extractor, selections: list[SelectedPages]) -> None:
    """A file that matches no page was made for another corpus, and would only score nought."""
    with Worker(saved) as worker:
        for entry in (entry for selection in selections for entry in selection.index):
            error = worker.extract("", page_id=entry["id"]).error or ""
            if not error.startswith(MISSING_PREDICTION):
                return
    raise InputError(
        f"{saved.spec.text} matches no page ({entry['id']}: {error}); check the corpus"
    )


def _select_all(
    sources: Iterable[CorpusLike],
    settings: Settings,
    rules: RulesFile | None,
    executor: Executor,
    observer: Observer,
) -> list[SelectedPages]:
    taken: set[str] = set()
    selections: dict[str, SelectedPages] = {}
    for source in sources:
        corpus = open_given(source, settings, observer.notify, rules.text if rules else None)
        typed = corpus.name if isinstance(source, Corpus) else str(source)
        name = slug(Path(os.path.abspath(typed)).name, taken)  # noqa: PTH100
        selection = select(corpus, typed, name, settings, observer, executor.list_shards)
        if selections.setdefault(corpus.name, selection) is not selection:
            raise InputError(f"two corpora are called {corpus.name}; rename one, or run them apart")
    return list(selections.values())


def _manifest(
    settings: Settings, selections: list[SelectedPages], extractors: list[ExtractorRecord]
) -> Manifest:
    """A new run's manifest. Its metrics and command are filled in when it is first written."""
    return Manifest(
        pithbench=version("pithbench"),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        complete=False,
        command="",
        machine={"system": platform.system(), "cpu": platform.machine(), "cores": cpu_count()},
        settings=settings,
        metrics={},
        corpora=[selection.record for selection in selections],
        extractors=extractors,
    )
