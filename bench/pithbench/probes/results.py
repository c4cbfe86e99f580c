"""A finished probe run, as callers get it."""

from functools import partial
from pathlib import Path

from pithbench.probes.export import all_tables, document
from pithbench.probes.findings import ProbeFindings, score_trials
from pithbench.probes.folder import read_request
from pithbench.tables.render import render_result
from pithbench.tables.table import Table


class ProbeRun(ProbeFindings):
    def tables(self) -> list[Table]:
        """Each probe's question and tables, then what was run."""
        return list(all_tables(self))

    def render(self, format: str = "text") -> str:
        return render_result(format, self.tables, partial(document, self))

    def save_plots(self, out: str | Path | None = None, format: str = "svg") -> list[Path]:
        """Draw each sweep as `NAME.svg` (or png, pdf), by default into the run's `plots`."""
        paths = []
        for name, sweep in self.sweeps.items():
            if lanes := {spec: found for spec, found in self.spans(name).items() if found}:
                from pithbench.probes.plot import draw_sweep

                paths.append(Path(out or self.path / "plots") / f"{name}.{format}")
                draw_sweep(sweep, lanes, paths[-1])
        return paths


def load_probes(path: str | Path) -> ProbeRun:
    """Open the folder of a finished probe run, and score its outputs."""
    request = read_request(Path(path))
    return ProbeRun(Path(path), request, score_trials(Path(path), request))
