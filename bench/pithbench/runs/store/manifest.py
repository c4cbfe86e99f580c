"""`manifest.json`: what was run on what, and whether it finished."""

from dataclasses import dataclass, field

from pithbench.storage import older_runs
from pithbench.storage.folder_format import FolderFormat
from pithbench_adapters import Handshake, OutputFormat


@dataclass(frozen=True)
class Settings:
    """The settings that can change an output. A run resumes only under the same ones."""

    repeat: int
    timeout: float
    limit: int | None
    where: dict[str, list[str]]
    extras: list[str]
    output: OutputFormat = "text"
    #: What the corpora's tables call the columns that are not named as usual.
    columns: dict[str, str] = field(default_factory=dict)
    sample: int | None = None
    #: Whether the passes after the first cover only `PageIndex.repeated`.
    repeat_sample: bool = False


@dataclass(frozen=True)
class CorpusRecord:
    name: str
    source: str
    slug: str
    pages: int
    pages_fingerprint: str
    gold_fingerprint: str
    credit: str
    licence: str
    published_metric: str | None
    skipped: dict[str, int]
    #: The SPECs of the extractors whose vote drafted some of the gold.
    drafted_by: list[str] = field(default_factory=list)
    #: How many pages are tagged as cut off, and how many could not be scored within the limits.
    truncated: int = 0
    past_limits: int = 0
    #: A fingerprint of each field of gold that `gold_fingerprint` leaves out; None if unknown.
    later_gold: dict[str, str] | None = None
    #: Where a user's corpus may be found: relative to the run's folder, then absolute.
    places: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """The short form that stands in a figure's signature."""
        return f"{self.pages_fingerprint[:8]}.{self.gold_fingerprint[:8]}"


@dataclass(frozen=True)
class ExtractorRecord:
    spec: str
    name: str
    slug: str
    handshake: Handshake
    startup_ms: int
    #: What each repeat's lines were checked against, where the SPEC has since lost a secret.
    origins: list[str] = field(default_factory=list)
    #: The name that the user gave its row.
    label: str = ""

    @property
    def shown(self) -> str:
        return self.label or self.spec


@dataclass(frozen=True)
class RetrievalRecord:
    """`source` is the file of queries as it was typed, and `path` where it then was."""

    source: str
    path: str
    queries: int
    chunk_words: int
    budget_words: int


@dataclass(frozen=True)
class Manifest(older_runs.FormatGaps):
    pithbench: str
    started: str
    complete: bool
    command: str
    machine: dict[str, str | int]
    settings: Settings
    metrics: dict[str, str]
    corpora: list[CorpusRecord]
    extractors: list[ExtractorRecord]
    #: The name or file that was asked for, where `tokens` is scored with other than the default.
    tokenizer: str | None = None
    retrieval: RetrievalRecord | None = None
    #: The site rules that give gold, as TOML, and their file as it was typed.
    rules: str | None = None
    rules_source: str | None = None
    baseline: bool = False
    #: The checksum of each file that scoring wrote, by its path in the run.
    checksums: dict[str, str] = field(default_factory=dict)


OUTPUTS = "outputs"
# These hold no page text, and make up a baseline.
FOLDERS = ("pages", "scores", "overlaps", "timings")
REPEAT_THE_COMMAND = "repeat the `pithbench run` command that made the run"

# Raise the version with any change to a run's files, give new fields a default that is true of
# older runs, and store a small run of the new version under tests/runs/data.
RUN = FolderFormat(
    Manifest,
    "run",
    "manifest.json",
    "pithbench-run",
    version=3,
    contents=(OUTPUTS, *FOLDERS),
    checked_since=2,
    upgrade=older_runs.upgraded,
    remedy=f"restore it, name another folder, or {REPEAT_THE_COMMAND}",
)
