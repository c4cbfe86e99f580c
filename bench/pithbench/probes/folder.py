"""The folder of a probe run. docs/probes.md describes its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pithbench.errors import DifferentRun
from pithbench.runs.stored import FolderFormat, locked
from pithbench_adapters import Handshake


@dataclass(frozen=True)
class Participant:
    spec: str
    slug: str
    handshake: Handshake


@dataclass(frozen=True)
class Request:
    pithbench: str
    probes: list[str]
    extractors: list[Participant]
    corpora: list[str]
    limit: int | None
    dressing: str
    timeout: float


PROBE_RUN = FolderFormat(Request, "probe run", "probes.json", "pithbench-probes", version=1)


def trials_file(folder: Path, experiment: str, extractor_slug: str) -> Path:
    return folder / "trials" / experiment / f"{extractor_slug}.jsonl"


def run_folder(folder: Path, experiment: str) -> Path:
    return folder / "runs" / experiment


@contextmanager
def claim(folder: Path, request: Request) -> Iterator[None]:
    """Hold a folder that is new, or that an earlier try at the same request left."""
    with locked(folder):
        if (stored := PROBE_RUN.find(folder)) is None:
            PROBE_RUN.write(folder, request)
        elif changed := [key for key, was in vars(stored).items() if was != getattr(request, key)]:
            raise DifferentRun(
                f"{folder} holds a probe run that differs in {', '.join(changed)}; "
                "use another --out, or delete that folder"
            )
        yield
