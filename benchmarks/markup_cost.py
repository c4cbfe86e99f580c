"""Whether the same content scores the same as Markdown and as text. Prints Markdown.

python benchmarks/markup_cost.py [--limit PAGES] [--out FOLDER]    # needs wcxb
"""

import argparse
import tempfile
from pathlib import Path

import pithbench
from pithbench.score import METRICS
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table

OWN, OWN_MARKDOWN = "trafilatura", "trafilatura,output_format=markdown"
# It gives HTML, so its text and its Markdown are made of exactly the same content.
CONVERTED = "readability-lxml"
TOLERANCE = 0.005

Figures = dict[str, float]


def figures(run: pithbench.Run) -> dict[str, Figures]:
    return {
        row["extractor"]: {name: figure["value"] for name, figure in row["metrics"].items()}
        for row in pithbench.summarize(run).rows
    }


def table(title: str, text: Figures, markdown: Figures, note: str) -> Table:
    gaps = {name: markdown[name] - text[name] for name in METRICS if name in text}
    rows: list[list[Cell]] = [
        [name, f"{text[name]:.4f}", f"{markdown[name]:.4f}", f"{gap:+.4f}"]
        for name, gap in gaps.items()
    ]
    beyond = [name for name, gap in gaps.items() if abs(gap) > TOLERANCE]
    verdict = f"More than {TOLERANCE} apart: {', '.join(beyond) or 'none'}."
    return Table(title, ["metric", "as text", "as Markdown", "difference"], rows, [note, verdict])


def main(out: Path, limit: int | None, jobs: int | None) -> None:
    def run(name: str, specs: list[str], markdown: bool = False) -> pithbench.Run:
        return pithbench.run(
            "wcxb",
            specs,
            out=out / name,
            repeat=1,
            limit=limit,
            jobs=jobs,
            output="markdown" if markdown else "text",
        )

    text_run = run("text", [OWN, OWN_MARKDOWN, CONVERTED])
    text, markdown = figures(text_run), figures(run("markdown", [CONVERTED], markdown=True))
    pages = f"{text_run.manifest.corpora[0].pages:,} pages of wcxb"
    tables = [
        table(
            f"{CONVERTED} in a text run and in a Markdown run, {pages}",
            text[CONVERTED],
            markdown[CONVERTED],
            "One HTML through the two shared converters; the Markdown has links and images.",
        ),
        table(
            f"{OWN} and {OWN_MARKDOWN} in one text run, {pages}",
            text[OWN],
            text[OWN_MARKDOWN],
            "On some pages trafilatura chooses other content when it keeps formatting.",
        ),
    ]
    print(render(tables, "markdown"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="keep the runs here, and continue them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.out or Path(scratch), arguments.limit, arguments.jobs)
