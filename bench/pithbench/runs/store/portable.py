"""A manifest that can be shared: without secrets, and in a baseline without this machine's paths.

A path is written from the baseline's own folder, the Python environment or the home folder, and is
absolute again once opened. Any other starts with a variable, which whoever reproduces the run sets.
"""

import os
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from pithbench.runs.store.manifest import ExtractorRecord, Manifest
from pithbench.storage.older_runs import without_secrets
from pithbench_adapters import conceal, parse_spec
from pithbench_adapters.spec import map_strings

HERE = "$BASELINE"
HOME = "$USER_HOME"
PYTHON = "$PYTHON_PREFIX"
# These are alike on every machine.
_SYSTEM_FOLDERS = ("usr", "bin", "sbin", "dev", "etc")
# Neither the middle of a longer path nor of an address, but perhaps after a flag such as -I.
_START = r"(?:(?<![\w.~}/*\])-])|(?<=file://)|(?<=\s-\w))"
_END = r"(?![\w.~-])"
_STEP = r"""/[^\s/'",:=]+"""
_FROM_HERE = re.compile(rf"{re.escape(HERE)}((?:/\.\.)*){_END}")
_FOLDER = re.compile(rf"{_START}(?:{_STEP})+(?=/)")
_ANY_FOLDER = re.compile(rf"(?:{_START}{_STEP}|\$[A-Z_]+|\{{env:\w+\}})(?:{_STEP})*/")


def relative(manifest: Manifest, folder: Path) -> Manifest:
    """The manifest as the baseline in `folder` stores it."""
    upwards, home = _upwards(folder)[:-1], Path.home()
    names = {str(home): HOME, sys.prefix: PYTHON}
    names |= {str(above): HERE + "/.." * up for up, above in enumerate(upwards)}
    for common in ("/", *(f"/{name}" for name in _SYSTEM_FOLDERS)):
        names.pop(common, None)
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    known = re.compile(rf"{_START}(?:{longest_first}){_END}")
    others: dict[str, str] = {}

    def other(found: re.Match[str]) -> str:
        top = found[0].split("/")[1]
        # An XPath or a regular expression can look like a path.
        if top in _SYSTEM_FOLDERS or not (top in ("home", "Users") or Path("/", top).is_dir()):
            return found[0]
        return others.setdefault(found[0], f"{{env:FOLDER_{len(others) + 1}}}")

    return _rewritten(manifest, lambda t: _FOLDER.sub(other, known.sub(lambda m: names[m[0]], t)))


def resolved(manifest: Manifest, folder: Path) -> Manifest:
    """The manifest of the baseline in `folder` with its paths absolute again."""
    if not manifest.baseline:
        return manifest
    upwards = _upwards(folder)

    def absolute(found: re.Match[str]) -> str:
        return str(upwards[min(found[1].count("/"), len(upwards) - 1)]).removesuffix("/")

    def restored(text: str) -> str:
        text = text.replace(PYTHON, sys.prefix).replace(HOME, str(Path.home()))
        return _FROM_HERE.sub(absolute, text)

    return _rewritten(manifest, restored)


def pathless(spec: str) -> str:
    """With only the last name of each absolute path, and so the same on any machine."""
    return _ANY_FOLDER.sub("", spec)


def concealed(manifest: Manifest) -> Manifest:
    """Formats 1 and 2 took SPECs that hold a secret. A variable's name is put in its place."""
    corpora = [replace(c, drafted_by=[*map(conceal, c.drafted_by)]) for c in manifest.corpora]
    extractors = [*map(_concealed, manifest.extractors)]
    if extractors == manifest.extractors:
        return replace(manifest, corpora=corpora)
    command = shlex.join(map(conceal, shlex.split(manifest.command)))
    return replace(manifest, command=command, corpora=corpora, extractors=extractors)


def _concealed(record: ExtractorRecord) -> ExtractorRecord:
    safe = replace(record, **without_secrets(record.spec, record.handshake))
    return record if safe == record else replace(safe, name=parse_spec(safe.spec).name)


def _upwards(folder: Path) -> list[Path]:
    start = Path(os.path.abspath(folder))  # noqa: PTH100 (as typed, links and all)
    return [start, *start.parents]


def _rewritten(manifest: Manifest, change: Callable[[str], str]) -> Manifest:
    fields = map_strings(change, asdict(manifest))
    # The paths in site rules are those of addresses.
    return msgspec.convert(fields | {"rules": manifest.rules}, Manifest)
