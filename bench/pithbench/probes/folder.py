"""The folder of a probe run. docs/probes.md describes its files."""

from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from pithbench.probes.experiments import CorpusExperiment
from pithbench.probes.prober import PREDICTOR
from pithbench.storage.files import read_lines
from pithbench.storage.folder_format import FolderFormat
from pithbench.storage.older_runs import without_secrets
from pithbench_adapters import Extractor, Handshake, changed_input, unverifiable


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

    def shares_trials(self, other: "Request", extractor: Participant) -> bool:
        """Whether this request gave the very same extractor the trials that `other` would."""
        settings = attrgetter("pithbench", "dressing", "timeout")
        is_same = extractor in self.extractors and settings(self) == settings(other)
        return is_same and not unverifiable(extractor.handshake, "other")

    def participants(self, experiment: CorpusExperiment) -> list[str]:
        everyone = not experiment.needs_predictor
        return [
            one.spec for one in self.extractors if everyone or PREDICTOR in one.handshake.extras
        ]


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


def stands(trials: Path, extractor: Extractor) -> bool:
    """Whether a file of trials exists, has no transient failure, and used no changed file."""
    if not trials.exists():
        return False
    replies = [record["reply"] for record in read_lines(trials)]
    inputs = {str(reply.get("inputs")): reply.get("inputs") for reply in replies}
    has_changed = any(changed_input(each, extractor) for each in inputs.values())
    return not has_changed and not any(reply.get("transient") for reply in replies)
