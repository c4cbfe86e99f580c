"""The extractors' votes: who has one, and a page's draft gold by their majority."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pithbench.runs.store.manifest import CorpusRecord, ExtractorRecord
from pithbench.runs.store.outputs import RawText
from pithbench.runs.store.run import Run
from pithbench.score import text_digest
from pithbench.score.align.assign import align
from pithbench.score.source import read_source
from pithbench_adapters import SUCCESSES

# These keep the whole page, or follow rules that may have come from an earlier vote.
WITHOUT_A_VOTE = ("all-text", "html2text", "markitdown", "rules")


@dataclass(frozen=True)
class Draft:
    """`disputed` has the share of the votes for each block that only some kept, by its digest."""

    text: str
    disputed: Mapping[str, float]


def voters(run: Run) -> list[ExtractorRecord]:
    return [each for each in run.manifest.extractors if each.handshake.name not in WITHOUT_A_VOTE]


def votes(run: Run, corpus: CorpusRecord, pages: Container[str]) -> Iterator[tuple[str, RawText]]:
    """Each voter's output for these pages, with the page's id. A failure is no vote."""
    for voter in voters(run):
        for reply in run.outputs(corpus, voter):
            if reply["id"] in pages and reply["status"] in SUCCESSES:
                yield reply["id"], RawText(reply["text"], voter.handshake.output == "markdown")


def draft_page(job: tuple[str, Sequence[RawText]]) -> Draft:
    """The blocks that most of a page's outputs keep. Raises UnreadablePage past the limits."""
    html, outputs = job
    blocks = [block.text for block in read_source(html).blocks]
    kept = [np.array(align(blocks, output.rendered()).shares) > 0.5 for output in outputs]
    shares = list(zip(blocks, np.mean(kept, axis=0).tolist(), strict=True)) if kept else []
    return Draft(
        text="".join(f"{block}\n\n" for block, share in shares if share > 0.5),
        disputed={text_digest(block): round(share, 2) for block, share in shares if 0 < share < 1},
    )
