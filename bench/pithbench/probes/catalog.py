"""The probes. To add one, write a shape in `pithbench_corpora.sentinel` and an entry here."""

from collections.abc import Iterable, Mapping
from functools import partial

from pithbench.probes import outcomes, predictor, robustness
from pithbench.probes.experiments import (
    CorpusExperiment,
    Experiment,
    Grid,
    Probe,
    Setting,
    Sweep,
    SweepOutcome,
)
from pithbench.probes.tables import blocks_table, sameness_table
from pithbench_corpora.sentinel import realistic, stress
from pithbench_corpora.sentinel.pack import SHAPES
from pithbench_corpora.sentinel.writer import Shape

PROMO = "p.teaser-block"
# Deep enough that a subtree's score hardly reaches an ancestor that it shares with another.
APART = 3
_PACK = SHAPES["realistic"] | SHAPES["stress"]


def _from_pack(*names: str) -> dict[str, Shape]:
    return {name: _PACK[name] for name in names}


def _pages(name: str, title: str, *pages: str, focus: str = "body") -> Grid:
    return Grid(name, title, _from_pack(*pages), blocks_table, focus=focus)


def _line_sweep(name: str, title: str, full_stop: bool, step: int) -> Sweep:
    shape = partial(stress.promo_beside, full_stop=full_stop)
    lengths = range(12, 151, step)
    label = "characters in the line"
    return Sweep(name, title, shape, "length", lengths, outcomes.LEAK, label, focus=PROMO)


def _thresholds(name: str, title: str, furniture: bool) -> Grid:
    pages: dict[str, Shape] = {
        f"body-{length}": partial(stress.one_paragraph, length=length, furniture=furniture)
        for length in (120, 300, 450, 700, 1100, 1500)
    }
    settings = [Setting("char_threshold", threshold) for threshold in (200, 500, 1000)]
    return Grid(name, title, pages, sameness_table, settings, focus="p")


def _twins(name: str, title: str, prose_footer: bool) -> Grid:
    pages: dict[str, Shape] = {
        page: partial(realistic.plain_article, semantic=semantic, prose_footer=prose_footer)
        for page, semantic in (("semantic-tags", True), ("neutral-divs", False))
    }
    return Grid(name, title, pages, blocks_table)


def _ties(name: str, title: str, depth: int) -> Grid:
    pages: dict[str, Shape] = {
        f"{story} {'after' if rival_first else 'before'} {rival}": partial(
            stress.rivals, story_tag=story, rival_tag=rival, rival_first=rival_first, depth=depth
        )
        for story, rival in (("div", "div"), ("article", "div"))
        for rival_first in (False, True)
    }
    return Grid(name, title, pages, blocks_table)


def _rival_sweep(story_tag: str) -> Sweep:
    return Sweep(
        f"rival-of-{story_tag}",
        f"A story in <{story_tag}>, then a rival in <div>, each in {APART} wrappers",
        partial(stress.rivals, story_tag=story_tag, depth=APART),
        "rival_length",
        range(30, 1231, 100),
        outcomes.WINNER,
        "characters in each rival paragraph (story: 400)",
    )


def _lead_sweep(name: str, title: str, picture: bool) -> Sweep:
    shape = partial(stress.split_lead, picture=picture)
    counts = (1, 2, 4, 8, 16, 32)
    return Sweep(name, title, shape, "body", counts, outcomes.LEAD, "paragraphs in the body")


def _table_sweep(name: str, title: str, depth: int) -> Sweep:
    shape = partial(stress.prose_before_table, depth=depth)
    counts = (1, 2, 4, 8, 16, 32)
    return Sweep(name, title, shape, "rows", counts, outcomes.PROSE, "rows in the table")


def _depth_sweep(name: str, title: str, shape: Shape, outcome: SweepOutcome) -> Sweep:
    return Sweep(name, title, shape, "depth", range(7), outcome, "wrappers around each part")


