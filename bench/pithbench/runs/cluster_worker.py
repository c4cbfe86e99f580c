"""What runs on a Dask worker: the same supervised child process as in a local run."""

import socket
import threading
from dataclasses import dataclass, replace
from importlib.metadata import version

from pithbench.errors import InputError
from pithbench.runs.differences import handshake_differences
from pithbench.runs.tasks import Pass
from pithbench_adapters import Handshake, Limits, Reply, Worker, prepare

# A child stays warm between batches, and ends soon after its run, however that run ends.
IDLE_S = 2.0

_idle: dict[tuple[str, Pass], list[tuple[Worker, threading.Timer]]] = {}
_idle_lock = threading.Lock()


@dataclass(frozen=True)
class Job:
    token: str
    pithbench: str
    handshakes: dict[str, Handshake]
    limits: Limits
    extras: list[str]


def check_extractors(job: Job) -> None:
    for spec in job.handshakes:
        _start(job, Pass(spec, 0)).close()


def extract_batch(job: Job, of: Pass, pages: list[tuple[str, str | None, str]]) -> list[Reply]:
    key = (job.token, of)
    worker = _unpark(key) or _start(job, of)
    try:
        return [worker.extract(html, url, page_id, job.extras) for html, url, page_id in pages]
    finally:
        _park(key, worker)


def _start(job: Job, of: Pass) -> Worker:
    worker = Worker(prepare(of.spec), job.limits, of.hash_seed)
    expected = job.handshakes[of.spec]
    # Machines may differ in their runtime's patch level and in unrelated packages.
    found = replace(worker.handshake, runtime=expected.runtime, packages=expected.packages)
    differences = handshake_differences(expected, found)
    if version("pithbench") != job.pithbench:
        differences.append(("pithbench", job.pithbench, version("pithbench")))
    if differences:
        worker.close()
        name, here, there = differences[0]
        raise InputError(
            f"{of.spec} differs on the Dask worker at {socket.gethostname()}: {name} is {there} "
            f"there and {here} here; install the same version everywhere, or pin NAME@VERSION"
        )
    return worker


def _park(key: tuple[str, Pass], worker: Worker) -> None:
    def expire() -> None:
        if _unpark(key, worker):
            worker.close()

    timer = threading.Timer(IDLE_S, expire)
    with _idle_lock:
        _idle.setdefault(key, []).append((worker, timer))
        timer.start()


def _unpark(key: tuple[str, Pass], wanted: Worker | None = None) -> Worker | None:
    with _idle_lock:
        for worker, timer in _idle.get(key, []):
            if wanted in (None, worker):
                timer.cancel()
                _idle[key].remove((worker, timer))
                return worker
    return None
