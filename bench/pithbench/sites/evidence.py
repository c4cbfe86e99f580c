"""What inference needs of a page: its elements, its lines of text, and who keeps each line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborNode

from pithbench.markup.document import BLOCK_TAGS, parse_page
from pithbench.score.align.assign import align
from pithbench.score.text import collapsed, text_digest, tokens
from pithbench.score.walking import walk
from pithbench.sites.selectors import names_of
from pithbench_rules import Rule, find_content

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]


class Element(NamedTuple):
    """It holds the page's text nodes from `start` to `stop`. `parent` is an index, or -1."""

    tag: str
    names: tuple[str, ...]
    parent: int
    start: int
    stop: int


@dataclass(frozen=True)
class Evidence:
    """The arrays have an entry for each text node that has words.

    A line is the text between two block-level tags or line breaks. `gold` and each row of `votes`
    give the share of the node's line that the gold or an output has.
    """

    elements: Sequence[Element]
    words: Floats
    lines: NDArray[np.int64]  # A digest of the node's line.
    linked: Floats  # The share of the line's words that are in links.
    gold: Floats | None
    votes: Floats
    signs: frozenset[str] = frozenset()  # Selectors of links such as the ¶ after a heading.


def read_evidence(html: str, gold_text: str | None = None, outputs: Sequence[str] = ()) -> Evidence:
    """`outputs` are the extractors' texts. Raises UnreadablePage past the parser's limits."""
    body = parse_page(html).body
    elements: list[Element] = []
    opened, lines, nodes = [-1], [list[str]()], list[tuple[int, int, bool]]()
    links, signs = 0, set[str]()
    for node, is_end in walk(body):
        tag = node.tag or ""
        if node.is_text_node:
            lines[-1].append(text := node.text_content or "")
            if not text.isspace() and (count := len(tokens(text))):
                nodes.append((len(lines) - 1, count, links > 0))
            continue
        if (tag in BLOCK_TAGS or tag == "br") and lines[-1]:
            lines.append([])
        if tag == "a" and "href" in node.attributes:
            links += -1 if is_end else 1
        if is_end:
            at = opened.pop()
            elements[at] = elements[at]._replace(stop=len(nodes))
            if tag == "a" and elements[at].start == len(nodes) and _is_sign(node):
                signs.update(tag + name for name in elements[at].names if name.startswith("."))
        else:
            elements.append(Element(tag, names_of(node.attributes), opened[-1], len(nodes), 0))
            opened.append(len(elements) - 1)

    line_of, words, in_link = np.array(nodes, dtype=np.intp).reshape(-1, 3).T
    worded, line_of = np.unique(line_of, return_inverse=True)
    texts = [collapsed("".join(lines[at])) for at in worded.tolist()]
    linked = np.bincount(line_of, words * in_link) / np.bincount(line_of, words)
    # Where a menu repeats a heading, the text belongs to the heading.
    favoured = (linked < 1).tolist()
    votes = np.array([align(texts, text, favoured).shares for text in outputs])
    gold = None if gold_text is None else np.array(align(texts, gold_text, favoured).shares)
    digests = np.array([int(text_digest(text)[:15], 16) for text in texts], dtype=np.int64)
    return Evidence(
        elements,
        words.astype(float),
        digests[line_of],
        linked[line_of],
        None if gold is None else gold[line_of],
        votes.reshape(len(outputs), len(texts))[:, line_of],
        frozenset(signs),
    )


def kept_blocks(rules: Sequence[Rule], html: str) -> list[bool] | None:
    """For each of the page's source blocks, whether the rules keep most of it.

    None if no rule matches. Raises UnreadablePage past the parser's limits.
    """
    tree = parse_page(html)
    if not (content := find_content(rules, tree)):
        return None
    kept = {node.mem_id for node in content.nodes()}
    blocks, inside, total = [], 0, 0
    for node, _ in walk(tree.body):
        if node.is_text_node:
            size = len("".join((node.text_content or "").split()))
            inside, total = inside + size * (node.mem_id in kept), total + size
        elif node.tag in BLOCK_TAGS and total:
            blocks.append(2 * inside > total)
            inside = total = 0
    return blocks


def _is_sign(link: LexborNode) -> bool:
    return link.attrs.sget("href").startswith("#") and len(link.text().strip()) == 1
