"""A comparison as tables short enough for a pull-request comment, or whole as data."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

from pithbench.comparison.model import BlockChange, Outcome, PageChange, Pair
from pithbench.report.compute.rows import metric_of
from pithbench.runs.columns import Column
from pithbench.runs.files import Json
from pithbench.tables import cells
from pithbench.tables.render import render_result
from pithbench.tables.table import Cell, Table

SHOWN_PAGES = 5
SHOWN_BLOCKS = 10
SHOWN_PACKAGES = 20
NOTABLE_CHANGE = 0.01
_CHANGE_FIELDS = ("base", "new", "difference", "low", "high", "p")


def render_comparison(comparison: Outcome, format: str) -> str:
    tables, document = partial(_tables, comparison, format), partial(_document, comparison)
    return render_result(format, tables, document, partial(_figure_lines, comparison))


def _tables(comparison: Outcome, format: str) -> list[Table]:
    tables = [table for pair in comparison.pairs for table in _pair_tables(pair)]
    # A comment is read from its top, a terminal from its end.
    tables.insert(len(tables) if format == "text" else 0, _gate_table(comparison))
    return tables


def _gate_table(comparison: Outcome) -> Table:
    notes = [f"{v.pair.title}: {v.rule}: {v.detail}." for v in comparison.violations]
    notes += [f"Not compared: {remark}." for remark in comparison.unpaired]
    return Table(f"Gate: {'passed' if comparison.passed else 'FAILED'}", [], [], notes)


def _pair_tables(pair: Pair) -> Iterator[Table]:
    rows: list[list[Cell]] = [
        [name, c.base, c.new, cells.change(c), cells.p_value(c.p)]
        for name, c in pair.changes.items()
        if pair.changed_pages or name == pair.metric
    ]
    yield Table(pair.title, ["metric", "base", "new", "difference", "p"], rows, list(_notes(pair)))
    for title, pages in (
        ("Pages that lost most", pair.losses),
        ("Pages that gained most", pair.wins),
    ):
        if pages:
            yield _pages_table(f"{title} in {pair.metric}", pages)
    for title, blocks in (("newly leaked", pair.newly_leaked), ("newly lost", pair.newly_lost)):
        if blocks:
            yield _blocks_table(title, blocks)
    if pair.environment:
        hidden = len(pair.environment[SHOWN_PACKAGES:])
        notes = [f"And {hidden} more: --format json."] if hidden else []
        # A version that moved says more than a package that came or went.
        shown = sorted(pair.environment, key=lambda change: "none" in change)[:SHOWN_PACKAGES]
        yield Table("Changed versions and options", ["what", "base", "new"], shown, notes)
    for page, diff in pair.diffs.items():
        yield Table(f"Word diff of {page}", [], [], code=diff)


def _notes(pair: Pair) -> Iterator[str]:
    yield f"Output changed on {len(pair.changed_pages)} of {pair.base.corpus.pages} pages."
    if pair.metric is None:
        yield "These pages have no gold, so a change is neither a win nor a loss."
    elif pair.changed_pages:
        won, lost = (
            sum(abs(page.difference) > NOTABLE_CHANGE for page in pages)
            for pages in (pair.wins, pair.losses)
        )
        yield (
            f"By {pair.metric}: {len(pair.wins)} won, {pair.ties} tied, {len(pair.losses)} lost; "
            f"{won} won and {lost} lost more than {NOTABLE_CHANGE}."
        )
        yield "In brackets: 95% bootstrap interval of the paired difference; p is not corrected."
    for title, pages in (
        ("New failures", [f"{page} ({status})" for page, status in pair.new_failures.items()]),
        ("No longer failing", pair.mended_failures),
        ("Lost determinism", pair.lost_determinism),
    ):
        if pages:
            yield f"{title}: {cells.some(pages, SHOWN_PAGES)}."
    if pair.cpu_ratio is not None:
        yield f"CPU time is {pair.cpu_ratio:.2f} times the base's."
    for side in dict.fromkeys(s.extractor.spec for s in (pair.base, pair.new) if s.developed_here):
        yield f"{side} was developed on this corpus."


def _pages_table(title: str, pages: Sequence[PageChange]) -> Table:
    rows: list[list[Cell]] = [
        [page.page, page.base, page.new, f"{page.difference:+.3f}"] for page in pages[:SHOWN_PAGES]
    ]
    return Table(title, ["page", "base", "new", "difference"], rows)


def _blocks_table(title: str, blocks: Sequence[BlockChange]) -> Table:
    quoted = any(block.text for block in blocks)
    rows = [[b.page, b.block, b.place, *[b.text] * quoted] for b in blocks[:SHOWN_BLOCKS]]
    notes = [] if blocks[0].exact else ["Block labels are derived from the gold text."]
    notes += ["All of them: --format json."] * (len(blocks) > SHOWN_BLOCKS)
    columns = ["page", "block", "place", *["text"] * quoted]
    return Table(f"{cells.plural(len(blocks), 'block')} {title}", columns, rows, notes)


def _document(comparison: Outcome) -> Json:
    return {
        "passed": comparison.passed,
        "violations": [
            {"pair": v.pair.title, "rule": v.rule, "detail": v.detail}
            for v in comparison.violations
        ],
        "unpaired": comparison.unpaired,
        "pairs": [_pair_record(pair) for pair in comparison.pairs],
    }


def _pair_record(pair: Pair) -> Json:
    return {
        "corpus": pair.base.corpus.name,
        "pages": pair.base.corpus.pages,
        "base": _side_record(pair.base),
        "new": _side_record(pair.new),
        "metric": pair.metric,
        "metrics": {name: _change_record(pair, name) for name in pair.changes},
        "changed": len(pair.changed_pages),
        "wins": len(pair.wins),
        "ties": pair.ties,
        "losses": len(pair.losses),
        "changed_pages": pair.changed_pages,
        "moved_pages": [asdict(page) | {"difference": page.difference} for page in pair.moved],
        "new_failures": pair.new_failures,
        "mended_failures": pair.mended_failures,
        "lost_determinism": pair.lost_determinism,
        "newly_leaked": [asdict(block) for block in pair.newly_leaked],
        "newly_lost": [asdict(block) for block in pair.newly_lost],
        "environment": [
            dict(zip(("name", "base", "new"), e, strict=True)) for e in pair.environment
        ],
        "cpu_ratio": pair.cpu_ratio,
        "diffs": pair.diffs,
    }


def _side_record(side: Column) -> Json:
    return {
        "extractor": side.extractor.spec,
        "version": side.extractor.handshake.version,
        "options": side.extractor.handshake.options,
        "developed_on_corpus": side.developed_here,
    }


def _change_record(pair: Pair, key: str) -> Json:
    record = {field: getattr(pair.changes[key], field) for field in _CHANGE_FIELDS}
    metric = pair.base.run.manifest.metrics[metric_of(key)]
    return record | {"signature": f"{metric}|corpus:{pair.base.corpus.fingerprint}"}


def _figure_lines(comparison: Outcome) -> Iterator[list[Cell]]:
    sides = ["base extractor", "base version", "new extractor", "new version"]
    yield ["corpus", *sides, "metric", *_CHANGE_FIELDS, "signature"]
    for pair in comparison.pairs:
        head: list[Cell] = [pair.base.corpus.name]
        for side in (pair.base, pair.new):
            head += [side.extractor.spec, side.extractor.handshake.version]
        yield from ([*head, name, *_change_record(pair, name).values()] for name in pair.changes)
