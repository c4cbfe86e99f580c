"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import socket
import subprocess
from functools import partial

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client

import pithbench
from pithbench import InputError
from pithbench.documents.extracting import extract
from pithbench.runs.execute.cluster import connected
from tests import pages
from tests.pages import spec
from tests.runs.samples import write_warc

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path, start):
    def cluster(*worker_variables):
        file = tmp_path / "scheduler.json"
        shared = [*LOOPBACK, "--scheduler-file", file]
        start("distributed.cli.dask_scheduler", *shared, "--port", 0, **QUIET)
        command = ["distributed.cli.dask_worker", *shared, "--no-nanny", "--nthreads", 1]
        workers = [start(*command, env=os.environ | extra, **QUIET) for extra in worker_variables]
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(len(workers), timeout=60)
        return json.loads(file.read_text())["address"], workers

    return cluster


def test_results_equal_a_local_run_though_a_worker_is_killed(tmp_path, hold, cluster, start):
    address, workers = cluster({}, {})
    corpus = pages.write_folder(tmp_path / "pages", count=100)
    specs = [spec(pages.held), "readability"]
    command = ["run", corpus, "-e", specs[0], "-e", specs[1], "--repeat", 2]
    running = start("pithbench", *command, "--out", tmp_path / "far", "--scheduler", address)
    hold.wait_until_stuck()

    stuck = psutil.Process(next(process for page, process, _ in hold.calls() if page == 5))
    ancestors = {parent.pid for parent in stuck.parents()}
    next(worker for worker in workers if worker.pid in ancestors).kill()
    hold.release()
    errors = running.communicate()[1]
    assert running.returncode == 0, errors

    pithbench.run(corpus, specs, out=tmp_path / "near", repeat=2)
    far, near = (
        {path.name: path.read_bytes() for path in tmp_path.glob(f"{run}/scores/*/*")}
        for run in ("far", "near")
    )
    assert len(far) == 2
    assert far == near


@pytest.mark.parametrize("asked", [{}, {"output": "markdown", "metrics": ["tokens"]}], ids=str)
def test_workers_read_and_score_their_own_shards(tmp_path, cluster, monkeypatch, asked):
    address, _ = cluster({})
    urls = [f"https://s{number % 590}.example/" for number in range(600)]
    warc = write_warc(tmp_path / "crawl.warc.gz", urls)
    rows = [pages.record(number, url=f"https://s{number % 9}.example/") for number in range(150)]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "rows.parquet", row_group_size=50)
    options = {"extractors": "all-text", "repeat": 1, "jobs": 1, **asked}
    near = pithbench.run([warc, tmp_path / "rows.parquet"], out=tmp_path / "near", **options)

    # This process may neither read a page nor start a child to score one.
    monkeypatch.setattr("pithbench.runs.plan.selection.page_entry", None)
    monkeypatch.setattr("pithbench.runs.plan.selection.SelectedPages.pages", None)
    monkeypatch.setattr("pithbench.workers.processes.Process", None)
    corpora = [corpus.source for corpus in near.manifest.corpora]
    far = pithbench.run(corpora, out=tmp_path / "far", scheduler=address, **options)

    def untimed(run):
        return [each for each in run.manifest.checksums.items() if "timings" not in each[0]]

    assert far.manifest.corpora == near.manifest.corpora
    assert untimed(far) == untimed(near)
    assert untimed(pithbench.rescore(far.path, scheduler=address)) == untimed(near)


def test_samples_and_documents_are_the_same_on_a_cluster(tmp_path, cluster):
    address, _ = cluster({})
    rows = [pages.record(number, url=f"https://s{number % 9}.example/") for number in range(150)]
    corpus, perfect = tmp_path / "rows.parquet", spec(pages.perfect)
    pq.write_table(pa.Table.from_pylist(rows), corpus, row_group_size=50)

    def results(name, **where):
        run = pithbench.run(corpus, perfect, out=tmp_path / name, sample=110, **where)
        scores = run.scores(run.manifest.corpora[0], run.manifest.extractors[0])
        return list(scores), list(extract(corpus, perfect, sample=20, **where))

    scores, documents = results("far", scheduler=address)
    assert (sum(len(score["digests"]) for score in scores), len(documents)) == (170, 20)
    assert (scores, documents) == results("near", jobs=1)


def test_the_client_keeps_no_messages_with_their_pages(cluster):
    address, _ = cluster({})
    with connected(address, None) as executor:
        assert executor._submit(partial(len, "a page")).result() == 6
        assert not executor._client.scheduler_comm.recent_message_log


def test_a_worker_with_another_version_is_refused(tmp_path, cluster, monkeypatch):
    for version in ("old", "new"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "mine.py").write_text(f"def extract(html):\n    return {version!r}\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "new"))
    address, _ = cluster({}, {"PYTHONPATH": str(tmp_path / "old")})
    corpus = pages.write_folder(tmp_path / "pages")

    with pytest.raises(InputError, match="differs on the Dask worker"):
        pithbench.run(corpus, "python:mine:extract", out=tmp_path / "run", scheduler=address)
    assert not list(tmp_path.glob("run/outputs/*/*"))


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("pithbench.runs.execute.cluster.CONNECT_TIMEOUT_S", 0.2)
    corpus = pages.write_folder(tmp_path / "pages", count=1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler at {address}"):
            pithbench.run(corpus, spec(pages.perfect), out=tmp_path / "run", scheduler=address)
