"""A probe run as tables, or as data."""

from collections.abc import Iterator
from dataclasses import asdict

from pithbench.probes.catalog import PROBES
from pithbench.probes.experiments import CorpusExperiment, Grid, Sweep
from pithbench.probes.findings import ProbeFindings, participants
from pithbench.probes.folder import run_folder
from pithbench.probes.tables import sweep_table
from pithbench.runs.store.run import load
from pithbench.storage.files import Json
from pithbench.tables.table import Table

LEGEND = (
    "kept: article blocks in the output; leaked: boilerplate blocks in it; predictor: whether "
    "the page is called readerable; least kept: on the worst page of a sweep."
)


def all_tables(run: ProbeFindings) -> Iterator[Table]:
    request = run.request
    for name in request.probes:
        yield Table(f"Probe {name}: {PROBES[name].question}", [], [])
        yield from _tables_of(run, name)
    hands = ((record.spec, record.handshake) for record in request.extractors)
    rows = [[spec, hand.version, hand.runtime, hand.parser] for spec, hand in hands]
    setup = "pithbench {pithbench}; dressing {dressing}; timeout {timeout:g} s."
    notes = [setup.format_map(vars(request)), LEGEND] if run.trials else []
    yield Table("Extractors", ["extractor", "version", "runtime", "parser"], rows, notes)


def document(run: ProbeFindings) -> Json:
    probes = [
        {
            "name": name,
            "question": PROBES[name].question,
            "tables": [_table_json(table) for table in _tables_of(run, name)],
            "sweeps": [_sweep(run, e) for e in PROBES[name].experiments if isinstance(e, Sweep)],
        }
        for name in run.request.probes
    ]
    return run.manifest | {"probes": probes}


def _tables_of(run: ProbeFindings, probe: str) -> Iterator[Table]:
    for experiment in PROBES[probe].experiments:
        match experiment:
            case Grid():
                yield experiment.table(experiment.title, run.trials[experiment.name])
            case Sweep():
                yield sweep_table(experiment, run.trials[experiment.name])
            case CorpusExperiment() if participants(run.request, experiment):
                yield from experiment.tables(load(run_folder(run.path, experiment.name)))


def _sweep(run: ProbeFindings, sweep: Sweep) -> Json:
    lanes = {spec: list(map(asdict, found)) for spec, found in run.spans(sweep.name).items()}
    return {"name": sweep.name, "axis": sweep.axis or sweep.parameter, "spans": lanes}


def _table_json(table: Table) -> Json:
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return {"title": table.title, "rows": rows, "notes": list(table.notes)}
