"""A page as a browser would parse it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from pithbench.markup.spans import scan
from pithbench_corpora import UnreadablePage

# Parsing takes time in the square of the depth. Browsers stop nesting at 512.
MAX_DEPTH = 10_000
# Fewer tags than this parse in well under a second, however they nest.
_QUICK_TAGS = 15_000
# A parser copies each unclosed <b> or <font> into every later paragraph, so a small page can
# make a tree of millions. This many copies take about 70 MB.
MAX_COPIES = 300_000

_FORMATTING = "b, big, code, em, font, i, nobr, s, small, strike, strong, tt, u"
_FORMATTING_TAG = re.compile(rf"<(/?)({_FORMATTING.replace(', ', '|')})[\s>/]", re.IGNORECASE)
_STRIDE = 4096

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol option p pre section select summary table td textarea th tr ul""".split()  # noqa: SIM905
)


def parse_page(html: str, what: str = "page", all_closed: bool = False) -> LexborHTMLParser:
    """Raises UnreadablePage for a tree past the limits, before the whole of it is built.

    `all_closed` promises that no end tag is missing, which saves a search.
    """
    copies = () if all_closed else _where_copies_may_abound(html)
    for end in chain(copies, _where_nesting_may_be_deep(html)):
        tree = _parse_start(html, end)
        if _depth(tree) > MAX_DEPTH:
            raise UnreadablePage(f"the {what} nests elements more than {MAX_DEPTH:,} deep")
        if len(tree.css(_FORMATTING)) - len(_FORMATTING_TAG.findall(html, 0, end)) > MAX_COPIES:
            raise UnreadablePage(
                f"the {what} leaves so many formatting tags unclosed that a parser would copy "
                f"them over {MAX_COPIES:,} times"
            )
    return _parse(html)


# The source gives only upper bounds on copies and depth. These two functions yield the positions
# at which a bound is high enough that the page must be parsed that far and measured.


def _where_copies_may_abound(html: str) -> Iterator[int]:
    unclosed: Counter[str] = Counter()
    bound = now_open = 0
    suspect = 3 * MAX_COPIES
    for end in range(_STRIDE, len(html) + _STRIDE, _STRIDE):
        most_open = now_open
        for closing, name in _FORMATTING_TAG.findall(html, end - _STRIDE, end):
            step = -bool(unclosed[name.lower()]) if closing else 1
            unclosed[name.lower()] += step
            now_open += step
            most_open = max(most_open, now_open)
        bound += most_open * html.count("<", end - _STRIDE, end)
        if bound > suspect or (end >= len(html) and bound > MAX_COPIES):
            yield end
            suspect = bound + max(bound // 2, 3 * MAX_COPIES)


def _where_nesting_may_be_deep(html: str) -> Iterator[int]:
    suspect = MAX_DEPTH
    for node in scan(html) if html.count("<") > _QUICK_TAGS else ():
        if node.depth > suspect:
            yield node.start
            suspect *= 2


def _depth(tree: LexborHTMLParser) -> int:
    """The depth of the last element, which is the one that the parser has open."""
    depth, last = 0, tree.root
    while last is not None:
        depth, last = depth + 1, last.last_child
    return depth


def _parse_start(html: str, end: int) -> LexborHTMLParser:
    """The content of a template is outside the tree, where it would not be measured."""
    return _parse(html[:end].replace("<template", "<div"))


def _parse(html: str) -> LexborHTMLParser:
    # With events on, lexbor copies options into <selectedcontent>, in quadratic time.
    return LexborHTMLParser(html.encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
