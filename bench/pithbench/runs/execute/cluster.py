"""Do a run's work on a Dask cluster, in batches. This process alone writes the run."""

import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import Any, TypeVar

from pithbench.errors import InputError
from pithbench.runs.execute import cluster_worker
from pithbench.runs.execute.cluster_worker import Batch, Job
from pithbench.runs.execute.page_records import Scoring
from pithbench.runs.execute.scoring import ScoredPages, stored_replies, with_text
from pithbench.runs.plan.selection import Lister, Scan, SelectedPages, unchanged_bytes
from pithbench.runs.plan.tasks import Assignment, Recorder
from pithbench.runs.store.manifest import Manifest
from pithbench.runs.store.outputs import Log
from pithbench.storage.files import Json, json_line
from pithbench_adapters import Extractor
from pithbench_corpora import Corpus, Page, Skipped

Result = TypeVar("Result")

BATCH_PAGES = 16
BATCH_BYTES = 4_000_000
BATCHES_IN_FLIGHT_PER_THREAD = 2
CONNECT_TIMEOUT_S = 10
FIRST_WORKER_TIMEOUT_S = 60
COUNT_THREADS_EVERY_S = 2


@contextmanager
def connected(address: str, total_mb: int | None) -> Iterator["ClusterExecutor"]:
    try:
        import dask.config
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install pithbench with its dask extra: pip install '.[dask]'"
        ) from None
    try:
        # By default the client keeps its last thousand messages in memory, pages and all.
        with dask.config.set({"distributed.admin.low-level-log-length": 0}):
            client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address} ({error}); check the address") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_TIMEOUT_S)
            found = client.run(exec, "import pithbench", on_error="return")
            for worker in (name for name, error in found.items() if isinstance(error, ImportError)):
                raise InputError(
                    f"the Dask worker {worker} lacks pithbench; install it on each worker"
                )
            yield ClusterExecutor(client, total_mb)
        except distributed.exceptions.WorkerStartTimeoutError:
            raise InputError(f"the cluster at {address} has no workers; start some") from None
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise InputError(
                f"the cluster at {address} lost a batch ({type(error).__name__}); "
                "repeat the command to continue"
            ) from None


class ClusterExecutor:
    def __init__(self, client: Any, total_mb: int | None) -> None:
        self._client = client
        self._total_mb = total_mb
        self._token = uuid.uuid4().hex
        self._threads: dict[str, int] = {}
        self._count_threads_at = 0.0

    def list_shards(
        self, corpus: Corpus, lister: Lister
    ) -> Iterable[tuple[Scan, Iterable[Json | Skipped]]] | None:
        """Have the workers read the corpus, if it has shards and all of them can reach it."""
        if corpus.shards is None or corpus.path is None:
            return None
        theirs = self._client.run(cluster_worker.sizes, corpus.path, on_error="return")
        ours = cluster_worker.sizes(corpus.path)
        if any(sizes != ours for sizes in theirs.values()):
            return None
        shards = self._submit(partial(cluster_worker.plan_shards, corpus.shards)).result()
        listed = self._in_order(partial(cluster_worker.list_shard, lister, s) for s in shards)
        return zip(shards, listed, strict=True) if shards else None

    def extract(
        self,
        manifest: Manifest,
        extractors: Mapping[str, Extractor],
        assignments: Sequence[Assignment],
        recorder: Recorder,
    ) -> None:
        """Workers prepare the extractors themselves, from the manifest's SPECs."""
        from distributed import as_completed

        job = self._job(manifest)
        # Refuse a mixed cluster before any page runs. Late joiners are checked with their batch.
        check = partial(cluster_worker.check_extractors, job)
        self._client.gather(
            [
                self._submit(check, workers=[name], allow_other_workers=True)
                for name in self._threads
            ]
        )
        batches = ((each, batch) for each in assignments for batch in _pending_batches(each))
        arrivals, logs = as_completed(loop=self._client.loop), dict[Any, Log]()
        while True:
            for each, batch in islice(batches, max(0, self._room() - len(logs))):
                work = partial(cluster_worker.extract_batch, job, each.of, each.log.file, batch)
                logs[future := self._submit(work)] = each.log
                arrivals.add(future)
            if not logs:
                return
            future = next(arrivals)
            recorder.record(logs.pop(future).file.path, future.result())

    def score(
        self, manifest: Manifest, selection: SelectedPages, logs: list[list[Log]], scoring: Scoring
    ) -> Generator[ScoredPages]:
        work = partial(cluster_worker.score_batch, self._job(manifest), scoring)
        batches: Iterable[Batch] = (
            Batch(shard, list(selection.index.lines(positions)))
            for shard, positions in selection.shards
            if positions
        )
        if not selection.shards:
            batches = _sent_batches((page, entry) for _, page, entry in selection.pages())

        def works() -> Iterator[Callable[[], ScoredPages]]:
            done = range(0)
            for batch in batches:
                done = range(done.stop, done.stop + len(batch.entries))
                yield partial(work, batch, stored_replies(logs, done))

        return self._in_order(works())

    def _job(self, manifest: Manifest) -> Job:
        self._room()
        by_machine: Counter[str] = Counter()
        for address, threads in self._threads.items():
            by_machine[address.rpartition(":")[0]] += threads
        threads = max(by_machine.values(), default=1)
        needed = replace(manifest, corpora=[], checksums={})
        return Job(self._token, version("pithbench"), needed, threads, self._total_mb)

    def _in_order(self, works: Iterable[Callable[[], Result]]) -> Generator[Result]:
        waiting: deque[Any] = deque()
        for work in works:
            waiting.append(self._submit(work))
            while len(waiting) >= self._room():
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def _submit(self, work: Callable[[], object], **where: object) -> Any:
        # As a partial, the pages are opaque to Dask, which would look into their strings.
        return self._client.submit(work, key=f"pithbench-{uuid.uuid4().hex}", **where)

    def _room(self) -> int:
        """How many batches may be under way."""
        if time.monotonic() >= self._count_threads_at:
            self._threads = self._client.nthreads()
            self._count_threads_at = time.monotonic() + COUNT_THREADS_EVERY_S
        return BATCHES_IN_FLIGHT_PER_THREAD * max(1, sum(self._threads.values()))


def _pending_batches(assignment: Assignment) -> Iterator[Batch]:
    selection = assignment.selection
    if not selection.shards:
        yield from _sent_batches(assignment.pending())
    for shard, positions in selection.shards:
        lines = zip(positions, selection.index.lines(positions), strict=True)
        if entries := [line for position, line in lines if assignment.log.lacks(position)]:
            yield Batch(shard, entries)


def _sent_batches(pages: Iterable[tuple[Page, Json]]) -> Iterator[Batch]:
    """Batches that hold their pages, for workers that cannot read them."""
    held: list[Page] = []
    entries, size = [], 0
    for page, entry in pages:
        held.append(with_text(page, entry))
        entries.append(json_line(entry))
        size += len(unchanged_bytes(held[-1], entry))
        if len(held) == BATCH_PAGES or size >= BATCH_BYTES:
            yield Batch(partial(iter, held), entries)
            held, entries, size = [], [], 0
    if held:
        yield Batch(partial(iter, held), entries)
