"""The folder of a probe run. docs/probes.md describes its files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pithbench.errors import DifferentRun, InputError
from pithbench.runs.files import Json, replacing
from pithbench.runs.folder import locked

MANIFEST = "probes.json"
FORMAT = "pithbench-probes"
FORMAT_VERSION = 1


def trials_file(folder: Path, experiment: str, extractor_slug: str) -> Path:
    return folder / "trials" / experiment / f"{extractor_slug}.jsonl"


def run_folder(folder: Path, experiment: str) -> Path:
    return folder / "runs" / experiment


def read_manifest(folder: Path) -> Json:
    try:
        manifest: Json = json.loads((folder / MANIFEST).read_bytes())
        version = manifest["format_version"] if manifest["format"] == FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        version = None
    if version is None:
        raise InputError(f"{folder} holds no probe run; name the --out folder of one")
    if version != FORMAT_VERSION:
        raise InputError(f"{folder} has probe format {version}; upgrade pithbench to read it")
    return manifest


@contextmanager
def claim(folder: Path, request: Json) -> Iterator[None]:
    """Hold a folder that is new, or that an earlier try at the same request left."""
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION} | request
    with locked(folder):
        if (folder / MANIFEST).is_file():
            stored = read_manifest(folder)
            if changed := [key for key, value in manifest.items() if stored.get(key) != value]:
                raise DifferentRun(
                    f"{folder} holds a probe run that differs in {', '.join(changed)}; "
                    "use another --out, or delete that folder"
                )
        else:
            with replacing(folder / MANIFEST) as stream:
                stream.write(json.dumps(manifest, indent=1) + "\n")
        yield
