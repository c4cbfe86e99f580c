"""Do a run's work on this machine: each job is a thread that feeds one supervised child."""

import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from pithbench.runs.execute.page_records import Scoring
from pithbench.runs.execute.scoring import PageScorer, ScoredPages, scoring_timeout, stored_replies
from pithbench.runs.plan.selection import SelectedPages
from pithbench.runs.plan.tasks import Assignment, Pass, Recorder, extract, worker_slot
from pithbench.runs.store.manifest import Manifest
from pithbench.runs.store.outputs import Log
from pithbench.storage import cache
from pithbench.workers import memory, processes
from pithbench.workers.cores import cpu_count
from pithbench_adapters import Extractor, Limits, Worker

Item = TypeVar("Item")

# With fewer pages than this for each job, starting a process costs more than it saves.
PAGES_PER_JOB = 60
# A larger corpus would push its own pages out of the cache.
MOST_CACHED_PAGES = 5000


class LocalExecutor:
    list_shards = None

    def __init__(self, jobs: int | None, total_mb: int | None) -> None:
        self._jobs, self._total_mb = jobs or cpu_count(), memory.total_mb(total_mb)
        self.budget = memory.divide(self._total_mb, self._jobs, Limits().memory_mb)
        self.cancel = threading.Event()
        self._waiting: dict[Pass, memory.WorkerSlot[Worker]] = {}

    def start(self, of: Pass, extractor: Extractor, timeout_s: float, stays: bool) -> Worker:
        """A worker to read the handshake of. One that `stays` goes on to that pass."""
        slot = worker_slot(extractor, of.hash_seed, timeout_s, self.budget, self.cancel)
        worker = slot.child()
        if stays:
            self._waiting[of] = slot
        else:
            slot.close()
        return worker

    def close(self) -> None:
        while self._waiting:
            self._waiting.popitem()[1].close()

    def extract(
        self,
        manifest: Manifest,
        extractors: Mapping[str, Extractor],
        assignments: Sequence[Assignment],
        recorder: Recorder,
    ) -> None:
        settings, budget, cancel = manifest.settings, self.budget, self.cancel
        if assignments[0].of not in self._waiting:
            self.close()
        tasks = (
            (assignment, page, entry)
            for assignment in assignments
            for page, entry in assignment.of.reordered(assignment.pending())
        )
        turn = threading.Lock()

        def job() -> None:
            for of, share in groupby(_shared(tasks, turn, cancel), key=lambda task: task[0].of):
                slot = self._waiting.pop(of, None) or worker_slot(
                    extractors[of.spec], of.hash_seed, settings.timeout, budget, cancel
                )
                with closing(slot):
                    for assignment, page, entry in share:
                        reply, log = extract(slot, page, entry, settings.extras), assignment.log
                        # On Ctrl-C the reply is a crash that we caused, so it is not stored.
                        if not cancel.is_set():
                            recorder.record(log.file.path, [log.file.line(entry, page.url, reply)])

        with processes.worker_threads(budget.jobs, cancel) as threads:
            for finished in as_completed([threads.submit(job) for _ in range(budget.jobs)]):
                finished.result()

    def score(
        self, manifest: Manifest, selection: SelectedPages, logs: list[list[Log]], scoring: Scoring
    ) -> Generator[ScoredPages]:
        self.close()
        jobs = max(1, min(self._jobs, len(selection.index) // PAGES_PER_JOB))
        pages = (
            (page, entry, stored_replies(logs, range(at, at + 1))[0])
            for at, page, entry in selection.pages()
        )
        scorer = PageScorer(replace(scoring, uses_cache=len(selection.index) <= MOST_CACHED_PAGES))
        yield from processes.confined_map(
            lambda child, page: scorer.score(child, *page),
            pages,
            jobs,
            scoring_timeout(manifest),
            self._total_mb,
        )
        cache.trim()


def _shared(tasks: Iterator[Item], turn: threading.Lock, cancel: threading.Event) -> Iterator[Item]:
    """One thread's share of `tasks`."""
    while True:
        with turn:
            task = None if cancel.is_set() else next(tasks, None)
        if task is None:
            return
        yield task
