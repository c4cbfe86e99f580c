"""Extract on this machine: each job is a thread that feeds one supervised worker."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import groupby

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
    stopping = threading.Event()
    workers: dict[int, Worker] = {}

    def next_task() -> Task | None:
        with turn:
            return None if stopping.is_set() else next(tasks, None)

    def job(number: int) -> None:
        for of, share in groupby(iter(next_task, None), key=lambda task: task.of):
            with Worker(extractors[of.spec], limits, of.hash_seed) as worker:
                workers[number] = worker
                for task in share:
                    if stopping.is_set():
                        return
                    reply = worker.extract(task.html(), task.page.url, task.page.id, extras)
                    # A worker that we ended ourselves says nothing about its page.
                    if not stopping.is_set():
                        recorder.record(task, reply)

    with ThreadPoolExecutor(jobs) as threads:
        try:
            for finished in as_completed([threads.submit(job, n) for n in range(jobs)]):
                finished.result()
        finally:
            stopping.set()
            for worker in list(workers.values()):
                worker.close()
