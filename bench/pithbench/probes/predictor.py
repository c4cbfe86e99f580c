"""How often the is-probably-readerable predictor is wrong about a corpus's pages."""

import numpy as np

from pithbench.probes.robustness import QUALITY_METRICS
from pithbench.report.compute.columns import Column, Mask, load_column
from pithbench.report.views.names import developed_note, label_of
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.tables.cells import plural
from pithbench.tables.table import Cell, Table

USABLE_SCORE = 0.5


def tables(run: Run) -> list[Table]:
    return [_table(run, corpus) for corpus in run.manifest.corpora]


def _table(run: Run, corpus: CorpusRecord) -> Table:
    pages = PageIndex(run.pages(corpus))
    rows: list[list[Cell]] = []
    columns = [load_column(run, corpus, extractor, pages) for extractor in run.manifest.extractors]
    for column in columns:
        verdicts = [output.get("readerable") for output in run.outputs(corpus, column.extractor)]
        yes, no = (np.array([verdict is side for verdict in verdicts]) for side in (True, False))
        judged, usable = yes | no, _usable(column)
        rows.append(
            [
                label_of(column),
                _share(no, judged & usable),
                _share(yes, judged & ~usable),
                _share(no, judged & (column.status == "ok")),
                int((~judged).sum()),
            ]
        )
    return Table(
        f"The predictor on {corpus.name} ({plural(corpus.pages, 'page')})",
        ["extractor", "false negatives", "false positives", "refused with text", "no verdict"],
        rows,
        [
            f"An output is usable if it has text and, where there is gold, a word-f1 (or else "
            f"snippet-f1) of {USABLE_SCORE} or more. False negatives are counted among usable "
            "outputs, false positives among the others.",
            *developed_note(columns),
        ],
    )


def _usable(column: Column) -> Mask:
    scores = np.ones(len(column.status))
    for metric in reversed(QUALITY_METRICS):
        scores = np.where(column.judged(metric), column.page_scores(metric), scores)
    usable: Mask = (column.status == "ok") & (scores >= USABLE_SCORE)
    return usable


def _share(counted: Mask, among: Mask) -> str:
    count, total = (counted & among).sum(), among.sum()
    return f"{count}/{total}" + (f" ({count / total:.1%})" if total else "")
