"""How far two corpora's gold for the same pages agrees, by blocks and by words."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pithbench import stats
from pithbench.figure import Figure
from pithbench.runs.observer import Observer
from pithbench.score import METRICS, label_page, word_f1
from pithbench.score.blocks import Label
from pithbench.score.labels import gold_text
from pithbench.score.metric import Floats
from pithbench.tables.cells import measure, plural, some
from pithbench.tables.table import Table
from pithbench.workers.cores import cpu_count
from pithbench.workers.processes import Confined, OverLimit, confined_map
from pithbench_corpora import Corpus, Gold, Page

# "undecided" is a block of which the gold holds only a part.
LABELS: tuple[Label, ...] = ("article", "undecided", "boilerplate")


@dataclass(frozen=True)
class PageAgreement:
    """`blocks[a][b]` counts the blocks with label `a` here and `b` there, in `LABELS`' order."""

    id: str
    other_id: str
    word_f1: float
    blocks: list[list[int]]

    @property
    def differing_blocks(self) -> int:
        return int(np.sum(self.blocks) - np.trace(self.blocks))


@dataclass(frozen=True)
class GoldAgreement:
    """`pages` start with the one of least agreement. `left_out` were past the limits."""

    against: str
    word_f1: Figure
    block_agreement: Figure
    block_kappa: Figure
    pages: Sequence[PageAgreement]
    left_out: Sequence[str]


def measure_agreement(
    corpus: Corpus, other: Corpus, twins: Mapping[str, str], observer: Observer
) -> GoldAgreement:
    """`twins` gives, for each page of `corpus` to compare, the id of its copy in `other`."""
    wanted = set(twins.values())
    golds = {page.id: page.gold for page in other.pages() if page.id in wanted}

    def compared(child: Confined, page: Page) -> tuple[Page, PageAgreement | OverLimit]:
        return page, child.call(_compare, (page, twins[page.id], golds[twins[page.id]]))

    observer.begin(f"comparing gold with {other.name}", len(twins))
    pages, sites, left_out = [], [], []
    shared = (page for page in corpus.pages() if page.id in twins)
    for page, found in confined_map(compared, shared, cpu_count()):
        observer.advance()
        if isinstance(found, OverLimit):
            left_out.append(page.id)
        else:
            pages.append(found)
            sites.append(page.site or f"page {page.id}")

    def over_pages(value: Callable[[Floats], Floats], terms: Sequence[object]) -> Figure:
        metric = replace(METRICS["word-f1"], value=value)
        return stats.estimate(metric, np.array(terms, dtype=float), np.array(sites))

    blocks = [np.ravel(page.blocks) for page in pages]
    # Intervals are kept between 0 and 1, and kappa lies between -1 and 1.
    halved = over_pages(lambda sums: (_kappa(sums) + 1) / 2, blocks)
    low, high = (end if end is None else 2 * end - 1 for end in (halved.low, halved.high))
    return GoldAgreement(
        against=other.name,
        word_f1=over_pages(
            lambda sums: sums[..., 0] / sums[..., 1], [[p.word_f1, 1] for p in pages]
        ),
        block_agreement=over_pages(_share_alike, blocks),
        block_kappa=Figure(2 * halved.value - 1, low, high),
        pages=sorted(pages, key=lambda page: (page.word_f1, -page.differing_blocks)),
        left_out=left_out,
    )


def agreement_tables(agreement: GoldAgreement, most: int | None) -> list[Table]:
    pages, other = agreement.pages, agreement.against
    differing = [page for page in pages if page.word_f1 < 1 or page.differing_blocks]
    blocks = int(sum(np.sum(page.blocks) for page in pages))
    alike = blocks - sum(page.differing_blocks for page in pages)
    notes = [f"The two agree wholly on {len(pages) - len(differing)} of these pages."]
    if agreement.left_out:
        notes.append(f"Left out, as past the limits: {some(agreement.left_out, most)}.")
    summary = Table(
        f"Agreement with the gold of {other}, on {plural(len(pages), 'page')}",
        ["measure", "value (95% interval)", "meaning"],
        [
            ["word-f1", measure(agreement.word_f1), "Words in common, as a mean over pages"],
            ["block-agreement", measure(agreement.block_agreement), f"{alike} of {blocks} blocks"],
            ["block-kappa", measure(agreement.block_kappa), "1 is full agreement, 0 is chance"],
        ],
        notes,
    )
    worst = Table(
        "Pages on which they agree least",
        ["page", f"in {other}", "word-f1", "blocks that differ"],
        [[p.id, p.other_id, p.word_f1, p.differing_blocks] for p in differing[:most]],
    )
    return [summary, worst] if differing else [summary]


def _compare(pair: tuple[Page, str, Gold]) -> PageAgreement:
    page, other_id, other_gold = pair
    html, texts = page.read(), [gold_text(gold) or "" for gold in (page.gold, other_gold)]
    judges = [label_page(Gold(text=text), html).judge for text in texts]
    labels = Counter(zip(*(judge.source_labels() for judge in judges if judge), strict=True))
    blocks = [[labels[here, there] for there in LABELS] for here in LABELS]
    return PageAgreement(page.id, other_id, word_f1(*texts), blocks)


def _square(sums: Floats) -> Floats:
    return sums.reshape(*sums.shape[:-1], len(LABELS), len(LABELS))


def _share_alike(sums: Floats) -> Floats:
    alike, total = np.trace(_square(sums), axis1=-2, axis2=-1), sums.sum(axis=-1)
    return np.where(total > 0, alike / np.maximum(total, 1), 1.0)


def _kappa(sums: Floats) -> Floats:
    """Cohen's kappa. Where both use only one and the same label, they agree in full."""
    shares = _square(sums / np.maximum(sums.sum(axis=-1, keepdims=True), 1))
    room = 1 - (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
    return 1 - (1 - _share_alike(sums)) / np.where(room > 0, room, 1)
