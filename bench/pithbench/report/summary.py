"""A report: the findings of one or more runs, which it renders and writes."""

from pathlib import Path

from pithbench import tags
from pithbench.report.compute.model import Findings
from pithbench.report.compute.sections import gather
from pithbench.report.export.data import json_rows, render_report
from pithbench.report.export.files import write_report
from pithbench.runs.files import Json
from pithbench.runs.store import Run, load


class Report(Findings):
    @property
    def rows(self) -> list[Json]:
        """The rows of the JSON export."""
        return json_rows(self)

    def render(self, format: str = "text") -> str:
        """The report as text, markdown, csv, json or latex."""
        return render_report(self, format)

    def write(self, format: str, out: str | Path) -> list[Path]:
        """Write any format of `pithbench report` to `out`, and return the files."""
        return write_report(self, format, Path(out))

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def summarize(
    *runs: Run | str | Path, by: str | None = None, where: tags.Where | None = None
) -> Report:
    """Figures for `runs`. Extractors from several runs share a table where the corpus is the same.

    `where` keeps only the pages with those tags; `by` adds a section for each value of a tag.
    """
    return Report(**vars(gather([r if isinstance(r, Run) else load(r) for r in runs], by, where)))
