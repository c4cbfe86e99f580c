"""Apply rules to a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from pithbench_rules.rules import Rule, Rules

UNREAD_TAGS = frozenset(["script", "style", "template", "iframe", "noembed", "noframes", "head"])
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol option p pre section select summary table td textarea th tr ul""".split()  # noqa: SIM905
)
# These mean nothing outside their parent, so a kept one gets a parent of its own.
_WRAPPERS = {"tr": "table", "tbody": "table", "thead": "table", "dt": "dl", "dd": "dl"}


@dataclass(frozen=True)
class Content:
    """What a rule selects on a page.

    `kept` are the outermost kept elements in the page's order, and `dropped` has the `mem_id` of
    each element that `drop` selects. `text` has an empty line between blocks.
    """

    rule: Rule
    kept: Sequence[LexborNode]
    dropped: frozenset[int]
    text: str

    def nodes(self) -> Iterator[LexborNode]:
        """Every element and text node of the content, in the page's order."""
        return (node for node, is_end in _walk(self.kept, self.dropped) if not is_end)

    def html(self) -> str:
        """The content's markup. This removes the dropped elements from the page's tree."""
        for node in [node for node in self.nodes() if node.is_element_node]:
            for child in [child for child in node.iter() if child.mem_id in self.dropped]:
                child.remove(recursive=False)
        parts = []
        for wrapper, nodes in groupby(self.kept, _wrapper):
            markup = "".join(map(_markup, nodes))
            parts.append(f"<{wrapper}>{markup}</{wrapper}>" if wrapper else markup)
        return "\n".join(parts)


def extract(rules: Rules, html: str, url: str | None) -> Content | None:
    """The main content of the page at `url`, or None if no rule matches it."""
    # With events on, lexbor copies options into <selectedcontent>, in quadratic time.
    tree = LexborHTMLParser(html.encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
    return find_content(rules.of_page(url), tree)


def find_content(rules: Iterable[Rule], tree: LexborHTMLParser) -> Content | None:
    """By the first rule that matches, which means that it leaves some letter or digit."""
    for rule in rules:
        if rule.when and not tree.css(rule.when):
            continue
        dropped = frozenset(node.mem_id for each in rule.drop for node in tree.css(each))
        kept = _outermost(tree, [node for each in rule.keep for node in tree.css(each)], dropped)
        text = "\n\n".join(filter(None, _blocks(kept, dropped)))
        if any(map(str.isalnum, text)):
            return Content(rule, kept, dropped, text)
    return None


def _outermost(
    tree: LexborHTMLParser, selected: Sequence[LexborNode], dropped: frozenset[int]
) -> list[LexborNode]:
    """Those that are neither inside another, nor inside something dropped or unread."""
    chosen, on_the_way = {node.mem_id for node in selected}, set[int]()
    for start in selected:
        node: LexborNode | None = start
        while node is not None and node.mem_id not in on_the_way:
            on_the_way.add(node.mem_id)
            node = node.parent
    found, pending = [], [tree.root] if tree.root else []
    while pending:
        node = pending.pop()
        if node.mem_id not in on_the_way or node.mem_id in dropped or node.tag in UNREAD_TAGS:
            continue
        if node.mem_id in chosen:
            found.append(node)
        else:
            pending += reversed(list(node.iter()))
    return found


def _walk(kept: Sequence[LexborNode], dropped: frozenset[int]) -> Iterator[tuple[LexborNode, bool]]:
    """Each node as it starts, and each element again, with True, as it ends.

    A dropped element only ends, since a dropped block still parts the words around it.
    """
    pending = [(node, False) for node in reversed(kept)]
    while pending:
        node, is_end = pending.pop()
        is_end = is_end or node.mem_id in dropped
        yield node, is_end
        if not is_end and node.is_element_node and node.tag not in UNREAD_TAGS:
            pending.append((node, True))
            pending += [(child, False) for child in reversed(list(node.iter(include_text=True)))]


def _blocks(kept: Sequence[LexborNode], dropped: frozenset[int]) -> Iterator[str]:
    """The text between block-level boundaries. Only a listing keeps its spaces and line ends."""
    for top in kept:
        lines: list[list[str]] = [[]]
        listings = 0
        for node, is_end in _walk([top], dropped):
            if node.is_text_node:
                lines[-1].append(node.text_content or "")
            elif node.tag == "br" and is_end:
                lines.append([])
            elif node.tag in BLOCK_TAGS:
                yield _joined(lines, verbatim=listings > 0)
                lines = [[]]
                if node.tag == "pre" and node.mem_id not in dropped:
                    listings += -1 if is_end else 1
        yield _joined(lines, verbatim=False)


def _joined(lines: Sequence[Sequence[str]], verbatim: bool) -> str:
    if verbatim:
        return "\n".join(map("".join, lines)).lstrip("\n").rstrip()
    return "\n".join(filter(None, (" ".join("".join(line).split()) for line in lines)))


def _wrapper(node: LexborNode) -> str | None:
    if node.tag == "li":
        return "ol" if node.parent and node.parent.tag == "ol" else "ul"
    return _WRAPPERS.get(node.tag or "")


def _markup(node: LexborNode) -> str:
    if node.tag == "html":
        return "".join(_markup(child) for child in node.iter() if child.tag == "body")
    if node.tag in ("body", "td", "th", "caption"):
        return f"<div>{node.inner_html}</div>"
    stands_alone = node.tag in BLOCK_TAGS or node.tag in _WRAPPERS
    return (node.html or "") if stands_alone else f"<div>{node.html}</div>"
