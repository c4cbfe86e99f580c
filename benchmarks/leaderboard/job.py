"""Where a rebuild keeps its runs and writes its pages, and how much of it is run."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pithbench
from pithbench.cli.progress import progress_bar
from pithbench.leaderboard.published import ARCHIVE

CHECKOUT = Path(__file__).resolve().parents[2]
RESULTS = CHECKOUT / "results"
# In the checkout, and not in the installed copy of the package.
PUBLISHED = CHECKOUT / "bench" / "pithbench" / "leaderboard" / ARCHIVE.name


@dataclass(frozen=True)
class Job:
    """A trial takes only so many `pages` of each corpus, or `only` some extractors."""

    runs: Path
    results: Path = RESULTS
    pages: int | None = None
    only: Sequence[str] = ()

    @property
    def archive(self) -> Path:
        return PUBLISHED if self.results == RESULTS else self.results / PUBLISHED.name

    def chosen(self, specs: Iterable[str]) -> list[str]:
        return list(self.only or specs)

    def measure(
        self, name: str, corpora: Sequence[str], specs: Mapping[str, str], **options: Any
    ) -> pithbench.Run:
        """Continue the run of that name, or redo what is out of date. `specs` gives rows' names."""
        options = {"repeat": 1} | options | ({"sample": self.pages} if self.pages else {})
        with progress_bar() as observer:
            return pithbench.run(
                corpora,
                list(specs),
                out=self.runs / name,
                names=specs,
                observer=observer,
                renew=True,
                **options,
            )

    def write_page(self, name: str, title: str, *parts: str) -> None:
        self.results.mkdir(parents=True, exist_ok=True)
        text = "\n\n".join(part.strip() for part in (f"# {title}", *parts) if part)
        (self.results / f"{name}.md").write_text(text + "\n", "utf-8")

    def plot_folder(self, name: str) -> Path:
        shutil.rmtree(folder := self.results / "plots" / name, ignore_errors=True)
        return folder

    def pictures(self, paths: Iterable[Path]) -> str:
        return "\n\n".join(f"![{p.stem}]({p.relative_to(self.results).as_posix()})" for p in paths)


def made_by(part: str) -> str:
    return f"Made by `python -m benchmarks.leaderboard {part}`."
