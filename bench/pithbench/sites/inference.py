"""Infer a host's rules from its gold, the extractors' votes, and what repeats across its pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pithbench.sites.evidence import Evidence, Floats, Indexes
from pithbench.sites.search import Target, best_selectors, kept_by
from pithbench.sites.templates import find_templates, named_boxes
from pithbench_rules import Rule

# More pages of one host add little.
SAMPLE_PAGES = 40
# What a selector must add to the pages' mean F1. Gold is worth following more closely than a guess.
GOLD_PRICE = 0.001
GUESS_PRICE = 0.003
# Beside the pages with gold, all others together have this weight. So votes settle only what the
# gold leaves open, such as a box that no labelled page has.
GUESS_WEIGHT = 0.2
# A line that this share of the other pages have too belongs to the template.
REPEATED_SHARE = 0.2
# Extractors often lose a note or a table amid the text that they keep. There, the page's own prose
# is given this share of the votes at least, and a vote against it has little weight.
DOUBT = 0.5
AGAINST_AMID = 0.3
AGAINST_BESIDE = 0.8
# Without votes, this share of them is assumed for text that is not a link.
ASSUMED_VOTES = 0.5
# A subheading above content counts as this many words, or no selector would be spent on it.
HEADING_WORDS = 5
SUBHEADING_TAGS = frozenset({"h2", "h3", "h4", "h5", "h6"})


def infer_rules(pages: Sequence[Evidence], voters: Sequence[str] = ()) -> tuple[Rule, ...]:
    """Unconfirmed rules for one host's pages: one for each template, in the order to try them.

    `voters` is recorded in each rule that votes had a say in.
    """
    rules = []
    later = dict(enumerate(pages))
    for members in find_templates(pages):
        own = [later.pop(at) for at in members]
        has_gold = any(page.gold is not None for page in own)
        has_votes = any(page.gold is None and len(page.votes) for page in own)
        keep, drop = best_selectors(list(_targets(own)), GOLD_PRICE if has_gold else GUESS_PRICE)
        if keep:
            rule = Rule(keep, drop, confirmed=False, voters=tuple(voters) if has_votes else ())
            when = _condition(rule, own, list(later.values()))
            rules.append(replace(rule, when=when, drop=(*drop, *_signs(own))))
    return tuple(rules)


def fit(rules: Sequence[Rule], page: Evidence) -> float | None:
    """How far inferred rules agree with what is known of a page, from 0 to 1.

    That is its gold, or else its votes, or else only that content has few links. None if no rule
    matches.
    """
    for rule in rules:
        kept = kept_by(rule, page)
        if kept.any() and (not rule.when or rule.when in named_boxes(page)):
            return next(_targets([page])).f1(kept)
    return None


def _targets(pages: Sequence[Evidence]) -> Iterator[Target]:
    labelled = sum(page.gold is not None for page in pages)
    every_line = np.concatenate([np.unique(page.lines) for page in pages])
    lines, holders = np.unique(every_line, return_counts=True)
    for page in pages:
        if page.gold is not None:
            yield Target(page, page.words * page.gold, page.words * (1 - page.gold), 1 / labelled)
        else:
            votes = (
                page.votes.mean(axis=0) if len(page.votes) else ASSUMED_VOTES * (1 - page.linked)
            )
            held_by = holders[np.searchsorted(lines, page.lines)]
            copies = _copies(held_by, page.words * votes)
            others = np.maximum(held_by - copies, 0)
            repeated = np.minimum(others / max(REPEATED_SHARE * (len(pages) - 1), 1), 1)
            wanted, unwanted = _guess(votes, repeated, is_own=(others == 0) * (1 - page.linked))
            weight = GUESS_WEIGHT / (len(pages) - labelled) / copies
            opens = _opens_content(page, wanted) & (votes > 0)
            for_keeping = np.where(opens, page.words.clip(HEADING_WORDS), page.words * wanted)
            yield Target(page, for_keeping, page.words * unwanted * ~opens, weight)


def _opens_content(page: Evidence, wanted: Floats) -> NDArray[np.bool_]:
    """The text nodes of the subheadings that stand just above wanted text."""
    opens = np.zeros(len(wanted), bool)
    for tag, _, _, start, stop in reversed(page.elements):
        if tag in SUBHEADING_TAGS and start < stop < len(wanted):
            opens[start:stop] = opens[stop] or wanted[stop] >= DOUBT
    return opens & (page.linked < 1)


def _copies(held_by: Indexes, content: Floats) -> int:
    """How many pages have nine tenths of this one's content. A crawl often has a page twice."""
    rarer = np.cumsum(np.bincount(held_by, content, minlength=1))
    return max(int(np.searchsorted(rarer, 0.1 * rarer[-1])), 1)


def _guess(votes: Floats, repeated: Floats, is_own: Floats) -> tuple[Floats, Floats]:
    """What speaks for each text node, and what against. `is_own` marks this page's own prose."""
    unique_votes = votes * (1 - repeated)
    likely = unique_votes >= DOUBT
    amid = np.maximum.accumulate(likely) & np.maximum.accumulate(likely[::-1])[::-1]
    # Amid the content, what repeats is a heading such as "Parameters".
    wanted = np.where(amid, votes, unique_votes)
    unwanted = (1 - wanted) * (1 - is_own * (1 - np.where(amid, AGAINST_AMID, AGAINST_BESIDE)))
    return np.maximum(wanted, DOUBT * is_own * amid), unwanted


def _condition(rule: Rule, own: Sequence[Evidence], later: Sequence[Evidence]) -> str:
    """The box that a page must have, where `keep` could also select something on another template.

    The best is the one that fits the content most closely.
    """
    is_specific = len(rule.keep) == 1 and any(mark in rule.keep[0] for mark in ".#[")
    rivals = [page for page in later if kept_by(rule, page).any()]
    if not rivals and (is_specific or rule.keep in (("main",), ("article",))):
        return ""
    matched = [page for page in own if kept_by(rule, page).any()]
    boxes = named_boxes(matched[0])
    shared = set(boxes).intersection(*map(named_boxes, matched))
    shared.difference_update(*map(named_boxes, rivals))
    page = matched[0]
    kept = np.concatenate([[0], np.cumsum(page.words * kept_by(rule, page))])
    every = np.concatenate([[0], np.cumsum(page.words)])
    closeness: dict[str, float] = {}
    for tag, names, _, start, stop in page.elements:
        f1 = 2 * (kept[stop] - kept[start]) / (every[stop] - every[start] + kept[-1])
        for box in shared.intersection(tag + name for name in names):
            closeness[box] = max(closeness.get(box, -1), f1 - 0.1 * boxes[box])
    return max(sorted(closeness), key=closeness.__getitem__, default="")


def _signs(pages: Sequence[Evidence]) -> list[str]:
    """A selector of the ¶ after headings. It holds no word, so the search does not see it."""
    signs = Counter(sign for page in pages for sign in sorted(page.signs))
    worded = {
        element.tag + name
        for page in pages
        for element in page.elements
        if element.stop > element.start
        for name in element.names
    }
    return [sign for sign, _ in signs.most_common() if sign not in worded][:1]
