"""Gather one or more runs into a report."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from pithbench import tags
from pithbench.errors import InputError
from pithbench.report.compute import agreement, ranking
from pithbench.report.compute.model import Findings, Section
from pithbench.report.compute.rows import build_row, headline_metric, metric_of
from pithbench.runs.columns import Column, Mask, load_column, page_kinds
from pithbench.runs.differences import require_comparable
from pithbench.runs.files import Json
from pithbench.runs.manifest import CorpusRecord
from pithbench.runs.store import Run

MOST_SLICES = 200
UNTAGGED = "(none)"
OWN_SIGNATURES = {"determinism": "determinism|v1|bytes", "cpu-ms": "cpu-ms|v1|mean"}


def gather(runs: Sequence[Run], by: str | None, where: tags.Where | None) -> Findings:
    opened = list({run.path.resolve(): run for run in runs}.values())
    wanted = tags.normal_where(where)
    corpora: dict[str, list[tuple[Run, CorpusRecord]]] = {}
    for run in opened:
        for corpus in run.manifest.corpora:
            corpora.setdefault(corpus.name, []).append((run, corpus))
    sections = [section for parts in corpora.values() for section in _sections(parts, by, wanted)]
    if not sections or (by and not any(section.slice for section in sections)):
        lacking = f"the tag {by}" if sections else " and ".join(tags.conditions(wanted))
        pages = (page for (run, corpus), *_ in corpora.values() for page in run.pages(corpus))
        raise InputError(f"no page has {lacking}; {tags.describe(p['tags'] for p in pages)}")
    return Findings(opened, sections, _command(opened, by, wanted))


def _sections(
    parts: list[tuple[Run, CorpusRecord]], by: str | None, where: dict[str, list[str]]
) -> Iterator[Section]:
    first_run, corpus = parts[0]
    for other in parts[1:]:
        require_comparable(parts[0], other)
    pages = list(first_run.pages(corpus))
    chosen = np.array([tags.matches(page["tags"], where) for page in pages])
    if not chosen.any():
        return
    columns = _labelled(
        [
            load_column(run, record, extractor, pages)
            for run, record in parts
            for extractor in run.manifest.extractors
        ]
    )
    overlaps = agreement.load_overlaps(columns, pages)
    yield _section(columns, pages, overlaps, chosen, None, where)
    if by:
        for value, mask in _slices(pages, chosen, by).items():
            yield _section(columns, pages, overlaps, mask, (by, value), where)


def _slices(pages: Sequence[Json], chosen: Mask, by: str) -> dict[str, Mask]:
    values = [tags.tag_value(page["tags"], by) or UNTAGGED for page in pages]
    folded = np.array([value.casefold() for value in values])
    spellings = dict(zip(reversed(folded.tolist()), reversed(values), strict=True))
    present = sorted(set(folded[chosen].tolist()))
    if len(present) > MOST_SLICES:
        raise InputError(
            f"the tag {by} has {len(present)} values, and --by shows at most {MOST_SLICES}; "
            "narrow it with --where"
        )
    if present == [UNTAGGED]:
        return {}
    return {spellings[value]: chosen & (folded == value) for value in present}


def _labelled(columns: list[Column]) -> dict[str, Column]:
    """A row is called by its SPEC; the version, or else the run, tells equal ones apart."""
    specs = Counter(column.extractor.spec for column in columns)
    versions = Counter((c.extractor.spec, c.extractor.handshake.version) for c in columns)
    labelled = {}
    for column in columns:
        spec, version = column.extractor.spec, column.extractor.handshake.version
        distinction = version if versions[spec, version] == 1 else column.run.path
        labelled[spec if specs[spec] == 1 else f"{spec} ({distinction})"] = column
    return labelled


def _section(
    columns: dict[str, Column],
    pages: Sequence[Json],
    overlaps: agreement.Overlaps,
    chosen: Mask,
    slice_: tuple[str, str] | None,
    where: dict[str, list[str]],
) -> Section:
    kinds = page_kinds(pages)
    first = next(iter(columns.values()))
    rows = [build_row(label, column, pages, kinds, chosen) for label, column in columns.items()]
    headline = headline_metric(first, chosen)
    rows, tests = ranking.rank(rows, headline, chosen) if headline else (rows, [])
    history = ranking.histories(rows)
    shown = history[0] if history and len(history[0]) == len(rows) else rows
    stored = OWN_SIGNATURES.copy()
    for column in columns.values():
        stored |= column.run.manifest.metrics
    scope = [*tags.conditions(where), *(["=".join(slice_)] if slice_ else [])]
    suffix = "|".join([f"corpus:{first.corpus.fingerprint}", *scope])
    used = {metric_of(key) for row in rows for key in row.figures}
    used |= {"cpu-ms" for row in rows if row.cpu}
    positions = np.flatnonzero(chosen).tolist()
    return Section(
        corpus=first.corpus,
        slice=slice_,
        where=where,
        pages=[pages[position] for position in positions],
        positions=positions,
        gold_pages=int((first.judged(headline) & chosen).sum()) if headline else 0,
        headline=headline,
        signatures={name: f"{stored[name]}|{suffix}" for name in stored if name in used},
        rows=shown,
        tests=tests,
        agreement=agreement.pairwise(shown, overlaps, chosen),
        disagreement=agreement.disagreement(shown, overlaps, chosen),
        verdict=ranking.verdict(rows, headline) if headline else {},
        history=history,
    )


def _command(runs: Sequence[Run], by: str | None, where: dict[str, list[str]]) -> str:
    folders = [f"run-{number}" for number in range(1, len(runs) + 1)]
    words = ["pithbench", "report", *folders, *(["--by", by] if by else [])]
    words += [word for condition in tags.conditions(where) for word in ("--where", condition)]
    lines = [f"{run.manifest.command} --out {out}" for run, out in zip(runs, folders, strict=True)]
    return "\n".join([*lines, shlex.join(words)])