PROBES: Mapping[str, Probe] = {
    "furniture": Probe(
        "Which furniture of an ordinary page leaks?",
        [_pages("furniture", "Ordinary pages", "news-site", "blog-post", "documentation")],
    ),
    "link-density": Probe(
        "How many links does a promo beside the article need to be dropped?",
        [
            _pages(
                "promo",
                "A promo beside the article, at link densities 0.143 and 0.278",
                "promo-links-14",
                "promo-links-28",
                focus=PROMO,
            ),
            Sweep(
                "link-density",
                "A promo of 200 characters beside the article",
                partial(stress.promo_beside, length=200),
                "link",
                range(5, 186, 12),
                outcomes.LEAK,
                "link density of the promo",
                axis="link_density",
                focus=PROMO,
            ),
        ],
    ),
    "short-line": Probe(
        "When does a short line without links leak?",
        [
            _pages(
                "line",
                "A line beside the article: 60 characters with a full stop, 59 without",
                "line-with-stop",
                "line-no-stop",
                focus=PROMO,
            ),
            _line_sweep("line-no-stop", "A line without a full stop", full_stop=False, step=23),
            # Try every length: bisection misses a change that lies between two equal outcomes.
            _line_sweep("line-with-stop", "A line with a full stop", full_stop=True, step=1),
        ],
    ),
    "char-threshold": Probe(
        "Does char_threshold (200, 500, 1000) change what a short article gives?",
        [
            _thresholds("threshold-bare", "Bodies of 120 to 1,500 characters", furniture=False),
            _thresholds("threshold-furnished", "The same with a menu and sidebar", furniture=True),
        ],
    ),
    "no-article": Probe(
        "What comes back from a page that has no article?",
        [_pages("no-article", "A navigation bar and a four-word blurb", "no-article")],
    ),
    "semantic-tags": Probe(
        "Does an article need semantic tags?",
        [
            _twins("tags-links", "One page in two kinds of tag, with a footer of links", False),
            _twins("tags-prose", "The same with a sentence in the footer", True),
        ],
    ),
    "mixed-content": Probe(
        "Is content other than paragraphs kept?",
        [_pages("mixed", "A table, code, a caption and short lines", "mixed-content")],
    ),
    "predictor": Probe(
        "When does the is-probably-readerable predictor disagree with extraction?",
        [
            Grid(
                "refused",
                "Articles that a predictor may refuse",
                _from_pack("list-only", "short-paragraphs", "body-408"),
                blocks_table,
                [Setting(), Setting("min_content_length", 40), Setting("min_score", 1)],
            ),
            Sweep(
                "predictor-one",
                "The predictor on one paragraph",
                stress.one_paragraph,
                "length",
                range(50, 1551, 100),
                outcomes.VERDICT,
                "characters in the paragraph",
                focus="p",
            ),
            Sweep(
                "predictor-ten",
                "The predictor on ten paragraphs",
                stress.short_paragraphs,
                "length",
                range(30, 331, 50),
                outcomes.VERDICT,
                "characters in each paragraph",
                focus="p",
            ),
            CorpusExperiment("predictor", predictor.tables, needs_predictor=True),
        ],
    ),
    "malformed": Probe(
        "Does broken markup change the result?",
        [_pages("twins", "A clean page and its malformed twin", "well-formed", "malformed")],
    ),
    "determinism": Probe(
        "Does a page always give the same bytes?",
        [
            Grid(
                "repeats",
                "The fixtures, in three fresh processes with different hash seeds",
                _PACK,
                sameness_table,
                [Setting(hash_seed=seed) for seed in (1, 2, 3)],
            )
        ],
    ),
    "rivals": Probe(
        "Which of two dense subtrees wins, and do semantic tags break a tie?",
        [
            _ties("tie-siblings", "A story before or after an equal rival, as siblings", 0),
            _ties("tie-apart", f"The same, each in {APART} wrappers", APART),
            _rival_sweep("article"),
            _rival_sweep("div"),
        ],
    ),
    "lost-lead": Probe(
        "When is the lead paragraph lost?",
        [
            _depth_sweep(
                "lead-depth",
                "A lead and six paragraphs, in separate wrappers",
                stress.split_lead,
                outcomes.LEAD,
            ),
            _lead_sweep("lead-body", "The lead and the body in two wrappers each", picture=False),
            _lead_sweep(
                "lead-picture", "Two wrappers each, and a picture by the body", picture=True
            ),
        ],
    ),
    "prose-before-table": Probe(
        "When is the prose before a table lost?",
        [
            _depth_sweep(
                "table-depth",
                "Prose and a table of eight rows, in separate wrappers",
                partial(stress.prose_before_table, rows=8),
                outcomes.PROSE,
            ),
            _table_sweep("table-bare", "Prose directly before a table", 0),
            _table_sweep("table-nested", "The prose and the table in two wrappers each", 2),
        ],
    ),
    "nesting": Probe(
        "How deep can an article lie?",
        [
            Sweep(
                "nesting",
                "An article inside nested divs",
                stress.deeply_nested,
                "depth",
                (1, 3, 10, 30, 100, 300, 1000, 2000),
                outcomes.ARTICLE,
                "divs around the article",
                logarithmic=True,
            )
        ],
    ),
    "robustness": Probe(
        "Does a rewrite that leaves the gold true change the output?",
        [CorpusExperiment("robustness", robustness.tables, robustness.corpora)],
    ),
}


def experiments_of(probes: Iterable[str]) -> list[Experiment]:
    return [experiment for name in probes for experiment in PROBES[name].experiments]
