"""Give an experiment's pages to one extractor, and keep a record of each."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial

from pithbench.probes.bisection import explore
from pithbench.probes.experiments import Grid, Setting, Sweep
from pithbench.probes.trial import make_record, score_record
from pithbench.storage.files import Json
from pithbench_adapters import AdapterError, Extractor, Limits, Worker, prepare
from pithbench_corpora.sentinel.words import Dressing
from pithbench_corpora.sentinel.writer import Shape, build_page

PREDICTOR = "readerable"


@dataclass(frozen=True)
class Prober:
    """`worker` stays warm for all experiments. Other settings get a worker of their own."""

    extractor: Extractor
    worker: Worker
    limits: Limits
    dressing: Dressing
    _refused: set[str] = field(default_factory=set)

    def measure(self, experiment: Grid | Sweep) -> list[Json]:
        return self._grid(experiment) if isinstance(experiment, Grid) else self._sweep(experiment)

    def _grid(self, grid: Grid) -> list[Json]:
        records: list[Json] = []
        for setting in grid.settings:
            with self._worker_for(setting) as worker:
                if worker:
                    records += (
                        self._try(worker, name, shape, grid.focus) | setting.record
                        for name, shape in grid.pages.items()
                    )
        return records

    def _sweep(self, sweep: Sweep) -> list[Json]:
        records: list[Json] = []

        def outcome_at(value: int) -> str:
            shape = partial(sweep.shape, **{sweep.parameter: value})
            records.append(self._try(self.worker, f"{sweep.parameter}={value}", shape, sweep.focus))
            return sweep.outcome.of(score_record(records[-1]))

        if PREDICTOR in self.worker.handshake.extras or not sweep.outcome.needs_predictor:
            explore(sweep.values, outcome_at)
        return records

    def _try(self, worker: Worker, name: str, shape: Shape, focus: str) -> Json:
        page = build_page(name, shape, self.dressing, {})
        reply = worker.extract(page.read(), page.url, page.id, extras=[PREDICTOR])
        return make_record(page, shape.keywords if isinstance(shape, partial) else {}, focus, reply)

    def _worker_for(self, setting: Setting) -> AbstractContextManager[Worker | None]:
        """None where the extractor does not take the setting's option."""
        if setting == Setting():
            return nullcontext(self.worker)
        if not setting.option:
            return Worker(self.extractor, self.limits, setting.hash_seed)
        spec = self.extractor.spec
        # A user's function or command might swallow the option, or misread it.
        if spec.kind or setting.option in self._refused:
            return nullcontext()
        try:
            changed = spec.with_options({setting.option: setting.value})
            return Worker(prepare(changed.text), self.limits, setting.hash_seed)
        except AdapterError:
            self._refused.add(setting.option)
            return nullcontext()
