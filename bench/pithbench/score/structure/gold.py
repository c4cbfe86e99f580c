"""A page's gold structure: that of its gold Markdown, or else derived from the page itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pithbench.score.blocks import Label
from pithbench.score.derived import ARTICLE_MIN_SHARE
from pithbench.score.locate import GRAM_LETTERS
from pithbench.score.places import REGIONS
from pithbench.score.source import Source
from pithbench.score.structure import tables
from pithbench.score.structure.links import Address
from pithbench.score.structure.reader import HEADINGS, Scope, Standing, read_structure
from pithbench.score.structure.units import Structure, Unit
from pithbench.score.text import letters_of

# A block longer than this that the gold has is not there by chance.
ECHO_MAX_CHARACTERS = 120


def exact_structure(
    markdown: LexborHTMLParser, address: Address, titles: Sequence[str]
) -> Structure:
    if markdown.body is None:
        return Structure()
    first = next(markdown.body.iter(), None)
    opens_with_headline = first and first.tag == "h1" and len(markdown.css("h1")) == 1
    titles = [*titles, *([first.text()] if first and opens_with_headline else [])]
    return _without_headline(read_structure(markdown.body, address, Scope()), titles)


def derived_structure(
    source: Source,
    labels: Sequence[Label | None],
    gold_text: str,
    address: Address,
    titles: Sequence[str],
) -> Structure:
    """The page's own elements whose text is labelled article."""
    if source.tree.body is None:
        return Structure()
    scope = _Article(source, labels, gold_text)
    return _without_headline(read_structure(source.tree.body, address, scope), titles)


def page_titles(source: Source, labels: Sequence[Label | None]) -> list[str]:
    """What may be the headline: the title, a heading that makes up half of it, an early `h1`."""
    title = source.tree.css_first("title")
    titles = [title.text()] if title else []
    title_letters = letters_of("".join(titles))
    prose = (
        index
        for index, (block, label) in enumerate(zip(source.blocks, labels, strict=False))
        if label == "article" and len(block.text) > ECHO_MAX_CHARACTERS and block.place != "heading"
    )
    story = next(prose, len(source.blocks))
    tops = source.tree.css("h1")
    first_in_article = next(
        (top for top in tops if "article" in labels[(s := source.span(top)).start : s.stop]), None
    )
    for heading in source.tree.css(HEADINGS):
        start = source.span(heading).start
        if heading.tag == "h1" and (len(tops) == 1 or heading == first_in_article):
            if len(tops) == 1 or start <= story:
                titles.append(heading.text())
        elif start <= story and (letters := letters_of(heading.text())) in title_letters:
            titles += [heading.text()] if 2 * len(letters) >= len(title_letters) else []
    return titles


def _without_headline(structure: Structure, titles: Sequence[str]) -> Structure:
    """Many extractors give the headline apart from the text, so it counts neither way."""
    headlines = {letters: title for title in titles if (letters := letters_of(title))}
    for index, unit in enumerate(structure.units):
        if unit.kind == "heading" and (same := [key for key in headlines if key in unit.keys]):
            structure.units[index] = replace(unit, optional=True)
            for letters in same:
                del headlines[letters]
    structure.units += [
        Unit("heading", title, (letters,), optional=True) for letters, title in headlines.items()
    ]
    return structure


class _Article(Scope):
    """The elements of a page that its block labels put in the article."""

    def __init__(self, source: Source, labels: Sequence[Label | None], gold_text: str) -> None:
        self._source, self._labels = source, labels
        lines = list(map(letters_of, gold_text.splitlines()))
        self._gold = "".join(lines)
        self._echoes = set(self._find_echoes(set(lines)))
        sizes = [len(block.text) for block in source.blocks]

        def running_total(*wanted: Label) -> list[int]:
            pairs = zip(sizes, labels, strict=True)
            return [0, *accumulate(size if label in wanted else 0 for size, label in pairs)]

        self._article = running_total("article")
        self._undecided = running_total("undecided")
        self._boilerplate = running_total("boilerplate")

    def covers(self, node: LexborNode) -> bool:
        article, undecided, _ = self._sizes(self._source.span(node))
        return bool(article or undecided) or node.tag == "pre"

    def standing(self, node: LexborNode, unit: Unit) -> Standing:
        span = self._source.span(node)
        if unit.kind == "formula":
            return "content" if self._amid_article(span) else None
        if unit.kind == "list" and (inner := node.css_first("ul, ol")):
            span = range(span.start, max(self._source.span(inner).start, span.start + 1))
        if span.start in self._echoes:
            return "doubtful"
        article, undecided, boilerplate = self._sizes(span)
        if article and article >= ARTICLE_MIN_SHARE * (article + undecided + boilerplate):
            return "content"
        # Line numbers, formulas and hidden words keep a block's own letters from the gold.
        letters = letters_of(unit.text)
        if unit.kind != "link" and len(letters) >= GRAM_LETTERS and letters in self._gold:
            return "content" if article or undecided or unit.kind == "code" else "doubtful"
        return "doubtful" if article or undecided else None

    def is_layout(self, table: LexborNode) -> bool:
        return tables.is_layout(table)

    def is_doubtful(self, table: LexborNode, rows: Sequence[tables.Row]) -> bool:
        return tables.is_doubtful(table, rows)

    def prose(self, body: LexborNode) -> Iterator[str]:
        for node in body.css("code, .math, .arithmatex, math, .katex")[::-1]:
            node.decompose()
        for node in body.css("p, li, td, th, dd, div, blockquote, figcaption"):
            own = node.text(deep=False)
            if ("\\" in own or "$" in own) and self._amid_article(self._source.span(node)):
                yield own

    def _sizes(self, span: range) -> tuple[int, int, int]:
        start, stop = span.start, span.stop
        return (
            self._article[stop] - self._article[start],
            self._undecided[stop] - self._undecided[start],
            self._boilerplate[stop] - self._boilerplate[start],
        )

    def _amid_article(self, span: range) -> bool:
        """Gold text spells formulas in its own way, if at all, so their neighbours decide."""
        if any(self._sizes(span)[:2]):
            return True
        before = range(max(span.start - 2, 0), span.start)
        after = range(span.start, min(span.stop + 2, len(self._labels)))
        return all(any(self._sizes(side)[:2]) for side in (before, after))

    def _find_echoes(self, gold_lines: set[str]) -> Iterator[int]:
        """Blocks that only repeat words of the article, as a menu repeats its headings."""
        blocks = self._source.blocks
        copies = defaultdict(list)
        for index, label in enumerate(self._labels):
            if label == "article":
                copies[blocks[index].text].append(index)
        for text, indexes in copies.items():
            apart = [index for index in indexes if blocks[index].place in REGIONS]
            if apart and len(text) <= ECHO_MAX_CHARACTERS and letters_of(text) not in gold_lines:
                yield from apart
            if len(indexes) > 1:
                indexes.sort(
                    key=lambda i: (blocks[i].place in REGIONS, blocks[i].place != "heading")
                )
                yield from indexes[max(self._gold.count(letters_of(text)), 1) :]
