"""Refuse a page whose tree would be too large or too deep, before the parser has built it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ..errors import LimitError
from .survey import ATTRIBUTES, FORMATTING_TAGS, Survey

MAX_CHARACTERS = 32_000_000
MAX_DEPTH = 5_000
MAX_ELEMENTS = 500_000
# lexbor writes out and copies nested templates by recursion, which a small stack cannot hold.
MAX_TEMPLATE_DEPTH = 200

# Fewer tags than this parse in well under a second, however they nest.
_ALWAYS_QUICK_TAGS = 15_000
_PROBE_CHARACTERS = 50_000

# The parser reopens each formatting element in every later block until it is closed, but no more
# than three that are alike. One tag can also imply others, as <td> does <tbody> and <tr>.
_MAX_ALIKE = 3
_IMPLIED = {"td": 2, "th": 2, "tr": 1, "col": 1}
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(script|style|textarea|title|xmp)[\s>](?:[^<]++|<(?!/\1))*+(?:</\1)?"
    rf"|<(/?)([a-z][^\s/>]*+)({ATTRIBUTES})",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)
# A reopened element takes more memory the more attributes it has. So it counts as one more element
# for every few attributes, and for every so many characters of its tag.
_ATTRIBUTES_PER_ELEMENT = 3
_CHARACTERS_PER_ELEMENT = 300
_MAX_MEASUREMENTS = 12
_SAMPLE_SIZE = _OVERSHOOT = MAX_ELEMENTS // 10


def check_length(html: str) -> None:
    if len(html) > MAX_CHARACTERS:
        raise LimitError(
            f"the page has {len(html):,} characters, over the limit of {MAX_CHARACTERS:,}; "
            "split it or leave it out"
        )


def parse_within_limits(html: str, survey: Survey) -> LexborHTMLParser:
    may_be_large = survey.tags * _most_elements_per_tag(survey.unclosed) > MAX_ELEMENTS
    if may_be_large:
        _refuse_runaway_growth(html)
    document = _parse_unless_deep(html, survey.tags, survey.end_tags)
    if may_be_large and _count_elements(document) > MAX_ELEMENTS:
        raise _too_many()
    if survey.templates > MAX_TEMPLATE_DEPTH and document.tags("template"):
        _refuse_nested_templates(html)
    return document


def parse_trusted(html: str) -> LexborHTMLParser:
    """Parse without checks, as suits markup written from a tree that passed them."""
    try:
        data = html.encode()
    except UnicodeEncodeError:
        # Lone surrogates become U+FFFD, which has the same length.
        data = html.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    # With events on, lexbor copies options into <selectedcontent>, in quadratic time.
    return LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)


def too_deep() -> LimitError:
    return LimitError(
        f"the page nests elements more than {MAX_DEPTH:,} deep; close its tags or leave it out"
    )


def _too_many() -> LimitError:
    return LimitError(
        f"the page's tree would pass the limit of {MAX_ELEMENTS:,} elements; close any "
        "formatting tags such as <font> that it leaves open, split it, or leave it out"
    )


def _refuse_nested_templates(html: str) -> None:
    depth = 0
    for _, closing, name, _ in _TOKEN.findall(html):
        if name.lower() == "template":
            depth = max(0, depth - 1) if closing else depth + 1
        if depth > MAX_TEMPLATE_DEPTH:
            raise LimitError(
                f"the page nests <template> elements more than {MAX_TEMPLATE_DEPTH} deep; "
                "close its tags or leave it out"
            )


def _most_elements_per_tag(unclosed: dict[str, int]) -> int:
    reopened = sum(_weight(tag) * min(count, _MAX_ALIKE) for tag, count in unclosed.items())
    # A tag also adds its own element, those that it implies, and one reopened <a>.
    return reopened + 1 + max(_IMPLIED.values()) + 1


def _weight(tag: str) -> int:
    return 1 + tag.count(" ") // _ATTRIBUTES_PER_ELEMENT + len(tag) // _CHARACTERS_PER_ELEMENT


def _refuse_runaway_growth(html: str) -> None:
    """Estimate the tree's size tag by tag. Whenever the estimate passes the limit, parse the page
    up to that tag and count its elements, since the estimate can be too high.
    """
    size = reopened = measurements = 0
    sample: tuple[int, int, int] | None = None
    for tags, (end, own, copies, weight) in enumerate(_growth_by_tag(html)):
        size, reopened = size + own + copies, reopened + copies
        if sample is None and reopened > _SAMPLE_SIZE:
            sample = end, tags, reopened
        if size <= MAX_ELEMENTS + _OVERSHOOT:
            continue
        if sample is not None and not measurements and _runs_away(html, *sample):
            raise _too_many()
        elements = _elements_in(html[:end], tags)
        size = elements + max(0, elements - tags) * (weight - 1)
        measurements += 1
        if size > MAX_ELEMENTS or measurements > _MAX_MEASUREMENTS:
            raise _too_many()


def _runs_away(html: str, end: int, tags: int, forecast: int) -> bool:
    """Whether the page is far over the limit, judged without building a tree that large.

    The first `end` characters were estimated to reopen `forecast` elements. The true count there
    corrects the estimate for the whole page.
    """
    copies = _elements_in(html[:end], tags) - tags
    totals = accumulate(copies for _, _, copies, _ in _growth_by_tag(html))
    return copies > forecast / 4 and any(
        total * copies / forecast > 2 * MAX_ELEMENTS for total in totals
    )


def _growth_by_tag(html: str) -> Iterator[tuple[int, int, int, int]]:
    """For each tag: its position, the elements that it adds, the most that the parser reopens for
    it, and how many elements each of those counts as.
    """
    unclosed: defaultdict[str, list[str]] = defaultdict(list)
    alike: Counter[str] = Counter()
    count = weight = 0
    outer_cells = []
    for token in _TOKEN.finditer(html):
        _, closing, name, attributes = token.groups("")
        name = name.lower()
        if name in FORMATTING_TAGS and not closing:
            tag = name + attributes
            if alike[tag] < _MAX_ALIKE:
                unclosed[name].append(tag)
                alike[tag] += 1
                count, weight = count + 1, weight + _weight(tag)
        elif closing and unclosed.get(name):
            alike[tag := unclosed[name].pop()] -= 1
            count, weight = count - 1, weight - _weight(tag)
        elif name == "table" and not closing:
            outer_cells.append((unclosed, alike, count, weight))
        elif name in ("td", "th") and not closing and outer_cells:
            # Formatting from outside is not reopened in a cell, nor a cell's own after it.
            unclosed, alike, count, weight = defaultdict(list), Counter(), 0, 0
        elif name == "table" and outer_cells:
            unclosed, alike, count, weight = outer_cells.pop()
        own = name in ("p", "br") if closing else 1 + _IMPLIED.get(name, 0)
        yield token.start(), own, weight, weight // count if count else 1


def _elements_in(html: str, tags: int) -> int:
    return _count_elements(_parse_unless_deep(html, tags, html.count("</")))


def _count_elements(document: LexborHTMLParser) -> int:
    return 0 if document.root is None else sum(1 for _ in document.root.traverse())


def _parse_unless_deep(html: str, tags: int, end_tags: int) -> LexborHTMLParser:
    """Find extreme nesting before the whole page is parsed, which takes time in depth squared.

    Short pieces are parsed alone, and the depths at which they end are added up. The sum can be
    too high, so it only tells when to measure the page so far.
    """
    depth = 0
    ends = range(_PROBE_CHARACTERS, len(html), _PROBE_CHARACTERS)
    # Parsing takes at most the number of tags times the depth, which only start tags add to.
    is_quick = tags * (tags - end_tags) <= _ALWAYS_QUICK_TAGS**2
    for end in () if is_quick else ends:
        depth += _depth_at_end(html[end - _PROBE_CHARACTERS : end])
        if depth > 2 * MAX_DEPTH:
            depth = _depth_at_end(html[:end])
            if depth > MAX_DEPTH:
                raise too_deep()
    return parse_trusted(html)


def _depth_at_end(html: str) -> int:
    # Nesting inside a <template> is as slow to parse, but is not among its children: use <div>.
    node = parse_trusted(html.replace("<template", "<div").replace("</template", "</div")).body
    depth = 0
    while node is not None and (node := node.last_child) is not None:
        depth += 1
    return depth
