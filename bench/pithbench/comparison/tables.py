"""A comparison as tables, short enough for a pull-request comment."""

from collections.abc import Iterator, Sequence

from pithbench.comparison.model import BlockChange, BlockFault, PageChange, Pair, is_gated
from pithbench.report.views.caveats import drafted_gold
from pithbench.report.views.figures import digits_of
from pithbench.report.views.markdown import ORIGINS
from pithbench.report.views.resampling import resampled
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

SHOWN_PAGES = 5
SHOWN_BLOCKS = 10
SHOWN_FAULTS = 20
SHOWN_PACKAGES = 20
NOTABLE_CHANGE = 0.01


def pair_tables(pair: Pair) -> Iterator[Table]:
    moved = [name for name, change in pair.changes.items() if _is_visible(name, change.difference)]
    rows = [_change_row(pair, name) for name in sorted(moved, key=lambda n: n != pair.metric)]
    notes = [*_notes(pair), *_caveats(pair)]
    yield Table(pair.title, ["metric", "base", "new", "difference", "p"], rows, notes)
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
    for page, faults in pair.faults.items():
        yield _faults_table(page, faults)
    if pair.next_commands:
        lines = [f"# {purpose}\n{command}" for purpose, command in pair.next_commands.items()]
        yield Table(f"Next, for page {pair.worst_page}", [], [], pair.remarks, "\n".join(lines))


def _is_visible(name: str, difference: float) -> bool:
    return round(difference, digits_of(name)) != 0


def _change_row(pair: Pair, name: str) -> list[Cell]:
    change, pages = pair.measured[name].change, pair.measured[name].sample.pages
    own = f" ({cells.plural(pages, 'page')})" * is_gated(name)
    digits = digits_of(name)
    sides = (f"{value:.{digits}f}" for value in (change.base, change.new))
    return [name + own, *sides, cells.change(change, digits), cells.p_value(change.p)]


def _notes(pair: Pair) -> Iterator[str]:
    yield f"Output changed on {len(pair.changed_pages)} of {pair.matching.shared} pages."
    if pair.metric and not _is_visible(pair.metric, pair.changes[pair.metric].difference):
        yield f"{pair.metric} stays at {pair.changes[pair.metric].new:.3f}."
    if pair.metric is None:
        yield "These pages have no gold, so only what the outputs lost can be judged."
    elif pair.moved:
        won, lost = (
            sum(abs(page.difference) > NOTABLE_CHANGE for page in pages)
            for pages in (pair.wins, pair.losses)
        )
        yield (
            f"By {pair.metric}: {len(pair.wins)} won, {pair.ties} tied, {len(pair.losses)} lost; "
            f"{won} won and {lost} lost more than {NOTABLE_CHANGE}."
        )
    if any(_is_visible(name, change.difference) for name, change in pair.changes.items()):
        yield (
            "In brackets: 95% interval of the paired difference, by "
            f"{resampled(pair.resampling, pair.sample)}. p is not corrected."
        )
    for title, pages in (
        ("New failures", [f"{page} ({status})" for page, status in pair.new_failures.items()]),
        ("No longer failing", pair.mended_failures),
        ("New errors in metadata", pair.new_metadata_errors),
        ("Lost determinism", pair.lost_determinism),
    ):
        if pages:
            yield f"{title}: {cells.some(pages, SHOWN_PAGES)}."
    if pair.cpu_ratio is not None:
        yield f"CPU time is {pair.cpu_ratio:.2f} times the base's."


def _caveats(pair: Pair) -> Iterator[str]:
    sides = (pair.base, pair.new)
    was, now = (ORIGINS.get(side.extractor.handshake.markdown_from or "", "text") for side in sides)
    if was != now:
        yield f"The base is scored on {was}, and the new one on {now}."
    elif was != "text":
        yield f"Each is scored on {was}."
    for spec in dict.fromkeys(s.extractor.spec for s in sides if s.developed_here):
        yield f"{spec} was developed or trained on this corpus."
    for spec in dict.fromkeys(s.extractor.spec for s in sides if s.cross_validated):
        yield f"The figures of {spec} are cross-validated by site."
    yield from drafted_gold(pair.drafts, pair.sample.pages)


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


def _faults_table(page: str, faults: Sequence[BlockFault]) -> Table:
    quoted = any(fault.text for fault in faults)
    rows = [
        [fault.fault, "yes" if fault.new else "no", fault.place, fault.text or fault.block]
        for fault in faults[:SHOWN_FAULTS]
    ]
    notes = [] if faults else ["None is recorded."]
    notes += [f"All {len(faults)}: --format json."] * (len(faults) > SHOWN_FAULTS)
    columns = ["fault", "new", "place", "text" if quoted else "block"]
    return Table(f"What the new output leaked and lost on {page}", columns, rows, notes)
