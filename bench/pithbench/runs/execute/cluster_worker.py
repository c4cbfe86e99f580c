"""What runs on a Dask worker: the same supervised child processes as in a local run."""

import json
import socket
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from pithbench.errors import InputError
from pithbench.runs.execute.page_records import Scoring
from pithbench.runs.execute.scoring import PageScorer, ScoredPages, StoredReplies, scoring_timeout
from pithbench.runs.plan.differences import output_differences
from pithbench.runs.plan.selection import Lister, Scan, changed_page
from pithbench.runs.plan.tasks import Pass, extract, worker_slot
from pithbench.runs.store.manifest import Manifest
from pithbench.runs.store.outputs import LogFile
from pithbench.storage.files import Json
from pithbench.workers import memory, processes
from pithbench_adapters import Limits, Worker, prepare
from pithbench_corpora import Page, Skipped

Child = TypeVar("Child", bound=memory.Closable)

# A child stays warm between batches, and ends soon after its run, however that run ends.
IDLE_S = 2.0

_idle: dict[Any, tuple[Hashable, threading.Timer]] = {}
_idle_lock = threading.Lock()


@dataclass(frozen=True)
class Job:
    """`threads` is the largest number on any one machine, where they share `total_mb`."""

    token: str
    pithbench: str
    manifest: Manifest
    threads: int
    total_mb: int | None

    def budget(self, page_mb: int) -> memory.Budget:
        """A machine may have several Dask workers, so a lock file guards its reserve."""
        budget = memory.divide(memory.total_mb(self.total_mb), self.threads, page_mb)
        lock = Path(tempfile.gettempdir(), f"pithbench-{self.token}.lock")
        return replace(
            budget,
            share_mb=budget.share_mb * budget.jobs // self.threads,
            reserve=lambda: FileLock(lock, thread_local=False),
        )


@dataclass(frozen=True)
class Batch:
    """The pages of `scan` that `entries`, which are JSON lines, name."""

    scan: Scan
    entries: list[str]

    def pages(self) -> Iterator[tuple[Page, Json]]:
        found = (item for item in self.scan() if isinstance(item, Page))
        for entry in map(json.loads, self.entries):
            page = next((page for page in found if page.id == entry["id"]), None)
            if page is None:
                raise changed_page(entry["id"])
            yield page, entry


def sizes(path: Path) -> tuple[int, int] | None:
    """How many files are at `path`, and their bytes. If both match, so does the corpus."""
    try:
        files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
        return len(files), sum(file.stat().st_size for file in files)
    except OSError:
        return None


def plan_shards(shards: Callable[[], Iterator[Scan]]) -> list[Scan]:
    return list(shards())


def list_shard(lister: Lister, shard: Scan) -> list[Json | Skipped]:
    return list(lister(shard))


def check_extractors(job: Job) -> None:
    for record in job.manifest.extractors:
        _checked_slot(job, Pass(record.spec, 0)).close()


def extract_batch(job: Job, of: Pass, log: LogFile, batch: Batch) -> list[bytes]:
    extras = job.manifest.settings.extras
    with _warm((job.token, of), lambda: _checked_slot(job, of)) as slot:
        return [
            log.line(entry, page.url, extract(slot, page, entry, extras))
            for page, entry in of.reordered(batch.pages())
        ]


def score_batch(
    job: Job, scoring: Scoring, batch: Batch, replies: list[StoredReplies]
) -> ScoredPages:
    def confined() -> processes.Confined:
        _require_same_pithbench(job)
        return processes.Confined(scoring_timeout(job.manifest), job.budget(processes.PAGE_MB))

    scorer = PageScorer(scoring)
    with _warm(job.token, confined) as child:
        scored = [
            scorer.score(child, page, entry, stored)
            for (page, entry), stored in zip(batch.pages(), replies, strict=True)
        ]
    texts = ["".join(lines) for lines in zip(*(page.texts for page in scored), strict=True)]
    return ScoredPages(len(scored), texts, [each for page in scored for each in page.past_limits])


def _checked_slot(job: Job, of: Pass) -> memory.WorkerSlot[Worker]:
    _require_same_pithbench(job)
    settings = job.manifest.settings
    extractor = prepare(of.spec, output=settings.output)
    slot = worker_slot(extractor, of.hash_seed, settings.timeout, job.budget(Limits().memory_mb))
    expected = next(each.handshake for each in job.manifest.extractors if each.spec == of.spec)
    # Machines may differ in their runtime's patch level and in unrelated packages.
    found = replace(slot.child().handshake, runtime=expected.runtime, packages=expected.packages)
    for name, here, there in output_differences(expected, found):
        slot.close()
        raise InputError(
            f"{of.spec} differs on the Dask worker at {socket.gethostname()}: {name} is {there} "
            f"there and {here} here; install the same version everywhere, or pin NAME@VERSION"
        )
    return slot


def _require_same_pithbench(job: Job) -> None:
    if version("pithbench") != job.pithbench:
        raise InputError(
            f"pithbench differs on the Dask worker at {socket.gethostname()}: it is "
            f"{version('pithbench')} there and {job.pithbench} here; install the same everywhere"
        )


@contextmanager
def _warm(key: Hashable, start: Callable[[], Child]) -> Iterator[Child]:
    """Use the idle child for `key`. If there is none, close another idle one and start anew."""
    with _idle_lock:
        waiting = sorted(_idle, key=lambda child: _idle[child][0] != key)
        child = waiting[0] if waiting else None
        its_key, timer = _idle.pop(child, (None, None))
    if child and timer:
        timer.cancel()
        if its_key != key:
            child.close()
    if child is None or its_key != key:
        child = start()
    try:
        yield child
    finally:
        with _idle_lock:
            _idle[child] = key, threading.Timer(IDLE_S, _expire, [child])
            _idle[child][1].start()


def _expire(child: memory.Closable) -> None:
    with _idle_lock:
        is_idle = _idle.pop(child, None)
    if is_idle:
        child.close()
