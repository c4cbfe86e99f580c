import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import pithbench
from tests import pages


class Listener(pithbench.Observer):
    def __init__(self):
        self.said = ""

    def notify(self, message):
        self.said += f"{message}\n"


@pytest.fixture
def listener():
    return Listener()


@dataclass
class Hold:
    """Controls `pages.held`, which stops at page 5 until `release`."""

    flag: Path
    log: Path

    def calls(self):
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [tuple(map(int, line.split())) for line in lines]

    def wait_until_stuck(self):
        pages.wait_for(lambda: any(page == 5 for page, _, _ in self.calls()))

    def release(self):
        self.flag.unlink(missing_ok=True)


@pytest.fixture
def hold(tmp_path, monkeypatch):
    hold = Hold(tmp_path / "hold", tmp_path / "calls")
    hold.flag.touch()
    monkeypatch.setenv("HOLD", str(hold.flag))
    monkeypatch.setenv("CALLS", str(hold.log))
    yield hold
    hold.release()


@pytest.fixture
def start():
    """Start `python -m ...` in the background; it is killed when the test ends."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        # A shell's background job ignores Ctrl-C, and would pass that on.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        started.append(subprocess.Popen(command, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
