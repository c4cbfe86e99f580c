"""Hand out the text of one page block by block, and keep the labels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from pithbench_corpora.page import Gold, Page, SentinelBlock
from pithbench_corpora.sentinel import words
from pithbench_corpora.sentinel.words import Dressing

Label = Literal["article", "boilerplate"]

PAGE_URL = "https://example.org/mill"
# Prefixes are q00 to q99. No English word starts like that, and none of them starts another.
MAX_BLOCKS = 100
SHORTEST_TEXT = len("q00") + words.SHORTEST_WORD

# There is no <title>. Extractors that recognise the headline in it move the headline from
# their text to a field of its own, and block recall would count that as a loss.
_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"></head>
<body>
{}
</body>
</html>
"""


class Writer:
    """Each method records one block and returns its inline HTML. Lengths are exact."""

    def __init__(self, dressing: Dressing) -> None:
        self.dressing = dressing
        self.blocks: list[SentinelBlock] = []

    def prose(
        self,
        name: str,
        length: int,
        label: Label = "article",
        *,
        link: int = 0,
        start: int | None = None,
    ) -> str:
        """Sentences, whose last `link` characters are a link.

        Blocks of one length and `start` have the same words, and so the same commas.
        """
        start = self._start if start is None else start
        if not link:
            text = words.prose(length, self._prefix, self.dressing, start)
            return self._record(name, label, [text])[0]
        text = words.prose(length - link - 1, self._prefix, self.dressing, start)
        anchor = words.phrase(link, self._prefix, start)
        self._record(name, label, [text, anchor])
        return f'{text} <a href="/more">{anchor}</a>'

    def phrase(self, name: str, length: int, label: Label = "article") -> str:
        """Words without punctuation."""
        return self.phrases(name, 1, length, label)[0]

    def phrases(self, name: str, count: int, length: int, label: Label = "article") -> list[str]:
        """One block in several parts, such as the links of a menu."""
        parts = [words.phrase(length, self._prefix, self._start + i) for i in range(count)]
        return self._record(name, label, parts)

    def sentences(self, name: str, count: int, length: int) -> list[str]:
        """One article block in several parts of prose, such as the cells of a table."""
        parts = [
            words.prose(length, self._prefix, self.dressing, self._start + i) for i in range(count)
        ]
        return self._record(name, "article", parts)

    @property
    def _prefix(self) -> str:
        return f"q{len(self.blocks):02}"

    @property
    def _start(self) -> int:
        # A stride, so that neighbouring blocks do not repeat each other's sentences.
        return 4 * len(self.blocks)

    def _record(self, name: str, label: Label, parts: Sequence[str]) -> list[str]:
        if len(self.blocks) == MAX_BLOCKS or any(block.name == name for block in self.blocks):
            raise ValueError(f"a page holds up to {MAX_BLOCKS} blocks, with distinct names")
        self.blocks.append(SentinelBlock(name, label, self._prefix, " ".join(parts)))
        return list(parts)


Shape = Callable[[Writer], str]


def build_page(page_id: str, shape: Shape, dressing: Dressing, tags: Mapping[str, str]) -> Page:
    """`shape` returns the content of <body>, and asks for its blocks in reading order."""
    writer = Writer(dressing)
    html = _DOCUMENT.format(shape(writer))
    text = "\n".join(block.text for block in writer.blocks if block.label == "article")
    gold = Gold(text=text, blocks=tuple(writer.blocks))
    return Page(page_id, partial(str, html), PAGE_URL, gold, {**tags, "dressing": dressing})
