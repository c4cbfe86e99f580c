"""Add a shrunk page, with its gold, to a corpus of regression cases."""

from collections.abc import Sequence
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.plan.selection import slug
from pithbench.score import SourceBlock, label_page, source_blocks
from pithbench.shrink.condition import letters
from pithbench.shrink.session import Shrunk
from pithbench.storage.files import json_line, replacing
from pithbench_corpora import Page, open_corpus
from pithbench_corpora.files import open_text

INDEX_NAME = "cases.jsonl"
ID_LENGTH = 24
NO_VERDICT = "a case must know what is right; give a page with gold, --leaks or --loses"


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
    kind = "leak" if shrunk.fault.leaks else "loss"
    name = slug(f"{kind}-{page.id[:ID_LENGTH]}", taken)

    blocks = source_blocks(shrunk.html)
    at_issue = _quoted(blocks, letters(shrunk.fault.text))
    # Snippets of the article too, or returning nothing would mend a leak.
    article = [quote for passage in shrunk.article for quote in _quoted(blocks, passage)]
    record: dict[str, object] = {"id": name, "file": f"{name}.html", "url": page.url}
    if labelled := label_page(page.gold, shrunk.html).blocks:
        record["text"] = text = "\n\n".join(b.text for b in labelled if b.label == "article")
        article = [quote for quote in article if quote in text]
    if shrunk.fault.leaks:
        record |= {"with": article, "without": sorted(at_issue, key=len)[-1:]}
    else:
        record["with"] = [*at_issue, *article]

    index.parent.mkdir(parents=True, exist_ok=True)
    index.with_name(f"{name}.html").write_bytes(shrunk.data)
    with replacing(index) as stream:
        stream.write(earlier + "\n" * bool(earlier) + json_line(record | {"tags": {"fault": kind}}))
    return name


def _quoted(blocks: Sequence[SourceBlock], wanted: str) -> list[str]:
    """The page's own spelling of the letters `wanted`, one piece for each block that they touch."""
    spelled = [[(word, letters(word)) for word in block.text.split()] for block in blocks]
    start = "".join(plain for words in spelled for _, plain in words).find(wanted)
    quotes, position = [], 0
    for words in spelled if start >= 0 else ():
        inside = []
        for word, plain in words:
            if position + len(plain) > start and position < start + len(wanted):
                inside.append(word)
            position += len(plain)
        quotes.append(" ".join(inside))
    return list(filter(None, quotes))
