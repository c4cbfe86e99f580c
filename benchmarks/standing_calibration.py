"""How often standings are wrong, by simulation, and on samples of a real run.

python -m benchmarks.standing_calibration [--trials N] [RUN]

A trial is wrong if any row that truly loses more than the margin is called level, or if any row
that is truly the best is called behind.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np
import typer

import pithbench
from pithbench import stats
from pithbench.report.compute.columns import page_sites
from pithbench.score import METRICS
from pithbench.score.metric import Floats
from pithbench.stats.groups import Numbers
from pithbench.tables.table import Cell, Table, cell_text
from pithbench.tables.terminal import text_table

Rng = np.random.Generator
# Scores by extractor and page, and each extractor's true score.
Trial = tuple[Floats, Floats]
Case = Callable[[Rng, Numbers, int], Trial]

SITES = (2, 5, 10, 50, 300)
EXTRACTORS = (2, 5, 20)
JUST_OVER = stats.MARGIN * 1.05
CLEAR_LOSS = 0.15
LARGE_SITE = 15


def unequal_sites(rng: Rng, sites: int, mean_pages: float) -> Numbers:
    """Each page's site. A few sites are large, and with a low mean most have one page."""
    sizes = rng.lognormal(0, 1, sites)
    pages = 1 + rng.multinomial(round(sites * (mean_pages - 1)), sizes / sizes.sum())
    return np.repeat(np.arange(sites), pages)


def _by_site(rng: Rng, sites: Numbers, rows: int, spread: float) -> Floats:
    """Effects of the sites. With few, the question is about them, so they cancel out."""
    effects: Floats = rng.normal(0, spread, (rows, sites.max() + 1))[:, sites]
    if sites.max() + 1 < stats.FEW_SITES:
        effects -= effects.mean(axis=1, keepdims=True)
    return effects


def _noisy(losses: Callable[[int], Floats], spread: float) -> Case:
    def trial(rng: Rng, sites: Numbers, rows: int) -> Trial:
        truth = 0.8 - losses(rows)
        shared = _by_site(rng, sites, 1, 0.05) + rng.normal(0, 0.03, len(sites))
        own = _by_site(rng, sites, rows, spread) + rng.normal(0, spread, (rows, len(sites)))
        return truth[:, None] + shared + own, truth

    return trial


def _rare_failures(hard_pages: float, first_loses: float) -> Case:
    """Each row but the first gives nothing on rare pages, and so loses just over the margin.

    On a share `hard_pages`, all do badly. On every page the first is worse by `first_loses`, so
    where that is positive it seems the worst until the others' failures show.
    """

    def trial(rng: Rng, sites: Numbers, rows: int) -> Trial:
        usual = np.where(rng.random(len(sites)) < hard_pages, rng.random(len(sites)), 0.95)
        mean = hard_pages * 0.5 + (1 - hard_pages) * 0.95
        rates = np.r_[0, np.full(rows - 1, JUST_OVER / mean)]
        factors = np.r_[1 - first_loses / mean, np.ones(rows - 1)]
        scores = usual * (rng.random((rows, len(sites))) >= rates[:, None]) * factors[:, None]
        return scores, mean * (1 - rates) * factors

    return trial


def _equal_failures(rng: Rng, sites: Numbers, rows: int) -> Trial:
    return np.where(rng.random((rows, len(sites))) < 0.05, 0, 0.95), np.full(rows, 0.95 * 0.95)


def _others_lose(loss: float) -> Callable[[int], Floats]:
    return lambda rows: np.r_[0, np.full(rows - 1, loss)]


CASES: dict[str, Case] = {
    "all equal": _noisy(np.zeros, 0.05),
    "just over the margin": _noisy(_others_lose(JUST_OVER), 0.01),
    "just over, noisy": _noisy(_others_lose(JUST_OVER), 0.05),
    "identical rows": _noisy(np.zeros, 0),
    "a clear loss": _noisy(_others_lose(CLEAR_LOSS), 0.05),
    "a tiny loss": _noisy(_others_lose(0.002), 0.005),
    "all equal, with rare failures": _equal_failures,
    "rare failures": _rare_failures(0.1, -0.001),
    "rare failures of the seeming best": _rare_failures(0.1, 0.019),
    "rare failures, no hard page": _rare_failures(0, -0.001),
}


