"""A page's gold structure: that of its gold Markdown, or else derived from the page itself."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from pithbench.score.blocks import Label
from pithbench.score.source import Source
from pithbench.score.structure.article import ECHO_MAX_CHARACTERS, Article
from pithbench.score.structure.links import Address
from pithbench.score.structure.reader import HEADINGS, read_structure
from pithbench.score.structure.scope import Scope
from pithbench.score.structure.units import Structure, Unit
from pithbench.score.text import letters_of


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
    scope = Article(source, source.tree.body, labels, gold_text)
    return _without_headline(read_structure(source.tree.body, address, scope), titles)


def page_titles(source: Source, labels: Sequence[Label | None]) -> list[str]:
    """What may be the headline: the title, a heading that makes up half of it, an early `h1`."""
    titles, title_letters = [source.title], letters_of(source.title)
    prose = (
        index
        for index, (block, label) in enumerate(zip(source.blocks, labels, strict=False))
        if label == "article" and len(block.text) > ECHO_MAX_CHARACTERS and block.place != "heading"
    )
    story = next(prose, len(source.blocks))
    headings = [(node, *source.span(node)) for node in source.tree.css(HEADINGS)]
    tops = [(node, start, stop) for node, start, stop in headings if node.tag == "h1"]
    early = [
        node for node, start, stop in tops if start <= story and "article" in labels[start:stop]
    ]
    titles += [node.text() for node in ([tops[0][0]] if len(tops) == 1 else early[:1])]
    for node, start, _ in headings:
        if start <= story and 2 * len(text := node.text()) >= len(title_letters):
            letters = letters_of(text)
            if letters in title_letters and 2 * len(letters) >= len(title_letters):
                titles.append(text)
    return titles


def _without_headline(structure: Structure, titles: Sequence[str]) -> Structure:
    """Many extractors give the headline apart from the text, so it counts neither way."""
    headlines = {letters: title for title in titles if (letters := letters_of(title))}
    for index, unit in enumerate(structure.units):
        if unit.kind == "heading" and (same := [key for key in headlines if key in unit.keys]):
            structure.units[index] = unit._replace(optional=True)
            for letters in same:
                del headlines[letters]
    structure.units += [
        Unit("heading", title, (letters,), optional=True) for letters, title in headlines.items()
    ]
    return structure
