"""A report: the findings of one or more runs, which it renders and writes."""

from collections.abc import Sequence
from pathlib import Path

from pithbench import stats, tags
from pithbench.report.compute.model import Findings
from pithbench.report.compute.sections import gather
from pithbench.report.export.data import json_rows, render_report
from pithbench.report.export.files import write_report
from pithbench.report.views.brief import brief
from pithbench.runs.store.run import Run, load
from pithbench.storage.files import Json


class Report(Findings):
    @property
    def rows(self) -> list[Json]:
        """The rows of the JSON export."""
        return json_rows(self)

    def render(
        self, format: str = "text", *, tables: Sequence[str] = (), columns: Sequence[str] = ()
    ) -> str:
        """The report as text, markdown, csv, json or latex; or those `tables` and `columns`."""
        return render_report(self, format, tables, columns)

    def write(
        self,
        format: str,
        out: str | Path,
        *,
        tables: Sequence[str] = (),
        columns: Sequence[str] = (),
        split: bool = False,
    ) -> list[Path]:
        """Write any format of `pithbench report` to `out`, and return the files.

        With `split`, `out` is a folder, which gets a file for each table.
        """
        return write_report(self, format, Path(out), tables, columns, split)

    def brief(self) -> str:
        """What `pithbench run` prints: the answer and the main figures, on one screen."""
        return brief(self)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def summarize(
    *runs: Run | str | Path,
    by: str | None = None,
    where: tags.Where | None = None,
    resample: str | None = None,
    margin: float = stats.MARGIN,
) -> Report:
    """Figures for `runs`. Extractors from several runs share a table where the corpus is the same.

    `where` keeps only the pages with those tags; `by` adds a section for each value of a tag.
    Both take `site` as a tag. With few sites the figures are about those sites: `resample="sites"`
    asks about others, and `"pages"` ignores sites. A loss surely under `margin` is level.
    """
    opened = [run if isinstance(run, Run) else load(run) for run in runs]
    return Report(**vars(gather(opened, by, where, resample, margin)))
