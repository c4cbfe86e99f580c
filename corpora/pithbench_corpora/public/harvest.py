"""The forum threads with which FH Graubünden's Harvest was evaluated."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pithbench_corpora.page import Gold, Page

FOLDER = "corpus/goldDocuments"
# An XML serializer stored some of the pages. After one of these, an HTML parser sees no markup.
_SELF_CLOSED = re.compile(
    r"<(iframe|noembed|noframes|noscript|script|style|textarea|title|xmp)(\s[^<>]*)?/>", re.I
)


def load(folder: Path) -> Iterator[Page]:
    for path in sorted((folder / FOLDER).glob("*.json")):
        record = json.loads(path.read_bytes())
        posts = (post["post_text"]["surface_form"] for post in record["gold_standard_annotation"])
        gold, tags = Gold(text="\n".join(posts)), {"type": "forum", "split": "sealed"}
        yield Page(path.stem, partial(_html, path), record["url"], gold, tags)


def _html(path: Path) -> str:
    return _SELF_CLOSED.sub(r"<\1\2></\1>", json.loads(path.read_bytes())["html"])
