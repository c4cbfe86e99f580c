"""Run one part in a process of its own, and end it before it can take the machine down."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress

import psutil

from pithbench.workers.memory import VARIABLE

CHECK_INTERVAL_S = 0.5
# The rest is for the process that supervises the workers and writes the reports.
WORKERS_SHARE = 0.75


def run_within(command: Sequence[str], total_mb: int) -> int:
    """Return the most megabytes that the command and all its children held at once."""
    variables = os.environ | {VARIABLE: str(int(total_mb * WORKERS_SHARE))}
    peak_mb = 0
    with subprocess.Popen(command, env=variables) as child:
        while child.poll() is None:
            peak_mb = max(peak_mb, _resident_mb(child.pid))
            if peak_mb > total_mb:
                child.kill()  # Its workers end with it.
                raise SystemExit(f"stopped at {peak_mb:,} MB; raise --memory, and run it again")
            with suppress(subprocess.TimeoutExpired):
                child.wait(CHECK_INTERVAL_S)
    if child.returncode:
        raise SystemExit(child.returncode)
    return peak_mb


def _resident_mb(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (root := psutil.Process(pid), *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total >> 20
