"""What became of each query: found, lost by the extractor, or missed by the search."""

import json
from collections import Counter
from collections.abc import Iterator

from pithbench.report.compute.model import Row, Section
from pithbench.report.views.names import label
from pithbench.retrieval.queries import Query
from pithbench.storage.integrity import content_lines
from pithbench.tables.table import Cell, Table

SHOWN_QUERIES = 10
FATES = ("found", "lost", "missed")
_KEY = (
    "lost: the answer is not in the extractor's output. "
    "missed: it is, but the search did not bring it up."
)


def tables(section: Section, full: bool) -> Iterator[Table]:
    rows = [row for row in section.rows if row.column.run.manifest.retrieval]
    if not rows:
        return
    run = rows[0].column.run
    assert run.manifest.retrieval
    homes: dict[int, str] = {}
    fates = [_fates(row, homes) for row in rows]
    left_out = sorted(set(range(run.manifest.retrieval.queries)) - homes.keys())
    chosen = set(homes.values()).intersection(page["id"] for page in section.pages)
    asked = sorted(number for number, page in homes.items() if page in chosen)

    counts = [Counter(own.get(number) for number in asked) for own in fates]
    totals: list[list[Cell]] = [
        [label(row), *(count[fate] for fate in FATES)]
        for row, count in zip(rows, counts, strict=True)
    ]
    notes = [
        _KEY,
        *[f"Left out, as their answers are in no page: {len(left_out)}."] * bool(left_out),
    ]
    title = f"{section.title}: what became of {len(asked)} queries"
    yield Table(title, ["extractor", *FATES], totals, notes, key="answers")

    if not run.queries_file.exists():  # A baseline holds no text.
        return
    queries = [Query(**json.loads(line)) for line in content_lines(run.queries_file)]
    failed = [number for number in asked if any(own.get(number) != "found" for own in fates)]
    # Those that extractors lost come first, since another choice of extractor would mend them.
    failed.sort(key=lambda number: -sum(own.get(number) == "lost" for own in fates))
    listed = [*failed, *left_out]
    shown = listed if full else listed[:SHOWN_QUERIES]
    lines: list[list[Cell]] = [
        [
            queries[number].question if full else queries[number].short_question,
            homes.get(number, "in no page"),
            *(own.get(number) for own in fates),
        ]
        for number in shown
    ]
    more = f"And {len(listed) - len(shown)} more; --tables queries lists them all."
    yield Table(
        f"{section.title}: queries that were not found",
        ["question", "page", *map(label, rows)],
        lines,
        [_KEY, *[more] * (len(shown) < len(listed))] if lines else ["There are none."],
        key="queries",
        page_ids=[homes[number] for number in shown if number in homes],
    )


def _fates(row: Row, homes: dict[int, str]) -> dict[int, str]:
    """By the query's number. The page of each is added to `homes`."""
    column, fates = row.column, dict[int, str]()
    for score in column.run.scores(column.corpus, column.extractor):
        for fate, numbers in score.get("answers", {}).items():
            fates |= dict.fromkeys(numbers, fate)
            homes |= dict.fromkeys(numbers, score["id"])
    return fates
