"""A cache on disk for results that depend only on their inputs and on the installed code.

Each entry is a file that appears whole, so any number of processes can share the cache. One that
is damaged or cannot be written only costs time.
"""

import hashlib
import io
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from pithbench_corpora import cache_dir
from pithbench_corpora.staging import staged

Result = TypeVar("Result")

MOST_BYTES = 1 << 30
# Extractors' packages are left out, since the cache is to outlast changes to them.
_OUR_PACKAGES = ("pithbench", "pithbench_corpora", "pithbench_rules")


def cached(
    inputs: object, compute: Callable[[], Result], keeps: Callable[[Result], bool] = lambda _: True
) -> Result:
    """What `compute` gave for equal `inputs` before, or else gives now. Both are pickled.

    A new result is stored only if `keeps` accepts it.
    """
    path = _folder() / hashlib.sha256(_code() + _pickled(inputs)).hexdigest()
    with suppress(OSError, zlib.error):
        # zlib's checksum notices damage before anything is unpickled.
        stored = path.read_bytes()
        result: Result = pickle.loads(zlib.decompress(stored, bufsize=len(stored)))
        os.utime(path)
        return result
    result = compute()
    if keeps(result):
        with suppress(OSError), staged(path) as draft:
            draft.write_bytes(zlib.compress(pickle.dumps(result), level=0))
    return result


def trim() -> None:
    """Delete the entries that were used longest ago, until the cache fits its size."""
    with suppress(OSError):
        files = [(entry.stat(), entry.path) for entry in os.scandir(_folder()) if entry.is_file()]
        size = 0
        for stat, path in sorted(files, key=lambda file: -file[0].st_mtime):
            if (size := size + stat.st_size) > MOST_BYTES:
                Path(path).unlink(missing_ok=True)


def _folder() -> Path:
    return cache_dir() / "scoring"


@cache
def _code() -> bytes:
    """A digest of our source, and of the versions of Python and of every installed package."""
    installed = {info.name for folder in sys.path for info in Path(folder).glob("*.dist-info")}
    digest = hashlib.sha256(repr((sys.version, sorted(installed))).encode())
    for spec in map(find_spec, _OUR_PACKAGES):
        for file in sorted(Path(spec.origin).parent.rglob("*.py")) if spec and spec.origin else ():
            digest.update(file.read_bytes())
    return digest.digest()


def _pickled(value: object) -> bytes:
    """These bytes do not depend on which equal parts are the same object."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)
    pickler.fast = True
    pickler.dump(value)
    return stream.getvalue()
