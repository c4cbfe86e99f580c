"""Extract on a Dask cluster. Pages go out in batches; this process alone writes the run."""

import uuid
from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any

from pithbench.errors import InputError
from pithbench.runs.cluster_worker import Job, check_extractors, extract_batch
from pithbench.runs.manifest import Manifest
from pithbench.runs.tasks import Recorder, Task
from pithbench_adapters import Limits

BATCH_PAGES = 16
BATCH_CHARS = 4_000_000
BATCHES_IN_FLIGHT_PER_THREAD = 2
CONNECT_TIMEOUT_S = 10
FIRST_WORKER_TIMEOUT_S = 60


def extract_on_cluster(
    tasks: Iterator[Task], manifest: Manifest, limits: Limits, recorder: Recorder, address: str
) -> None:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install pithbench with its dask extra: pip install '.[dask]'"
        ) from None
    handshakes = {record.spec: record.handshake for record in manifest.extractors}
    job = Job(uuid.uuid4().hex, manifest.pithbench, handshakes, limits, manifest.settings.extras)
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address} ({error}); check the address") from None
    with client:
        try:
            _check_workers(client, job)
            _drive(client, distributed.as_completed(loop=client.loop), job, tasks, recorder)
        except distributed.exceptions.WorkerStartTimeoutError:
            raise InputError(f"the cluster at {address} has no workers; start some") from None
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise InputError(
                f"the cluster at {address} lost a batch ({type(error).__name__}); "
                "repeat the command to continue"
            ) from None


def _check_workers(client: Any, job: Job) -> None:
    """Refuse a mixed cluster before any page runs. Late joiners are checked with their batch."""
    client.wait_for_workers(1, timeout=FIRST_WORKER_TIMEOUT_S)
    found = client.run(exec, "import pithbench", on_error="return")
    if lacking := [worker for worker, error in found.items() if isinstance(error, ImportError)]:
        raise InputError(f"the Dask worker {lacking[0]} lacks pithbench; install it on each worker")
    submit = partial(client.submit, pure=False, allow_other_workers=True)
    client.gather([submit(check_extractors, job, workers=[worker]) for worker in found])


def _drive(client: Any, arrivals: Any, job: Job, tasks: Iterator[Task], recorder: Recorder) -> None:
    batches = _batches(tasks)
    in_flight: dict[Any, list[Task]] = {}
    while True:
        room = BATCHES_IN_FLIGHT_PER_THREAD * max(1, sum(client.nthreads().values()))
        for batch in islice(batches, max(0, room - len(in_flight))):
            pages = [(html, task.page.url, task.page.id) for task, html in batch]
            # As a partial, the pages are opaque to Dask, which would look into their strings.
            work = partial(extract_batch, job, batch[0][0].of, pages)
            future = client.submit(work, key=f"extract-{uuid.uuid4().hex}")
            in_flight[future] = [task for task, _ in batch]
            arrivals.add(future)
        if not in_flight:
            return
        future = next(arrivals)
        for task, reply in zip(in_flight.pop(future), future.result(), strict=True):
            recorder.record(task, reply)


def _batches(tasks: Iterator[Task]) -> Iterator[list[tuple[Task, str]]]:
    for _, one_pass in groupby(tasks, key=lambda task: task.of):
        batch, chars = [], 0
        for task in one_pass:
            html = task.html()
            batch.append((task, html))
            chars += len(html)
            if len(batch) == BATCH_PAGES or chars >= BATCH_CHARS:
                yield batch
                batch, chars = [], 0
        if batch:
            yield batch
