"""A run from start to end: check the request, extract what is missing, score."""

import os
import platform
import shlex
import threading
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from loky import cpu_count

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs import folder
from pithbench.runs.differences import page_differences
from pithbench.runs.local import extract_locally
from pithbench.runs.manifest import RUN, ExtractorRecord, Manifest, Settings
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.outputs import drop_torn_line
from pithbench.runs.processes import worker_threads
from pithbench.runs.scoring import metric_signatures, score_run
from pithbench.runs.selection import Selection, select, slug
from pithbench.runs.store import Run, load
from pithbench.runs.stored import locked
from pithbench.runs.tasks import Recorder, pending_tasks
from pithbench_adapters import DEFAULT_SPECS, MISSING_PREDICTION, Extractor, Limits, Worker, prepare
from pithbench_corpora import Corpus, open_corpus

CorpusLike = str | Path | Corpus

DEFAULT_CORPUS = "fixtures"
DEFAULT_REPEAT = 3
DEFAULT_TIMEOUT_S = 60.0
LONGEST_TIMEOUT_S = 86_400
METADATA_METRICS = {"title-accuracy", "author-accuracy"}


def run(
    corpora: CorpusLike | Sequence[CorpusLike] = DEFAULT_CORPUS,
    extractors: str | Sequence[str] = DEFAULT_SPECS,
    *,
    out: str | Path | None = None,
    repeat: int = DEFAULT_REPEAT,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
    limit: int | None = None,
    where: tags.Where | None = None,
    metrics: Sequence[str] = (),
    extras: Sequence[str] = (),
    scheduler: str | None = None,
    observer: Observer = SILENT,
) -> Run:
    """Run extractors over corpora and score them. The same call continues an unfinished run.

    The arguments are those of `pithbench run`. `extras` asks adapters for more than text,
    outside the timed section: "metadata" (title and author) or "readerable".
    """
    sources = [corpora] if isinstance(corpora, str | Path | Corpus) else list(corpora)
    specs = list(dict.fromkeys([extractors] if isinstance(extractors, str) else extractors))
    check_numbers(timeout, corpora=len(sources), extractors=len(specs))
    check_numbers(repeat=repeat, jobs=jobs, limit=limit)
    signatures = metric_signatures(metrics)
    wanted = {*extras, *(["metadata"] if METADATA_METRICS.intersection(metrics) else [])}
    settings = Settings(repeat, float(timeout), limit, tags.normal_where(where), sorted(wanted))
    jobs = jobs or cpu_count()
    if out is not None:
        RUN.find(Path(out))  # Refuse a foreign folder before any slow step.

    prepared = {spec: prepare(spec, observer.notify) for spec in specs}
    with worker_threads(jobs) as (threads, cancel):
        taken: set[str] = set()
        starting = [
            threads.submit(_start, spec, extractor, slug(spec, taken), cancel)
            for spec, extractor in prepared.items()
        ]
        selections = _select_all(sources, settings, observer)
        records = [start.result() for start in starting]
    for extractor in prepared.values():
        if extractor.spec.kind == "saved":
            _require_a_prediction(extractor, selections)
    manifest = Manifest(
        pithbench=version("pithbench"),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        complete=False,
        command=_command(selections, specs, settings, metrics),
        machine={"system": platform.system(), "cpu": platform.machine(), "cores": cpu_count()},
        settings=settings,
        metrics=signatures,
        corpora=[selection.record for selection in selections],
        extractors=records,
    )
    path = folder.default_folder(manifest) if out is None else Path(out)
    with folder.claim(path, manifest, selections) as stored:
        if not stored.manifest.complete:
            _extract(stored, selections, prepared, jobs, scheduler, observer)
        elif stored.manifest.metrics == signatures:
            observer.notify(f"{path} already holds this run; delete it to measure again")
            return stored
        return score_run(stored, selections, signatures, jobs, observer)


