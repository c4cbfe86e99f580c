"""No worker or grandchild outlives its parent, and none dies before its time."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pithbench_adapters import Worker, prepare
from tests.adapters.pages import UNRULY

PARENT = """
import signal, sys
from pithbench_adapters import Worker, prepare
signal.signal(signal.SIGINT, lambda *_: None)
with Worker(prepare(sys.argv[1])) as worker:
    print("ready", flush=True)
    print(worker.extract(sys.argv[2]).status)
"""


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stuck_processes(pid_file):
    wait_until(lambda: pid_file.exists() and pid_file.read_text().endswith("\n"))
    return [psutil.Process(int(pid)) for pid in pid_file.read_text().split()]


def start_parent(spec, page):
    command = [sys.executable, "-c", PARENT, spec, page]
    parent = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    assert parent.stdout.readline() == "ready\n"
    return parent


def test_killing_the_parent_ends_a_worker_stuck_in_c_and_its_child(tmp_path):
    with start_parent(UNRULY, f"stick {tmp_path / 'pids'}") as parent:
        stuck = stuck_processes(tmp_path / "pids")
        parent.kill()
    wait_until(lambda: all(map(is_gone, stuck)))


@pytest.mark.node
def test_killing_the_parent_ends_a_busy_node_worker():
    with start_parent("readability-js", "<div>" * 3000 + "Some words, far down.") as parent:
        family = psutil.Process(parent.pid).children()
        [node] = (child for child in family if "serve.cjs" in " ".join(child.cmdline()))
        spent = node.cpu_times().user
        wait_until(lambda: node.cpu_times().user > spent + 0.2)
        parent.kill()
    wait_until(lambda: all(map(is_gone, family)))


def test_ctrl_c_in_the_terminal_does_not_reach_the_worker():
    with start_parent(UNRULY, "sleep 0.5") as parent:
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.stdout.read() == "ok\n"


def test_a_worker_outlives_the_thread_that_started_it():
    with ThreadPoolExecutor(1) as thread:
        worker = thread.submit(Worker, prepare(UNRULY)).result()
    with worker:
        assert worker.extract("sleep 0.2").text == "awake"


def test_a_worker_that_is_killed_between_pages_costs_none():
    with Worker(prepare(UNRULY)) as worker:
        child = psutil.Process(int(worker.extract("pid").text))
        child.kill()
        wait_until(lambda: is_gone(child))
        assert worker.extract("next").text == "next"


def test_cancelling_from_another_thread_ends_the_page_and_every_process(tmp_path):
    cancel = threading.Event()
    with ThreadPoolExecutor(1) as thread, Worker(prepare(UNRULY), cancel=cancel) as worker:
        running = thread.submit(worker.extract, f"stick {tmp_path / 'pids'}")
        stuck = stuck_processes(tmp_path / "pids")
        cancel.set()
        assert running.result(timeout=30).status == "crash"
    wait_until(lambda: all(map(is_gone, stuck)))
    assert "closed" in worker.extract("page").error


def test_restarts_leave_no_descriptor_or_process_behind():
    me = psutil.Process()
    before = me.num_fds(), len(me.children())
    with Worker(prepare(UNRULY)) as worker:
        assert [worker.extract("die").status for _ in range(3)] == ["crash"] * 3
    assert me.num_fds() <= before[0]
    assert len(me.children()) <= before[1]
