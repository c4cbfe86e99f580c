"""Which blocks a gold text or a draft is made of.

A block is chosen only if the text has all its words, or saving would add words unseen. What is
left of the text is kept beside the blocks.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pithbench.labelling.outline import Block
from pithbench.score.align.assign import Span, align
from pithbench.score.places import REGIONS
from pithbench.score.text import letters_of

_LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True)
class Kept:
    """Blocks by index. An extra is a text that no block has, and the block that it follows."""

    blocks: list[int] = field(default_factory=list)
    extras: list[tuple[int, str]] = field(default_factory=list)


def select(blocks: Sequence[Block], text: str) -> Kept:
    spans = _spans(blocks, text)
    signs = defaultdict(list)  # The blocks without words, such as ✓ or }, by their text.
    for index, block in enumerate(blocks):
        if not letters_of(block.text):
            signs[_dense(block.text)].append(index)
    chosen, extras = {span.block for span in spans}, []
    ends = Span(0, 0, -1), Span(len(text), len(text), len(blocks))
    for before, after in pairwise([ends[0], *spans, ends[1]]):
        last = after.block - 1 if spans and before is ends[0] else before.block
        for line in _LINE.finditer(text, before.stop, after.start):
            equal = signs.get(_dense(line[0]), [])
            if (at := bisect(equal, before.block)) < bisect(equal, after.block):
                chosen.add(last := equal.pop(at))
            elif not any(_goes_with(line, span, blocks) for span in {before, after} - {*ends}):
                extras.append((last, line[0]))
    return Kept(sorted(chosen), sorted(extras, key=lambda extra: extra[0]))


def _goes_with(line: re.Match[str], span: Span, blocks: Sequence[Block]) -> bool:
    """Whether it is a bullet on the block's line, or a sign of its own such as a closing brace."""
    between = line.string[min(line.end(), span.stop) : max(line.start(), span.start)]
    is_own = "\n" not in between or _dense(line[0]) in _dense(blocks[span.block].text)
    return is_own and not letters_of(line[0])


def _spans(blocks: Sequence[Block], text: str) -> list[Span]:
    spellings = [(at, each) for at, block in enumerate(blocks) for each in _spellings(block)]
    in_body = [all(s.place not in REGIONS for s in blocks[at].sources) for at, _ in spellings]
    found = align([each for _, each in spellings], text, in_body, whole=True).spans
    spans = {spellings[span.block][0]: span for span in found}
    return sorted(span._replace(block=block) for block, span in spans.items())


def _spellings(block: Block) -> Iterator[str]:
    """As it is saved, and as the page and a draft have it: with line numbers, without TeX."""
    texts = [block.text, " ".join(source.text for source in block.sources)]
    return iter({letters: text for text in texts if (letters := letters_of(text))}.values())


def _dense(text: str) -> str:
    return "".join(text.split())
