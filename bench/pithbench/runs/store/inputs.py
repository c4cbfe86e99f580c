"""The files that a command reads, so that it can refuse to write over them."""

import os
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.store.locating import find_corpus
from pithbench.runs.store.manifest import RUN
from pithbench.runs.store.run import Run
from pithbench_adapters import AdapterError, parse_spec
from pithbench_corpora import CATALOG, cache_dir


def input_paths(
    runs: Iterable[Run] = (), corpora: Iterable[str | Path] = (), specs: Iterable[str] = ()
) -> list[Path]:
    """Corpora by name or path, the files that SPECs name, and for each run all of those that it
    was made from and its own files."""
    paths, specs = [], list(specs)
    for run in runs:
        paths += [run.path / name for name in (RUN.file, *RUN.contents)]
        specs += [extractor.spec for extractor in run.manifest.extractors]
        if run.manifest.retrieval:
            paths.append(Path(run.manifest.retrieval.path))
        if run.manifest.rules_source:
            paths.append(_expanded(run.manifest.rules_source))
        for record in run.manifest.corpora:
            paths += [run.path / place for place in record.places]
            with suppress(InputError):
                paths += _of_corpus(find_corpus(run, record))
    paths += [path for corpus in corpora for path in _of_corpus(corpus)]
    return paths + [path for spec in specs for path in _of_spec(spec)]


def _of_corpus(corpus: str | Path) -> list[Path]:
    if corpus in CATALOG:
        return list((cache_dir() / "corpora").glob(f"{corpus}-*/"))
    return [_expanded(str(corpus))]


def _of_spec(text: str) -> Iterator[Path]:
    with suppress(AdapterError, ValueError):
        spec = parse_spec(text)
        if spec.kind == "saved":
            yield _expanded(spec.target)
        words = [*map(str, spec.options.values()), spec.target.partition(":")[0]]
        if spec.kind == "command":
            words += shlex.split(spec.target)
        # Unlike Path's, this function accepts text that is too long for a path.
        yield from filter(os.path.isfile, map(_expanded, words))


def _expanded(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (leaves "~draft.html" as it is)
