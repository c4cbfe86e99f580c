"""Does the table `causes` find faults that are planted in real pages, and price them rightly?

    python -m benchmarks.causes CORPUS [--where TAG=VALUE] [--sample N] [--out FOLDER]

The gold is the text of the blocks that are labelled article. Each made-up extractor gives that,
with two or three faults. A fault's true cost is measured by scoring the same output without it.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import typer
from selectolax.lexbor import LexborNode

import pithbench
from pithbench import tags
from pithbench.markup.document import BLOCK_TAGS
from pithbench.score import label_page, tokens, word_f1
from pithbench.score.source import UNREAD_TAGS, read_source
from pithbench.storage.files import json_line
from pithbench.storage.writing import write_output
from pithbench_corpora import Page, open_corpus

TAGS = ("pre", "table", "li", "blockquote", "h2", "code", "a", "nav", "footer", "aside", "form")
KINDS = {"lists": ("ul", "ol", "dl"), "headings": ("h1", "h2", "h3", "h4", "h5", "h6")}
PLACES = ("comments", "footer", "aside")
MIN_PAGES = 4
MIN_SHARE, MAX_SHARE = 0.003, 0.25


class Fault(NamedTuple):
    verb: str
    kind: str
    name: str


class Piece(NamedTuple):
    """A text node, or a break between blocks. `faults` are those that would touch it."""

    text: str
    is_article: bool
    faults: frozenset[Fault]


def pieces_of(page: Page) -> list[Piece]:
    source, judge = read_source(html := page.read()), label_page(page.gold, html).judge
    assert judge
    assert source.tree.body
    labels, pieces, block = [*judge.source_labels(), None], [], 0

    def walk(node: LexborNode, marks: frozenset[tuple[str, str]]) -> None:
        nonlocal block
        tag, attributes = node.tag or "", node.attributes
        if tag in BLOCK_TAGS or tag == "br":
            pieces.append(Piece("\n", True, frozenset()))
            block = source.starts.get(node.mem_id, block)
        marks |= {("class", name) for name in (attributes.get("class") or "").split()}
        marks |= {("role", name) for name in (attributes.get("role") or "").split()}
        marks |= {("tag", tag)} if tag in TAGS else set()
        marks |= {("structure", kind) for kind, own in KINDS.items() if tag in own}
        for child in node.iter(include_text=True):
            if child.is_text_node and (text := child.text_content):
                is_article = labels[block] == "article" or not text.strip()
                place = source.blocks[min(block, len(source.blocks) - 1)].place
                own = marks | ({("place", place)} if place in PLACES else set())
                verb = "lost" if is_article else "leaked"
                faults = frozenset(Fault(verb, *mark) for mark in own if text.strip())
                pieces.append(Piece(text, is_article, faults))
            elif child.is_element_node and child.tag not in UNREAD_TAGS:
                walk(child, marks)
        if tag in BLOCK_TAGS:
            pieces.append(Piece("\n", True, frozenset()))
            block = source.ends.get(node.mem_id, block)

    walk(source.tree.body, frozenset())
    return pieces


def output(pieces: Sequence[Piece], faults: set[Fault]) -> str:
    return "".join(p.text if p.is_article == p.faults.isdisjoint(faults) else " " for p in pieces)


def plans(pages: Sequence[Sequence[Piece]], count: int) -> list[list[Fault]]:
    """Faults of every kind, drawn from those that are neither tiny, most of the article, nor
    mostly on one page.

    No two of a plan touch the same text, and no leak is of markup that also holds the article.
    """
    shares: dict[Fault, list[float]] = defaultdict(list)
    touched = defaultdict(set)
    for number, pieces in enumerate(pages):
        words: Counter[Fault] = Counter()
        for at, piece in enumerate(pieces):
            words.update(dict.fromkeys(piece.faults, len(tokens(piece.text))))
            for fault in piece.faults:
                touched[fault].add((number, at))
        article = sum(len(tokens(piece.text)) for piece in pieces if piece.is_article)
        for fault, size in words.items():
            shares[fault].append(size / (article + size * (fault.verb == "leaked") + 1))
    groups = defaultdict(list)
    for fault, own in sorted(shares.items()):
        inside = sum(shares.get(fault._replace(verb="lost"), [])) * (fault.verb == "leaked")
        is_sized = MIN_SHARE < sum(own) / len(pages) < MAX_SHARE and median(own) < 0.5
        is_sized &= max(own) < sum(own) / 2
        if len(own) >= MIN_PAGES and is_sized and inside < sum(own) / 2:
            groups[fault.verb, fault.kind].append(fault)
    draw, found = random.Random(0), list[list[Fault]]()
    while len(found) < count:
        plan = [draw.choice(groups[key]) for key in draw.sample(list(groups), draw.choice([2, 3]))]
        own_texts = [touched[fault] for fault in plan]
        if len(set[object]().union(*own_texts)) == sum(map(len, own_texts)):
            found.append(plan)
    return found


def main(
    corpus: str,
    where: list[str] | None = None,
    sample: int = 100,
    extractors: int = 12,
    out: Path = Path("runs/causes"),
) -> None:
    wanted = tags.parse_where(where or ())
    pages = [p for p in open_corpus(corpus).pages() if p.gold.text and tags.matches(p.tags, wanted)]
    pages = random.Random(0).sample(pages, min(sample, len(pages)))
    pieces = list(map(pieces_of, pages))

    golds = [output(own, set()) for own in pieces]
    records = (
        {"id": page.id, "url": page.url, "html": page.read(), "text": gold}
        for page, gold in zip(pages, golds, strict=True)
    )
    crawl = write_output(out / "pages.jsonl", map(json_line, records))
    planted = {}
    for number, plan in enumerate(plans(pieces, extractors)):
        texts = {p.id: output(own, set(plan)) for p, own in zip(pages, pieces, strict=True)}
        planted[f"saved:{write_output(out / f'faulty-{number}.json', json.dumps(texts))}"] = plan
    report = pithbench.summarize(pithbench.run(crawl, list(planted), out=out / "run", repeat=1))
    rows = json.loads(report.render("json", tables=["causes"]))["tables"][0]["rows"]

    def score(faults: set[Fault]) -> float:
        pairs = zip(golds, pieces, strict=True)
        return sum(word_f1(gold, output(own, faults)) for gold, own in pairs) / len(pages)

    errors, count = [], 0
    for spec, plan in planted.items():
        first, faulty = [row for row in rows if row[0] == spec][:3], score(set(plan))
        for fault in plan:
            true, count = score(set(plan) - {fault}) - faulty, count + 1
            name = fault.name if fault.kind == "structure" else f"`{fault.name}`"
            row = next((r for r in first if r[1].startswith(fault.verb) and name in r[1]), None)
            said = f"{row[2]} as {row[1]}" if row else f"MISSED among {[r[1:3] for r in first]}"
            print(f"{' '.join(fault)}: {true:.4f}, said {said}")
            errors += [abs(float(row[2]) - true) / true] if row else []
    print(f"Named in the first three rows: {len(errors)} of {count}.")
    print(
        f"The score to recover is off by {median(errors):.1%} (median), {max(errors):.1%} at most."
    )


if __name__ == "__main__":
    typer.run(main)
