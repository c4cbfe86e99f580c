"""The published results, which ship in the package: a baseline, packed into one file."""

import io
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pithbench.runs.store.baseline import save_baseline
from pithbench.runs.store.manifest import FOLDERS, RUN
from pithbench.runs.store.run import Run, load
from pithbench.storage.writing import write_output

ARCHIVE = Path(__file__).with_name("published.tar.xz")


@contextmanager
def open_published(archive: Path = ARCHIVE) -> Iterator[Run]:
    with TemporaryDirectory(prefix="pithbench-published-") as folder, tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
        yield load(folder)


def publish(run: Run, archive: Path = ARCHIVE) -> None:
    """Only counts, digests and times go in: the gate's samples of each output are left out."""
    packed = io.BytesIO()
    with TemporaryDirectory() as folder, tarfile.open(fileobj=packed, mode="w:xz") as tar:
        baseline = save_baseline(run, Path(folder, "baseline"))
        checksums = baseline.manifest.checksums
        kept = {name: own for name, own in checksums.items() if name.partition("/")[0] in FOLDERS}
        stored = RUN.read(baseline.path)
        RUN.write(baseline.path, replace(stored, checksums=kept))
        for name in (RUN.file, *sorted(kept)):
            data = (baseline.path / name).read_bytes()
            member = tarfile.TarInfo(name)  # Without an owner or a time.
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    write_output(archive, packed.getvalue())
