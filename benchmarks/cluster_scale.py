"""How the main process of a run on a Dask cluster grows with the pages. Prints Markdown.

python benchmarks/cluster_scale.py              # 10,000 and 100,000 pages; some five minutes
python benchmarks/cluster_scale.py 1000 3000    # small

The pages are tiny, which is the worst case for the main process's share of the CPU.
"""

import io
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil

import pithbench
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table

SIZES = (10_000, 100_000)
EXTRACTOR = "readability"
WORKERS = 2
SITES = 1_000
ROW_GROUP = 1_000
LOOPBACK: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def page(number: int) -> dict[str, str]:
    lines = [
        f"Part {part} of story {number} tells how the harbour was rebuilt in {1900 + part}, who "
        f"paid for each of its {part + 3} stages, and why the town still talks of it."
        for part in range(5)
    ]
    body = "".join(f"<p>{line}</p>" for line in lines)
    return {
        "url": f"https://site{number % SITES}.example/{number}",
        "html": f"<title>Page {number}</title><nav>All sections</nav><article>{body}</article>",
        "text": "\n".join(lines),
    }


def write_warc(folder: Path, size: int) -> Path:
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import WARCWriter

    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    with (path := folder / f"{size}.warc.gz").open("wb") as stream:
        writer = WARCWriter(stream)
        for row in map(page, range(size)):
            body = row["html"].encode()
            writer.write_record(
                writer.create_warc_record(
                    row["url"], "response", io.BytesIO(body), len(body), http_headers=headers
                )
            )
    return path


def write_parquet(folder: Path, size: int) -> Path:
    import pyarrow
    import pyarrow.parquet

    table = pyarrow.Table.from_pylist([page(number) for number in range(size)])
    pyarrow.parquet.write_table(table, path := folder / f"{size}.parquet", row_group_size=ROW_GROUP)
    return path


def cpu_s() -> float:
    """Of this process and all below it, ended or not."""
    total = 0.0
    for process in (root := psutil.Process(), *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def own_cost() -> tuple[float, float]:
    """This process's CPU seconds, with its children's, and its peak in megabytes."""
    status = Path("/proc/self/status")
    if status.exists():  # Linux's other figure starts from the parent's peak.
        peak = int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    else:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_UNITS_PER_MB
    return cpu_s(), peak


def main_process(corpus: Path, out: Path, address: str) -> list[tuple[float, float]]:
    """Its cost after the run, and after the answer that `pithbench run` prints."""
    run = pithbench.run(corpus, EXTRACTOR, out=out, repeat=1, scheduler=address)
    costs = [own_cost()]
    pithbench.summarize(run).brief()
    return [*costs, own_cost()]


def measured(corpus: Path, out: Path) -> list[Cell]:
    """The scheduler runs in this process, and the run's main process is a fresh child."""
    from distributed import LocalCluster

    with LocalCluster(n_workers=WORKERS, threads_per_worker=1, **LOOPBACK) as cluster:
        before, start = cpu_s(), time.perf_counter()
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            costs = pool.submit(main_process, corpus, out, cluster.scheduler_address).result()
            seconds, theirs = time.perf_counter() - start, cpu_s() - before - costs[-1][0]
    cells: list[Cell] = [f"{seconds:.0f}"]
    for cpu, peak in costs:
        cells += [round(peak), f"{100 * cpu / (cpu + theirs):.1f}%"]
    return cells


def table(folder: Path, sizes: list[int]) -> Table:
    rows: list[list[Cell]] = []
    for kind, write in (("WARC", write_warc), ("Parquet", write_parquet)):
        for size in sizes:
            rows.append([kind, size, *measured(write(folder, size), folder / f"{kind}-{size}")])
            print(*rows[-1], file=sys.stderr, flush=True)
    notes = [
        "The share of CPU is of the main process, the scheduler, the workers and all their "
        "children together. The WARC pages have no gold; the Parquet pages do."
    ]
    columns = ["corpus", "pages", "whole, s", "run: peak MB", "run: share of CPU"]
    columns += ["with its answer: peak MB", "with its answer: share of CPU"]
    return Table(f"The main process, with {EXTRACTOR} on {WORKERS} workers", columns, rows, notes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(render([table(Path(scratch), [*map(int, sys.argv[1:])] or [*SIZES])], "markdown"))
