"""Calls of uv, npm and git. A failure gives the tool's own reason."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from uv import find_uv_bin

from pithbench_adapters.errors import AdapterError

MAX_REASON_CHARS = 500
_REMEDIES = {
    "node": "install Node.js 20.19 or later",
    "npm": "install Node.js 20.19 or later, with npm",
    "git": "install Git",
}
# What the tools draw around their reasons, and npm's pointer to its log.
_DECORATION = re.compile(r"^npm (error|ERR!)( A complete log.*)?|[×│├╰─▶]", re.MULTILINE)


def find_program(program: str, needed_by: str) -> str:
    if path := shutil.which(program):
        return path
    raise AdapterError(f"{needed_by} needs `{program}`, which is not on PATH: {_REMEDIES[program]}")


def uv(folder: Path, package: str, wanted: str | Path, companions: list[str]) -> None:
    """Make a virtual environment that holds a release, or the code in a folder or archive."""
    pin = f" @ {wanted.as_uri()}" if isinstance(wanted, Path) else f"=={wanted}"
    tool = [find_uv_bin(), "--quiet", "--color=never"]
    _run([*tool, "venv", "--no-project", "--python", sys.executable, str(folder)], folder)
    _run([*tool, "pip", "install", "--python", str(folder), package + pin, *companions], folder)


def npm(folder: Path, package: str, wanted: str | Path, companions: list[str]) -> None:
    """Make a `node_modules` likewise. No package's install scripts are run."""
    if isinstance(wanted, Path) and wanted.is_dir():
        # Given a folder, npm would link to it, or run its `prepare` script.
        with tarfile.open(wanted.with_suffix(".tgz"), "w:gz") as archive:
            archive.add(wanted, "package", filter=lambda m: None if m.issym() else m)
        wanted = wanted.with_suffix(".tgz")
    (folder / "package.json").write_text('{"private": true}\n')
    flags = ["--ignore-scripts", "--engine-strict", "--no-audit", "--no-fund", "--loglevel=error"]
    flags += ["--package-lock", "--fetch-retries=1"]
    program = find_program("npm", "it")
    _run([program, "install", *flags, f"{package}@{wanted}", *companions], folder)


def npm_packages(folder: Path) -> dict[str, str]:
    """A second copy of a package is named after the one that holds it, as in `jsdom/entities`."""
    lock = json.loads((folder / "package-lock.json").read_bytes())
    return {
        path.replace("node_modules/", ""): entry["version"]
        for path, entry in sorted(lock["packages"].items())
        if path and (folder / path).is_dir()
    }


def git(*arguments: str) -> str:
    return _run([find_program("git", "a git URL"), *arguments])


def _run(command: list[str], folder: Path | None = None) -> str:
    """Installers run in the new folder, out of reach of the settings of the user's project."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        reason = " ".join(_DECORATION.sub(" ", done.stderr).split()).rstrip(".")
        if len(reason) > MAX_REASON_CHARS:
            half = MAX_REASON_CHARS // 2
            reason = f"{reason[:half]} … {reason[-half:]}"
        tool = Path(command[0]).name
        raise AdapterError(f"{tool} says: {reason}; check the version and the connection")
    return done.stdout
