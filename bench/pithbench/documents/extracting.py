"""Documents from a corpus, through a run that is not scored, or from a finished run."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pithbench.documents import DEFAULT_SPEC, MARKDOWN_FROM
from pithbench.errors import InputError
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.runner import run
from pithbench.runs.store.manifest import RUN, ExtractorRecord
from pithbench.runs.store.run import Run, load
from pithbench.storage.files import Json, fingerprint
from pithbench.storage.folder_format import locked
from pithbench_adapters import SUCCESSES, OutputFormat, parse_spec
from pithbench_corpora import CATALOG, Corpus, cache_dir

METADATA = ("title", "author", "date")
_CHOICES = ("where", "limit", "sample")
# Marks a run whose documents were all given out, and which is kept only for `retry_failed`.
_DELIVERED = "delivered"


def extract(
    source: str | Path | Corpus | Run,
    extractor: str | None = None,
    *,
    output: OutputFormat | None = None,
    observer: Observer = SILENT,
    **options: Any,
) -> Iterator[Json]:
    """A document for every page of a corpus or a finished run, in the pages' order.

    A corpus is extracted into the cache before the first document is given, and the same call
    continues after an interruption. `options` are those of `run` that choose pages and workers.
    """
    if stored := finished_run(source):
        if any(options.get(name) for name in (*_CHOICES, "retry_failed")):
            raise InputError(f"{stored.path} is a run, which is written whole; or name its corpus")
        return _of_run(stored, extractor, output, observer)
    assert not isinstance(source, Run)
    return _of_corpus(source, extractor or DEFAULT_SPEC, output or "markdown", observer, options)


def finished_run(source: str | Path | Corpus | Run) -> Run | None:
    """The run that `source` is, or None for a corpus, which may have a manifest.json of its own."""
    if isinstance(source, Run | Corpus):
        return source if isinstance(source, Run) else None
    manifest = Path(source, RUN.file)
    is_run = manifest.is_file() and f'"{RUN.name}"'.encode() in manifest.read_bytes()
    return load(source) if is_run and source not in CATALOG else None


def _of_corpus(
    corpus: str | Path | Corpus,
    spec: str,
    output: OutputFormat,
    observer: Observer,
    options: Mapping[str, Any],
) -> Iterator[Json]:
    name = corpus.name if isinstance(corpus, Corpus) else str(Path(corpus).resolve())
    chosen = [str(options.get(key) or "") for key in _CHOICES]
    folder = cache_dir() / "documents" / fingerprint([name, spec, output, chosen])[:16]
    if (folder / _DELIVERED).exists():
        with locked(folder):
            (folder / _DELIVERED).unlink()
            if not options.get("retry_failed"):
                shutil.rmtree(folder)
    settings = {"repeat": 1, "extras": ["metadata"], "renew": True, "score": False, **options}
    extracted = run(corpus, spec, out=folder, output=output, observer=observer, **settings)
    has_failures = False
    with locked(folder):
        for document in _documents(extracted, extracted.manifest.extractors[0], observer):
            has_failures |= document["error"] is not None
            yield document
        if has_failures:
            (folder / _DELIVERED).touch()
        else:
            shutil.rmtree(folder)


def _of_run(
    stored: Run, spec: str | None, output: OutputFormat | None, observer: Observer
) -> Iterator[Json]:
    settings = stored.manifest.settings
    if stored.is_baseline:
        raise InputError(f"{stored.path} is a baseline, and has no outputs; name its run")
    if output not in (None, settings.output):
        raise InputError(
            f"{stored.path} holds {settings.output} and not {output}; ask for that, "
            "or name the corpus to extract it again"
        )
    extractor = _named(stored, spec)
    if "metadata" not in settings.extras:
        observer.notify(f"{stored.path} was run without --metadata: no titles, authors or dates")
    return _documents(stored, extractor, observer)


def _named(stored: Run, spec: str | None) -> ExtractorRecord:
    found = records = stored.manifest.extractors
    if spec is not None:
        wanted = parse_spec(spec).canonical
        found = [each for each in records if parse_spec(each.spec).canonical == wanted]
        found = found or [each for each in records if each.name == wanted]
    if len(found) != 1:
        specs = "; ".join(each.spec for each in records)
        raise InputError(f"name one of the extractors of {stored.path} with -e: {specs}")
    return found[0]


def _documents(stored: Run, extractor: ExtractorRecord, observer: Observer) -> Iterator[Json]:
    corpora, output = stored.manifest.corpora, stored.manifest.settings.output
    if remark := MARKDOWN_FROM.get(extractor.handshake.markdown_from or ""):
        observer.notify(remark.format(extractor.spec))
    observer.begin("writing", sum(corpus.pages for corpus in corpora))
    for corpus in corpora:
        prefix = f"{corpus.name}:" * (len(corpora) > 1)
        for reply in stored.outputs(corpus, extractor):
            is_failure = reply["status"] not in SUCCESSES
            yield {
                "id": prefix + reply["id"],
                "url": reply.get("url"),
                **{key: reply.get(key) for key in METADATA},
                output: reply["text"],
                "error": (reply.get("error") or reply["status"]) if is_failure else None,
            }
            observer.advance()
