"""Score models on pages that they never saw, from their real output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

import pithbench_pith
import pithbench_readability
from pithbench import stats
from pithbench.runs.observer import SILENT, Observer
from pithbench.score import METRICS, word_f1
from pithbench.score.labels import gold_text
from pithbench.training.examples import Example
from pithbench.training.fit import fit
from pithbench.training.groups import deal, group_numbers
from pithbench.workers.processes import OverLimit, ordered_map
from pithbench_corpora import Page
from pithbench_pith import Model
from pithbench_pith.arrays import Array
from pithbench_pith.folds import Folds

METRIC = METRICS["word-f1"]
PLUS = "readability-plus"
# Features and settings were chosen without these pages, so no model that scores them may have
# seen even their sites.
KEPT_ASIDE = ("split", "kept-aside")


@dataclass(frozen=True)
class FoldPlan:
    """Which model scores each page, and which pages each model must not be trained on."""

    answers: Array
    """For each page, the number of its model."""
    barred: Sequence[Array]
    """For each model, the pages that it may not see."""
    groups: Array
    by_site: bool
    sites: Array
    """Each page's site, or "" for none."""

    def resampled(self, pages: Sequence[int]) -> stats.Groups:
        """For `stats`: whole sites where those were held out."""
        at = list(pages)
        return self.groups[at] if self.by_site else stats.WithinSites(self.sites[at])


def split(examples: Sequence[Example], folds: int, seed: int) -> FoldPlan | None:
    """By site, or within each site if they are few. None if all pages are copies of one."""
    sites = np.array([one.page.site or "" for one in examples])
    by_site = len(set(sites.tolist()) - {""}) >= stats.FEW_SITES
    groups = group_numbers(examples, by_site=by_site)
    fold = deal(groups, folds, seed, None if by_site else sites)
    if not fold.any():
        return None
    barred = [fold == number for number in range(fold.max() + 1)]
    is_aside = np.array([KEPT_ASIDE in one.page.tags.items() for one in examples])
    whole_sites = group_numbers(examples)
    of_their_sites = np.isin(whole_sites, whole_sites[is_aside])
    if is_aside.any() and not of_their_sites.all():
        fold = np.where(is_aside, len(barred), fold)
        barred.append(of_their_sites)
    return FoldPlan(fold, barred, groups, by_site, sites)


def fit_folds(
    examples: Sequence[Example], plan: FoldPlan, base: Model | None, seed: int, observer: Observer
) -> Folds:
    models = []
    for barred in plan.barred:
        models.append(fit([examples[at] for at in np.flatnonzero(~barred).tolist()], base, seed))
        observer.advance()
    seen = set(base.origin.pages if base else ())
    pages = {
        one.digest: number
        for one, number in zip(examples, plan.answers.tolist(), strict=True)
        if one.digest not in seen
    }
    corpora = dict.fromkeys(one.corpus for one in examples if plan.by_site)
    return Folds(
        models, pages, [name for name in corpora if not base or name not in base.origin.corpora]
    )


def page_scores(
    pages: Sequence[Page],
    rivals: Mapping[str, Sequence[Model] | Model | None],
    answers: Sequence[int],
    jobs: int,
    observer: Observer = SILENT,
) -> dict[str, Array]:
    """Each rival's word-f1 on each page. A rival is a model, a model for each fold, or the rules.

    A page past the limits scores 0.
    """
    observer.begin("scoring held-out pages", len(pages))
    rows = []
    for result in ordered_map(
        partial(_scores, list(rivals.values())), zip(pages, answers, strict=True), jobs
    ):
        rows.append([0.0] * len(rivals) if isinstance(result, OverLimit) else result)
        observer.advance()
    return dict(zip(rivals, np.array(rows).T, strict=True))


def terms(scores: Array) -> Array:
    """As `stats` takes them for a mean over pages."""
    return np.column_stack([scores, np.ones(len(scores))])


def _scores(
    rivals: Sequence[Sequence[Model] | Model | None], item: tuple[Page, int]
) -> list[float]:
    page, fold = item
    html, gold = page.read(), gold_text(page.gold) or ""
    scores = []
    for rival in rivals:
        if rival is None:
            article = pithbench_readability.parse(html, page.url, repairs="all")
        else:
            model = rival if isinstance(rival, Model) else rival[fold]
            article = pithbench_pith.parse(html, page.url, model=model)
        scores.append(word_f1(gold, article.text_content if article else ""))
    return scores
