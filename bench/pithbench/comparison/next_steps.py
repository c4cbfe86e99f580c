"""The commands that lead from a page that fell to its cause."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pithbench.comparison.evidence import output_texts, page_faults
from pithbench.comparison.model import Pair
from pithbench.errors import InputError
from pithbench.report.compute.columns import Column
from pithbench.runs.store.locating import find_corpus
from pithbench.score import METRICS
from pithbench.score.text import letters_of
from pithbench_adapters import parse_spec, pinned_spec
from pithbench_adapters.sources import is_release

_FLAGS = {"leaked": "--leaks", "lost": "--loses", "broken": "--breaks"}


def next_commands(pair: Pair, page: str, sides: list[str]) -> dict[str, str]:
    """Each command by its purpose, quoted for a shell. `sides` is how `compare` was called."""
    commands = dict(_commands(pair, page, sides))
    return {purpose: shlex.join(["pithbench", *words]) for purpose, words in commands.items()}


def _commands(pair: Pair, page: str, sides: list[str]) -> Iterator[tuple[str, list[str]]]:
    address = _no_option(f"{_corpus(pair.new)}:{page}")
    new = pair.new.extractor
    spec = pinned_spec(new.spec, new.handshake)
    markdown = pair.new.output == "markdown"
    output = ["--output", "markdown"] * markdown
    lacking = not (pair.base.run.has_outputs and pair.new.run.has_outputs)
    edited = page in pair.matching.edited
    if page not in pair.diffs and not pair.remarks and not (lacking and edited):
        asked = [f"--page={page}"] if page.startswith("-") else ["--page", page]
        asked += ["--shared-pages"] * (pair.matching.base_ids is not None)
        yield (
            "see its word diff",
            ["compare", *map(_no_option, sides), *asked, *["--rerun"] * lacking],
        )
    if page not in pair.new_failures and (fault := _new_fault(pair, page)) is not None:
        words = ["shrink", address, "-e", spec, *output, *fault]
        yield "reduce it to a small page with the same fault", words
    if markdown or edited or page in pair.new_failures or not pair.losses:
        shown = ["--format", "markdown"] * markdown
        yield "see the new output", ["extract", address, "-e", spec, *shown]
    if versions := _versions(pair):
        yield "find the version that changed it", ["bisect", address, *versions, *output]


def _new_fault(pair: Pair, page: str) -> list[str] | None:
    """The options that keep `shrink` on what got worse here. None if no score of the page fell.

    Left to itself, it takes the page's worst fault, which the base may have had too.
    """
    fell = {n for n, each in pair.measured.items() if any(c.page == page for c in each.losses)}
    of_structure = any(METRICS[name].of_markdown for name in fell & METRICS.keys())
    if pair.metric not in fell and not of_structure:
        return None
    faults = page_faults(pair, [page])[page] if pair.matching.is_same(page) else []
    new = [fault for fault in faults if fault.new and fault.text]
    if not new or (len(new) == len(faults) and not of_structure):
        return []
    output = letters_of(output_texts(pair.new, [page])[page])
    # The start of a block that was lost in part can still be in the output, and so shows nothing.
    quotes = [f for f in new if (letters_of(f.text or "") in output) != (f.fault == "lost")]
    worst = max(quotes, key=lambda f: (f.fault == "broken", len(f.text or "")), default=None)
    return [f"{_FLAGS[worst.fault]}={worst.text}"] if worst else []


def _corpus(side: Column) -> str:
    """The corpus as it was typed, if that still finds it, or else its path now."""
    try:
        found = find_corpus(side.run, side.corpus)
    except InputError:
        return side.corpus.source
    typed = Path(side.corpus.source)
    return side.corpus.source if typed.resolve() == Path(found).resolve() else str(found)


def _no_option(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _versions(pair: Pair) -> list[str]:
    """The arguments of `bisect`, if the two sides are two releases or commits of one extractor."""
    records = (pair.base.extractor, pair.new.extractor)
    old, new = (parse_spec(pinned_spec(record.spec, record.handshake)) for record in records)
    if old.unversioned != new.unversioned or not (old.version and new.version):
        return []
    first, last = (record.handshake.commit for record in records)
    if first and last:
        repositories = {spec.version.rpartition("@")[0] for spec in (old, new) if spec.version}
        spec = replace(new, version=min(repositories)).canonical
        comparable = len(repositories) == 1
    else:
        first, last, spec = old.version, new.version, new.unversioned
        comparable = is_release(first) and is_release(last)
    return ["-e", spec, "--from", first, "--to", last] if comparable and first != last else []
