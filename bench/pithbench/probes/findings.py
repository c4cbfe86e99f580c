"""What a probe run found: its stored outputs, scored."""

from dataclasses import dataclass
from pathlib import Path

from pithbench.errors import InputError
from pithbench.probes.bisection import Span, spans
from pithbench.probes.catalog import PROBES
from pithbench.probes.experiments import CorpusExperiment, Experiment, Sweep, Trials
from pithbench.probes.folder import PROBE_RUN, Request, trials_file
from pithbench.probes.prober import PREDICTOR
from pithbench.probes.trial import score_record
from pithbench.storage.files import Json, read_lines


@dataclass(frozen=True)
class ProbeFindings:
    """`trials` holds the scored outputs of each experiment on generated pages, by its name."""

    path: Path
    request: Request
    trials: dict[str, Trials]

    @property
    def manifest(self) -> Json:
        return PROBE_RUN.document(self.request)

    @property
    def sweeps(self) -> dict[str, Sweep]:
        return {e.name: e for e in _experiments(self.request) if isinstance(e, Sweep)}

    def spans(self, sweep: str) -> dict[str, list[Span]]:
        """For each extractor, the stretches of a sweep between which the outcome flips."""
        return {spec: spans(self.sweeps[sweep], own) for spec, own in self.trials[sweep].items()}


def participants(request: Request, experiment: CorpusExperiment) -> list[str]:
    everyone = not experiment.needs_predictor
    return [one.spec for one in request.extractors if everyone or PREDICTOR in one.handshake.extras]


def score_trials(path: Path, request: Request) -> dict[str, Trials]:
    trials: dict[str, Trials] = {}
    for experiment in _experiments(request):
        if not isinstance(experiment, CorpusExperiment):
            files = {r.spec: trials_file(path, experiment.name, r.slug) for r in request.extractors}
            if not all(file.exists() for file in files.values()):
                raise InputError(f"the probe run in {path} is incomplete; repeat its command")
            trials[experiment.name] = {
                spec: list(map(score_record, read_lines(file))) for spec, file in files.items()
            }
    return trials


def _experiments(request: Request) -> list[Experiment]:
    return [experiment for name in request.probes for experiment in PROBES[name].experiments]