def rescore(
    path: str | Path,
    corpora: Sequence[CorpusLike] = (),
    *,
    metrics: Sequence[str] = (),
    jobs: int | None = None,
    observer: Observer = SILENT,
) -> Run:
    """Score a run's stored outputs again, with today's metrics and any further `metrics`.

    `corpora` says where the run's corpora are now, if they have moved.
    """
    check_numbers(jobs=jobs)
    stored = load(path)
    manifest = stored.manifest
    signatures = metric_signatures({*metrics, *manifest.metrics})
    if METADATA_METRICS.intersection(signatures) and "metadata" not in manifest.settings.extras:
        raise InputError(f"{path} holds no titles or authors; run again with that --metric")
    sources = corpora or [corpus.source for corpus in manifest.corpora]
    if len(sources) != len(manifest.corpora):
        raise InputError(f"{path} has {len(manifest.corpora)} corpora; name each, in order")
    selections = []
    for source, record in zip(sources, manifest.corpora, strict=True):
        selection = _select(source, record.slug, manifest.settings, observer)
        if causes := page_differences(stored.pages(record), selection.index):
            raise InputError(f"{record.name} now has {', '.join(causes)}; start a new run")
        selections.append(selection)
    with locked(stored.path):
        return score_run(stored, selections, signatures, jobs or cpu_count(), observer)


def check_numbers(timeout: float = DEFAULT_TIMEOUT_S, **counts: int | None) -> None:
    if not 0 < timeout <= LONGEST_TIMEOUT_S:
        raise InputError(f"timeout is {timeout}; give seconds above 0, up to {LONGEST_TIMEOUT_S}")
    for name, count in counts.items():
        if count is not None and count < 1:
            raise InputError(f"{name} is {count}; give 1 or more")


def _start(
    spec: str, extractor: Extractor, extractor_slug: str, cancel: threading.Event
) -> ExtractorRecord:
    with Worker(extractor, cancel=cancel) as worker:
        startup_ms = round(worker.startup_ms)
        return ExtractorRecord(
            spec, extractor.spec.name, extractor_slug, worker.handshake, startup_ms
        )


def _require_a_prediction(saved: Extractor, selections: list[Selection]) -> None:
    """A file that matches no page was made for another corpus, and would only score nought."""
    with Worker(saved) as worker:
        for entry in (entry for selection in selections for entry in selection.index):
            error = worker.extract("", page_id=entry["id"]).error or ""
            if not error.startswith(MISSING_PREDICTION):
                return
    raise InputError(
        f"{saved.spec.text} matches no page ({entry['id']}: {error}); check the corpus"
    )


def _select(source: CorpusLike, name: str, settings: Settings, observer: Observer) -> Selection:
    if isinstance(source, Corpus):
        return select(source, source.name, name, settings, observer)
    return select(open_corpus(source, observer.notify), str(source), name, settings, observer)


def _select_all(
    sources: Iterable[CorpusLike], settings: Settings, observer: Observer
) -> list[Selection]:
    taken: set[str] = set()
    selections: dict[str, Selection] = {}
    for source in sources:
        name = source.name if isinstance(source, Corpus) else Path(os.path.abspath(source)).name  # noqa: PTH100
        selection = _select(source, slug(name, taken), settings, observer)
        if selections.setdefault(selection.record.name, selection) is not selection:
            raise InputError(
                f"two corpora are called {selection.record.name}; rename one, or run them apart"
            )
    return list(selections.values())


def _command(
    selections: list[Selection], specs: list[str], settings: Settings, metrics: Sequence[str]
) -> str:
    words = ["pithbench", "run", *(selection.record.source for selection in selections)]
    if "metadata" in settings.extras:
        words.append("--metadata")
    options = [("-e", spec) for spec in specs] + [("--repeat", str(settings.repeat))]
    options += [("--where", condition) for condition in tags.conditions(settings.where)]
    options += [("--metric", metric) for metric in metrics]
    if settings.timeout != DEFAULT_TIMEOUT_S:
        options.append(("--timeout", f"{settings.timeout:g}"))
    if settings.limit:
        options.append(("--limit", str(settings.limit)))
    return shlex.join([*words, *(word for option in options for word in option)])


def _extract(
    stored: Run,
    selections: list[Selection],
    extractors: dict[str, Extractor],
    jobs: int,
    scheduler: str | None,
    observer: Observer,
) -> None:
    for path in stored.log_files():
        drop_torn_line(path)
    done, total = stored.count_outputs(), stored.expected_outputs
    if done:
        observer.notify(f"continuing {stored.path}: {done} of {total} outputs are stored")
    observer.begin("extracting", total, done)
    recorder = Recorder(observer)
    tasks = pending_tasks(stored, selections, recorder)
    settings = stored.manifest.settings
    limits = Limits(timeout_s=settings.timeout)
    if scheduler is None:
        extract_locally(tasks, extractors, limits, settings.extras, recorder, jobs)
    else:
        from pithbench.runs.cluster import extract_on_cluster

        extract_on_cluster(tasks, stored.manifest, limits, recorder, scheduler)
