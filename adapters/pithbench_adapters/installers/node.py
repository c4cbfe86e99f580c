"""`node_modules` and releases, through npm. No package's install scripts are run."""

import json
import re
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pithbench_adapters.installers.tools import Pins, find_program, run

#: A name, with or without a scope.
PACKAGE = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*")
_FLAGS = ("--ignore-scripts", "--engine-strict", "--no-audit", "--no-fund", "--package-lock")
_BARE_PROJECT = '{"private": true}\n'


def install(
    folder: Path, package: str, wanted: str | Path, companions: Sequence[str], pins: Pins
) -> None:
    """Make a `node_modules` that holds a release, or the code in a folder or archive."""
    if isinstance(wanted, Path) and wanted.is_dir():
        # Given a folder, npm would link to it, or run its `prepare` script.
        with tarfile.open(wanted.with_suffix(".tgz"), "w:gz") as archive:
            archive.add(wanted, "package", filter=lambda m: None if m.issym() else m)
        wanted = wanted.with_suffix(".tgz")
    own = f"file:{wanted}" if isinstance(wanted, Path) else wanted
    if pins.packages:
        _lay_out(folder, {**pins.packages, package: own})
        if pins.exact:
            return
        # Without its records npm reads the tree itself, and keeps what is still wanted.
        (folder / "package-lock.json").unlink()
        (folder / "node_modules" / ".package-lock.json").unlink(missing_ok=True)
    (folder / "package.json").write_text(_BARE_PROJECT)
    _npm(folder, "install", *_FLAGS, f"{package}@{own}", *companions)


def resolve(wanted: Sequence[str]) -> set[str]:
    """The names of all that these packages bring with them. It installs nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "package.json").write_text(_BARE_PROJECT)
        _npm(Path(scratch), "install", *_FLAGS, "--package-lock-only", *wanted)
        return {path.rpartition("node_modules/")[2] for path in _locked(Path(scratch))}


def packages(folder: Path) -> dict[str, str]:
    """A second copy of a package is named after the one that holds it, as in `jsdom/entities`."""
    return {
        path.replace("node_modules/", ""): json.loads(about.read_bytes())["version"]
        for path in sorted(_locked(folder))
        if (about := folder / path / "package.json").is_file()
    }


def releases(package: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        listed = json.loads(_npm(Path(scratch), "view", package, "versions", "--json"))
    versions = listed if isinstance(listed, list) else [listed]
    return [version for version in versions if "-" not in version]


def _lay_out(folder: Path, versions: Mapping[str, str]) -> None:
    """Install just this tree, by a lock file in which each package wants only those within it."""
    entries: dict[str, dict[str, Any]] = {"": {}}
    for place, version in sorted(versions.items()):
        *holders, name = PACKAGE.findall(place)
        holder = "/".join(f"node_modules/{each}" for each in holders)
        entries.setdefault(holder, {}).setdefault("dependencies", {})[name] = version
        entry = entries.setdefault(f"{holder}/node_modules/{name}".lstrip("/"), {})
        is_file = version.startswith("file:")
        entry |= {"version": "0.0.0", "resolved": version} if is_file else {"version": version}
    (folder / "package.json").write_text(json.dumps({"private": True, **entries[""]}))
    lock = {"lockfileVersion": 3, "packages": entries}
    (folder / "package-lock.json").write_text(json.dumps(lock))
    _npm(folder, "ci", *_FLAGS)


def _locked(folder: Path) -> list[str]:
    lock = json.loads((folder / "package-lock.json").read_bytes())
    return [path for path in lock["packages"] if path]


def _npm(folder: Path, *arguments: str) -> str:
    """It runs in a folder of ours, out of reach of the settings of the user's project."""
    program = find_program("npm", "it")
    return run([program, *arguments, "--loglevel=error", "--fetch-retries=1"], folder)
