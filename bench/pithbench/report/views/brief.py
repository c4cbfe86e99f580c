"""What `pithbench run` prints: the answer, the main figures and the way to more, on one screen."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from pithbench.report.compute.model import Findings, Section
from pithbench.report.views import conduct
from pithbench.report.views.answer import answer
from pithbench.report.views.caveats import NAMED
from pithbench.report.views.figures import ORIGIN, figure_table, present
from pithbench.report.views.markdown import origin_notes
from pithbench.report.views.names import developed_note, standing_note
from pithbench.runs.store.run import Run
from pithbench.score.metrics import METRICS, of_topic, precision_and_recall
from pithbench.tables.cells import plural
from pithbench.tables.table import Table
from pithbench.tables.terminal import fold_command, text_table

# Two lines of a 50-line screen are left to the command and the prompt.
LINES = 48
WIDTH = 100
FEWEST_ROWS = 3

_LEAKS = ("block-leak:stress", "block-leak:realistic")
_IN_A_TABLE = 4


def brief(report: Findings) -> str:
    """The fullest layout that fits. With very many corpora, that is their answers alone."""
    commands = _text([_commands(report)])
    for layout in _layouts(report.corpora):
        text = f"{_text(layout)}\n{commands}"
        if text.count("\n") <= LINES:
            break
    return text


def _text(tables: Sequence[Table]) -> str:
    return "\n".join(text_table(table, WIDTH) for table in tables)


def _layouts(sections: Sequence[Section]) -> Iterator[list[Table]]:
    answers = [_answer(section) for section in sections]
    rows = [row for section in sections for row in section.rows]
    tied = standing_note(*(each for section in sections for each in section.rankings.values()))
    intervals = ["In brackets: 95% interval."] * any(section.headline for section in sections)
    legend = [*intervals, *tied, *developed_note(rows)]
    origins = origin_notes(sections[0].rows, NAMED)
    yield [*answers, *_bare(chain(*map(_apart, sections)), legend + origins)]
    yield [*answers, *_bare((_together(section, True) for section in sections), legend)]
    together = [_together(section, False) for section in sections]
    longest = max(len(table.rows) for table in together)
    for most in range(longest, min(longest, FEWEST_ROWS) - 1, -1):
        yield [*answers, *_bare((_cut(t, most) for t in together), tied + developed_note(rows))]
    yield answers
    findings = [f"{section.title}: {answer(section).findings[0]}" for section in sections]
    for shown in range(len(findings), 0, -1):
        rest = f"{len(findings) - shown} more corpora, and the" if shown < len(findings) else "The"
        yield [Table("", [], [], [*findings[:shown], f"{rest} caveats, are in the report."])]


def _answer(section: Section) -> Table:
    found = answer(section)
    first, *rest = found.findings
    return Table("", [], [], [f"{section.title}: {first}", *rest, *found.caveats])


def _leaks(section: Section) -> list[str]:
    return present(section, _LEAKS) or present(section, ["block-leak"])


def _apart(section: Section) -> Iterator[Table]:
    for name, ranking in section.rankings.items():
        topic = METRICS[name].topic
        beside = precision_and_recall(name) or (of_topic(topic)[1:] if topic else [ORIGIN])
        title = f"{name} on {plural(ranking.sample.pages, 'page')}"
        yield figure_table(section, "", title, present(section, [name, *beside]), ranking=ranking)
    if leaks := _leaks(section):
        title = "block-leak, the share of boilerplate blocks let through (lower is better)"
        yield figure_table(section, "", title, leaks, counts=True)
    yield from _asked_for(section)
    title = conduct.title(section)
    yield figure_table(section, "", title, ["determinism", "failed", "empty", "cpu-ms", "wall-ms"])


def _asked_for(section: Section) -> Iterator[Table]:
    optional = [name for name, metric in METRICS.items() if metric.optional]
    names = present(section, [*optional, "prompt-tokens", "completion-tokens"])
    for start in range(0, len(names), _IN_A_TABLE):
        yield figure_table(section, "", "further metrics", names[start : start + _IN_A_TABLE])


def _together(section: Section, interval: bool) -> Table:
    """One line for each extractor. At most the headline metric has room for its interval."""
    remote = any(row.time is not row.cpu for row in section.rows)
    names = [*section.rankings, *_leaks(section)[:1], *present(section, ["tokens"])]
    names += ["determinism", "cpu-ms", *["wall-ms"] * remote]
    names += [ORIGIN if any(row.handshake.markdown_from for row in section.rows) else "failed"]
    title = f"main figures on {plural(len(section.pages), 'page')}"
    table = figure_table(section, "", title, names, ranking=section.ranking)
    short = [name not in ("extractor", interval and section.headline) for name in table.columns]
    rows = [
        [
            cell.partition(" (")[0] if cut and isinstance(cell, str) else cell
            for cell, cut in zip(row, short, strict=True)
        ]
        for row in table.rows
    ]
    return replace(table, rows=rows)


def _cut(table: Table, rows: int) -> Table:
    if len(table.rows) <= rows:
        return table
    title = f"{table.title}: the first {rows} of {len(table.rows)} extractors"
    return replace(table, title=title, rows=table.rows[:rows])


def _bare(tables: Iterator[Table], legend: list[str]) -> list[Table]:
    """The marks are explained once, under the last table."""
    *others, last = (replace(table, notes=[]) for table in tables)
    return [*others, replace(last, notes=legend)]


def _commands(report: Findings) -> Table:
    runs = " ".join(map(_quoted, report.runs))
    commands = {
        f"report {runs}": "all tables",
        f"report {runs} --format html": "plots, and each page's outputs",
    }
    if bare := [section for section in report.sections if not section.gold_pages]:
        run = _quoted(bare[0].rows[0].column.run)
        commands[f"corpus rules {run} --out rules.toml"] = "infer each site's content, as gold"
        commands[f"score {run} --rules rules.toml"] = "the verdict by that gold"
    width = max(map(len, commands))
    lines = [f"  pithbench {words:{width}}  # {purpose}" for words, purpose in commands.items()]
    if max(map(len, lines)) > WIDTH:
        lines = [fold_command(f"pithbench {words}", WIDTH) for words in commands]
    return Table("For more:", [], [], code="\n".join(lines))


def _quoted(run: Run) -> str:
    path = str(run.path)
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
