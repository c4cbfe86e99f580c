"""A finished probe run: its stored outputs, scored, as tables, data and plots."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from pithbench.errors import InputError
from pithbench.probes.bisection import Stretch, spans
from pithbench.probes.catalog import PROBES, experiments_of
from pithbench.probes.experiments import CorpusExperiment, Grid, Sweep, Trials
from pithbench.probes.folder import PROBE_RUN, Request, read_request, run_folder, trials_file
from pithbench.probes.tables import sweep_table
from pithbench.probes.trial import score_record
from pithbench.runs.store.run import load
from pithbench.storage.files import Json, read_lines
from pithbench.tables.render import Renderable
from pithbench.tables.table import Table

LEGEND = (
    "kept: article blocks in the output; leaked: boilerplate blocks in it; predictor: whether "
    "the page is called readerable; least kept: on the worst page of a sweep."
)


@dataclass(frozen=True)
class ProbeRun(Renderable):
    """`trials` holds the scored outputs of each experiment on generated pages, by its name."""

    path: Path
    request: Request
    trials: dict[str, Trials]

    @property
    def sweeps(self) -> dict[str, Sweep]:
        return {e.name: e for e in experiments_of(self.request.probes) if isinstance(e, Sweep)}

    def spans(self, sweep: str) -> dict[str, list[Stretch]]:
        """For each extractor, the stretches of a sweep between which the outcome flips."""
        return {spec: spans(self.sweeps[sweep], own) for spec, own in self.trials[sweep].items()}

    def tables(self) -> list[Table]:
        """Each probe's question and tables, then what was run."""
        request, tables = self.request, []
        for name in request.probes:
            tables += [Table(f"Probe {name}: {PROBES[name].question}", [], []), *self._tables(name)]
        hands = ((record.spec, record.handshake) for record in request.extractors)
        rows = [[spec, hand.version, hand.runtime, hand.parser] for spec, hand in hands]
        setup = "pithbench {pithbench}; dressing {dressing}; timeout {timeout:g} s."
        notes = [setup.format_map(vars(request)), LEGEND] if self.trials else []
        columns = ["extractor", "version", "runtime", "parser"]
        return [*tables, Table("Extractors", columns, rows, notes)]

    def document(self) -> Json:
        probes = [
            {
                "name": name,
                "question": PROBES[name].question,
                "tables": list(map(_table_json, self._tables(name))),
                "sweeps": [self._json(e) for e in PROBES[name].experiments if isinstance(e, Sweep)],
            }
            for name in self.request.probes
        ]
        return PROBE_RUN.document(self.request) | {"probes": probes}

    def save_plots(self, out: str | Path | None = None, format: str = "svg") -> list[Path]:
        """Draw each sweep as `NAME.svg` (or png, pdf), by default into the run's `plots`."""
        paths = []
        for name, sweep in self.sweeps.items():
            if lanes := {spec: found for spec, found in self.spans(name).items() if found}:
                from pithbench.probes.plot import draw_sweep

                paths.append(Path(out or self.path / "plots") / f"{name}.{format}")
                draw_sweep(sweep, lanes, paths[-1])
        return paths

    def _tables(self, probe: str) -> Iterator[Table]:
        for experiment in PROBES[probe].experiments:
            match experiment:
                case Grid():
                    yield experiment.table(experiment.title, self.trials[experiment.name])
                case Sweep():
                    yield sweep_table(experiment, self.trials[experiment.name])
                case CorpusExperiment() if self.request.participants(experiment):
                    yield from experiment.tables(load(run_folder(self.path, experiment.name)))

    def _json(self, sweep: Sweep) -> Json:
        lanes = {spec: list(map(asdict, found)) for spec, found in self.spans(sweep.name).items()}
        return {"name": sweep.name, "axis": sweep.axis or sweep.parameter, "spans": lanes}


def load_probes(path: str | Path) -> ProbeRun:
    """Open the folder of a finished probe run, and score its outputs."""
    path, trials = Path(path), dict[str, Trials]()
    request = read_request(path)
    for experiment in experiments_of(request.probes):
        if not isinstance(experiment, CorpusExperiment):
            files = {r.spec: trials_file(path, experiment.name, r.slug) for r in request.extractors}
            if not all(file.exists() for file in files.values()):
                raise InputError(f"the probe run in {path} is incomplete; repeat its command")
            trials[experiment.name] = {
                spec: list(map(score_record, read_lines(file))) for spec, file in files.items()
            }
    return ProbeRun(path, request, trials)


def _table_json(table: Table) -> Json:
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return {"title": table.title, "rows": rows, "notes": list(table.notes)}
