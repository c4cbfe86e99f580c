"""`manifest.json`: what was run on what, and whether it finished."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.files import replacing
from pithbench_adapters import Handshake

FILE_NAME = "manifest.json"
FORMAT = "pithbench-run"
# Raise this with any change to a run's files, migrate in `read_manifest`, and store a small
# run of the new version under tests/runs/data.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Settings:
    """The settings that can change an output. A run resumes only under the same ones."""

    repeat: int
    timeout: float
    limit: int | None
    where: dict[str, list[str]]
    extras: list[str]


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
    startup_ms: float


@dataclass(frozen=True)
class Manifest:
    pithbench: str
    started: str
    complete: bool
    command: str
    machine: dict[str, str | int]
    settings: Settings
    metrics: dict[str, str]
    corpora: list[CorpusRecord]
    extractors: list[ExtractorRecord]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / FILE_NAME) as stream:
        head = {"format": FORMAT, "format_version": FORMAT_VERSION}
        stream.write(json.dumps(head | asdict(manifest), indent=1) + "\n")


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not a run: it has no {FILE_NAME}; name a run's --out folder")
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") != FORMAT:
            raise KeyError("format")
        if (version := stored.pop("format_version")) > FORMAT_VERSION:
            raise InputError(
                f"{folder} has run format {version}, and this pithbench reads up to "
                f"{FORMAT_VERSION}; upgrade pithbench"
            )
        stored["settings"] = Settings(**stored["settings"])
        stored["corpora"] = [CorpusRecord(**corpus) for corpus in stored["corpora"]]
        stored["extractors"] = [
            ExtractorRecord(**record | {"handshake": Handshake(**record["handshake"])})
            for record in stored["extractors"]
        ]
        return Manifest(**stored)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path} is damaged or is not a pithbench manifest; restore it or name another folder"
        ) from None
