"""Which files of a folder under test are its source."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pithbench_corpora.cache import cache_dir

# The manifest of a run, a baseline or a probe run starts so.
_OUR_MANIFEST = re.compile(rb'\W*format": ?"pithbench-')
_REPORTS = (".html", ".md", ".tex", ".png", ".svg", ".pdf")
_TABLES = (".csv", ".json", ".jsonl", ".parquet")


def checkout_files(top: Path) -> Iterator[Path]:
    """All files, committed or not, apart from environments, earlier builds and our own runs."""
    for parent, folders, names in os.walk(top, followlinks=True):
        folders[:] = [name for name in folders if not _is_left_out(Path(parent, name), top)]
        paths = (Path(parent, name) for name in names if name != ".git")
        yield from filter(Path.is_file, paths)


def without_reports(top: Path, files: list[Path]) -> list[Path]:
    """Without what pithbench may have written at the top, or beside its runs.

    A build still gets those, as it may want a README, but they do not change what it installs.
    """
    endings: dict[Path, tuple[str, ...]] = {top: _REPORTS}
    for folder in {file.parent for file in files} - {top}:
        above = (each for each in (folder, *folder.parents) if each.is_relative_to(top))
        is_in_package = any((each / "__init__.py").exists() for each in above)
        if not is_in_package and any(map(_is_a_run, folder.iterdir())):
            endings[folder] = (*_REPORTS, *_TABLES)
    return [file for file in files if file.suffix not in endings.get(file.parent, ())]


def _is_left_out(folder: Path, top: Path) -> bool:
    return (
        folder.name.startswith(".")
        or folder.name.endswith(".egg-info")
        or folder.name in ("__pycache__", "node_modules")
        or folder in (top / "build", top / "target", cache_dir().resolve())
        or (folder / "pyvenv.cfg").exists()
        or (folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve()))
        or _is_a_run(folder)
    )


def _is_a_run(folder: Path) -> bool:
    manifests = filter(Path.is_file, (folder / "manifest.json", folder / "probes.json"))
    return any(_OUR_MANIFEST.match(file.read_bytes()) for file in manifests)
