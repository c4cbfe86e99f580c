"""Extract on this machine: each job is a thread that feeds one supervised worker."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from itertools import groupby

from pithbench.runs.processes import worker_threads
from pithbench.runs.tasks import Recorder, Task
from pithbench_adapters import Extractor, Limits, Worker


def extract_locally(
    tasks: Iterator[Task],
    extractors: Mapping[str, Extractor],
    limits: Limits,
    extras: Sequence[str],
    recorder: Recorder,
    jobs: int,
) -> None:
    turn = threading.Lock()

    def next_task() -> Task | None:
        with turn:
            return None if cancel.is_set() else next(tasks, None)

    def job() -> None:
        for of, share in groupby(iter(next_task, None), key=lambda task: task.of):
            with Worker(extractors[of.spec], limits, of.hash_seed, cancel) as worker:
                for task in share:
                    reply = worker.extract(task.html(), task.page.url, task.page.id, extras)
                    # A worker that we ended ourselves says nothing about its page.
                    if not cancel.is_set():
                        recorder.record(task, reply)

    with worker_threads(jobs) as (threads, cancel):
        for finished in as_completed([threads.submit(job) for _ in range(jobs)]):
            finished.result()
