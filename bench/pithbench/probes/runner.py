"""Run probes: check the request, then store the raw output of each experiment."""

import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from pithbench.errors import InputError
from pithbench.probes import folder
from pithbench.probes.catalog import PROBES, experiments_of
from pithbench.probes.experiments import CorpusExperiment, Grid, Sweep
from pithbench.probes.prober import PREDICTOR, Prober
from pithbench.probes.results import ProbeRun, load_probes
from pithbench.runs.command import check_numbers
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan.selection import slug
from pithbench.runs.runner import DEFAULT_CORPUS, run
from pithbench.runs.store.manifest import RUN
from pithbench.storage.files import json_line, replacing
from pithbench.storage.resuming import resuming_request, take_back
from pithbench.workers import memory
from pithbench_adapters import DEFAULT_SPECS, Extractor, Limits, Worker, prepare, unverifiable
from pithbench_corpora import cache_dir, open_corpus
from pithbench_corpora.sentinel.words import DRESSINGS, Dressing

# Generated pages are a few kilobytes, and take every extractor well under a second.
DEFAULT_TIMEOUT_S = 10.0


def run_probes(
    names: Sequence[str] = (),
    extractors: Sequence[str] = DEFAULT_SPECS,
    *,
    out: str | Path | None = None,
    corpora: Sequence[str] = (),
    limit: int | None = None,
    dressing: Dressing = "stopwords",
    timeout: float = DEFAULT_TIMEOUT_S,
    jobs: int | None = None,
    observer: Observer = SILENT,
    renew: bool = False,
) -> ProbeRun:
    """Run the named probes, or all. With `out`, the same call continues an unfinished run.

    The arguments are those of `pithbench probe`. `renew` is as for `run`.
    """
    names = _known(names)
    experiments = experiments_of(names)
    on_corpora = [e for e in experiments if isinstance(e, CorpusExperiment)]
    generated = [e for e in experiments if not isinstance(e, CorpusExperiment)]
    if (corpora or limit) and not on_corpora:
        raise InputError("only the probes robustness and predictor read a corpus; name one of them")
    if dressing not in DRESSINGS:
        raise InputError(f"unknown dressing {dressing!r}; choose from {', '.join(DRESSINGS)}")
    check_numbers(timeout, limit=limit, jobs=jobs)
    if out is not None:
        folder.PROBE_RUN.find(Path(out))
    sources = list(corpora or [DEFAULT_CORPUS])
    opened = [open_corpus(source, observer.notify) for source in sources]
    prepared = [prepare(spec, observer.notify) for spec in dict.fromkeys(extractors)]
    taken: set[str] = set()
    records = [_describe(extractor, slug(extractor.spec.text, taken)) for extractor in prepared]
    request = folder.Request(
        version("pithbench"), names, records, sources, limit, dressing, timeout
    )
    limits = Limits(timeout, min(Limits.memory_mb, memory.total_mb() // 2))
    path = _new_folder() if out is None else Path(out)
    with resuming_request(path, folder.PROBE_RUN, request, renew) as outdated:
        for experiment in on_corpora:
            if specs := request.participants(experiment):
                earlier = (folder.run_folder(aside, experiment.name) for aside in outdated)
                run(
                    [made for corpus in opened for made in experiment.corpora(corpus)],
                    specs,
                    out=folder.run_folder(path, experiment.name),
                    repeat=1,
                    jobs=jobs,
                    limit=limit,
                    extras=[PREDICTOR] * experiment.needs_predictor,
                    observer=observer,
                    reuse=[each for each in earlier if (each / RUN.file).exists()],
                    renew=renew,
                )
        for extractor, record in zip(prepared, records, strict=True):
            files = {folder.trials_file(path, e.name, record.slug): e for e in generated}
            is_whole = all(file.exists() for file in files)
            doubt = unverifiable(record.handshake, "finished" if is_whole else "unfinished")
            for aside in outdated:
                if folder.PROBE_RUN.read(aside).shares_trials(request, record):
                    take_back(files, aside)
            missing = {f: e for f, e in files.items() if doubt or not folder.stands(f, extractor)}
            if missing:
                _measure(extractor, missing, limits, dressing, observer)
    return load_probes(path)


def _known(names: Sequence[str]) -> list[str]:
    wanted = [name.lower().replace("_", "-") for name in names]
    for name in wanted:
        if name not in PROBES:
            raise InputError(f"unknown probe {name!r}; choose from {', '.join(PROBES)}")
    return list(dict.fromkeys(wanted or PROBES))


def _describe(extractor: Extractor, file_name: str) -> folder.Participant:
    spec = extractor.spec
    if spec.kind == "saved":
        raise InputError(f"{spec.text} cannot answer for new pages; probe the extractor itself")
    with Worker(extractor) as worker:
        return folder.Participant(spec.text, file_name, worker.handshake)


def _new_folder() -> Path:
    parent = cache_dir() / "probes"
    parent.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix="", dir=parent))


def _measure(
    extractor: Extractor,
    experiments: dict[Path, Grid | Sweep],
    limits: Limits,
    dressing: Dressing,
    observer: Observer,
) -> None:
    observer.begin(f"probing {extractor.spec.text}", len(experiments))
    with Worker(extractor, limits) as worker:
        prober = Prober(extractor, worker, limits, dressing)
        for path, experiment in experiments.items():
            with replacing(path) as stream:
                stream.writelines(map(json_line, prober.measure(experiment)))
            observer.advance()
