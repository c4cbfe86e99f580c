"""What pith gains from 10, 30 and 100 pages of a kind that its base model never saw.

python -m benchmarks.pith_learning [--small] [--jobs N]
"""

import argparse
from collections.abc import Sequence

import numpy as np

from pithbench import stats
from pithbench.tables import cells
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench.training.examples import Example, read_examples
from pithbench.training.fit import fit
from pithbench.training.groups import deal, group_numbers
from pithbench.training.held_out import METRIC, PLUS, page_scores, terms
from pithbench_corpora import open_corpus
from pithbench_pith import Model
from pithbench_pith.model_file import shipped_model

SIZES = (10, 30, 100)
FOLDS = 10
SEED = 0
LANGUAGE = "Russian"
BASE = "the base model"
SMALL_STRIDE = 8


def curve(title: str, examples: Sequence[Example], base: Model, note: str, jobs: int) -> Table:
    """Each fold is scored by models trained on pages drawn at random from the other folds."""
    groups = group_numbers(examples)
    folds = deal(groups, FOLDS, SEED)
    rng = np.random.default_rng(SEED)
    pools = [rng.permutation(np.flatnonzero(folds != fold)) for fold in range(folds.max() + 1)]
    fewest = min(map(len, pools))
    names = {n: f"trained on {n if fewest >= n else f'{fewest} to {n}'} pages" for n in SIZES}
    scores = {name: np.zeros(len(examples)) for name in (PLUS, BASE, *names.values())}
    for fold, pool in enumerate(pools):
        rivals: dict[str, Model | None] = {PLUS: None, BASE: base}
        for size, name in names.items():
            rivals[name] = fit([examples[at] for at in pool[:size]], base, SEED)
        pages = [examples[at].page for at in np.flatnonzero(folds == fold).tolist()]
        for name, values in page_scores(pages, rivals, [0] * len(pages), jobs).items():
            scores[name][folds == fold] = values
    rows: list[Sequence[Cell]] = []
    for name, values in scores.items():
        gain = stats.paired(METRIC, terms(scores[BASE]), terms(values), groups)
        against = (None, None) if name == BASE else (cells.change(gain), cells.p_value(gain.p))
        rows.append((name, cells.measure(stats.estimate(METRIC, terms(values), groups)), *against))
    method = (
        f"{len(examples)} pages of {len(set(groups.tolist()))} sites, in {len(pools)} folds: "
        "no model saw a site that it is scored on. Intervals are 95%, over sites."
    )
    return Table(title, ("extractor", METRIC.name, "against the base", "p"), rows, [method, note])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="use a few pages, as a check")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    stride, jobs = SMALL_STRIDE if arguments.small else 1, arguments.jobs

    pages = {name: list(open_corpus(name).pages())[::stride] for name in ("wcxb", "aeb")}
    examples = read_examples(pages, jobs)
    groups = group_numbers(examples)
    is_forum = np.array([one.page.tags.get("type") == "forum" for one in examples])
    others = [examples[at] for at in np.flatnonzero(~np.isin(groups, groups[is_forum]))]
    forums = curve(
        "Forum pages of wcxb",
        [examples[at] for at in np.flatnonzero(is_forum)],
        fit(others, None, SEED),
        f"The base was trained on the {len(others):,} pages of wcxb and aeb whose sites have no "
        "forum page. readability-plus, whose choice is a feature, was developed on these forums.",
        jobs,
    )
    news = [page for page in open_corpus("daniel").pages() if page.tags["language"] == LANGUAGE]
    language = curve(
        f"{LANGUAGE} pages of daniel",
        read_examples({"daniel": news[::stride]}, jobs, base=shipped_model()),
        shipped_model(),
        "The base is the shipped model, which scores lowest on this language.",
        jobs,
    )
    print(render([forums, language], "markdown"), end="")


if __name__ == "__main__":
    main()
