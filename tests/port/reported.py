"""What a case of `reported-3` asks of an article."""

import json
import re

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from pithbench_corpora.builtin import FOLDER

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PAGES = FOLDER / "reported-3"
CASES = {
    case["id"]: case for case in map(json.loads, (PAGES / "cases.jsonl").read_bytes().splitlines())
}


def has_row(tree, wanted):
    rows = [[cell.text() for cell in row.css("td, th")] for row in tree.css("tr")]
    return any(
        len(row) == len(wanted)
        and all(
            words is None or any(one in cell for one in words.split("|"))
            for words, cell in zip(wanted, row, strict=True)
        )
        for row in rows
    )


def faults(name, extract):
    """What the article lacks or has too much."""
    case = CASES[name]
    article = extract((PAGES / case["file"]).read_bytes(), case["url"])
    if article is None:
        return ["no article"]
    markdown = article.markdown
    tree = LexborHTMLParser(READER.render(markdown))
    found = []
    for text in (" ".join(one.split()) for one in (article.text_content, tree.text())):
        found += [one for one in case["with"] if one not in text]
        found += [one for one in case["without"] if one in text]
    found += [one for one in case.get("markdown_with", ()) if one not in markdown]
    found += [one for one in case.get("markdown_without", ()) if one in markdown]
    found += [one for one in case.get("markdown_matches", ()) if not re.search(one, markdown)]
    found += [row for row in case.get("table_rows", ()) if not has_row(tree, row)]
    if "date" in case and not (article.published_time or "").startswith(case["date"]):
        found.append(case["date"])
    return found
