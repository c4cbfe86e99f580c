"""Guards that keep the search on the fault that it started from.

The same text can go missing for another reason on a smaller page. No extractor need say why it
dropped a text, so two guards go by what it does: with the rest of the page, and once the markup
around the text is taken away. The port can name its rule, which makes a third.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from pithbench.markup.spans import Node, parse
from pithbench.score.text import letters_of
from pithbench.shrink import cuts
from pithbench.shrink.condition import Extract, Extraction
from pithbench_adapters import parse_spec
from pithbench_adapters.catalog import adapters
from pithbench_readability import explain

# A shorter block can be found in an output by chance.
_MIN_LETTERS = 20
_MOST_MENDS = 2
_MOST_TRIED = 40
_PLAIN_TAGS = frozenset({"html", "body", "div", "p", "li", "tr", "td", "th", "tbody"})


def same_fates(
    blocks: Sequence[str], answers: Sequence[Extraction]
) -> Callable[[Iterable[str], Sequence[Extraction]], bool]:
    """A test that each block left on a smaller page is still kept, or still dropped."""
    page, outputs = "".join(blocks), [letters_of(answer.text) for answer in answers]

    @cache
    def fate(block: str) -> list[bool] | None:
        is_telling = len(block) >= _MIN_LETTERS and page.count(block) == 1
        return [block in output for output in outputs] if is_telling else None

    def test(left: Iterable[str], now: Sequence[Extraction]) -> bool:
        new = [letters_of(answer.text) for answer in now]
        return all(fate(block) in (None, [block in each for each in new]) for block in left)

    return test


def port_rules(specs: Sequence[str], text: str, url: str | None, html: str) -> list[str | None]:
    """For each SPEC of this very port, the rule that decides on the block with `text`."""
    rules = []
    for spec in map(parse_spec, specs):
        adapter = adapters().get(spec.name)
        if adapter and adapter.driver == "port" and not spec.version:
            blocks = explain(html, url, **{**adapter.options, **spec.options}).blocks
            rules.append(next((one.rule for one in blocks if text in letters_of(one.text)), None))
    return rules


@dataclass(frozen=True)
class Mend:
    """An edit of the elements around a text: one attribute goes, or one tag becomes `div`.

    With neither, all attributes go and all tags are renamed.
    """

    attribute: str | None = None
    tag: str | None = None

    def applied(self, html: str, around: Sequence[Node]) -> str:
        edits, is_all = [], self == Mend()
        for node in around:
            for match in cuts.attributes_of(html, node):
                if is_all or match[0].strip() == self.attribute:
                    edits.append((*match.span(), ""))
            if node.tag == self.tag or (is_all and node.tag not in _PLAIN_TAGS):
                edits.append((node.start + 1, node.start + 1 + len(node.tag), "div"))
                edits.append((node.inner_end, node.end, "</div>"))
        for start, end, new in sorted(edits, reverse=True):
            html = html[:start] + new + html[end:]
        return html


def same_mends(
    html: str, text: str, kept: Sequence[bool], extract: Extract
) -> Callable[[str], bool]:
    """A test that what brings a dropped `text` back on the whole page does so on a smaller one.

    Where no mend brings it back, none may on the smaller page.
    """

    def outcome(page: str, around: Sequence[Node], mend: Mend) -> list[bool]:
        answers = extract(mend.applied(page, around))
        return [text in letters_of(a.text) for a, was in zip(answers, kept, strict=True) if not was]

    around, expected = _around(html, text), dict[Mend, list[bool]]()
    for mend in list(dict.fromkeys(_mends(html, around)))[:_MOST_TRIED]:
        if len(expected) < _MOST_MENDS and any(found := outcome(html, around, mend)):
            expected[mend] = found
    expected = expected or {Mend(): outcome(html, around, Mend())}

    def test(page: str) -> bool:
        nodes = _around(page, text)
        return all(outcome(page, nodes, mend) == found for mend, found in expected.items())

    return test


def _around(html: str, text: str) -> list[Node]:
    """The elements that hold the text, innermost first."""
    found: dict[Node, None] = {}
    for holder in cuts.holders(html, parse(html), text):
        node = holder.parent
        while node:
            found[node] = None
            node = node.parent
    return list(found)


def _mends(html: str, around: Sequence[Node]) -> Iterator[Mend]:
    for node in around:
        yield from (Mend(attribute=match[0].strip()) for match in cuts.attributes_of(html, node))
        if node.tag not in _PLAIN_TAGS:
            yield Mend(tag=node.tag)
