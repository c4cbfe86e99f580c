"""The folder of a probe run. docs/probes.md describes its files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from operator import attrgetter
from pathlib import Path

from pithbench.errors import DifferentRun
from pithbench.runs.store.manifest import RUN
from pithbench.storage.files import replacing
from pithbench.storage.folder_format import FolderFormat, locked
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


PROBE_RUN = FolderFormat(
    Request, "probe run", "probes.json", "pithbench-probes", version=1, contents=("trials", "runs")
)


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


def stored_runs(folders: Iterable[Path], experiment: str) -> list[Path]:
    runs = (run_folder(folder, experiment) for folder in folders)
    return [run for run in runs if (run / RUN.file).exists()]


def take_over(
    earlier: Mapping[Path, Request],
    folder: Path,
    request: Request,
    extractor: Participant,
    experiments: Iterable[str],
) -> None:
    """Copy the trials that this very extractor has had under the same settings."""
    settings = attrgetter("pithbench", "dressing", "timeout")
    for (source, stored), name in product(earlier.items(), experiments):
        old, new = (trials_file(place, name, extractor.slug) for place in (source, folder))
        same = extractor in stored.extractors and settings(stored) == settings(request)
        if same and old.exists() and not new.exists():
            with replacing(new) as stream:
                stream.write(old.read_text("utf-8"))
