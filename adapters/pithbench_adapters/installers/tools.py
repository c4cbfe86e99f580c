"""Finding and running the programs that install things."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pithbench_adapters.errors import AdapterError
from pithbench_adapters.secrets import conceal
from pithbench_adapters.variables import expand, hidden_values, mask

MAX_REASON_CHARS = 500
# The `engines` of jsdom, which leave out 21, 23 and the first releases of 22.
_NODE = "install Node.js 20 (from 20.19), 22 (from 22.13), or 24 or later"
_REMEDIES = {"node": _NODE, "npm": f"{_NODE}, with npm", "git": "install Git"}
# The box drawing and prefixes in the tools' error messages, and npm's pointer to its log.
_DECORATION = re.compile(r"^npm (error|ERR!)( A complete log.*)?|[×│├╰─▶]", re.MULTILINE)


@dataclass(frozen=True)
class Pins:
    """The versions that an extractor's dependencies are to have."""

    packages: Mapping[str, str] = field(default_factory=dict)
    #: Just these packages, whatever the extractor requires. Otherwise it gets what it requires,
    #: at these versions where it accepts them.
    exact: bool = False
    #: A release of Python, such as `3.12.1` or `3.12`.
    python: str | None = None


def find_program(program: str, needed_by: str) -> str:
    if path := shutil.which(program):
        return path
    raise AdapterError(f"{needed_by} needs `{program}`, which is not on PATH: {_REMEDIES[program]}")


def git(*arguments: str, url: str = "") -> str:
    """Git puts in the variables of `url` only as it connects, so no clone stores their values."""
    variables = {}
    if (real := expand(url)) != url:
        number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        variables = {
            "GIT_CONFIG_COUNT": str(number + 1),
            f"GIT_CONFIG_KEY_{number}": f"url.{real}.insteadOf",
            f"GIT_CONFIG_VALUE_{number}": url,
        }
    try:
        return run([find_program("git", "a git URL"), *arguments], None, variables)
    except AdapterError as error:
        raise AdapterError(mask(str(error), hidden_values(url))) from None


def run(
    command: list[str],
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    name: str = "",
) -> str:
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0", **(variables or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        reason = conceal(" ".join(_DECORATION.sub(" ", done.stderr).split())).rstrip(".")
        remedy = _NODE if "EBADENGINE" in reason else "check the version and the connection"
        if len(reason) > MAX_REASON_CHARS:
            half = MAX_REASON_CHARS // 2
            reason = f"{reason[:half]} … {reason[-half:]}"
        raise AdapterError(f"{name or Path(command[0]).name} says: {reason}; {remedy}")
    return done.stdout
