"""A baseline is a run without its outputs: small, and free of page text."""

import shutil
import tempfile
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.manifest import RUN
from pithbench.runs.store import FOLDERS, OUTPUTS, Run, load


def save_baseline(run: Run, path: str | Path, *, replace: bool = False) -> Run:
    """Copy `run` to `path` without its outputs. Only another baseline is ever replaced."""
    target = Path(path)
    if RUN.find(target) is not None:
        if (target / OUTPUTS).exists():
            raise InputError(f"{target} holds a run with its outputs; name another folder")
        if not replace:
            raise InputError(f"{target} holds a baseline; pass --replace to accept the new one")
    target.mkdir(parents=True, exist_ok=True)
    # The old baseline stays until the new one is copied whole.
    with tempfile.TemporaryDirectory(dir=target.parent) as staging:
        for name in FOLDERS:
            shutil.copytree(run.path / name, Path(staging, name))
        shutil.copy(run.path / RUN.file, staging)
        for name in (*FOLDERS, RUN.file):
            if (target / name).exists():
                (target / name).rename(Path(staging, f"old-{name}"))
            Path(staging, name).rename(target / name)
    return load(target)
