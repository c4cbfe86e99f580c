"""A child process that answers JSON lines, within limits, and cannot outlive its parent."""

import contextlib
import json
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import psutil

from pithbench_adapters.child.driver import describe_exit
from pithbench_adapters.child.wire import encode_request
from pithbench_adapters.messages import Limits, Status

CHECK_INTERVAL_S = 0.2
CHUNK_BYTES = 1 << 20
LOG_BYTES = 4096
#: How the reason starts for a process that was past its limit of memory.
OVER_MEMORY = "the worker took over"
# In JSON, a character outside the basic plane is two escapes of six bytes.
MAX_JSON_BYTES_PER_CHAR = 12

# The guard leads the child's process group and waits on a pipe that only the parent holds.
# However the parent ends, the pipe closes and the guard kills the group. This needs nothing of
# the child, which may be stuck, and unlike Linux's parent-death signal it ignores threads.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")


class ProcessFailure(Exception):
    """No answer will come, and the process is of no further use."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Process:
    """The protocol has two pipes of its own, whose descriptors end the child's command line.

    So nothing that the child prints or reads on its standard streams can touch it. Being in
    another process group, the child does not get the terminal's Ctrl-C either.
    """

    def __init__(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        folder: Path,
        limits: Limits,
        cancel: threading.Event,
        beside: Callable[[], int] = int,
    ) -> None:
        """`beside` gives the bytes of other processes that count towards this one's memory."""
        self._beside = beside
        self._limits = limits
        self._cancel = cancel
        self._log = b""
        self._next_check = 0.0
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            their_requests, self._requests = os.pipe()
            self._replies, their_replies = os.pipe()
            self._logs, their_logs = os.pipe()
            for descriptor in (their_requests, their_replies, their_logs):
                theirs.callback(os.close, descriptor)
            for descriptor in (self._requests, self._replies, self._logs):
                ours.callback(os.close, descriptor)
                os.set_blocking(descriptor, False)
            _widen(self._requests)
            self._guard = subprocess.Popen(
                _GUARD,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            ours.enter_context(self._guard)
            self._child = subprocess.Popen(
                [*command, str(their_requests), str(their_replies)],
                stdin=subprocess.DEVNULL,
                stdout=their_logs,
                stderr=their_logs,
                pass_fds=(their_requests, their_replies),
                cwd=folder,
                env=variables,
                process_group=self._guard.pid,
            )
            self._root = psutil.Process(self._child.pid)
            self._resources = ours.pop_all()

    def ask(
        self, request: Mapping[str, Any], timeout_s: float, page: bytes = b""
    ) -> dict[str, Any]:
        answer = self.exchange(request, timeout_s, page)
        try:
            return dict(json.loads(answer))
        except (ValueError, TypeError):
            raise ProcessFailure("crash", "the worker's answer was garbled") from None

    def exchange(self, request: Mapping[str, Any], timeout_s: float, page: bytes) -> bytearray:
        """Send a request and wait for a line in answer. The time limit covers the sending too."""
        deadline = time.monotonic() + timeout_s
        unsent = memoryview(encode_request(request, page))
        answer = bytearray()
        self._log = b""
        with selectors.PollSelector() as selector:
            selector.register(self._requests, selectors.EVENT_WRITE)
            selector.register(self._replies, selectors.EVENT_READ)
            selector.register(self._logs, selectors.EVENT_READ)
            while not answer.endswith(b"\n"):
                if self._cancel.is_set():
                    raise ProcessFailure("crash", "the worker was cancelled")
                wait_s = min(CHECK_INTERVAL_S, deadline - time.monotonic())
                had_ended = self.has_ended()  # Asked first, so that a last answer is not missed.
                ready = {key.fd for key, _ in selector.select(wait_s)}
                if self._logs in ready and not self._read_log():
                    selector.unregister(self._logs)
                if self._requests in ready and not (unsent := self._send(unsent)):
                    selector.unregister(self._requests)
                self._check_limits(len(answer))
                if self._replies in ready:
                    answer += self._receive()
                elif had_ended:
                    raise self._crash()  # A grandchild may hold the pipe open.
                elif wait_s <= 0:
                    raise ProcessFailure("timeout", f"no answer within {timeout_s:g} s")
        return answer

    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def close(self) -> None:
        self._kill()
        self._child.wait()
        self._resources.close()

    def _kill(self) -> None:
        """End the child and all that it started."""
        family = self._family()
        # macOS refuses to signal a group of zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        for process in family:  # Some may have left the group.
            with contextlib.suppress(psutil.Error):
                process.kill()

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._requests, unsent) :]
        except BrokenPipeError:
            raise self._crash() from None

    def _receive(self) -> bytes:
        if chunk := os.read(self._replies, CHUNK_BYTES):
            return chunk
        raise self._crash()

    def _read_log(self) -> bool:
        chunk = os.read(self._logs, CHUNK_BYTES)
        self._log = (self._log + chunk)[-LOG_BYTES:]
        return bool(chunk)

    def _check_limits(self, answer_bytes: int) -> None:
        limits = self._limits
        if answer_bytes > limits.output_chars * MAX_JSON_BYTES_PER_CHAR + CHUNK_BYTES:
            raise ProcessFailure("limit", f"the output is over {limits.output_chars:,} characters")
        # Watching works alike for every runtime; an address-space limit breaks Node's.
        if time.monotonic() >= self._next_check:
            if self.resident_bytes() + self._beside() > limits.memory_mb << 20:
                raise ProcessFailure("limit", f"{OVER_MEMORY} {limits.memory_mb:,} MB")
            self._next_check = time.monotonic() + CHECK_INTERVAL_S

    def resident_bytes(self) -> int:
        total = 0
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _family(self) -> list[psutil.Process]:
        # psutil reads every process of the machine to find children. Linux can say there are none.
        with contextlib.suppress(OSError):
            lists = Path(f"/proc/{self._root.pid}/task").glob("*/children")
            if {each.read_bytes() for each in lists} == {b""}:
                return [self._root]
        try:
            return [self._root, *self._root.children(recursive=True)]
        except psutil.Error:
            return []

    def _crash(self) -> ProcessFailure:
        # A process closes its pipes a moment before it has an exit status.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._kill()
        with contextlib.suppress(BlockingIOError):
            self._read_log()
        return ProcessFailure("crash", f"the worker {describe_exit(self._child.wait(), self._log)}")


def _widen(pipe: int) -> None:
    """Let a whole page pass in one write, where the system allows it (Linux)."""
    import fcntl

    with contextlib.suppress(AttributeError, OSError):
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, CHUNK_BYTES // 2)
