"""The corpora that come with the package."""

from collections.abc import Iterator
from pathlib import Path

from pithbench_corpora.own.ids import Ids
from pithbench_corpora.own.tables import PageTable
from pithbench_corpora.page import Page, Skipped

FOLDER = Path(__file__).parent / "fixtures"


def load_fixtures(folder: Path) -> Iterator[Page]:
    from pithbench_corpora.sentinel import fixture_pages

    return fixture_pages()


def load_cases(folder: Path, name: str) -> Iterator[Page | Skipped]:
    return PageTable(folder / name / "cases.jsonl", folder / name, {}).scan(Ids().claim)
