"""A user's program, run once per page: HTML on stdin and text on stdout, both UTF-8."""

import os
import selectors
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from subprocess import PIPE

from ..driver import (
    Driver,
    Output,
    Page,
    PageFailure,
    Setup,
    SetupError,
    children_cpu_s,
    describe_exit,
)
from ..mentions import is_script, mentioned_files

LOG_BYTES = 4096
CHUNK_BYTES = 1 << 16
EXIT_CHECK_S = 0.05
MAX_UTF8_BYTES_PER_CHAR = 4


def load(setup: Setup) -> Driver:
    name, *arguments = shlex.split(setup.target)
    program = shutil.which(Path(name).expanduser() if name.startswith("~") else name)
    if not program:
        raise SetupError(f"{name!r} is no executable file, nor on PATH: check its name and mode")
    return Driver(
        lambda page: _run([program, *arguments], page, setup.output_chars),
        # Not every file that is named counts as code: the command may write to some.
        sources=[Path(program), *filter(is_script, map(Path, arguments))],
        may_read=mentioned_files([program, *arguments]),
        hidden="program",
        cpu_clock=children_cpu_s,
        warm_up=False,
        gives="markdown" if setup.markdown else "text",
    )


def _run(command: list[str | Path], page: Page, output_chars: int) -> Output:
    max_bytes = output_chars * MAX_UTF8_BYTES_PER_CHAR
    with tempfile.TemporaryFile() as html:
        html.write(page.html.encode(errors="replace"))
        html.seek(0)
        with subprocess.Popen(command, stdin=html, stdout=PIPE, stderr=PIPE) as child:
            text, log = _read(child, max_bytes)
            if len(text) > max_bytes:
                child.kill()
                raise PageFailure(f"the output is over {output_chars:,} characters", "limit")
    if child.returncode:
        reason = f"the command {describe_exit(child.returncode, log)}"
        raise PageFailure(reason, "crash" if child.returncode < 0 else "error")
    return Output(text.decode("utf-8-sig", errors="replace"))


def _read(child: subprocess.Popen[bytes], max_bytes: int) -> tuple[bytearray, bytes]:
    """Its output, or a little over `max_bytes` of it, and only the tail of its stderr."""
    assert child.stdout
    assert child.stderr
    text, log = bytearray(), b""
    output, errors = child.stdout.fileno(), child.stderr.fileno()
    with selectors.PollSelector() as selector:
        selector.register(output, selectors.EVENT_READ)
        selector.register(errors, selectors.EVENT_READ)
        while selector.get_map() and len(text) <= max_bytes:
            # Something that it started may hold stderr open for ever.
            is_last_turn = output not in selector.get_map() and child.poll() is not None
            for key, _ in selector.select(0 if is_last_turn else EXIT_CHECK_S):
                if not (chunk := os.read(key.fd, CHUNK_BYTES)):
                    selector.unregister(key.fd)
                elif key.fd == output:
                    text += chunk
                else:
                    log = (log + chunk)[-LOG_BYTES:]
            if is_last_turn:
                break
    return text, log