@dataclass
class Tally:
    """Trials with a wrong level and with a wrong behind; rows that lose, and those decided."""

    trials: int = 0
    wrong_level: int = 0
    wrong_behind: int = 0
    losing: int = 0
    decided: int = 0

    def add(self, scores: Floats, truth: Floats, groups: stats.Groups, least: float = 0) -> None:
        """`least` is the loss above which a row should be decided."""
        terms = [np.column_stack([row, np.ones(len(row))]) for row in scores]
        found = np.array([p.standing for p in stats.standings(METRICS["word-f1"], terms, groups)])
        losses = truth.max() - truth
        self.trials += 1
        self.wrong_level += (found[losses > stats.MARGIN] == "level").any()
        self.wrong_behind += (found[losses == 0] == "behind").any()
        self.losing += (losses > least).sum()
        self.decided += np.isin(found[losses > least], ("level", "behind")).sum()

    @property
    def rates(self) -> list[float]:
        decided = self.decided / self.losing if self.losing else np.nan
        return [self.wrong_level / self.trials, self.wrong_behind / self.trials, decided]


def simulate(case: Case, sites: int, mean_pages: float, rows: int, trials: int) -> Tally:
    rng, tally = np.random.default_rng([sites, rows]), Tally()
    for _ in range(trials):
        of_page = unequal_sites(rng, sites, mean_pages)
        tally.add(*case(rng, of_page, rows), stats.grouping(of_page))
    return tally


def simulated_rows(trials: int) -> Iterator[list[Cell]]:
    """For each case and number of sites, the rates over all sizes and numbers of extractors."""
    for (name, case), sites in product(CASES.items(), SITES):
        sizes = (1, 3, 10, 40) if sites < stats.FEW_SITES else (1, 3, 10)
        settings = product(sizes, EXTRACTORS)
        rates = np.array([simulate(case, sites, *each, trials).rates for each in settings])
        wrong, decided = rates[:, :2], rates[-len(EXTRACTORS) :, 2].mean()
        row: list[Cell] = [name, sites, *wrong.mean(axis=0).tolist(), wrong.max(), decided]
        print(*map(cell_text, row), file=sys.stderr, flush=True)
        yield row


def real_rows(run: str, trials: int) -> Iterator[list[Cell]]:
    """A run's pages stand for all pages. Each trial draws from them."""
    section = pithbench.summarize(run).sections[0]
    scores = np.array([row.page_scores for row in section.rows])
    sites = page_sites(section.pages)
    assert sites is not None
    pages = {site: np.flatnonzero(sites == site) for site in np.unique(sites)}
    large = [site for site, own in pages.items() if len(own) >= LARGE_SITE]
    rng = np.random.default_rng(0)
    for count, each in [*product((3, 5, 10), (3, 10, 30)), (20, 0), (50, 0)]:
        tally = Tally()
        for _ in range(trials):
            if each:
                chosen = [pages[site] for site in rng.choice(large, count, replace=False)]
                truth = np.mean([scores[:, own].mean(axis=1) for own in chosen], axis=0)
                drawn = [rng.choice(own, each) for own in chosen]
            else:
                truth = scores.mean(axis=1)
                drawn = [pages[site] for site in rng.choice(list(pages), count)]
            groups = stats.grouping(np.repeat(np.arange(count), list(map(len, drawn))))
            tally.add(scores[:, np.concatenate(drawn)], truth, groups, CLEAR_LOSS)
        yield [count, each or "all", *tally.rates]


def main(run: Annotated[str | None, typer.Argument()] = None, trials: int = 100) -> None:
    """With RUN, a run of daniel is sampled in place of simulating."""
    wrong = ["wrongly level", "wrongly behind"]
    if run:
        columns = ["sites", "pages a site", *wrong, f"decided, of losses over {CLEAR_LOSS}"]
        rows = real_rows(run, trials)
    else:
        columns = ["case", "sites", *wrong, "worst setting", "decided, with most pages"]
        rows = simulated_rows(trials)
    print(text_table(Table(f"{trials} trials of each setting", columns, list(rows)), 100))


if __name__ == "__main__":
    typer.run(main)
