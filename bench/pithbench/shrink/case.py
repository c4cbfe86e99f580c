"""Add a shrunk page, with its gold, to a corpus of regression cases."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.plan.selection import slug
from pithbench.score import KINDS, SourceBlock, label_page, source_blocks
from pithbench.score.text import letters_of
from pithbench.shrink.cuts import covering
from pithbench.shrink.session import Shrunk
from pithbench.storage.files import json_line
from pithbench.storage.writing import write_output
from pithbench_corpora import Page, open_corpus
from pithbench_corpora.files import open_text

INDEX_NAME = "cases.jsonl"
ID_LENGTH = 24
NO_VERDICT = "a case must know what is right; give a page with gold, or quote the text at fault"


def case_index(corpus: Path) -> Path:
    """`corpus` is a folder or a JSON Lines file, and need not exist yet."""
    if corpus.suffix.lower() == ".jsonl":
        return corpus
    if corpus.is_file():
        raise InputError(f"{corpus} is a file; name a folder or a .jsonl file for the cases")
    return corpus / INDEX_NAME


def add_case(index: Path, page: Page, shrunk: Shrunk) -> str:
    """Write the small page beside `index`, add its line, and return its id."""
    if shrunk.fault is None:
        raise InputError(NO_VERDICT)
    earlier = ""
    taken = {path.stem.lower() for path in index.parent.glob("*")}
    if index.exists():
        with open_text(index) as stream:
            earlier = stream.read().rstrip()
        taken |= {case.id.lower() for case in open_corpus(index).pages()} if earlier else set()
    kind = shrunk.fault.kind
    name = slug(f"{kind}-{page.id[:ID_LENGTH]}", taken)

    blocks = source_blocks(shrunk.html)
    at_issue = _quoted(blocks, letters_of(shrunk.fault.text))
    # Snippets of the article too, or returning nothing would mend a leak.
    article = [quote for passage in shrunk.article for quote in _quoted(blocks, passage)]
    record: dict[str, object] = {"id": name, "file": f"{name}.html", "url": page.url}
    if labelled := label_page(page.gold, shrunk.html).blocks:
        record["text"] = text = "\n\n".join(b.text for b in labelled if b.label == "article")
        article = [quote for quote in article if quote in text]
    if kind == "leak":
        record |= {"with": article, "without": sorted(at_issue, key=len)[-1:]}
    elif kind == "output":
        record |= {"with": article, "markdown_without": [shrunk.fault.text]}
    else:
        record["with"] = [*at_issue, *article]
    if kind in KINDS:  # The structure that is asked for is derived from the gold text.
        record.setdefault("text", "\n\n".join(block.text for block in blocks))

    # The page comes first, so that the index never names one that is missing.
    write_output(index.with_name(f"{name}.html"), shrunk.data)
    line = json_line(record | {"tags": {"fault": kind}})
    write_output(index, earlier + "\n" * bool(earlier) + line)
    return name


def _quoted(blocks: Sequence[SourceBlock], wanted: str) -> list[str]:
    """The page's own spelling of the letters `wanted`, one piece for each block that they touch."""
    words = [(at, word) for at, block in enumerate(blocks) for word in block.text.split()]
    inside = (words[at] for at in covering([letters_of(word) for _, word in words], wanted))
    return [" ".join(word for _, word in own) for _, own in groupby(inside, itemgetter(0))]
