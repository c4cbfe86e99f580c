"""Which metrics a run is scored with, and what scoring needs for them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.retrieval.queries import BUDGET_WORDS, CHUNK_WORDS, Queries, read_queries
from pithbench.runs.command import command
from pithbench.runs.execute.page_records import Scoring
from pithbench.runs.store.manifest import Manifest, RetrievalRecord
from pithbench.runs.store.run import Run
from pithbench.score import METRICS, Tokenizer, load_tokenizer, signatures
from pithbench_adapters import OutputFormat

METADATA_METRICS = {name for name, metric in METRICS.items() if metric.field}


@dataclass(frozen=True)
class Measures:
    """`tokenizer_source` is None for the default tokenizer."""

    signatures: dict[str, str]
    tokenizer: Tokenizer | None
    tokenizer_source: str | None
    queries: Queries | None = None

    @property
    def optional(self) -> list[str]:
        return [name for name in self.signatures if METRICS[name].optional]

    def scoring(self, manifest: Manifest) -> Scoring:
        markdown = [each.handshake.output == "markdown" for each in manifest.extractors]
        structure = manifest.settings.output == "markdown"
        return Scoring(self.optional, structure, markdown, self.tokenizer, queries=self.queries)

    def recorded_in(self, manifest: Manifest) -> Manifest:
        manifest = replace(manifest, metrics=self.signatures, tokenizer=self.tokenizer_source)
        if q := self.queries:
            record = RetrievalRecord(q.source, q.path, len(q.items), q.chunk_words, q.budget_words)
            manifest = replace(manifest, retrieval=record)
        asked = [name for name in self.optional if name != "boilerplate-tokens"]
        return replace(manifest, command=command(manifest, asked))

    def are_in(self, manifest: Manifest) -> bool:
        return self.signatures.items() <= manifest.metrics.items()


def choose_measures(
    metrics: Iterable[str],
    output: OutputFormat,
    tokenizer: str | Path | None,
    stored: Manifest | None,
    queries: Queries | None = None,
) -> Measures:
    """The metrics asked for, and those of a `stored` run. Naming a tokenizer asks for `tokens`."""
    wanted = {*metrics, *(["tokens"] if tokenizer else [])}
    if stored and stored.settings.output == output:
        wanted |= stored.metrics.keys() & METRICS.keys()
        tokenizer = tokenizer or stored.tokenizer
    counting = any(
        metric.needs == "tokenizer" for name, metric in METRICS.items() if name in wanted
    )
    loaded = load_tokenizer(tokenizer) if counting else None
    source = loaded.source if loaded and tokenizer else None
    found = signatures(wanted, output == "markdown", loaded, queries.signature if queries else None)
    return Measures(found, loaded, source, queries)


def choose_queries(
    file: str | Path | None, chunk_words: int | None, budget_words: int | None, stored: Run | None
) -> Queries | None:
    """What is not asked for is as a `stored` run has it."""
    before = stored.manifest.retrieval if stored else None
    if file is not None:
        path = Path(file).expanduser().absolute()
        items, source, place = read_queries(path), str(file), str(path)
    elif stored and before:
        items, source, place = read_queries(queries_of(stored)), before.source, before.path
    elif chunk_words is None and budget_words is None:
        return None
    else:
        raise InputError("--chunk-words and --budget-words are for a search; add --queries FILE")
    if chunk_words is None:
        chunk_words = before.chunk_words if before else CHUNK_WORDS
    if budget_words is None:
        budget_words = before.budget_words if before else BUDGET_WORDS
    return Queries(items, source, place, chunk_words, budget_words)


def queries_of(run: Run) -> Path:
    """The copy in a finished run with queries, or else the file that it was made from."""
    assert run.manifest.retrieval
    is_copied = run.manifest.complete and run.queries_file.exists()
    return run.queries_file if is_copied else Path(run.manifest.retrieval.path)


def require_metadata(manifest: Manifest, measures: Measures, path: Path) -> None:
    """Refuse to score what the extractors were never asked for."""
    new = {METRICS[name].field for name in measures.signatures.keys() - manifest.metrics.keys()}
    if any(new) and "metadata" not in manifest.settings.extras:
        raise InputError(
            f"{path} holds no titles, authors or dates; make a new run with that --metric"
        )
    if "date" in new and not manifest.records("date"):
        raise InputError(f"{path} holds no dates; make a new run with that --metric")
