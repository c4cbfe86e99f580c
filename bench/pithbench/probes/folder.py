"""The folder of a probe run. docs/probes.md describes its files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from operator import attrgetter
from pathlib import Path

from pithbench.runs.store.manifest import RUN
from pithbench.storage.files import read_lines, replacing
from pithbench.storage.folder_format import FolderFormat
from pithbench.storage.older_runs import without_secrets
from pithbench.storage.resuming import resuming
from pithbench_adapters import (
    Extractor,
    Handshake,
    changed_input,
    unverifiable,
)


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


def read_request(folder: Path) -> Request:
    """A secret that an older SPEC holds is replaced by a variable's name."""
    request = PROBE_RUN.read(folder)
    safe = [replace(e, **without_secrets(e.spec, e.handshake)) for e in request.extractors]
    return replace(request, extractors=safe)


@contextmanager
def claim(folder: Path, request: Request, renew: bool) -> Iterator[list[Path]]:
    """Hold the folder for this request. Yields any outdated probe runs to take trials from."""

    def difference() -> str | None:
        stored = PROBE_RUN.find(folder) or request
        changed = [key for key, was in vars(stored).items() if was != getattr(request, key)]
        return f"it differs in {', '.join(changed)}" if changed else None

    with resuming(folder, PROBE_RUN, difference, renew) as outdated:
        PROBE_RUN.write(folder, request)
        yield outdated


def stands(trials: Path, extractor: Extractor) -> bool:
    """Whether a file of trials exists, has no transient failure, and used no changed file."""
    if not trials.exists():
        return False
    replies = [record["reply"] for record in read_lines(trials)]
    inputs = {str(reply.get("inputs")): reply.get("inputs") for reply in replies}
    has_changed = any(changed_input(each, extractor) for each in inputs.values())
    return not has_changed and not any(reply.get("transient") for reply in replies)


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
        if (
            same
            and not unverifiable(extractor.handshake, "other")
            and old.exists()
            and not new.exists()
        ):
            with replacing(new) as stream:
                stream.write(old.read_text("utf-8"))
