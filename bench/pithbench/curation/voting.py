"""A page's draft gold: the blocks that more than half of the extractors keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pithbench.score import label_page, rendered_text, text_digest
from pithbench_corpora import Gold, UnreadablePage


class Output(NamedTuple):
    text: str
    is_markdown: bool = False


@dataclass(frozen=True)
class Draft:
    """`disputed` has the share of the votes for each block that only some kept, by its digest."""

    text: str
    disputed: Mapping[str, float]


def draft_page(job: tuple[str, Sequence[Output]]) -> Draft:
    """Of a page and its outputs. Raises UnreadablePage past the parser's limits."""
    html, outputs = job
    labellings = [_kept_lines(html, output) for output in outputs]
    shares = [
        (votes[0][0], sum(kept for _, kept in votes) / len(votes))
        for votes in zip(*labellings, strict=True)
    ]
    return Draft(
        text="".join(f"{line}\n\n" for line, share in shares if share > 0.5),
        disputed={text_digest(line): round(share, 2) for line, share in shares if 0 < share < 1},
    )


def _kept_lines(html: str, output: Output) -> list[tuple[str, bool]]:
    """Taken as gold, an output labels the source blocks that it kept. Each line is one."""
    text = rendered_text(output.text) if output.is_markdown else output.text
    labels = label_page(Gold(text=text), html)
    if labels.problem:
        raise UnreadablePage(labels.problem)
    return [
        (line, block.label == "article")
        for block in labels.blocks
        for line in block.text.split("\n")
    ]
