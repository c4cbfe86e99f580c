"""Tables, flips and plots, all computed from a probe run's stored outputs."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from pithbench.errors import InputError
from pithbench.probes import folder
from pithbench.probes.bisection import Span, spans
from pithbench.probes.catalog import PROBES
from pithbench.probes.experiments import CorpusExperiment, Experiment, Grid, Sweep, Trials
from pithbench.probes.lab import PREDICTOR
from pithbench.probes.tables import sweep_table
from pithbench.probes.trial import score_record
from pithbench.report.render import render
from pithbench.report.table import Table
from pithbench.runs.files import Json, read_lines
from pithbench.runs.store import load

FORMATS = ("text", "markdown", "csv", "json", "latex")
LEGEND = (
    "kept: article blocks in the output; leaked: boilerplate blocks in it; predictor: whether "
    "the page is called readerable; least kept: on the worst page of a sweep."
)


@dataclass(frozen=True)
class ProbeRun:
    """`trials` holds the scored outputs of each experiment on generated pages, by its name."""

    path: Path
    manifest: Json
    trials: dict[str, Trials]

    def tables(self) -> list[Table]:
        """Each probe's question and tables, then what was run."""
        tables = []
        for name in self.manifest["probes"]:
            tables.append(Table(f"Probe {name}: {PROBES[name].question}", [], []))
            tables += self._tables_of(name)
        return [*tables, self._provenance()]

    def spans(self, sweep: str) -> dict[str, list[Span]]:
        """For each extractor, the stretches of a sweep between which the outcome flips."""
        experiment = self._sweeps()[sweep]
        return {spec: spans(experiment, own) for spec, own in self.trials[sweep].items()}

    def render(self, format: str = "text") -> str:
        if format not in FORMATS:
            raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        if format == "json":
            return json.dumps(self._document(), indent=1) + "\n"
        return render(self.tables(), format)

    def save_plots(self, out: str | Path | None = None, format: str = "svg") -> list[Path]:
        """Draw each sweep as `NAME.svg` (or png, pdf), by default into the run's `plots`."""
        paths = []
        for name, sweep in self._sweeps().items():
            if lanes := {spec: found for spec, found in self.spans(name).items() if found}:
                from pithbench.probes.plot import draw_sweep

                paths.append(Path(out or self.path / "plots") / f"{name}.{format}")
                draw_sweep(sweep, lanes, paths[-1])
        return paths

    def _sweeps(self) -> dict[str, Sweep]:
        return {e.name: e for e in _experiments(self.manifest) if isinstance(e, Sweep)}

    def _tables_of(self, probe: str) -> Iterator[Table]:
        for experiment in PROBES[probe].experiments:
            match experiment:
                case Grid():
                    yield experiment.table(experiment.title, self.trials[experiment.name])
                case Sweep():
                    yield sweep_table(experiment, self.trials[experiment.name])
                case CorpusExperiment() if participants(self.manifest, experiment):
                    yield from experiment.tables(
                        load(folder.run_folder(self.path, experiment.name))
                    )

    def _provenance(self) -> Table:
        rows = [
            [
                record["spec"],
                *(record["handshake"][key] for key in ("version", "runtime", "parser")),
            ]
            for record in self.manifest["extractors"]
        ]
        setup = "pithbench {pithbench}; dressing {dressing}; timeout {timeout:g} s."
        notes = [setup.format_map(self.manifest), LEGEND] if self.trials else []
        return Table("Extractors", ["extractor", "version", "runtime", "parser"], rows, notes)

    def _document(self) -> Json:
        probes = [
            {
                "name": name,
                "question": PROBES[name].question,
                "tables": [_table_json(table) for table in self._tables_of(name)],
                "sweeps": [
                    self._sweep_json(e) for e in PROBES[name].experiments if isinstance(e, Sweep)
                ],
            }
            for name in self.manifest["probes"]
        ]
        return self.manifest | {"probes": probes}

    def _sweep_json(self, sweep: Sweep) -> Json:
        lanes = self.spans(sweep.name).items()
        return {
            "name": sweep.name,
            "axis": sweep.axis or sweep.parameter,
            "spans": {spec: [asdict(span) for span in found] for spec, found in lanes},
        }


def participants(manifest: Json, experiment: CorpusExperiment) -> list[str]:
    return [
        record["spec"]
        for record in manifest["extractors"]
        if PREDICTOR in record["handshake"]["extras"] or not experiment.needs_predictor
    ]


def load_probes(path: str | Path) -> ProbeRun:
    """Open the folder of a finished probe run, and score its outputs."""
    path = Path(path)
    manifest = folder.read_manifest(path)
    trials: dict[str, Trials] = {}
    for experiment in _experiments(manifest):
        if not isinstance(experiment, CorpusExperiment):
            files = {
                record["spec"]: folder.trials_file(path, experiment.name, record["slug"])
                for record in manifest["extractors"]
            }
            if not all(file.exists() for file in files.values()):
                raise InputError(f"the probe run in {path} is incomplete; repeat its command")
            trials[experiment.name] = {
                spec: [score_record(record) for record in read_lines(file)]
                for spec, file in files.items()
            }
    return ProbeRun(path, manifest, trials)


def _experiments(manifest: Json) -> list[Experiment]:
    return [experiment for name in manifest["probes"] for experiment in PROBES[name].experiments]


def _table_json(table: Table) -> Json:
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return {"title": table.title, "rows": rows, "notes": list(table.notes)}
