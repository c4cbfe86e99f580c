"""Which metrics a run is scored with, and what scoring needs for them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.command import command
from pithbench.runs.execute.page_records import Scoring
from pithbench.runs.store.manifest import Manifest
from pithbench.score import METRICS, Tokenizer, load_tokenizer, signatures
from pithbench_adapters import OutputFormat

METADATA_METRICS = {name for name, metric in METRICS.items() if metric.field}


@dataclass(frozen=True)
class Measures:
    """`tokenizer_source` is None for the default tokenizer."""

    signatures: dict[str, str]
    tokenizer: Tokenizer | None
    tokenizer_source: str | None

    @property
    def optional(self) -> list[str]:
        return [name for name in self.signatures if METRICS[name].optional]

    def scoring(self, manifest: Manifest) -> Scoring:
        markdown = [each.handshake.output == "markdown" for each in manifest.extractors]
        structure = manifest.settings.output == "markdown"
        return Scoring(self.optional, structure, markdown, self.tokenizer)

    def recorded_in(self, manifest: Manifest) -> Manifest:
        manifest = replace(manifest, metrics=self.signatures, tokenizer=self.tokenizer_source)
        asked = [name for name in self.optional if name != "boilerplate-tokens"]
        return replace(manifest, command=command(manifest, asked))

    def are_in(self, manifest: Manifest) -> bool:
        return self.signatures.items() <= manifest.metrics.items()


def choose_measures(
    metrics: Iterable[str],
    output: OutputFormat,
    tokenizer: str | Path | None,
    stored: Manifest | None,
) -> Measures:
    """Those asked for, and those that a `stored` run has. Naming a tokenizer asks for `tokens`."""
    wanted = {*metrics, *(["tokens"] if tokenizer else [])}
    if stored and stored.settings.output == output:
        wanted |= stored.metrics.keys() & METRICS.keys()
        tokenizer = tokenizer or stored.tokenizer
    counting = any(
        metric.needs == "tokenizer" for name, metric in METRICS.items() if name in wanted
    )
    loaded = load_tokenizer(tokenizer) if counting else None
    source = loaded.source if loaded and tokenizer else None
    return Measures(signatures(wanted, output == "markdown", loaded), loaded, source)


def require_metadata(manifest: Manifest, measures: Measures, path: Path) -> None:
    """Refuse to score what the extractors were never asked for."""
    new = {METRICS[name].field for name in measures.signatures.keys() - manifest.metrics.keys()}
    if any(new) and "metadata" not in manifest.settings.extras:
        raise InputError(
            f"{path} holds no titles, authors or dates; make a new run with that --metric"
        )
    if "date" in new and "date" in manifest.unrecorded:
        raise InputError(f"{path} holds no dates; make a new run with that --metric")
